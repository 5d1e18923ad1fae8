//! Turns a model into impls. Generated code names the facade `__packline`, and starts its own
//! names with two underscores so that they meet none of the user's.

mod describe;
mod deserialize;
mod fields;
mod layout;
mod read;
mod serialize;

pub use describe::describe;
pub use deserialize::deserialize;
pub use fields::fields;
pub use serialize::serialize;

use crate::evolution::History;
use crate::model::{Field, Type};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

/// Puts `items` in a scope of their own, with the names that they share.
pub fn scoped(model: &Type<'_>, items: TokenStream) -> TokenStream {
    let crate_path = &model.crate_path;
    let tags = model.variants().iter().filter_map(|variant| match &variant.tag {
        Tag::Known(_) => None,
        Tag::Computed { definition, .. } => Some(definition),
    });
    // Only where needed, since `forbid(deprecated)` makes an `allow` an error.
    let allow = model.meets_deprecated.then(|| quote!(#[allow(deprecated)]));
    quote! {
        #allow
        const _: () = {
            use #crate_path as __packline;
            #(#tags)*
            #items
        };
    }
}

/// A pattern for `path` that puts each field in its binding.
fn pattern(path: &TokenStream, fields: &[Field<'_>]) -> TokenStream {
    let each = fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding));
    quote!(#path { #(#each),* })
}

/// Statements that compile only if `fixed` applies to the fields that are marked so.
fn fixed_checks(model: &Type<'_>) -> TokenStream {
    let each = model.fields().into_iter().filter(|field| field.must_take_fixed());
    each.map(|Field { ty, .. }| quote!(__packline::__derive::require_fixed_width::<#ty>();))
        .collect()
}

/// The field's value when the bytes have none.
fn default(Field { ty, default, .. }: &Field<'_>) -> TokenStream {
    match default {
        Some(function) => quote_spanned!(function.span()=> #function()),
        None => quote!(__packline::__derive::default_of::<#ty>()),
    }
}

/// The condition that a field has a slot at `version`. `None` if it always has.
fn has_slot(history: &History, version: &TokenStream) -> Option<TokenStream> {
    match (history.since, history.removed) {
        (..=1, None) => None,
        (since, None) => Some(quote!(#version >= #since)),
        (since, Some(removed)) => Some(quote!((#since..#removed).contains(&#version))),
    }
}

/// The condition that the payload behind `__header` has a value for a field.
fn has_value(history: &History) -> TokenStream {
    let in_use = history.retired.map(|retired| quote!(__header.version < #retired));
    let conditions = has_slot(history, &quote!(__header.version)).into_iter().chain(in_use);
    quote!(true #(&& #conditions)*)
}
