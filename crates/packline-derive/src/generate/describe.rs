//! The `Describe` impl.

use super::optional;
use super::serialize::write_default;
use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

pub fn describe(model: &Type<'_>) -> syn::Result<TokenStream> {
    if model.is_stand_in {
        return Ok(super::converted::describe(model));
    }
    let mut generics = bounds::describable(model);
    let describes_defaults = model.versioning.as_ref().is_some_and(|it| it.describes_defaults);
    if describes_defaults {
        require_defaults(&mut generics, model);
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (ident, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let name = ident.unraw().to_string();
    let definition = match &model.body {
        Body::Struct(all) => {
            let version = optional(model.versioning.as_ref().map(|versioning| versioning.version));
            let keeps_unknown = all.iter().any(|field| matches!(field.codec, Codec::Unknown(_)));
            let fields = fields(all, describes_defaults);
            // A struct with no history has nothing to record, and keeps its schema in format 1.
            let has_history = all.iter().any(|field| field.history.may_default());
            let recorded = (model.versioning.as_ref())
                .filter(|it| it.version > 1 || has_history || it.describes_defaults);
            let has_upgrade = optional(recorded.map(|versioning| versioning.upgrade.is_some()));
            quote!(Struct { version: #version, keeps_unknown: #keeps_unknown, has_upgrade: #has_upgrade, fields: #fields.into() })
        }
        Body::Enum(variants) => {
            let (open, keeps_unknown) = (model.open, model.other.is_some());
            let each = variants.iter().map(|Variant { ident, tag, fields: all }| {
                let (name, fields) = (ident.unraw().to_string(), fields(all, false));
                quote!(__packline::__derive::Variant::new(#tag, #name, #fields))
            });
            quote!(Enum { open: #open, keeps_unknown: #keeps_unknown, variants: [#(#each),*].into() })
        }
    };
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Describe for #ident #type_generics #where_clause {
            fn describe(__registry: &mut __packline::__derive::Registry, _: ::core::primitive::bool) -> __packline::__derive::Shape {
                let __site = ::core::concat!(::core::file!(), ":", ::core::line!(), ":", ::core::column!());
                __registry.define::<Self>(#name, __site, |__registry| __packline::__derive::Definition::#definition)
            }
        }
    })
}

/// Adds what it takes to make and encode the defaults.
fn require_defaults(generics: &mut syn::Generics, model: &Type<'_>) {
    let own =
        |it: &Field<'_>| it.history.may_default() && (bounds::uses_own_impls(it) || it.in_columns);
    let by_trait = |it: &Field<'_>| it.history.may_default() && it.default.is_none();
    let through_serde = |it: &Field<'_>| it.history.may_default() && it.through_serde;
    bounds::require_of_fields(generics, model, &quote!(__packline::Serialize), own);
    bounds::require_of_fields(generics, model, &quote!(::core::default::Default), by_trait);
    let serde = quote!(__packline::__derive::serde::Serialize);
    bounds::require_of_fields(generics, model, &serde, through_serde);
}

fn fields(fields: &[Field<'_>], describes_defaults: bool) -> TokenStream {
    let each = fields.iter().filter(|field| field.has_bytes()).map(|field @ Field { ty, label, history, .. }| {
        let name = label.rsplit('.').next();
        let shape = match &field.codec {
            codec if let Some(wire) = &field.described_as => {
                let fixed = codec.is_fixed();
                quote!(<#wire as __packline::Describe>::describe(__registry, #fixed))
            }
            _ if field.in_columns => {
                quote!(<#ty as __packline::Describe>::describe(__registry, false).in_columns())
            }
            Codec::With(module) => {
                let by = if field.through_serde { "serde".to_owned() } else { spelling(module.clone()) };
                let name = format!("{} by {by}", spelling(ty.to_token_stream()));
                quote!(__packline::__derive::Shape::opaque(#name))
            }
            codec => {
                let fixed = codec.is_fixed();
                quote!(<#ty as __packline::Describe>::describe(__registry, #fixed))
            }
        };
        let (since, retired, removed) = (history.since, optional(history.retired), optional(history.removed));
        let default = history.may_default().then(|| default(field, describes_defaults));
        quote!(__packline::__derive::Field::new(#name, #shape).with_history(#since, #retired, #removed) #default)
    });
    quote!([#(#each),*])
}

/// The call that records the default of `field`. Without `describe_defaults`, no code of the user's
/// may run and no bound may be added, so only the field's `Describe` is asked.
fn default(field @ Field { ty, .. }: &Field<'_>, describes_defaults: bool) -> TokenStream {
    let is_types_own = field.default.is_none()
        && field.described_as.is_none()
        && (field.in_columns || !matches!(field.codec, Codec::With(_)));
    if describes_defaults {
        let write = write_default(field);
        quote!(.with_default(|__encoder| #write))
    } else if is_types_own {
        quote!(.with_default_of::<#ty>())
    } else {
        quote!()
    }
}

/// Tokens as text that stays the same from one compiler to the next, unlike their `Display`.
fn spelling(tokens: TokenStream) -> String {
    use proc_macro2::Delimiter;
    let mut text = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => ("", ""),
                };
                text.extend([open, &spelling(group.stream()), close]);
            }
            TokenTree::Punct(mark) => text.push(mark.as_char()),
            word => {
                if text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text.push_str(&word.to_string());
            }
        }
    }
    text
}
