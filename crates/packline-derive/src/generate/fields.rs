//! The `FIELDS` constant, and the impls behind its handles.

use super::serialize::write_default;
use super::{default, has_value, implement, optional, read};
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
    let (de, generics) = (bounds::input_lifetime(model), bounds::fields(model));
    let reading =
        |name: TokenStream, items| implement(model, &generics, quote!(__derive::#name), items);
    let with_bytes = fields.iter().enumerate().filter(|(_, field)| field.has_bytes());
    let members = with_bytes.map(|(index, field @ Field { ty, .. })| {
        let member = reading(quote!(Member<#de, #ty, #index>), member_items(field));
        let codec = codec_items(field, &de)
            .map(|items| reading(quote!(CustomCodec<#de, #ty, #index>), items));
        quote!(#member #codec)
    });
    let seek = reading(quote!(Seek<#de>), seek_method(model, fields, &de));
    let items = quote! {
        type Inner = Self;
        const IS_STRUCT: ::core::primitive::bool = true;
        const SEALED: __derive::Sealed = __derive::Sealed;
    };
    let container = implement(model, model.generics, quote!(__packline::field::Container), items);
    let handles = handles(model, fields);
    Ok(quote!(#container #handles #seek #(#members)*))
}

fn handles(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let Type { ident, visibility, generics, .. } = model;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let owner = &quote!(#ident #type_generics);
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
            quote!(__packline::field::Field<#owner, #ty, #index, #fixed, __derive::#codec>),
            quote!(__packline::field::Field::HANDLE),
        )
    };
    let (types, values): (Vec<_>, Vec<_>) = kept.iter().map(handle).unzip();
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
    let header = read::header(model);
    let upgraded = model.versioning.as_ref().filter(|it| it.upgrade.is_some());
    let start = upgraded.map(|_| quote!(let __start = __decoder.position();));
    let refuse_older = upgraded.map(|Versioning { version, .. }| {
        let touched = (0usize..).zip(fields).filter(|(_, field)| !field.untouched);
        let touched = touched.map(|(index, _)| index);
        quote! {
            if __header.version < #version && (false #(|| __index == #touched)*) {
                return ::core::result::Result::Err(__derive::needs_upgrade(__header.version, __start));
            }
        }
    });
    let body = optional(header.as_ref().map(|_| quote!(__body)));
    let slot = |has_value| quote!(::core::result::Result::Ok(__derive::Slot { body: #body, has_value: #has_value }));
    let steps =
        fields.iter().enumerate().filter(|(_, field)| field.has_bytes()).map(|(index, field)| {
            let found = slot(has_value(&field.history));
            let skip = read::skip(field, header.is_some());
            quote!(if __index == #index { return #found; } #skip)
        });
    let past_all = slot(quote!(false));
    quote! {
        #[inline(always)]
        fn seek<__S: __packline::Source<#de>>(
            __decoder: &mut __packline::Decoder<__S>,
            __index: ::core::primitive::usize,
        ) -> __packline::Result<__derive::Slot> {
            #start #header #refuse_older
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
