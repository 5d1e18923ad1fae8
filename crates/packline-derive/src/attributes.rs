//! Reads `#[packline(...)]`, by one table of what may stand where.

use crate::mistakes::Mistakes;
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, Ident, Lit, LitStr, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Struct,
    Enum,
    Variant,
    Field,
    Parameter,
}

impl Place {
    fn name(self) -> &'static str {
        match self {
            Self::Struct => "a struct",
            Self::Enum => "an enum",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::Parameter => "a generic parameter",
        }
    }
}

use Place::{Enum, Field, Struct, Variant};

/// Each attribute's name, an example of its value if it takes one, and its places.
const KNOWN: &[(&str, &str, &[Place])] = &[
    ("crate", "\"path::to::packline\"", &[Struct, Enum]),
    ("bound", "\"T: Trait\"", &[Struct, Enum]),
    ("fixed", "", &[Struct, Enum, Field]),
    ("tag", "\"position\"", &[Enum]),
    ("index", "3", &[Variant]),
    ("borrow", "", &[Field]),
    ("skip", "", &[Field]),
    ("default", "\"path::to::function\"", &[Field]),
    ("with", "\"path::to::module\"", &[Field]),
];

/// An attribute's value, and its name for errors to point at.
#[derive(Clone)]
pub struct Given<T> {
    pub name: Ident,
    pub value: T,
}

/// The attributes of one item, each known, in its place, given once and with its kind of value.
pub struct Attributes(Vec<Given<Option<Lit>>>);

impl Attributes {
    pub fn new(attributes: &[Attribute], place: Place, mistakes: &mut Mistakes) -> Self {
        let mut found = Self(Vec::new());
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("packline"))
        {
            let outcome = attribute.parse_nested_meta(|meta| {
                if mistakes.keep(found.add(&meta, place)).is_none() {
                    while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
                        meta.input.parse::<proc_macro2::TokenTree>()?;
                    }
                }
                Ok(())
            });
            mistakes.keep(outcome);
        }
        found
    }

    fn add(&mut self, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
        let name = meta.path.require_ident()?.unraw();
        let refuse = |message: String| Err(syn::Error::new_spanned(&meta.path, message));
        let Some(&(_, example, places)) = KNOWN.iter().find(|known| name == known.0) else {
            return refuse(format!("unknown attribute `{name}`; {}", choices(place)));
        };
        if !places.contains(&place) {
            let places: Vec<_> = places.iter().map(|place| place.name()).collect();
            return refuse(format!(
                "`{name}` goes on {}, not on {}",
                places.join(" or "),
                place.name()
            ));
        }
        if self.0.iter().any(|given| given.name == name) {
            return refuse(format!("`{name}` is given twice; keep one"));
        }
        let value = if example.is_empty() {
            if !meta.input.is_empty() && !meta.input.peek(Token![,]) {
                return refuse(format!("`{name}` takes no value; write it alone"));
            }
            None
        } else {
            match (meta.value().and_then(|value| value.parse()), example.starts_with('"')) {
                (Ok(value @ Lit::Str(_)), true) | (Ok(value @ Lit::Int(_)), false) => Some(value),
                _ => return refuse(format!("`{name}` needs a value, as in `{name} = {example}`")),
            }
        };
        self.0.push(Given { name, value });
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&Given<Option<Lit>>> {
        self.0.iter().find(|given| given.name == name)
    }

    /// The attribute's token, if it is there.
    pub fn get(&self, name: &str) -> Option<&Ident> {
        Some(&self.find(name)?.name)
    }

    pub fn text(&self, name: &str) -> Option<&LitStr> {
        match &self.find(name)?.value {
            Some(Lit::Str(text)) => Some(text),
            _ => None,
        }
    }

    /// The text of the attribute, read as Rust.
    pub fn code<P: Parser>(
        &self,
        name: &str,
        parser: P,
        mistakes: &mut Mistakes,
    ) -> Option<P::Output> {
        mistakes.keep(self.text(name)?.parse_with(parser))
    }

    /// The text of the attribute, read as the path of a function or a module.
    pub fn path(&self, name: &str, mistakes: &mut Mistakes) -> Option<TokenStream> {
        let path: syn::ExprPath = self.code(name, syn::parse::Parse::parse, mistakes)?;
        Some(quote::quote!(#path))
    }

    pub fn number(&self, name: &str, mistakes: &mut Mistakes) -> Option<Given<u32>> {
        let Given { name, value: Some(Lit::Int(number)) } = self.find(name)? else { return None };
        let value = number.base10_parse().map_err(|_| {
            syn::Error::new_spanned(number, format!("`{name}` must be from 0 to {}", u32::MAX))
        });
        Some(Given { name: name.clone(), value: mistakes.keep(value)? })
    }

    /// Reports each of `others` that stands beside `name`.
    pub fn exclude(&self, name: &str, others: &[&str], mistakes: &mut Mistakes) {
        if self.get(name).is_some() {
            for other in others.iter().filter_map(|other| self.get(other)) {
                mistakes
                    .add(other, format!("`{other}` cannot be combined with `{name}`; keep one"));
            }
        }
    }
}

fn choices(place: Place) -> String {
    let here = KNOWN.iter().filter(|known| known.2.contains(&place));
    let names: Vec<_> = here.map(|known| format!("`{}`", known.0)).collect();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    format!("{} takes {names}", place.name())
}
