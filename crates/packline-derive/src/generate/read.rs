//! The code that reads one field, in each of the four ways.

use super::serialize::write_default;
use super::{as_read, default, has_slot};
use crate::model::{Codec, Field};
use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Gives the field's value.
    Build,
    /// Builds it in the uninitialised place that the target names, and gives the `Filled`.
    Fill,
    /// Reads it over the value that the target refers to.
    Overwrite,
    Skip,
}

/// The statement that skips the field. For `in_body`, see [`expression`].
pub fn skip(field: &Field<'_>, in_body: bool) -> TokenStream {
    statement(expression(field, Way::Skip, &quote!(), in_body))
}

/// An `expression`, which may be empty, as a statement.
pub fn statement(expression: TokenStream) -> TokenStream {
    if expression.is_empty() { expression } else { quote!(#expression;) }
}

/// Reads the field. With `in_body`, the code may use `__body`, and in a versioned struct `__header`.
pub fn expression(
    field @ Field { label, history, .. }: &Field<'_>,
    way: Way,
    target: &TokenStream,
    in_body: bool,
) -> TokenStream {
    let checked = |call: TokenStream| match in_body {
        true => quote!(__body.field(__decoder, #label, #[inline(always)] |__decoder| #call)?),
        false => quote!(#call?),
    };
    let default = default(field);
    let absent = match way {
        Way::Build => default,
        Way::Skip => quote!(),
        _ => {
            let call = by_value(field, way, target, quote!(__packline::Result::<_>::Ok(#default)));
            quote!(#call?)
        }
    };
    let unknown = quote!(__packline::schema::Unknown);
    let mut value = match (&field.codec, way) {
        (Codec::Unknown(_), Way::Build) => quote!(#unknown::read(__decoder, __header)?),
        (Codec::Unknown(_), Way::Fill) => {
            quote!(__derive::Filled::new(#target, #unknown::read(__decoder, __header)?))
        }
        (Codec::Unknown(_), Way::Overwrite) => {
            quote!(#unknown::read_in_place(#target, __decoder, __header)?)
        }
        (Codec::Unknown(_) | Codec::Skipped, _) => absent.clone(),
        _ => checked(call(field, way, target)),
    };
    if let Some(retired) = history.retired {
        let (skip, write) = (call(field, Way::Skip, target), write_default(field));
        let pass = checked(quote! {
            __derive::skip_retired(__decoder, #label, |__decoder| #skip, |__encoder| #write)
        });
        value = quote!(if __header.version >= #retired { #pass; #absent } else { #value });
    }
    match has_slot(history, &quote!(__header.version)) {
        Some(has_slot) => quote!(if #has_slot { #value } else { #absent }),
        None => value,
    }
}

/// The call that reads the field's bytes from `__decoder`.
fn call(
    field @ Field { ty, label, .. }: &Field<'_>,
    way: Way,
    target: &TokenStream,
) -> TokenStream {
    let own = as_read(field);
    let function = match (&field.codec, way) {
        (Codec::With(module), _) => quote!(|__decoder| #module::deserialize(__decoder)),
        (_, Way::Skip) => return quote!(#own::skip_field(__decoder, #label)),
        (Codec::Borrowed, _) => quote!(__derive::read_borrowed::<#ty, _>),
        (_, Way::Build) => return quote!(#own::read_field(__decoder, #label)),
        (_, Way::Fill) => return quote!(#own::fill_field(__decoder, #label, #target)),
        (_, Way::Overwrite) => return quote!(#own::overwrite_field(__decoder, #label, #target)),
    };
    by_value(field, way, target, quote!(__decoder.read_field_with::<#ty>(#label, #function)))
}

/// The call that uses `result`, which gives the field by value, in that `way`.
fn by_value(
    Field { ty, .. }: &Field<'_>,
    way: Way,
    target: &TokenStream,
    result: TokenStream,
) -> TokenStream {
    let finish = match way {
        Way::Build => return result,
        Way::Fill => quote!(__derive::Filled::new(#target, __value)),
        Way::Overwrite => quote!(*#target = __value),
        Way::Skip => quote!(()),
    };
    quote! {
        __decoder.copying::<#ty, _>(__derive::Copies::RETURNED, |__decoder| #result.map(|__value| #finish))
    }
}
