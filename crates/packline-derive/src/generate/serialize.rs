//! The `Serialize` impl.

use super::{default, fixed_checks, has_slot, layout, pattern};
use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub fn serialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    let mut generics = bounds::requiring(model, &quote!(__packline::Serialize));
    bounds::require_of_serde_fields(
        &mut generics,
        model,
        &quote!(__packline::__derive::serde::Serialize),
    );
    if model.packed {
        let copy = quote!(::core::marker::Copy);
        bounds::require_of_fields(&mut generics, model, &copy, |field| field.has_bytes());
    }
    let default = quote!(::core::default::Default);
    bounds::require_of_fields(&mut generics, model, &default, |field| {
        field.history.retired.is_some() && field.default.is_none()
    });
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let layout = layout::constant(model, layout::Side::Writer);
    let checks = fixed_checks(model);
    let whole = layout::may_be_raw(model).then(|| {
        quote! {
            if __encoder.write_raw::<Self, false>(self) {
                return ::core::result::Result::Ok(());
            }
        }
    });
    let ok = quote!(::core::result::Result::Ok(()));
    let known = model.variants().iter().map(|variant| &variant.tag);
    let write_other =
        quote!(__packline::schema::UnknownVariant::write(__other, __encoder, &[#(#known),*]));
    // The tag has a `match` of its own, which compiles to a load and not to a jump.
    let tag = matches!(&model.body, Body::Enum(variants) if !variants.is_empty()).then(|| {
        let tag_of = |variant: Option<&Variant<'_>>, _: &[Field<'_>]| {
            variant.map(|it| &it.tag).to_token_stream()
        };
        let other = quote!(return #write_other);
        let tag = with_fields(model, tag_of, &other);
        quote!(let __tag = #tag; __encoder.write_tag(__tag);)
    });
    let write_all = |_: Option<&Variant<'_>>, fields: &[Field<'_>]| {
        let each = fields.iter().map(|field| write_slot(model, field));
        let body = quote!(#(#each)* #ok);
        if !model.open && model.versioning.is_none() {
            return body;
        }
        let version =
            model.versioning.as_ref().map(|versioning| write_version(versioning.version, fields));
        quote!(#version __encoder.write_body(#[inline(always)] |__encoder| { #body }))
    };
    let write = with_fields(model, write_all, &write_other);
    let estimate_all = |variant: Option<&Variant<'_>>, fields: &[Field<'_>]| {
        let header = if model.open || model.versioning.is_some() {
            3
        } else {
            usize::from(variant.is_some())
        };
        let fields = fields.iter().map(estimate_field);
        quote!(let __len = #header; #(#fields)* __len)
    };
    let estimate = with_fields(
        model,
        estimate_all,
        &quote!(__packline::schema::UnknownVariant::as_bytes(__other).len()),
    );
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

/// Runs `body` with a reference to each field of `self` in its binding. For the variant that
/// catches unknown ones it runs `other`, with `__other`.
fn with_fields(
    model: &Type<'_>,
    body: impl Fn(Option<&Variant<'_>>, &[Field<'_>]) -> TokenStream,
    other: &TokenStream,
) -> TokenStream {
    match &model.body {
        Body::Struct(fields) => {
            let bind = |Field { member, binding, .. }: &Field<'_>| match model.packed {
                true => quote!(let #binding = &{ self.#member };),
                false => quote!(let #binding = &self.#member;),
            };
            let bindings =
                fields.iter().filter(|field| !matches!(field.codec, Codec::Skipped)).map(bind);
            let body = body(None, fields);
            quote!(#(#bindings)* #body)
        }
        Body::Enum(variants) if variants.is_empty() && model.other.is_none() => {
            quote!(match *self {})
        }
        Body::Enum(variants) => {
            let arms = variants.iter().map(|variant @ Variant { ident, fields, .. }| {
                let pattern = pattern(&quote!(Self::#ident), fields);
                let body = body(Some(variant), fields);
                quote!(#pattern => { #body })
            });
            let other = model
                .other
                .as_ref()
                .map(|(ident, member, _)| quote!(Self::#ident { #member: __other } => #other,));
            quote!(match self { #(#arms)* #other })
        }
    }
}

/// Sets `__version`, which a kept newer payload raises, and writes it.
fn write_version(own: u32, fields: &[Field<'_>]) -> TokenStream {
    let version = match fields.last() {
        Some(Field { codec: Codec::Unknown(_), binding, .. }) => {
            let last_added = fields.iter().map(|field| field.history.since).max();
            quote!(__packline::schema::Unknown::version_to_write(#binding, #own, #last_added)?)
        }
        _ => quote!(#own),
    };
    quote!(let __version = #version; __encoder.write_tag(__version);)
}

/// Writes the field's slot, if it has one at `__version`.
fn write_slot(model: &Type<'_>, field @ Field { binding, history, .. }: &Field<'_>) -> TokenStream {
    match field.codec {
        Codec::Skipped => return quote!(),
        Codec::Unknown(_) => {
            return quote!(__packline::schema::Unknown::write(#binding, __encoder););
        }
        _ => {}
    }
    let own = model.versioning.as_ref().map_or(1, |versioning| versioning.version);
    if history.removed.is_some_and(|removed| removed <= own) {
        return quote!();
    }
    let write = match history.retired {
        Some(_) => write_default(field),
        None => write_value(field, &quote!(#binding)),
    };
    match has_slot(history, &quote!(__version)) {
        Some(has_slot) => quote!(if #has_slot { #write?; }),
        None => quote!(#write?;),
    }
}

/// The call that writes the field's default to `__encoder`.
pub fn write_default(field: &Field<'_>) -> TokenStream {
    let default = default(field);
    write_value(field, &quote!(&#default))
}

/// The call that writes `value`, a reference, to `__encoder` as the field would be.
fn write_value(Field { ty, label, codec, .. }: &Field<'_>, value: &TokenStream) -> TokenStream {
    let fixed = codec.is_fixed();
    match codec {
        Codec::With(module) => quote! {
            __encoder.write_field_with(#label, |__encoder| #module::serialize(#value, __encoder))
        },
        _ => {
            quote!(<#ty as __packline::Serialize>::write_field::<#fixed, _>(__encoder, #label, #value))
        }
    }
}

fn estimate_field(Field { ty, binding, codec, .. }: &Field<'_>) -> TokenStream {
    let own =
        |fixed| quote!(<#ty as __packline::Serialize>::estimate_len::<#fixed>(#binding, __samples));
    let len = match codec {
        Codec::Own { fixed, .. } => own(*fixed),
        Codec::Borrowed => own(false),
        Codec::With(_) => quote!(::core::mem::size_of_val(#binding)),
        Codec::Unknown(_) => quote!(__packline::schema::Unknown::as_bytes(#binding).len()),
        Codec::Skipped => return quote!(),
    };
    quote!(let __len = __len.wrapping_add(#len);)
}
