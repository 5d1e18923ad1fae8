//! The `Serialize` impl.

use super::{fixed_checks, layout, pattern};
use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub fn serialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    let mut generics = bounds::requiring(model, &quote!(__packline::Serialize));
    if model.packed {
        let copy = quote!(::core::marker::Copy);
        bounds::require_of_fields(&mut generics, model, &copy, |field| !field.is_skipped());
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let layout = layout::constant(model, &quote!(__packline::__private::write_layout));
    let checks = fixed_checks(model);
    let whole = layout::may_be_raw(model).then(|| {
        quote! {
            if __encoder.write_raw::<Self, false>(self) {
                return ::core::result::Result::Ok(());
            }
        }
    });
    // The tag has a `match` of its own, which compiles to a load and not to a jump.
    let tag = matches!(&model.body, Body::Enum(variants) if !variants.is_empty()).then(|| {
        let tag = with_fields(model, |variant, _| variant.map(|it| &it.tag).to_token_stream());
        quote!(__encoder.write_tag(#tag);)
    });
    let write = with_fields(model, |_, fields| {
        let fields = fields.iter().map(write_field);
        quote!(#(#fields)* ::core::result::Result::Ok(()))
    });
    let estimate = with_fields(model, |variant, fields| {
        let (tag, fields) = (usize::from(variant.is_some()), fields.iter().map(estimate_field));
        quote!(let __len = #tag; #(#fields)* __len)
    });
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Serialize for #name #type_generics #where_clause {
            #layout

            #[inline(always)]
            fn serialize<__S: __packline::Sink>(
                &self,
                __encoder: &mut __packline::Encoder<__S>,
            ) -> __packline::Result<()> {
                #checks
                #whole
                #tag
                #write
            }

            #[inline]
            fn estimate_len<const __FIXED: ::core::primitive::bool>(
                &self,
                __samples: ::core::primitive::usize,
            ) -> ::core::primitive::usize {
                #estimate
            }
        }
    })
}

/// Runs `body` with a reference to each field of `self` in its binding.
fn with_fields(
    model: &Type<'_>,
    body: impl Fn(Option<&Variant<'_>>, &[Field<'_>]) -> TokenStream,
) -> TokenStream {
    match &model.body {
        Body::Struct(fields) => {
            let bind = |Field { member, binding, .. }: &Field<'_>| match model.packed {
                true => quote!(let #binding = &{ self.#member };),
                false => quote!(let #binding = &self.#member;),
            };
            let bindings = fields.iter().filter(|field| !field.is_skipped()).map(bind);
            let body = body(None, fields);
            quote!(#(#bindings)* #body)
        }
        Body::Enum(variants) if variants.is_empty() => quote!(match *self {}),
        Body::Enum(variants) => {
            let arms = variants.iter().map(|variant @ Variant { ident, fields, .. }| {
                let pattern = pattern(&quote!(Self::#ident), fields);
                let body = body(Some(variant), fields);
                quote!(#pattern => { #body })
            });
            quote!(match self { #(#arms)* })
        }
    }
}

fn write_field(Field { ty, binding, label, codec, .. }: &Field<'_>) -> TokenStream {
    match codec {
        Codec::Own { fixed, .. } => {
            quote!(__encoder.write_field::<#ty, #fixed>(#label, #binding)?;)
        }
        Codec::Borrowed => quote!(__encoder.write_field::<#ty, false>(#label, #binding)?;),
        Codec::With(module) => quote! {
            __encoder.write_field_with(#label, |__encoder| #module::serialize(#binding, __encoder))?;
        },
        Codec::Skipped => quote!(),
    }
}

fn estimate_field(Field { ty, binding, codec, .. }: &Field<'_>) -> TokenStream {
    let own =
        |fixed| quote!(<#ty as __packline::Serialize>::estimate_len::<#fixed>(#binding, __samples));
    let len = match codec {
        Codec::Own { fixed, .. } => own(*fixed),
        Codec::Borrowed => own(false),
        Codec::With(_) => quote!(::core::mem::size_of_val(#binding)),
        Codec::Skipped => return quote!(),
    };
    quote!(let __len = __len.wrapping_add(#len);)
}
