//! The statements that read one field, in each of the three ways.

use super::serialize::write_default;
use super::{default, has_slot};
use crate::model::{Codec, Field};
use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Declares the field's binding.
    Build,
    /// Writes through the field's binding.
    Overwrite,
    Skip,
}

/// With `in_body`, the code may use `__body`, and in a versioned struct `__header`.
pub fn statement(
    field @ Field { binding, label, history, .. }: &Field<'_>,
    way: Way,
    in_body: bool,
) -> TokenStream {
    let checked = |call: TokenStream| match in_body {
        true => quote!(__body.field(__decoder, #label, #[inline(always)] |__decoder| #call)?),
        false => quote!(#call?),
    };
    let default = default(field);
    let absent = match way {
        Way::Build => default,
        Way::Overwrite => quote!(*#binding = #default),
        Way::Skip => quote!(),
    };
    let mut value = match (&field.codec, way) {
        (Codec::Unknown(_), Way::Build) => {
            quote!(__packline::schema::Unknown::read(__decoder, __header)?)
        }
        (Codec::Unknown(_), Way::Overwrite) => {
            quote!(__packline::schema::Unknown::read_in_place(#binding, __decoder, __header)?)
        }
        (Codec::Unknown(_) | Codec::Skipped, _) => absent.clone(),
        _ => checked(call(field, way)),
    };
    if let Some(retired) = history.retired {
        let (skip, write) = (call(field, Way::Skip), write_default(field));
        let pass = checked(quote! {
            __packline::__derive::skip_retired(__decoder, #label, |__decoder| #skip, |__encoder| #write)
        });
        value = quote!(if __header.version >= #retired { #pass; #absent } else { #value });
    }
    if let Some(has_slot) = has_slot(history, &quote!(__header.version)) {
        value = quote!(if #has_slot { #value } else { #absent });
    }
    match way {
        Way::Build => quote!(let #binding = #value;),
        _ if value.is_empty() => value,
        _ => quote!(#value;),
    }
}

/// The call that reads the field's bytes from `__decoder`.
fn call(Field { ty, label, binding, codec, .. }: &Field<'_>, way: Way) -> TokenStream {
    let fixed = codec.is_fixed();
    let own = quote!(<#ty as __packline::Deserialize<'_>>);
    let function = match (codec, way) {
        (Codec::With(module), _) => quote!(|__decoder| #module::deserialize(__decoder)),
        (Codec::Borrowed, Way::Build | Way::Overwrite) => {
            quote!(__packline::__derive::read_borrowed::<#ty, _>)
        }
        (_, Way::Build) => return quote!(#own::read_field::<#fixed, _>(__decoder, #label)),
        (_, Way::Overwrite) => {
            return quote!(#own::read_field_in_place::<#fixed, _>(__decoder, #label, #binding));
        }
        (_, Way::Skip) => return quote!(#own::skip_field::<#fixed, _>(__decoder, #label)),
    };
    let read = quote!(__decoder.read_field_with::<#ty>(#label, #function));
    match way {
        Way::Build => read,
        Way::Overwrite => quote!(#read.map(|__value| *#binding = __value)),
        Way::Skip => quote!(#read.map(|_| ())),
    }
}
