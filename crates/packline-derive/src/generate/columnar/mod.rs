//! The `Columnar` impl.

mod converted;
mod gather;
mod reader;
mod signature;

use crate::bounds;
use crate::model::{Body, Codec, Field, Type};
use proc_macro2::TokenStream;
use quote::quote;

pub fn columnar(model: &Type<'_>) -> syn::Result<TokenStream> {
    let mut generics = bounds::columnar(model, |field| storage(model, field) == Storage::Own);
    converted::require(&mut generics, model);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let splits = if model.is_stand_in { converted::splits(model) } else { splits(model) };
    let items = splits.as_ref().map(|splits| {
        let gather = if model.is_stand_in { converted::gather(model) } else { gather::body(model) };
        let sign = (!model.is_stand_in).then(|| signature::method(model));
        quote! {
            const PLAN: __columns::Plan<Self> = __columns::Plan::splitting(#splits);

            #[inline]
            fn gather(
                __rows: __columns::Rows<'_, Self>,
                __columns: &mut __columns::Gather<'_>,
                _: ::core::primitive::bool,
            ) -> __packline::Result<()> {
                #gather
            }

            #sign
        }
    });
    let reader = splits.and_then(|_| reader::implement(model));
    Ok(quote! {
        use __derive::columns as __columns;
        use __columns::{NoProbe as _, Reader as _};
        #[automatically_derived]
        impl #impl_generics __packline::Columnar for #name #type_generics #where_clause { #items }
        #reader
    })
}

/// Where a field's values go.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    /// To its type's columns, if that has any.
    Own,
    /// To one column, as their row bytes.
    Rows,
    /// The same, written by a module's functions.
    With,
    Nowhere,
}

fn storage(model: &Type<'_>, field: &Field<'_>) -> Storage {
    match field.codec {
        Codec::Skipped | Codec::Unknown(_) => Storage::Nowhere,
        Codec::With(_) => Storage::With,
        // The columns of a type that holds itself would never end.
        _ if field.in_rows || model.is_mentioned_in(field.ty) => Storage::Rows,
        _ => Storage::Own,
    }
}

/// The probe for the row traits of a field's type.
fn probe(Field { ty, codec, .. }: &Field<'_>) -> TokenStream {
    let fixed = codec.is_fixed();
    quote!(__columns::Probe::<#ty, #fixed>)
}

/// The condition that the type has columns of its own. `None` if it never has.
fn splits(model: &Type<'_>) -> Option<TokenStream> {
    // A module may ask anything of a parameter.
    let needs_rows = |field: &&Field<'_>| {
        matches!(field.codec, Codec::With(_))
            && bounds::mentions_parameter(model.generics, field.ty)
    };
    let has_no_values = matches!(&model.body, Body::Enum(variants) if variants.is_empty());
    if has_no_values || model.fields().iter().any(needs_rows) {
        return None;
    }
    let each = model.fields().into_iter().filter_map(|field @ Field { ty, .. }| {
        // A view has no `Serialize`. With a parameter, that only seems to be missing here.
        let (probe, is_concrete) = (probe(field), !bounds::mentions_parameter(model.generics, ty));
        let has_rows = quote!(#probe::WRITE.is_some() || #is_concrete && #probe::READS);
        match storage(model, field) {
            Storage::Own => Some(quote!((<#ty as __packline::Columnar>::PLAN.splits || #has_rows))),
            Storage::Rows => Some(quote!((#has_rows))),
            Storage::With | Storage::Nowhere => None,
        }
    });
    Some(quote!(true #(&& #each)*))
}
