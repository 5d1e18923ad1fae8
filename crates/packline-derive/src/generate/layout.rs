//! The `WIRE_LAYOUT` constant of an impl.

use crate::model::{Body, Codec, Field, Type};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// `layout_of` is the function that gives a field type's layout in the impl's direction.
pub fn constant(model: &Type<'_>, layout_of: &TokenStream) -> TokenStream {
    let size = match &model.body {
        Body::Struct(fields) => size(fields, layout_of),
        Body::Enum(variants) => {
            let tags = variants.iter().map(|variant| &variant.tag);
            let sizes = variants.iter().map(|variant| size(&variant.fields, layout_of));
            quote!(__packline::__private::Size::one_of(&[#((#tags, #sizes)),*]))
        }
    };
    let raw = raw(model, layout_of).unwrap_or_else(|| quote!(::core::option::Option::None));
    quote! {
        const WIRE_LAYOUT: __packline::__private::Layout<Self> =
            __packline::__private::Layout { size: #size, raw: #raw };
    }
}

fn size(fields: &[Field<'_>], layout_of: &TokenStream) -> TokenStream {
    let each = fields.iter().filter_map(|Field { ty, codec, .. }| match codec {
        Codec::Own { fixed, .. } => Some(quote!(#layout_of::<#ty, #fixed>().size)),
        Codec::Borrowed => Some(quote!(#layout_of::<#ty, false>().size)),
        Codec::With(_) => Some(quote!(__packline::__private::Size::UNKNOWN)),
        Codec::Skipped => None,
    });
    quote!(__packline::__private::Size::all_of(&[#(#each),*]))
}

/// Whether the type could be copied whole, as far as its tokens tell.
pub fn may_be_raw(model: &Type<'_>) -> bool {
    raw(model, &TokenStream::new()).is_some()
}

fn raw(model: &Type<'_>, layout_of: &TokenStream) -> Option<TokenStream> {
    let Body::Struct(fields) = &model.body else { return None };
    if may_be_unsized(model, fields.last()?.ty) {
        return None;
    }
    let each = fields.iter().map(|Field { ty, member, codec, .. }| match codec {
        Codec::Own { fixed, .. } => Some(quote! {
            let __packing = __packing
                .field(#layout_of::<#ty, #fixed>().raw, ::core::mem::offset_of!(Self, #member));
        }),
        _ => None,
    });
    let each = each.collect::<Option<TokenStream>>()?;
    // Sound because this is a struct and all its fields were added. The call-site span keeps it legal under the user's `forbid(unsafe_code)`.
    Some(quote! {{
        let __packing = __packline::__private::Packing::START;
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
