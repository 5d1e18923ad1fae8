//! The `WIRE_LAYOUT` constant of an impl.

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
    fn layout(self, ty: &syn::Type, fixed: bool) -> TokenStream {
        let constant = if fixed { quote!(FIXED_LAYOUT) } else { quote!(WIRE_LAYOUT) };
        match self {
            Self::Writer => quote!(<#ty as __packline::Serialize>::#constant),
            Self::Reader => quote!(<#ty as __packline::Deserialize<'_>>::#constant),
        }
    }
}

pub fn constant(model: &Type<'_>, side: Side) -> TokenStream {
    let size = match (&model.body, &model.versioning) {
        (Body::Struct(fields), None) => size(fields.iter(), side),
        (Body::Struct(fields), Some(Versioning { version, .. })) => {
            let counts =
                |field: &&Field<'_>| side == Side::Reader || field.history.has_slot(*version);
            let fields = size(fields.iter().filter(counts), side);
            quote!(__packline::__derive::Size::varint(#version as ::core::primitive::u128).then(#fields.in_body()))
        }
        (Body::Enum(variants), _) => {
            let in_body = model.open.then(|| quote!(.in_body()));
            let each = variants.iter().map(|Variant { tag, fields, .. }| {
                let fields = size(fields.iter(), side);
                quote!((#tag, #fields #in_body),)
            });
            let other =
                model.other.as_ref().map(|_| quote!((0, __packline::__derive::Size::COUNTED)));
            quote!(__packline::__derive::Size::one_of(&[#(#each)* #other]))
        }
    };
    let raw = raw(model, side).unwrap_or_else(|| quote!(::core::option::Option::None));
    quote! {
        const WIRE_LAYOUT: __packline::__derive::Layout<Self> =
            __packline::__derive::Layout { size: #size, raw: #raw };
    }
}

fn size<'a>(fields: impl Iterator<Item = &'a Field<'a>>, side: Side) -> TokenStream {
    let each = fields.filter_map(|Field { ty, codec, .. }| match codec {
        Codec::Own { fixed, .. } => Some(side.layout(ty, *fixed)),
        Codec::Borrowed => Some(side.layout(ty, false)),
        Codec::With(_) | Codec::Unknown(_) => Some(quote!(__packline::__derive::Layout::<()>::of(
            __packline::__derive::Size::UNKNOWN
        ))),
        Codec::Skipped => None,
    });
    quote!(__packline::__derive::Size::all_of(&[#(#each.size),*]))
}

/// Whether the type could be copied whole, as far as its tokens tell.
pub fn may_be_raw(model: &Type<'_>) -> bool {
    raw(model, Side::Reader).is_some()
}

fn raw(model: &Type<'_>, side: Side) -> Option<TokenStream> {
    let Body::Struct(fields) = &model.body else { return None };
    if model.versioning.is_some() || may_be_unsized(model, fields.last()?.ty) {
        return None;
    }
    let each = fields.iter().map(|Field { ty, member, codec, .. }| match codec {
        Codec::Own { fixed, .. } => {
            let layout = side.layout(ty, *fixed);
            Some(quote!(let __packing = __packing.field(#layout.raw, ::core::mem::offset_of!(Self, #member));))
        }
        _ => None,
    });
    let each = each.collect::<Option<TokenStream>>()?;
    let start = if side == Side::Reader { quote!(START) } else { quote!(WRITE_ONLY) };
    // Sound because this is a struct, all its fields were added, and only deriving `Deserialize` says
    // that any values of them will do. The call-site span keeps it legal under `forbid(unsafe_code)`.
    Some(quote! {{
        let __packing = __packline::__derive::Packing::#start;
        #each
        unsafe { __packing.witness::<Self>() }
    }})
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
