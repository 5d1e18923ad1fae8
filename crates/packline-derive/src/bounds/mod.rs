//! Infers the where clause of a generated impl.

mod mentions;

use crate::model::{Field, Type};
use crate::tokens::{compact, has_word, replace_word};
pub use mentions::mentions_parameter;
use mentions::{Mentions, declared_bounds};
use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Generics, Lifetime, TypeParamBound, WherePredicate, parse_quote};

/// The type's generics for `Serialize`.
pub fn writer(model: &Type<'_>) -> Generics {
    let is_retired = |it: &Field<'_>| it.history.retired.is_some() && it.default.is_none();
    Bounds::for_rows(model, quote!(__packline::Serialize))
        .of_parameters(quote!(__derive::serde::Serialize), |it| it.through_serde)
        .of_fields(quote!(::core::default::Default), is_retired)
        .of_packed_fields()
        .generics
}

/// The type's generics for an impl that reads its fields.
pub fn reader(model: &Type<'_>) -> Generics {
    Bounds::for_reading(model).generics
}

/// The type's generics for the impls behind `FIELDS`, which also write single fields.
pub fn fields(model: &Type<'_>) -> Generics {
    let serialize = || quote!(__packline::Serialize);
    Bounds::for_reading(model)
        .of_fields(serialize(), |it| it.history.may_default() && it.uses_own_impls())
        .of_parameters(serialize(), |it| it.in_columns)
        .of_parameters(quote!(__derive::serde::Serialize), |it| it.through_serde)
        .generics
}

/// The type's generics for `Describe`. With `describe_defaults` it makes and encodes the defaults too.
pub fn describable(model: &Type<'_>) -> Generics {
    let required = quote!(__packline::Describe);
    let is_own = |it: &Field<'_>| it.uses_own_impls() || it.in_columns;
    let mut mentions = Mentions::of(model, |it| is_own(it) && it.described_as.is_none());
    let stated = model.fields().into_iter().filter_map(|field| field.described_as.as_ref());
    stated.for_each(|ty| mentions.visit_type(ty));
    let is_encoded = |it: &Field<'_>| model.describes_defaults() && it.history.may_default();
    Bounds::with_mentions(model, &required, mentions)
        .of_bounded(&required)
        .of_fields(quote!(__packline::Serialize), |it| is_encoded(it) && is_own(it))
        .of_fields(quote!(::core::default::Default), |it| is_encoded(it) && it.default.is_none())
        .of_fields(quote!(__derive::serde::Serialize), |it| is_encoded(it) && it.through_serde)
        .generics
}

/// The type's generics for `Columnar`, which `fields` must implement.
pub fn columnar(model: &Type<'_>, fields: impl Fn(&Field<'_>) -> bool) -> Generics {
    let (required, mentions) = (quote!(__packline::Columnar), Mentions::of(model, fields));
    // Keys are sorted by their bytes.
    let of_keys = mentions.of_keys.iter().map(|it| match has_word(it, "BuildHasher") {
        true => it.clone(),
        false => parse_quote!(#it + __packline::Serialize),
    });
    Bounds::new(model, without_de)
        .inferred(of_keys)
        .of_mentions(&required, mentions)
        .of_bounded(&required)
        .of_defaults()
        .of_packed_fields()
        .generics
}

/// The type's generics for the reader of its columns, which bounds each field by itself.
pub fn column_reader(model: &Type<'_>) -> Generics {
    let mut bounds = Bounds::new(model, without_de);
    bounds.generics.params.insert(0, parse_quote!('__input));
    if model.read_from.is_none() { bounds.of_defaults() } else { bounds }.generics
}

/// The generics of an impl, while its where clause grows.
struct Bounds<'a> {
    model: &'a Type<'a>,
    generics: Generics,
}

impl<'a> Bounds<'a> {
    /// The type's own, and what `adapt` makes of each predicate of `bound`.
    fn new(model: &'a Type<'a>, adapt: impl Fn(&WherePredicate) -> Option<WherePredicate>) -> Self {
        let (mut generics, written) = (model.generics.clone(), model.bound.iter().flatten());
        generics.make_where_clause().predicates.extend(written.filter_map(adapt));
        Self { model, generics }
    }

    /// For an impl that needs `required` of what the fields mention.
    fn with_mentions(model: &'a Type<'a>, required: &TokenStream, mentions: Mentions<'_>) -> Self {
        let adapt = |predicate: &WherePredicate| match is_for_reading(required) {
            _ if declares_de(model) => Some(predicate.clone()),
            true => Some(with_input_lifetime(model, predicate)),
            false => without_de(predicate),
        };
        Self::new(model, adapt)
            .of_mentions(required, mentions)
            .of_parameters(quote!(__packline::FixedWidth), |it| it.must_take_fixed())
    }

    fn for_rows(model: &'a Type<'a>, required: TokenStream) -> Self {
        let mentions = Mentions::of(model, |it| it.uses_own_impls() || it.in_columns);
        Self::with_mentions(model, &required, mentions)
            .of_parameters(quote!(__packline::Columnar), |it| it.in_columns)
    }

    /// Also declares the input's lifetime, outliving all that the fields borrow.
    fn for_reading(model: &'a Type<'a>) -> Self {
        let de = input_lifetime(model);
        // Canonical mode compares a retired slot with the default's bytes.
        let is_retired = |it: &Field<'_>| it.history.retired.is_some() && it.uses_own_impls();
        let mut bounds = Self::for_rows(model, quote!(__packline::Deserialize<#de>))
            .of_defaults()
            .of_fields(quote!(__packline::Serialize), is_retired)
            .of_parameters(quote!(__derive::serde::Deserialize<#de>), |it| it.through_serde);
        // A `bound` may say for itself how long the input must live.
        let names_input = |it: &_| matches!(it, WherePredicate::Lifetime(it) if it.lifetime == de);
        let is_stated = model.bound.iter().flatten().any(names_input);
        let borrowed = Mentions::of(model, |it| it.has_bytes() && !is_stated).lifetimes;
        bounds.generics.params.insert(0, parse_quote!(#de: #(#borrowed)+*));
        bounds
    }

    /// Adds `predicates`, unless a `bound` takes the place of all that is inferred.
    fn inferred(mut self, predicates: impl Iterator<Item = WherePredicate>) -> Self {
        if self.model.bound.is_none() {
            self.generics.make_where_clause().predicates.extend(predicates);
        }
        self
    }

    /// Adds `required` of what is mentioned.
    fn of_mentions(self, required: &TokenStream, mentions: Mentions<'_>) -> Self {
        let (model, types) = (self.model, mentions.types.iter());
        if is_for_reading(required) {
            self.inferred(types.map(|ty| readable(model, ty, required)).chain(mentions.of_keys))
        } else {
            self.inferred(types.map(|ty| parse_quote!(#ty: #required)))
        }
    }

    /// Adds `required` of the parameters that `fields` mention.
    fn of_parameters(self, required: TokenStream, fields: impl Fn(&Field<'_>) -> bool) -> Self {
        let mentions = Mentions::of(self.model, fields);
        self.of_mentions(&required, mentions)
    }

    /// Adds `required` of the whole type of each generic field among `fields`.
    fn of_fields(self, required: TokenStream, fields: impl Fn(&Field<'_>) -> bool) -> Self {
        let (generics, mut all) = (self.model.generics, self.model.fields());
        all.retain(|field| fields(field) && mentions_parameter(generics, field.ty));
        self.inferred(all.iter().map(|Field { ty, .. }| parse_quote!(#ty: #required)))
    }

    fn of_defaults(self) -> Self {
        let required = quote!(::core::default::Default);
        self.of_fields(required, |it| it.may_default() && it.default.is_none())
    }

    /// The fields of a packed struct are copied out to be written.
    fn of_packed_fields(self) -> Self {
        let is_copied = self.model.packed && !self.model.is_stand_in;
        self.of_fields(quote!(::core::marker::Copy), |it| is_copied && it.has_bytes())
    }

    /// A `bound` names the row traits, so another trait is `required` of the types that it asks those of.
    fn of_bounded(mut self, required: &TokenStream) -> Self {
        const ROW_TRAITS: [&str; 3] = ["Serialize", "Deserialize", "DeserializeOwned"];
        let predicates = &mut self.generics.make_where_clause().predicates;
        for predicate in self.model.bound.iter().flatten() {
            if let WherePredicate::Type(syn::PredicateType { bounded_ty, bounds, .. }) = predicate
                && ROW_TRAITS.iter().any(|name| has_word(bounds, name))
                && !has_word(bounds, "serde")
            {
                predicates.push(parse_quote!(#bounded_ty: #required));
            }
        }
        self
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
