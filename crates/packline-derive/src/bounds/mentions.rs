//! Finds what to bound in the types of fields.
//!
//! That is each parameter and associated type that they mention. A bound on a field's whole type
//! would be more exact, but the compiler cannot prove it for a recursive type, and an alias can
//! hide the recursion. Only the containers below, which ask something else of their parameters,
//! are bounded whole, and only when they hold nothing that could lead back.

use crate::model::{Codec, Field, Type};
use crate::tokens::{compact, has_word};
use syn::visit::{self, Visit};
use syn::{GenericArgument, Generics, Lifetime, PathArguments, TypeParamBound, WherePredicate};
use syn::{TypePath, parse_quote};

/// What a container asks of its parameters, beside the trait that is derived.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    /// Its first parameter is hashed, by the parameter at this index.
    Hashed(usize),
    /// Its first parameter is ordered.
    Ordered,
    /// It can hold an unsized type, which cannot be decoded by itself.
    Pointer,
    /// Its parameter is an array of its items.
    OfArray,
    /// It asks nothing more.
    Simple,
}

fn container(name: &str) -> Option<Container> {
    Some(match name {
        "HashMap" | "IndexMap" => Container::Hashed(2),
        "HashSet" | "IndexSet" => Container::Hashed(1),
        "BTreeMap" | "BTreeSet" | "BinaryHeap" => Container::Ordered,
        "Box" | "Rc" | "Arc" | "Cow" => Container::Pointer,
        "SmallVec" => Container::OfArray,
        "Vec" | "VecDeque" | "LinkedList" | "Option" => Container::Simple,
        _ => return None,
    })
}

const PRIMITIVES: [&str; 18] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32",
    "f64", "bool", "char", "str", "String",
];

/// The generic things that some fields' types mention.
pub struct Mentions<'a> {
    generics: &'a Generics,
    name: String,
    /// The type with its own parameters. Mentioning itself asks nothing more of them.
    itself: String,
    /// The compiler cannot tell apart two bounds that differ only in a lifetime.
    has_one_lifetime: bool,
    cows_borrow: bool,
    /// `T`, `T::Id` and `<T as K>::Id` outside `PhantomData`, and containers that are bounded whole.
    pub types: Vec<syn::Type>,
    /// What decoding asks of the keys and hashers of the other maps and sets.
    pub of_keys: Vec<WherePredicate>,
    /// Lifetimes that may borrow from the input.
    pub lifetimes: Vec<Lifetime>,
}

impl<'a> Mentions<'a> {
    /// Of the `fields` of `model`.
    pub fn of(model: &Type<'a>, fields: impl Fn(&Field<'_>) -> bool) -> Self {
        let (name, parameters) = (model.ident, model.generics.split_for_impl().1);
        let has_static = model.fields().iter().any(|field| has_word(field.ty, "static"));
        let mut mentions = Self {
            generics: model.generics,
            name: name.to_string(),
            itself: compact(&quote::quote!(#name #parameters)),
            has_one_lifetime: model.generics.lifetimes().count() + usize::from(has_static) <= 1,
            cows_borrow: false,
            types: vec![],
            of_keys: vec![],
            lifetimes: vec![],
        };
        for field in model.fields().into_iter().filter(|field| fields(field)) {
            mentions.cows_borrow = !matches!(field.codec, Codec::Own { .. });
            mentions.visit_type(field.ty);
        }
        mentions
    }

    fn is_parameter(&self, ty: &TypePath) -> bool {
        match (&ty.qself, ty.path.segments.first()) {
            (Some(owner), _) => mentions_parameter(self.generics, &owner.ty),
            (None, Some(first)) if ty.path.leading_colon.is_none() => {
                self.generics.type_params().any(|parameter| parameter.ident == first.ident)
            }
            _ => false,
        }
    }

    /// Whether `ty` is made of bare parameters, primitives and known containers alone.
    fn is_plain(&self, ty: &syn::Type) -> bool {
        match ty {
            syn::Type::Path(path) if self.is_parameter(path) => path.path.get_ident().is_some(),
            syn::Type::Path(path) => {
                let (name, arguments) = name_and_arguments(path);
                (container(&name).is_some() || PRIMITIVES.contains(&&*name))
                    && (name != "Cow" || self.has_one_lifetime)
                    && arguments.iter().all(|argument| self.is_plain(argument))
            }
            syn::Type::Reference(to) => self.has_one_lifetime && self.is_plain(&to.elem),
            syn::Type::Tuple(tuple) => tuple.elems.iter().all(|member| self.is_plain(member)),
            syn::Type::Array(syn::TypeArray { elem, .. })
            | syn::Type::Slice(syn::TypeSlice { elem, .. })
            | syn::Type::Group(syn::TypeGroup { elem, .. }) => self.is_plain(elem),
            _ => false,
        }
    }

    fn is_bounded_whole(&self, ty: &syn::Type) -> bool {
        let may_be_unsized = |inner: &syn::Type| {
            let relaxes = |bound: &TypeParamBound| compact(bound).starts_with('?');
            declared_bounds(self.generics, inner).into_iter().any(relaxes)
        };
        let asks_more = match ty {
            syn::Type::Reference(to) => may_be_unsized(&to.elem),
            syn::Type::Path(path) if !self.is_parameter(path) => {
                let (name, arguments) = name_and_arguments(path);
                match container(&name) {
                    Some(Container::Pointer) => arguments.into_iter().any(may_be_unsized),
                    Some(Container::Simple) | None => false,
                    Some(_) => true,
                }
            }
            _ => false,
        };
        asks_more
            && !has_word(ty, &self.name)
            && mentions_parameter(self.generics, ty)
            && self.is_plain(ty)
    }

    fn ask_of_key(&mut self, key: Option<&&syn::Type>, bounds: proc_macro2::TokenStream) {
        let Some(key) = key else { return };
        // A key with a lifetime is left alone, as two such bounds could be ambiguous.
        if mentions_parameter(self.generics, key) && !compact(key).contains('\'') {
            self.of_keys.push(parse_quote!(#key: #bounds));
        }
    }
}

impl Visit<'_> for Mentions<'_> {
    fn visit_type(&mut self, ty: &syn::Type) {
        let (before, is_whole) = (self.types.len(), self.is_bounded_whole(ty));
        visit::visit_type(self, ty);
        if is_whole {
            self.types.truncate(before);
            self.types.push(ty.clone());
        }
    }

    fn visit_type_path(&mut self, ty: &TypePath) {
        if self.is_parameter(ty) {
            return self.types.push(ty.clone().into());
        }
        let (name, arguments) = name_and_arguments(ty);
        if name == "PhantomData" || compact(&ty.path) == self.itself {
            return;
        }
        let kind = container(&name).filter(|_| !self.is_bounded_whole(&ty.clone().into()));
        match kind {
            Some(Container::Hashed(hasher)) => {
                use quote::quote;
                self.ask_of_key(arguments.first(), quote!(::core::cmp::Eq + ::core::hash::Hash));
                let bounds = quote!(::core::hash::BuildHasher + ::core::default::Default);
                self.ask_of_key(arguments.get(hasher), bounds);
                return arguments.iter().take(hasher).for_each(|inner| self.visit_type(inner));
            }
            Some(Container::Ordered) => {
                self.ask_of_key(arguments.first(), quote::quote!(::core::cmp::Ord));
            }
            _ => {}
        }
        if name == "Cow" && !self.cows_borrow {
            arguments.iter().for_each(|inner| self.visit_type(inner));
        } else {
            visit::visit_type_path(self, ty);
        }
    }

    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        let declared = self.generics.lifetimes().any(|declared| declared.lifetime == *lifetime);
        if declared && !self.lifetimes.contains(lifetime) {
            self.lifetimes.push(lifetime.clone());
        }
    }

    fn visit_type_macro(&mut self, ty: &syn::TypeMacro) {
        for parameter in self.generics.type_params().map(|parameter| &parameter.ident) {
            if has_word(&ty.mac.tokens, &parameter.to_string()) {
                self.types.push(parse_quote!(#parameter));
            }
        }
    }
}

/// The last word of a path, and the types in its angle brackets.
fn name_and_arguments(ty: &TypePath) -> (String, Vec<&syn::Type>) {
    let Some(last) = ty.path.segments.last() else { return Default::default() };
    let arguments = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.iter().collect(),
        _ => vec![],
    };
    let types = arguments.into_iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    (last.ident.to_string(), types.collect())
}

pub fn mentions_parameter(generics: &Generics, ty: &syn::Type) -> bool {
    generics.type_params().any(|parameter| has_word(ty, &parameter.ident.to_string()))
}

/// The bounds that `generics` put on `ty`, inline or in the where clause.
pub fn declared_bounds<'a>(generics: &'a Generics, ty: &syn::Type) -> Vec<&'a TypeParamBound> {
    let (name, mut bounds) = (compact(ty), Vec::new());
    for param in generics.type_params() {
        if param.ident == name {
            bounds.extend(&param.bounds);
        }
    }
    let Some(clause) = &generics.where_clause else { return bounds };
    for predicate in &clause.predicates {
        if let WherePredicate::Type(typed) = predicate
            && compact(&typed.bounded_ty) == name
        {
            bounds.extend(&typed.bounds);
        }
    }
    bounds
}
