//! The code that reads a header, and one field in each of the three ways.

use super::serialize::write_default;
use super::{Side, default, field_as, has_slot};
use crate::model::{Codec, Field, Type};
use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Builds it in the uninitialised place that the target names, and gives the `Filled`.
    Fill,
    /// Reads it over the value that the target refers to.
    Overwrite,
    Skip,
}

/// Reads the header of a versioned struct, and declares `__header` and `__body`.
pub fn header(model: &Type<'_>) -> Option<TokenStream> {
    let (name, version) = (model.name(), model.versioning.as_ref()?.version);
    Some(quote! {
        let __header = __derive::Versioned::open(__decoder, #name, #version)?;
        let __body = __header.body;
    })
}

/// The statement that skips the field. For `in_body`, see [`expression`].
pub fn skip(field: &Field<'_>, in_body: bool) -> TokenStream {
    statement(field, Way::Skip, &quote!(), in_body)
}

/// An [`expression`], which may be empty, as a statement.
pub fn statement(field: &Field<'_>, way: Way, target: &TokenStream, in_body: bool) -> TokenStream {
    let expression = expression(field, way, target, in_body);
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
        true => quote!(__body.field(#label, __decoder.position(), #call, __decoder)?),
        false => quote!(#call?),
    };
    let (default, ty, store) = (default(field), field.ty, store(way, target));
    let absent = match way {
        Way::Skip => quote!(),
        _ => {
            quote!(__decoder.moving::<#ty, _>(|_| ::core::result::Result::Ok(#default).map(#store))?)
        }
    };
    let unknown = quote!(__packline::schema::Unknown);
    let mut value = match (&field.codec, way) {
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
    let own = field_as(Side::Reader, field);
    let function = match (&field.codec, way) {
        (Codec::With(module), _) => quote!(|__decoder| #module::deserialize(__decoder)),
        (_, Way::Skip) => return quote!(#own::skip_field(__decoder, #label)),
        (Codec::Borrowed, _) => quote!(__derive::read_borrowed::<#ty, _>),
        (_, Way::Fill) => return quote!(#own::fill_field(__decoder, #label, #target)),
        (_, Way::Overwrite) => return quote!(#own::overwrite_field(__decoder, #label, #target)),
    };
    let store = store(way, target);
    quote!(__decoder.read_field_with::<#ty, _>(#label, #function, #store))
}

/// The closure that takes the field by value, and uses it in that `way`.
fn store(way: Way, target: &TokenStream) -> TokenStream {
    match way {
        Way::Fill => quote!(|__value| __derive::Filled::new(#target, __value)),
        Way::Overwrite => quote!(|__value| *#target = __value),
        Way::Skip => quote!(|_| ()),
    }
}
