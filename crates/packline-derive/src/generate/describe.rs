//! The `Describe` impl.

use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

pub fn describe(model: &Type<'_>) -> syn::Result<TokenStream> {
    let generics = bounds::describable(model);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (ident, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let name = ident.unraw().to_string();
    let definition = match &model.body {
        Body::Struct(all) => {
            let version = optional(model.versioning.as_ref().map(|versioning| versioning.version));
            let keeps_unknown = all.iter().any(|field| matches!(field.codec, Codec::Unknown(_)));
            let fields = fields(all);
            quote!(Struct { version: #version, keeps_unknown: #keeps_unknown, fields: #fields.into() })
        }
        Body::Enum(variants) => {
            let (open, keeps_unknown) = (model.open, model.other.is_some());
            let each = variants.iter().map(|Variant { ident, tag, fields: all }| {
                let (name, fields) = (ident.unraw().to_string(), fields(all));
                quote!(__packline::__derive::Variant::new(#tag, #name, #fields))
            });
            quote!(Enum { open: #open, keeps_unknown: #keeps_unknown, variants: [#(#each),*].into() })
        }
    };
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Describe for #ident #type_generics #where_clause {
            fn describe(__registry: &mut __packline::__derive::Registry, _: ::core::primitive::bool) -> __packline::__derive::Shape {
                let __site = ::core::concat!(::core::file!(), ":", ::core::line!(), ":", ::core::column!());
                __registry.define::<Self>(#name, __site, |__registry| __packline::__derive::Definition::#definition)
            }
        }
    })
}

fn fields(fields: &[Field<'_>]) -> TokenStream {
    let each = fields.iter().filter(|field| field.has_bytes()).map(|field @ Field { ty, label, history, .. }| {
        let name = label.rsplit('.').next();
        let shape = match &field.codec {
            Codec::With(module) => {
                let by = if field.through_serde { "serde".to_owned() } else { spelling(module.clone()) };
                let name = format!("{} by {by}", spelling(ty.to_token_stream()));
                quote!(__packline::__derive::Shape::opaque(#name))
            }
            codec => {
                let fixed = codec.is_fixed();
                quote!(<#ty as __packline::Describe>::describe(__registry, #fixed))
            }
        };
        let (since, retired, removed) = (history.since, optional(history.retired), optional(history.removed));
        quote!(__packline::__derive::Field::new(#name, #shape).with_history(#since, #retired, #removed))
    });
    quote!([#(#each),*])
}

fn optional(version: Option<u32>) -> TokenStream {
    match version {
        Some(version) => quote!(::core::option::Option::Some(#version)),
        None => quote!(::core::option::Option::None),
    }
}

/// Tokens as text that stays the same from one compiler to the next, unlike their `Display`.
fn spelling(tokens: TokenStream) -> String {
    use proc_macro2::Delimiter;
    let mut text = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => ("", ""),
                };
                text.extend([open, &spelling(group.stream()), close]);
            }
            TokenTree::Punct(mark) => text.push(mark.as_char()),
            word => {
                if text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text.push_str(&word.to_string());
            }
        }
    }
    text
}
