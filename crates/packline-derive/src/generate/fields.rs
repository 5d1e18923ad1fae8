//! The `FIELDS` constant, and the impls behind its handles.

use super::deserialize::reader_generics;
use super::read;
use super::serialize::write_default;
use super::{default, has_value};
use crate::bounds;
use crate::evolution::Versioning;
use crate::model::{Body, Codec, Field, Type};
use crate::tokens::replace_word;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Member;

pub fn fields(model: &Type<'_>) -> syn::Result<TokenStream> {
    if model.is_stand_in {
        let message = "this type has the bytes of its wire type; derive `Fields` for that, or `get` and `replace` this one whole";
        return Err(syn::Error::new_spanned(model.ident, message));
    }
    let Body::Struct(fields) = &model.body else {
        let message = "an enum's fields have no fixed place; derive `Fields` for a struct, and `get` or `replace` the enum whole";
        return Err(syn::Error::new_spanned(model.ident, message));
    };
    let (de, mut generics) = (bounds::input_lifetime(model), reader_generics(model));
    let writes_default =
        |field: &Field<'_>| field.history.may_default() && bounds::uses_own_impls(field);
    bounds::require_of_fields(&mut generics, model, &quote!(__packline::Serialize), writes_default);
    bounds::require_of_batch_rows(&mut generics, model, &quote!(__packline::Serialize));
    bounds::require_of_serde_fields(
        &mut generics,
        model,
        &quote!(__packline::__derive::serde::Serialize),
    );
    let (reader, _, reader_clause) = generics.split_for_impl();
    let (impl_generics, type_generics, where_clause) = model.generics.split_for_impl();
    let name = model.ident;
    let owner = quote!(#name #type_generics);
    let implement = |name: TokenStream, items: TokenStream| {
        quote! {
            #[automatically_derived]
            impl #reader __packline::__derive::#name for #owner #reader_clause { #items }
        }
    };
    let with_bytes = fields.iter().enumerate().filter(|(_, field)| field.has_bytes());
    let members = with_bytes.map(|(index, field @ Field { ty, .. })| {
        let member = implement(quote!(Member<#de, #ty, #index>), member_items(field));
        let codec = codec_items(field, &de)
            .map(|items| implement(quote!(CustomCodec<#de, #ty, #index>), items));
        quote!(#member #codec)
    });
    let seek = implement(quote!(Seek<#de>), seek_method(model, fields, &de));
    let handles = handles(model, fields, &owner);
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::field::Container for #owner #where_clause {
            type Inner = Self;
            const IS_STRUCT: ::core::primitive::bool = true;
            const SEALED: __packline::__derive::Sealed = __packline::__derive::Sealed;
        }
        #handles
        #seek
        #(#members)*
    })
}

fn handles(model: &Type<'_>, fields: &[Field<'_>], owner: &TokenStream) -> TokenStream {
    let is_tuple = matches!(fields.first(), Some(Field { member: Member::Unnamed(_), .. }));
    // A tuple struct keeps a place for fields without bytes, so that the others keep their numbers.
    let kept: Vec<_> =
        fields.iter().enumerate().filter(|(_, field)| is_tuple || field.has_bytes()).collect();
    let members: Vec<_> = kept.iter().map(|(_, field)| &field.member).collect();
    let visibilities = kept.iter().map(|(_, field)| field.visibility);
    let handle = |&(index, field @ Field { ty, codec, .. }): &(usize, &Field<'_>)| {
        let fixed = codec.is_fixed();
        let codec = match codec {
            _ if !field.has_bytes() => return (quote!(()), quote!(())),
            Codec::With(_) => quote!(Custom<#owner, #index>),
            _ => quote!(Own),
        };
        (
            quote!(__packline::field::Field<#owner, #ty, #index, #fixed, __packline::__derive::#codec>),
            quote!(__packline::field::Field::HANDLE),
        )
    };
    let (types, values): (Vec<_>, Vec<_>) = kept.iter().map(handle).unzip();
    let (visibility, (impl_generics, _, where_clause)) =
        (model.visibility, model.generics.split_for_impl());
    let generics = model.generics;
    // In the struct of handles, `Self` would mean that struct.
    let types: Vec<_> = types.iter().map(|ty| replace_word(ty, "Self", owner)).collect();
    let marker = quote!(::core::marker::PhantomData<fn() -> #owner>);
    let (body, marker_member) = match is_tuple {
        true => {
            (quote!((#(#visibilities #types,)* #marker) #where_clause;), Member::from(kept.len()))
        }
        false => (
            quote!(#where_clause { #(#visibilities #members: #types,)* __owner: #marker }),
            syn::parse_quote!(__owner),
        ),
    };
    let type_generics = generics.split_for_impl().1;
    quote! {
        #[doc(hidden)]
        #visibility struct __Fields #generics #body

        impl #impl_generics #owner #where_clause {
            /// A handle for each field, to read or change it in encoded bytes.
            #visibility const FIELDS: __Fields #type_generics =
                __Fields { #(#members: #values,)* #marker_member: ::core::marker::PhantomData };
        }
    }
}

fn seek_method(model: &Type<'_>, fields: &[Field<'_>], de: &syn::Lifetime) -> TokenStream {
    let name = model.name();
    let open = model.versioning.as_ref().map(|Versioning { version, upgrade, .. }| {
        let refuse_older = upgrade.as_ref().map(|_| {
            let touched = (0usize..).zip(fields).filter(|(_, field)| !field.untouched);
            let touched = touched.map(|(index, _)| index);
            quote! {
                if __header.version < #version && (false #(|| __index == #touched)*) {
                    return ::core::result::Result::Err(__packline::__derive::needs_upgrade(__header.version, __start));
                }
            }
        });
        quote! {
            let __start = __decoder.position();
            let __header = __packline::__derive::Versioned::open(__decoder, #name, #version)?;
            let __body = __header.body;
            #refuse_older
        }
    });
    let body = match open {
        Some(_) => quote!(::core::option::Option::Some(__body)),
        None => quote!(::core::option::Option::None),
    };
    let slot = |has_value| quote!(::core::result::Result::Ok(__packline::__derive::Slot { body: #body, has_value: #has_value }));
    let steps =
        fields.iter().enumerate().filter(|(_, field)| field.has_bytes()).map(|(index, field)| {
            let found = slot(has_value(&field.history));
            let skip = read::skip(field, open.is_some());
            quote!(if __index == #index { return #found; } #skip)
        });
    let past_all = slot(quote!(false));
    quote! {
        #[inline(always)]
        fn seek<__S: __packline::Source<#de>>(
            __decoder: &mut __packline::Decoder<__S>,
            __index: ::core::primitive::usize,
        ) -> __packline::Result<__packline::__derive::Slot> {
            #open
            #(#steps)*
            #past_all
        }
    }
}

fn member_items(field @ Field { ty, label, .. }: &Field<'_>) -> TokenStream {
    let default = field.history.may_default().then(|| {
        let (default, write) = (default(field), write_default(field));
        quote! {
            const DEFAULT: ::core::option::Option<fn() -> #ty> = ::core::option::Option::Some(|| #default);

            fn write_default<__S: __packline::Sink>(__encoder: &mut __packline::Encoder<__S>) -> __packline::Result<()> {
                #write
            }
        }
    });
    quote!(const NAME: &'static ::core::primitive::str = #label; #default)
}

fn codec_items(
    field @ Field { ty, codec, .. }: &Field<'_>,
    de: &syn::Lifetime,
) -> Option<TokenStream> {
    let Codec::With(module) = codec else { return None };
    let write = super::write_with(field, module);
    Some(quote! {
        fn read<__S: __packline::Source<#de>>(__decoder: &mut __packline::Decoder<__S>) -> __packline::Result<#ty> {
            #module::deserialize(__decoder)
        }

        fn write<__S: __packline::Sink>(__value: &#ty, __encoder: &mut __packline::Encoder<__S>) -> __packline::Result<()> {
            #write
        }
    })
}
