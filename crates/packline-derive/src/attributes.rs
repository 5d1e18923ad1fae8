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
    pub fn of(input: &syn::DeriveInput) -> Self {
        if matches!(input.data, syn::Data::Enum(_)) { Self::Enum } else { Self::Struct }
    }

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
    ("into", "\"Wire\"", &[Struct, Enum]),
    ("from", "\"Wire\"", &[Struct, Enum]),
    ("try_from", "\"Wire\"", &[Struct, Enum]),
    ("fixed", "", &[Struct, Enum, Field]),
    ("tag", "\"position\"", &[Enum]),
    ("index", "3", &[Variant]),
    ("borrow", "", &[Field]),
    ("skip", "", &[Field]),
    ("default", "\"path::to::function\"", &[Field]),
    ("with", "\"path::to::module\"", &[Field]),
    ("serde", "", &[Field]),
    ("describe", "\"Wire\"", &[Field]),
    ("columns", "", &[Field]),
    ("rows", "", &[Field]),
    ("version", "1", &[Struct]),
    ("upgrade", "\"path::to::function\"", &[Struct]),
    ("describe_defaults", "", &[Struct]),
    ("try_upgrade", "\"path::to::function\"", &[Struct]),
    ("untouched", "", &[Field]),
    ("since", "2", &[Field]),
    ("inserted", "", &[Field]),
    ("retired", "2", &[Field]),
    ("removed", "2", &[Field]),
    ("unknown", "", &[Field]),
    ("open", "", &[Enum]),
    ("other", "", &[Variant]),
];

/// What to write instead of an attribute that is unknown or out of its place.
const INSTEAD: &[(&str, &str)] = &[
    (
        "deprecated",
        "pack-io's `deprecated = N` is `removed = N` here; for a new change prefer `retired = N`",
    ),
    ("version", "to let an enum gain variants, mark it `open`"),
    ("open", "to let a struct gain fields, give it a `version`"),
    ("rename", "names are not in the bytes, so rename freely"),
];

/// Attributes whose runtime is behind a feature of the facade, and whether that is on.
const FEATURES: &[(&str, &str, bool)] = &[
    ("version", "evolve", cfg!(feature = "evolve")),
    ("open", "evolve", cfg!(feature = "evolve")),
    ("columns", "columns", cfg!(feature = "columns")),
    ("serde", "serde", cfg!(feature = "serde")),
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
        let instead = INSTEAD.iter().find(|hint| name == hint.0).map(|hint| hint.1);
        let Some(&(_, example, places)) = KNOWN.iter().find(|known| name == known.0) else {
            return refuse(format!(
                "unknown attribute `{name}`; {}",
                instead.map_or(choices(place), str::to_owned)
            ));
        };
        if !places.contains(&place) {
            let places: Vec<_> = places.iter().map(|place| place.name()).collect();
            return refuse(format!(
                "`{name}` goes on {}, not on {}{}",
                places.join(" or "),
                place.name(),
                instead
                    .filter(|_| matches!(place, Struct | Enum))
                    .map_or(String::new(), |hint| format!("; {hint}"))
            ));
        }
        if let Some((_, feature, _)) = FEATURES.iter().find(|needs| name == needs.0 && !needs.2) {
            return refuse(format!(
                "`{name}` needs packline's `{feature}` feature; turn it on in Cargo.toml"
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

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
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
        let text = self.text(name)?;
        let example = KNOWN.iter().find(|known| known.0 == name)?.1;
        mistakes.keep(text.parse_with(parser).map_err(|error| {
            syn::Error::new_spanned(text, format!("{error}; write it as in `{name} = {example}`"))
        }))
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
        if self.has(name) {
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
