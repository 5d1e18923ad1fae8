//! The `Deserialize` impl.

use super::{fixed_checks, layout, pattern};
use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

pub fn deserialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    let de = bounds::input_lifetime(model);
    let mut generics = bounds::requiring(model, &quote!(__packline::Deserialize<#de>));
    let needs_default = |field: &Field<'_>| field.is_skipped() && field.default.is_none();
    bounds::require_of_fields(
        &mut generics,
        model,
        &quote!(::core::default::Default),
        needs_default,
    );
    bounds::declare_input(&mut generics, model);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let layout = layout::constant(model, &quote!(__packline::__private::read_layout));
    let checks = fixed_checks(model);
    let Bodies { read, in_place, skip } = match &model.body {
        Body::Struct(fields) => struct_bodies(model, fields),
        Body::Enum(variants) => enum_bodies(model, variants),
    };
    let source = quote!(<__S: __packline::Source<#de>>);
    let decoder = quote!(__decoder: &mut __packline::Decoder<__S>);
    let in_place = in_place.map(|body| {
        quote! {
            const STAYS_OFF_STACK: ::core::primitive::bool =
                <Self as __packline::Deserialize<#de>>::WIRE_LAYOUT.raw.is_some();

            #[inline(always)]
            fn deserialize_in_place #source(&mut self, #decoder) -> __packline::Result<()> {
                #body
            }
        }
    });
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Deserialize<#de> for #name #type_generics #where_clause {
            #layout

            #[inline(always)]
            fn deserialize #source(#decoder) -> __packline::Result<Self> {
                #checks
                #read
            }

            #in_place

            #[inline(always)]
            fn skip #source(#decoder) -> __packline::Result<()> {
                #skip
            }
        }
    })
}

struct Bodies {
    read: TokenStream,
    /// `None` where the provided method is as good.
    in_place: Option<TokenStream>,
    skip: TokenStream,
}

fn struct_bodies(model: &Type<'_>, fields: &[Field<'_>]) -> Bodies {
    let ok = quote!(::core::result::Result::Ok);
    let if_raw = |shortcut: TokenStream| layout::may_be_raw(model).then_some(shortcut);
    let read_whole = if_raw(quote! {
        if let ::core::option::Option::Some(__value) = __decoder.read_raw::<Self, false>() {
            return #ok(__value);
        }
    });
    let overwrite_whole = if_raw(quote!(if __decoder.read_raw_in_place(self) { return #ok(()); }));
    let skip_whole = if_raw(quote!(if __decoder.skip_raw::<Self, false>(1) { return #ok(()); }));
    let (value, pattern) = (construct(&quote!(Self), fields), pattern(&quote!(Self), fields));
    let (overwrite, skip) = (fields.iter().map(overwrite_field), fields.iter().map(skip_field));
    Bodies {
        read: quote!(#read_whole #ok(#value)),
        in_place: (!model.packed)
            .then(|| quote!(#overwrite_whole let #pattern = self; #(#overwrite)* #ok(()))),
        skip: quote!(#skip_whole #(#skip)* #ok(())),
    }
}

fn enum_bodies(model: &Type<'_>, variants: &[Variant<'_>]) -> Bodies {
    let ok = quote!(::core::result::Result::Ok);
    let name = model.ident.unraw().to_string();
    let read_tag = quote!(let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?););
    let by_tag = |arm: &dyn Fn(&Variant<'_>) -> TokenStream| {
        let (tags, arms) = (variants.iter().map(|variant| &variant.tag), variants.iter().map(arm));
        quote! {
            match __tag {
                #(#tags => { #arms })*
                _ => ::core::result::Result::Err(__packline::__private::unknown_tag(__tag, #name, __start)),
            }
        }
    };
    let read = by_tag(&|Variant { ident, fields, .. }| {
        let value = construct(&quote!(Self::#ident), fields);
        quote!(#ok(#value))
    });
    // A `match` may become a jump table, which mispredicts. Indexing is a load.
    let is_list = variants.iter().zip(0..).all(|(variant, position)| {
        variant.fields.is_empty() && matches!(variant.tag, Tag::Known(tag) if tag == position)
    });
    let idents = variants.iter().map(|variant| variant.ident);
    let by_index = (is_list && !variants.is_empty()).then(|| {
        quote! {
            if const { !::core::mem::needs_drop::<Self>() } {
                return __packline::__private::variant_at(const { [#(Self::#idents {}),*] }, __tag, #name, __start);
            }
        }
    });
    let in_place = by_tag(&|Variant { ident, fields, .. }| {
        let path = quote!(Self::#ident);
        let (value, pattern) = (construct(&path, fields), pattern(&path, fields));
        let overwrite = fields.iter().map(overwrite_field);
        let other = (variants.len() > 1).then(|| quote!(_ => *self = #value,));
        quote! {
            match self {
                #pattern => { #(#overwrite)* }
                #other
            }
            #ok(())
        }
    });
    let skip = by_tag(&|Variant { fields, .. }| {
        let skip = fields.iter().map(skip_field);
        quote!(#(#skip)* #ok(()))
    });
    Bodies {
        read: quote!(#read_tag #by_index #read),
        in_place: (!model.fields().is_empty()).then(|| quote!(#read_tag #in_place)),
        skip: quote!(#read_tag #skip),
    }
}

fn construct(path: &TokenStream, fields: &[Field<'_>]) -> TokenStream {
    let (members, values) =
        (fields.iter().map(|field| &field.member), fields.iter().map(read_field));
    quote!(#path { #(#members: #values),* })
}

fn read_field(field @ Field { ty, label, codec, .. }: &Field<'_>) -> TokenStream {
    match codec {
        Codec::Own { fixed, .. } => quote!(__decoder.read_field::<#ty, #fixed>(#label)?),
        Codec::Borrowed => quote! {
            __decoder.read_field_with::<#ty>(
                #label,
                <#ty as __packline::__private::DeserializeBorrowed>::deserialize_borrowed,
            )?
        },
        Codec::With(module) => quote! {
            __decoder.read_field_with::<#ty>(#label, |__decoder| #module::deserialize(__decoder))?
        },
        Codec::Skipped => default(field),
    }
}

fn default(Field { ty, default, .. }: &Field<'_>) -> TokenStream {
    match default {
        Some(function) => quote_spanned!(function.span()=> #function()),
        None => quote!(<#ty as ::core::default::Default>::default()),
    }
}

fn overwrite_field(field @ Field { ty, label, binding, codec, .. }: &Field<'_>) -> TokenStream {
    if let Codec::Own { fixed, .. } = codec {
        return quote!(__decoder.read_field_in_place::<#ty, #fixed>(#label, #binding)?;);
    }
    let value = read_field(field);
    quote!(*#binding = #value;)
}

fn skip_field(field @ Field { ty, label, codec, .. }: &Field<'_>) -> TokenStream {
    match codec {
        Codec::Own { fixed, .. } => quote!(__decoder.skip_field::<#ty, #fixed>(#label)?;),
        Codec::Borrowed => quote!(__decoder.skip_field::<#ty, false>(#label)?;),
        Codec::With(_) => {
            let value = read_field(field);
            quote!(let _ = #value;)
        }
        Codec::Skipped => quote!(),
    }
}
