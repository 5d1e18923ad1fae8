//! The `Serialize` impl.

use super::{Side, bind_variant, default, field_as, fixed_checks, has_slot, implement, in_groups};
use super::{inlining, joined, layout, pattern, variant_frame};
use crate::bounds;
use crate::model::{Body, CatchAll, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::quote;

pub fn serialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    if model.is_stand_in {
        return Ok(super::converted::serialize(model));
    }
    let layout = layout::constant(model, Side::Writer);
    let checks = fixed_checks(model);
    let (write, estimate) = match &model.body {
        Body::Struct(fields) => (write_struct(model, fields), estimate_fields(model, fields)),
        Body::Enum(variants) => (write_enum(model, variants), estimate_enum(model, variants)),
    };
    let inlining = inlining(model);
    let items = quote! {
        #layout

        #inlining
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            #checks
            #write
        }

        #[inline]
        fn estimate_len<const __FIXED: ::core::primitive::bool>(
            &self,
            __samples: ::core::primitive::usize,
        ) -> ::core::primitive::usize {
            #estimate
        }
    };
    Ok(implement(model, &bounds::writer(model), quote!(__packline::Serialize), items))
}

/// A reference to the field: in `self` for a struct, and in its binding for a variant.
fn reference(model: &Type<'_>, Field { member, binding, .. }: &Field<'_>) -> TokenStream {
    match model.body {
        Body::Enum(_) => quote!(#binding),
        Body::Struct(_) if model.packed => quote!(&{ self.#member }),
        Body::Struct(_) => quote!(&self.#member),
    }
}

fn write_struct(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let version = model.versioning.as_ref().map(|it| write_version(it.version, fields));
    let fields = write_fields(model, fields);
    quote!(#version #fields)
}

fn write_enum(model: &Type<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let (idents, tags): (Vec<_>, Vec<_>) = variants.iter().map(|it| (it.ident, &it.tag)).unzip();
    let other = model.other.as_ref().map(|CatchAll { ident, field }| match field {
        Some((member, _)) => (
            quote!(Self::#ident { #member: ref __other }),
            quote!(__packline::schema::UnknownVariant::write(__other, __encoder, &[#(#tags),*])),
        ),
        None => {
            let label = syn::ext::IdentExt::unraw(*ident).to_string();
            (quote!(Self::#ident { .. }), quote!(__derive::refuse_dropped_variant(#label)))
        }
    });
    let (other, write_other) = (other.iter().map(|it| &it.0), other.iter().map(|it| &it.1));
    if variants.is_empty() {
        return quote!(match *self { #(#other => #write_other)* });
    }
    let with_bytes = variants.iter().filter(|variant| model.open || !variant.fields.is_empty());
    let arms = with_bytes.map(|variant @ Variant { ident, fields, .. }| {
        let (bind, write) = (bind_variant(model, variant), write_fields(model, fields));
        let this = (quote!(self), quote!(__this));
        let write = variant_frame(quote!(__encoder), this, quote!(#bind #write));
        quote!(Self::#ident { .. } => #write,)
    });
    let arms: Vec<_> = arms.collect();
    let ok = quote!(::core::result::Result::Ok(()));
    let rest = (arms.len() < variants.len() || model.other.is_some()).then(|| quote!(_ => #ok));
    let fields = if arms.is_empty() { ok } else { quote!(match self { #(#arms)* #rest }) };
    // The tag has a `match` of its own, which compiles to a load and not to a jump.
    quote! {
        let __tag = match *self {
            #(Self::#idents { .. } => #tags,)*
            #(#other => return #write_other,)*
        };
        __encoder.write_tag(__tag);
        #fields
    }
}

/// Writes `fields`, in a body if the type has those.
fn write_fields(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let slots = in_groups(&mut fields.iter().map(|field| (write_slot(model, field), None)));
    let slots = quote!(#slots ::core::result::Result::Ok(()));
    if model.open || model.versioning.is_some() {
        quote!(__encoder.write_body(#[inline(always)] |__encoder| { #slots }))
    } else {
        slots
    }
}

/// Sets `__version`, which a kept newer payload raises, and writes it.
fn write_version(own: u32, fields: &[Field<'_>]) -> TokenStream {
    let version = match fields.last() {
        Some(Field { codec: Codec::Unknown(_), member, .. }) => {
            let last_added = fields.iter().map(|field| field.history.since).max();
            quote!(__packline::schema::Unknown::version_to_write(&self.#member, #own, #last_added)?)
        }
        _ => quote!(#own),
    };
    quote!(let __version = #version; __encoder.write_tag(__version);)
}

/// Writes the field's slot, if it has one at `__version`.
fn write_slot(model: &Type<'_>, field @ Field { history, .. }: &Field<'_>) -> TokenStream {
    let (value, own) = (reference(model, field), model.versioning.as_ref().map(|it| it.version));
    let write = match field.codec {
        Codec::Skipped => return quote!(),
        Codec::Unknown(_) => return quote!(__packline::schema::Unknown::write(#value, __encoder);),
        // `__version` is never below the struct's own.
        _ if own > Some(*history.slot_versions().end()) => return quote!(),
        _ if history.retired.is_some() => write_default(field),
        _ => write_value(field, &value),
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
fn write_value(field @ Field { label, .. }: &Field<'_>, value: &TokenStream) -> TokenStream {
    let written = field_as(Side::Writer, field);
    match &field.codec {
        Codec::With(module) => {
            let write = super::write_with(field, module);
            quote!(__encoder.write_field_with(#label, #value, |__value, __encoder| #write))
        }
        _ => quote!(#written::write_field(__encoder, #label, #value)),
    }
}

fn estimate_enum(model: &Type<'_>, variants: &[Variant<'_>]) -> TokenStream {
    if model.fields().is_empty() && model.other.is_none() {
        return estimate_fields(model, &[]);
    }
    let arms = variants.iter().map(|Variant { ident, fields, .. }| {
        let (pattern, len) =
            (pattern(&quote!(Self::#ident), fields), estimate_fields(model, fields));
        quote!(#pattern => { #len })
    });
    let other = model.other.as_ref().map(|CatchAll { ident, field }| match field {
        Some((member, _)) => quote! {
            Self::#ident { #member: __other } => __packline::schema::UnknownVariant::as_bytes(__other).len()
        },
        None => quote!(Self::#ident { .. } => 0),
    });
    quote!(match self { #(#arms)* #other })
}

fn estimate_fields(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let header = match model.body {
        _ if model.open || model.versioning.is_some() => 3,
        Body::Enum(_) => 1,
        Body::Struct(_) => 0usize,
    };
    let each = fields.iter().filter_map(|field| {
        let (written, value) = (field_as(Side::Writer, field), reference(model, field));
        let add = |len| quote!(__len = __len.wrapping_add(#len););
        Some(match field.codec {
            Codec::Own { .. } | Codec::Borrowed => {
                quote!(#written::estimate_field(&mut __len, #value, __samples);)
            }
            Codec::With(_) => add(quote!(__derive::opaque_len(#value))),
            Codec::Unknown(_) => add(quote!(__packline::schema::Unknown::as_bytes(#value).len())),
            Codec::Skipped => return None,
        })
    });
    let each = joined(each);
    if each.is_empty() { quote!(#header) } else { quote!(let mut __len = #header; #each __len) }
}
