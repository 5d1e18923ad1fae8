//! The impls of a type that has the bytes of its wire type. The model is that of the stand-in.

use crate::bounds;
use crate::conversion::Reading;
use crate::model::Type;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

fn wire<'a>(model: &Type<'a>) -> &'a syn::Type {
    model.fields()[0].ty
}

/// An impl of `name`. A generic type may have its conversion for some parameters only.
fn implement(
    model: &Type<'_>,
    mut generics: Generics,
    conversion: Option<syn::WhereClause>,
    name: TokenStream,
    items: TokenStream,
) -> TokenStream {
    if let Some(clause) = conversion.filter(|_| model.generics.type_params().next().is_some()) {
        generics.make_where_clause().predicates.extend(clause.predicates);
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (ident, type_generics) = (model.ident, model.generics.split_for_impl().1);
    quote! {
        #[automatically_derived]
        impl #impl_generics __packline::#name for #ident #type_generics #where_clause { #items }
    }
}

pub fn serialize(model: &Type<'_>) -> TokenStream {
    let (wire, generics) = (wire(model), bounds::requiring(model, &quote!(__packline::Serialize)));
    let conversion = parse_quote!(where Self: ::core::clone::Clone + ::core::convert::Into<#wire>);
    let items = quote! {
        const WIRE_LAYOUT: __packline::__derive::Layout<Self> =
            __packline::__derive::Layout::of(<#wire as __packline::Serialize>::WIRE_LAYOUT.size.converted());

        #[inline]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            let __wire = ::core::convert::Into::into(<Self as ::core::clone::Clone>::clone(self));
            __encoder.write::<#wire>(&__wire)
        }
    };
    implement(model, generics, Some(conversion), quote!(Serialize), items)
}

pub fn deserialize(model: &Type<'_>, generics: Generics, reading: Reading) -> TokenStream {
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
            parse_quote!(where Self: ::core::convert::From<#wire>),
            quote!(__decoder.read::<#wire>().map(<Self as ::core::convert::From<#wire>>::from)),
        ),
        Reading::TryFrom => (
            parse_quote!(where Self: ::core::convert::TryFrom<#wire, Error: ::core::fmt::Display>),
            quote! {
                let __start = __decoder.position();
                <Self as ::core::convert::TryFrom<#wire>>::try_from(__decoder.read::<#wire>()?)
                    .map_err(|__error| __packline::Error::custom(__error).at(__start))
            },
        ),
    };
    let items = quote! {
        const WIRE_LAYOUT: __packline::__derive::Layout<Self> = __packline::__derive::Layout::of(
            <#wire as __packline::Deserialize<#de>>::WIRE_LAYOUT.size.converted(),
        );
        __derive::column_reader!(#de);

        #[inline]
        fn deserialize #signature -> __packline::Result<Self> {
            #convert
        }

        #skip
    };
    implement(model, generics, Some(conversion), quote!(Deserialize<#de>), items)
}

pub fn describe(model: &Type<'_>) -> TokenStream {
    let wire = wire(model);
    let items = quote! {
        fn describe(
            __registry: &mut __packline::__derive::Registry,
            _: ::core::primitive::bool,
        ) -> __packline::__derive::Shape {
            __registry.alias::<Self, #wire>()
        }
    };
    implement(model, bounds::describable(model), None, quote!(Describe), items)
}
