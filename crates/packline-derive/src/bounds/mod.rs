//! Infers the where clause of a generated impl.

mod mentions;

use crate::model::{Codec, Field, Type};
use crate::tokens::{compact, has_word, replace_word};
pub use mentions::mentions_parameter;
use mentions::{Mentions, declared_bounds};
use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Generics, Lifetime, TypeParamBound, WherePredicate, parse_quote};

pub fn uses_own_impls(field: &Field<'_>) -> bool {
    matches!(field.codec, Codec::Own { .. } | Codec::Borrowed)
}

/// The type's generics for an impl that needs `required` of its fields.
pub fn requiring(model: &Type<'_>, required: &TokenStream) -> Generics {
    requiring_of(model, required, Mentions::of(model, |it| uses_own_impls(it) || it.in_columns))
}

fn requiring_of(model: &Type<'_>, required: &TokenStream, mentions: Mentions<'_>) -> Generics {
    let mut generics = model.generics.clone();
    if let Some(written) = &model.bound {
        let predicates = written.iter().filter_map(|predicate| match required {
            _ if declares_de(model) => Some(predicate.clone()),
            required if is_for_reading(required) => Some(with_input_lifetime(model, predicate)),
            _ => without_de(predicate),
        });
        generics.make_where_clause().predicates.extend(predicates);
        return generics;
    }
    require(&mut generics, model, required, mentions);
    if !has_word(required, "Describe") {
        require_of_batch_rows(&mut generics, model, &quote!(__packline::Columnar));
    }
    for ty in Mentions::of(model, |field| field.must_take_fixed()).types {
        generics.make_where_clause().predicates.push(parse_quote!(#ty: __packline::FixedWidth));
    }
    generics
}

/// Adds `required` of what is mentioned.
fn require(
    generics: &mut Generics,
    model: &Type<'_>,
    required: &TokenStream,
    Mentions { types, of_keys, .. }: Mentions<'_>,
) {
    let predicates = &mut generics.make_where_clause().predicates;
    if is_for_reading(required) {
        predicates.extend(types.iter().map(|ty| readable(model, ty, required)).chain(of_keys));
    } else {
        predicates
            .extend(types.iter().map(|ty| -> WherePredicate { parse_quote!(#ty: #required) }));
    }
}

fn is_for_reading(required: &TokenStream) -> bool {
    has_word(required, "Deserialize")
}

/// `ty: Deserialize<'de>`, in a form that is not ambiguous (E0283) if the type's own bounds say
/// that `ty` can be read at any lifetime.
fn readable(model: &Type<'_>, ty: &syn::Type, required: &TokenStream) -> WherePredicate {
    let is_owned = |bound: &TypeParamBound| {
        let TypeParamBound::Trait(bound) = bound else { return false };
        let Some(last) = bound.path.segments.last() else { return false };
        let is_declared = |declared: &syn::LifetimeParam| {
            has_word(&last.arguments, &declared.lifetime.ident.to_string())
        };
        let is_any = !model.generics.lifetimes().any(is_declared) && !has_word(last, "static");
        last.ident == "DeserializeOwned" || last.ident == "Deserialize" && is_any
    };
    let has_bounds = model.generics.where_clause.is_some()
        || model.generics.type_params().any(|parameter| !parameter.bounds.is_empty());
    if declared_bounds(model.generics, ty).into_iter().any(is_owned) {
        // The same bound twice is no ambiguity. The declared one may also be another crate's.
        let input = input_lifetime(model).ident.to_string();
        let required = replace_word(required, &input, &quote!(__any));
        parse_quote!(#ty: for<'__any> #required)
    } else if has_bounds && !has_word(required, "serde") {
        // Any trait may have `DeserializeOwned` as a supertrait.
        parse_quote!(<#ty as __packline::__derive::UnlessOwned>::__Bounded: #required)
    } else {
        parse_quote!(#ty: #required)
    }
}

/// The type's generics for `Describe`.
pub fn describable(model: &Type<'_>) -> Generics {
    let required = quote!(__packline::Describe);
    let mut mentions = Mentions::of(model, |field| {
        (uses_own_impls(field) || field.in_columns) && field.described_as.is_none()
    });
    let stated = model.fields().into_iter().filter_map(|field| field.described_as.as_ref());
    stated.for_each(|ty| mentions.visit_type(ty));
    let mut generics = requiring_of(model, &required, mentions);
    require_of_bounded(&mut generics, model, &required);
    generics
}

/// The type's generics for `Columnar`, which `fields` must implement.
pub fn columnar(model: &Type<'_>, fields: impl Fn(&Field<'_>) -> bool) -> Generics {
    let (required, mut generics) = (quote!(__packline::Columnar), model.generics.clone());
    let predicates = &mut generics.make_where_clause().predicates;
    if let Some(written) = &model.bound {
        predicates.extend(written.iter().filter_map(without_de));
        require_of_bounded(&mut generics, model, &required);
        return generics;
    }
    let Mentions { types, of_keys, .. } = Mentions::of(model, fields);
    predicates.extend(types.iter().map(|ty| -> WherePredicate { parse_quote!(#ty: #required) }));
    for predicate in of_keys {
        // Keys are sorted by their bytes.
        let is_hasher = has_word(&predicate, "BuildHasher");
        predicates.push(if is_hasher {
            predicate
        } else {
            parse_quote!(#predicate + __packline::Serialize)
        });
    }
    require_defaults(&mut generics, model);
    require_of_fields(&mut generics, model, &quote!(::core::marker::Copy), |it| {
        model.packed && it.has_bytes()
    });
    generics
}

/// The type's generics for the reader of its columns, which bounds each field by itself.
pub fn column_reader(model: &Type<'_>) -> Generics {
    let mut generics = model.generics.clone();
    generics
        .make_where_clause()
        .predicates
        .extend(model.bound.iter().flatten().filter_map(without_de));
    if model.read_from.is_none() {
        require_defaults(&mut generics, model);
    }
    generics.params.insert(0, parse_quote!('__input));
    generics
}

fn require_defaults(generics: &mut Generics, model: &Type<'_>) {
    let needs_default = |field: &Field<'_>| field.may_default() && field.default.is_none();
    require_of_fields(generics, model, &quote!(::core::default::Default), needs_default);
}

/// A `bound` names the row traits, so another trait is `required` of the types that it asks those of.
fn require_of_bounded(generics: &mut Generics, model: &Type<'_>, required: &TokenStream) {
    for predicate in model.bound.iter().flatten() {
        if let WherePredicate::Type(syn::PredicateType { bounded_ty, bounds, .. }) = predicate
            && ["Serialize", "Deserialize", "DeserializeOwned"]
                .iter()
                .any(|name| has_word(bounds, name))
            && !has_word(bounds, "serde")
        {
            generics.make_where_clause().predicates.push(parse_quote!(#bounded_ty: #required));
        }
    }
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
    let mentions = Mentions::of(model, |field| field.through_serde && model.bound.is_none());
    require(generics, model, required, mentions);
}

/// Adds `required` of the parameters that fields under `#[packline(columns)]` mention.
pub fn require_of_batch_rows(generics: &mut Generics, model: &Type<'_>, required: &TokenStream) {
    let mentions = Mentions::of(model, |field| field.in_columns && model.bound.is_none());
    require(generics, model, required, mentions);
}

/// One `bound` serves all derives, and only `Deserialize` has a `'de`.
fn without_de(predicate: &WherePredicate) -> Option<WherePredicate> {
    let mut predicate = predicate.clone();
    if let WherePredicate::Type(bounded) = &mut predicate {
        let bounds = bounded.bounds.iter().filter(|bound| !has_word(bound, "de"));
        bounded.bounds = Punctuated::from_iter(bounds.cloned());
    }
    (!has_word(&predicate, "de")).then_some(predicate)
}

/// A predicate of `bound`, in which `'de` is the input's lifetime unless a `for` declares it.
fn with_input_lifetime(model: &Type<'_>, predicate: &WherePredicate) -> WherePredicate {
    let input = input_lifetime(model).ident;
    if input == "de" || binds_de(predicate) {
        return predicate.clone();
    }
    let renamed = replace_word(predicate, "de", &quote!(#input));
    parse_quote!(#renamed)
}

fn declares_de(model: &Type<'_>) -> bool {
    model.generics.lifetimes().any(|declared| declared.lifetime.ident == "de")
}

fn binds_de(tokens: &impl quote::ToTokens) -> bool {
    let text = compact(tokens);
    let binders = text.split("for<").skip(1).filter_map(|rest| rest.split('>').next());
    binders.flat_map(|names| names.split(',')).any(|name| name == "'de")
}

/// The lifetime of the input: `'de`, unless the type has a use for that name.
pub fn input_lifetime(model: &Type<'_>) -> Lifetime {
    let is_taken = declares_de(model)
        || binds_de(model.generics)
        || binds_de(&model.generics.where_clause)
        || model.bound.iter().flatten().any(binds_de)
        || model.fields().iter().any(|field| binds_de(field.ty));
    if is_taken { parse_quote!('__de) } else { parse_quote!('de) }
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
