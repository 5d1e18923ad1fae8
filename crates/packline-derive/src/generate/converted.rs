//! The impls of a type that has the bytes of its wire type. The model is that of the stand-in.

use super::implement;
use crate::bounds;
use crate::conversion::Reading;
use crate::model::Type;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

pub fn wire<'a>(model: &Type<'a>) -> &'a syn::Type {
    model.fields()[0].ty
}

/// A generic type may have its `conversion` for some parameters only.
fn converting(model: &Type<'_>, mut generics: Generics, conversion: TokenStream) -> Generics {
    if model.generics.type_params().next().is_some() {
        generics.make_where_clause().predicates.push(parse_quote!(Self: #conversion));
    }
    generics
}

pub fn serialize(model: &Type<'_>) -> TokenStream {
    let wire = wire(model);
    let conversion = quote!(::core::clone::Clone + ::core::convert::Into<#wire>);
    let generics = converting(model, bounds::writer(model), conversion);
    let items = quote! {
        const WIRE_LAYOUT: __derive::Layout<Self> =
            __derive::Layout::of(<#wire as __packline::Serialize>::WIRE_LAYOUT.size.converted());

        #[inline]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            let __wire = ::core::convert::Into::into(<Self as ::core::clone::Clone>::clone(self));
            __encoder.write::<#wire>(&__wire)
        }
    };
    implement(model, &generics, quote!(__packline::Serialize), items)
}

pub fn deserialize(model: &Type<'_>, reading: Reading) -> TokenStream {
    let (wire, de) = (wire(model), bounds::input_lifetime(model));
    let signature =
        quote!(<__S: __packline::Source<#de>>(__decoder: &mut __packline::Decoder<__S>));
    // `from` takes every value, so skipping need not build one.
    let skip = (reading == Reading::From).then(|| {
        quote! {
            #[inline]
            fn skip #signature -> __packline::Result<()> {
                __decoder.skip::<#wire>()
            }
        }
    });
    let (conversion, convert) = match reading {
        Reading::From => (
            quote!(::core::convert::From<#wire>),
            quote!(__decoder.read::<#wire>().map(<Self as ::core::convert::From<#wire>>::from)),
        ),
        Reading::TryFrom => (
            quote!(::core::convert::TryFrom<#wire, Error: ::core::fmt::Display>),
            quote! {
                let __start = __decoder.position();
                <Self as ::core::convert::TryFrom<#wire>>::try_from(__decoder.read::<#wire>()?)
                    .map_err(|__error| __packline::Error::custom(__error).at(__start))
            },
        ),
    };
    let items = quote! {
        const WIRE_LAYOUT: __derive::Layout<Self> = __derive::Layout::of(
            <#wire as __packline::Deserialize<#de>>::WIRE_LAYOUT.size.converted(),
        );
        __derive::column_reader!(#de);

        #[inline]
        fn deserialize #signature -> __packline::Result<Self> {
            #convert
        }

        #skip
    };
    let generics = converting(model, bounds::reader(model), conversion);
    implement(model, &generics, quote!(__packline::Deserialize<#de>), items)
}
