//! Infers the where clause of a generated impl.
//!
//! It bounds the parameters and associated types that fields mention. Bounding whole field types
//! would be more exact, but the compiler cannot prove such bounds for recursive types.

use crate::model::{Codec, Field, Type};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Generics, Lifetime, PathArguments, WherePredicate, parse_quote};

/// The generic things that some fields' types mention.
struct Mentions<'a> {
    generics: &'a Generics,
    /// The type with its own parameters. Mentioning itself asks nothing more of them.
    itself: syn::PathSegment,
    /// `T`, `T::Id` and `<T as K>::Id`, outside `PhantomData`.
    types: Vec<syn::TypePath>,
    /// Lifetimes that may borrow from the input.
    lifetimes: Vec<Lifetime>,
    cows_borrow: bool,
}

impl<'a> Mentions<'a> {
    fn of(model: &Type<'a>, fields: impl Fn(&Field<'_>) -> bool) -> Self {
        let (name, parameters) = (model.ident, model.generics.split_for_impl().1);
        let mut mentions = Self {
            generics: model.generics,
            itself: parse_quote!(#name #parameters),
            types: vec![],
            lifetimes: vec![],
            cows_borrow: false,
        };
        for field in model.fields().into_iter().filter(|field| fields(field)) {
            mentions.cows_borrow = !matches!(field.codec, Codec::Own { .. });
            mentions.visit_type(field.ty);
        }
        mentions
    }
}

impl Visit<'_> for Mentions<'_> {
    fn visit_type_path(&mut self, ty: &syn::TypePath) {
        let is_generic = match (&ty.qself, ty.path.segments.first()) {
            (Some(owner), _) => mentions_parameter(self.generics, &owner.ty),
            (None, Some(first)) if ty.path.leading_colon.is_none() => {
                self.generics.type_params().any(|parameter| parameter.ident == first.ident)
            }
            _ => false,
        };
        if is_generic {
            return self.types.push(ty.clone());
        }
        let text = |tokens: &dyn ToTokens| tokens.to_token_stream().to_string().replace(' ', "");
        if text(&ty.path) == text(&self.itself) {
            return;
        }
        match ty.path.segments.last().map(|last| (last.ident.to_string(), &last.arguments)) {
            Some((name, _)) if name == "PhantomData" => {}
            Some((name, PathArguments::AngleBracketed(arguments)))
                if name == "Cow" && !self.cows_borrow =>
            {
                arguments.args.iter().skip(1).for_each(|inner| self.visit_generic_argument(inner));
            }
            _ => visit::visit_type_path(self, ty),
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
            if has_word(ty.mac.tokens.clone(), &parameter.to_string()) {
                self.types.push(parse_quote!(#parameter));
            }
        }
    }
}

fn has_word(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_word(group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        _ => false,
    })
}

fn mentions_parameter(generics: &Generics, ty: &syn::Type) -> bool {
    generics
        .type_params()
        .any(|parameter| has_word(ty.to_token_stream(), &parameter.ident.to_string()))
}

pub fn uses_own_impls(field: &Field<'_>) -> bool {
    matches!(field.codec, Codec::Own { .. } | Codec::Borrowed)
}

/// The type's generics for an impl that needs `required` of its fields.
pub fn requiring(model: &Type<'_>, required: &TokenStream) -> Generics {
    let mut generics = model.generics.clone();
    let predicates = &mut generics.make_where_clause().predicates;
    if let Some(written) = &model.bound {
        let keeps_de = has_word(required.clone(), "de") || declares_de(model);
        predicates.extend(written.iter().filter_map(|predicate| match keeps_de {
            true => Some(predicate.clone()),
            false => without_de(predicate),
        }));
        return generics;
    }
    for ty in Mentions::of(model, uses_own_impls).types {
        predicates.push(parse_quote!(#ty: #required));
    }

    for ty in Mentions::of(model, |field| field.must_take_fixed()).types {
        predicates.push(parse_quote!(#ty: __packline::FixedWidth));
    }
    generics
}

/// The type's generics for `Describe`. A `bound` names the other derives' traits, so this one is asked
/// of the types that it asks those of.
pub fn describable(model: &Type<'_>) -> Generics {
    let mut generics = requiring(model, &quote::quote!(__packline::Describe));
    for predicate in model.bound.iter().flatten() {
        if let WherePredicate::Type(syn::PredicateType { bounded_ty, bounds, .. }) = predicate
            && ["Serialize", "Deserialize", "DeserializeOwned"]
                .iter()
                .any(|name| has_word(bounds.to_token_stream(), name))
            && !has_word(bounds.to_token_stream(), "serde")
        {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#bounded_ty: __packline::Describe));
        }
    }
    generics
}

/// Adds `required` of the whole type of each generic field among `fields`.
pub fn require_of_fields(
    generics: &mut Generics,
    model: &Type<'_>,
    required: &TokenStream,
    fields: impl Fn(&Field<'_>) -> bool,
) {
    for field in model.fields().into_iter().filter(|field| fields(field)) {
        let ty = field.ty;
        if model.bound.is_none() && mentions_parameter(model.generics, ty) {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #required));
        }
    }
}

/// Adds `required` of the parameters that fields under `#[packline(serde)]` mention.
pub fn require_of_serde_fields(generics: &mut Generics, model: &Type<'_>, required: &TokenStream) {
    for ty in Mentions::of(model, |field| field.through_serde && model.bound.is_none()).types {
        generics.make_where_clause().predicates.push(parse_quote!(#ty: #required));
    }
}

/// One `bound` serves all derives, and only `Deserialize` has a `'de`.
fn without_de(predicate: &WherePredicate) -> Option<WherePredicate> {
    let mut predicate = predicate.clone();
    let is_clean = |tokens: &dyn ToTokens| !has_word(tokens.to_token_stream(), "de");
    if let WherePredicate::Type(bounded) = &mut predicate {
        let bounds = bounded.bounds.iter().filter(|bound| is_clean(bound));
        bounded.bounds = Punctuated::from_iter(bounds.cloned());
    }
    is_clean(&predicate).then_some(predicate)
}

fn declares_de(model: &Type<'_>) -> bool {
    model.generics.lifetimes().any(|declared| declared.lifetime.ident == "de")
}

/// The lifetime of the input.
pub fn input_lifetime(model: &Type<'_>) -> Lifetime {
    if declares_de(model) { parse_quote!('__de) } else { parse_quote!('de) }
}

/// Declares the input's lifetime, outliving all that the fields borrow.
pub fn declare_input(generics: &mut Generics, model: &Type<'_>) {
    let input = input_lifetime(model);
    let mut borrowed = Mentions::of(model, |field| field.has_bytes()).lifetimes;
    // A `bound` may say for itself how long the input must live.
    let names_input = |predicate: &WherePredicate| matches!(predicate, WherePredicate::Lifetime(bounded) if bounded.lifetime == input);
    if model.bound.iter().flatten().any(names_input) {
        borrowed.clear();
    }
    generics.params.insert(0, parse_quote!(#input: #(#borrowed)+*));
}
