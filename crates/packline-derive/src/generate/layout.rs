//! The `WIRE_LAYOUT` constant of an impl.

use super::field_as;
use crate::evolution::Versioning;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// Whose layout it is. A reader may meet fields that its own version does not write.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Writer,
    Reader,
}

impl Side {
    /// The layout of a field's type.
    fn layout(self, field: &Field<'_>) -> TokenStream {
        let ty = field_as(self, field);
        if self == Self::Writer { quote!(#ty::WRITE_LAYOUT) } else { quote!(#ty::READ_LAYOUT) }
    }
}

pub fn constant(model: &Type<'_>, side: Side) -> TokenStream {
    let size = match (&model.body, &model.versioning) {
        (Body::Struct(fields), None) => size(fields.iter(), side),
        (Body::Struct(fields), Some(Versioning { version, .. })) => {
            let counts = |field: &&Field<'_>| {
                side == Side::Reader || field.history.slot_versions().contains(version)
            };
            let fields = size(fields.iter().filter(counts), side);
            // A version is written as a tag is.
            quote!(__derive::Size::one_of(&[(#version, #fields.in_body())]))
        }
        (Body::Enum(variants), _) => {
            let in_body = model.open.then(|| quote!(.in_body()));
            let each = variants.iter().map(|Variant { tag, fields, .. }| {
                let fields = size(fields.iter(), side);
                quote!((#tag, #fields #in_body),)
            });
            // One that keeps nothing is never written.
            let kept = model.other.as_ref().and_then(|other| other.field.as_ref());
            let other = kept.map(|_| quote!((0, __derive::Size::COUNTED)));
            quote!(__derive::Size::one_of(&[#(#each)* #other]))
        }
    };
    let packing = packing(model, side);
    // Sound because this is a struct, all its fields were added, and only deriving `Deserialize` says
    // that any values of them will do. The call-site span keeps it legal under `forbid(unsafe_code)`.
    let raw = packing.as_ref().map(|_| quote!(.with_raw(unsafe { __raw.witness::<Self>() })));
    let built = if builds_in_place(model) { quote!(direct) } else { quote!(staged) };
    let is_lossy = model.other.is_some()
        || model.fields().iter().any(|field| {
            !field.has_bytes()
                || field.history.retired.is_some()
                || field.history.slot_versions().end() < &u32::MAX
        });
    let lossy = is_lossy.then(|| quote!(.lossy()));
    quote! {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = #size #lossy;
            #packing
            __derive::Layout::#built(__size) #raw
        };
    }
}

/// Whether each field is read straight to its place. Those of a packed struct are not aligned.
pub fn builds_in_place(model: &Type<'_>) -> bool {
    matches!(model.body, Body::Struct(_)) && !model.packed
}

fn size<'a>(fields: impl Iterator<Item = &'a Field<'a>>, side: Side) -> TokenStream {
    let each = fields.filter_map(|field| match field.codec {
        Codec::Own { .. } | Codec::Borrowed => {
            let layout = side.layout(field);
            Some(quote!(#layout.size))
        }
        Codec::With(_) | Codec::Unknown(_) => Some(quote!(__derive::Size::UNKNOWN)),
        Codec::Skipped => None,
    });
    quote!(__derive::Size::all_of(&[#(#each),*]))
}

/// Whether the type could be copied whole, as far as its tokens tell.
fn may_be_raw(model: &Type<'_>) -> bool {
    let Body::Struct(fields) = &model.body else { return false };
    model.versioning.is_none()
        && fields.last().is_some_and(|last| !may_be_unsized(model, last.ty))
        && fields.iter().all(|field| matches!(field.codec, Codec::Own { .. }))
}

/// Declares `__raw` and adds each field to it, unless the tokens tell that the type is not raw.
fn packing(model: &Type<'_>, side: Side) -> Option<TokenStream> {
    let (Body::Struct(fields), true) = (&model.body, may_be_raw(model)) else { return None };
    let each = fields.iter().map(|field @ Field { member, .. }| {
        let layout = side.layout(field);
        quote!(__raw.add(#layout.raw, __offset!(Self, #member));)
    });
    let start = if side == Side::Reader { quote!(START) } else { quote!(WRITE_ONLY) };
    Some(quote! {
        use ::core::mem::offset_of as __offset;
        let mut __raw = __derive::RawCheck::#start;
        #(#each)*
    })
}

fn may_be_unsized(model: &Type<'_>, last: &syn::Type) -> bool {
    let (parameters, clause) = (&model.generics.params, &model.generics.where_clause);
    let relaxes_sized = quote!(#parameters #clause).to_string().contains('?');
    let name = last.to_token_stream().to_string();
    let name = name.rsplit("::").next().unwrap_or_default().trim();
    relaxes_sized
        || matches!(last, syn::Type::Slice(_))
        || matches!(name, "str" | "CStr" | "OsStr" | "Path")
}
