//! The `Describe` impl.

use super::serialize::write_default;
use super::{converted, implement, optional};
use crate::bounds;
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

pub fn describe(model: &Type<'_>) -> syn::Result<TokenStream> {
    let shape = if model.is_stand_in {
        let wire = converted::wire(model);
        quote!(__registry.alias::<Self, #wire>())
    } else {
        named_shape(model)
    };
    let method = quote! {
        fn describe(__registry: &mut __derive::Registry, _: ::core::primitive::bool) -> __derive::Shape { #shape }
    };
    Ok(implement(model, &bounds::describable(model), quote!(__packline::Describe), method))
}

fn named_shape(model: &Type<'_>) -> TokenStream {
    let definition = match &model.body {
        Body::Struct(all) => {
            let version = optional(model.versioning.as_ref().map(|versioning| versioning.version));
            let keeps_unknown = all.iter().any(|field| matches!(field.codec, Codec::Unknown(_)));
            let fields = fields(all, model.describes_defaults());
            // A struct with no history has nothing to record, and keeps its schema in format 1.
            let has_history = all.iter().any(|field| field.history.may_default());
            let recorded = (model.versioning.as_ref())
                .filter(|it| it.version > 1 || has_history || it.describes_defaults);
            let has_upgrade = optional(recorded.map(|versioning| versioning.upgrade.is_some()));
            quote!(Struct { version: #version, keeps_unknown: #keeps_unknown, has_upgrade: #has_upgrade, fields: #fields.into() })
        }
        Body::Enum(variants) => {
            let (open, keeps_unknown) = (model.open, model.other.is_some());
            let each = variants.iter().map(|Variant { ident, tag, fields: all }| {
                let (name, fields) = (ident.unraw().to_string(), fields(all, false));
                quote!(__derive::Variant::new(#tag, #name, #fields))
            });
            quote!(Enum { open: #open, keeps_unknown: #keeps_unknown, variants: [#(#each),*].into() })
        }
    };
    let name = model.name();
    quote! {
        let __site = ::core::concat!(::core::file!(), ":", ::core::line!(), ":", ::core::column!());
        __registry.define::<Self>(#name, __site, |__registry| __derive::Definition::#definition)
    }
}

fn fields(fields: &[Field<'_>], describes_defaults: bool) -> TokenStream {
    let each = fields.iter().filter(|field| field.has_bytes()).map(|field @ Field { ty, label, history, .. }| {
        let name = label.rsplit('.').next();
        let fixed = field.codec.is_fixed();
        let shape = match &field.codec {
            _ if let Some(wire) = &field.described_as => quote!(<#wire as __packline::Describe>::describe(__registry, #fixed)),
            _ if field.in_columns => {
                quote!(<#ty as __packline::Describe>::describe(__registry, false).in_columns())
            }
            Codec::With(module) => {
                let by = if field.through_serde { "serde".to_owned() } else { spelling(module.clone()) };
                let name = format!("{} by {by}", spelling(ty.to_token_stream()));
                quote!(__derive::Shape::opaque(#name))
            }
            _ => quote!(<#ty as __packline::Describe>::describe(__registry, #fixed)),
        };
        let (since, retired, removed) = (history.since, optional(history.retired), optional(history.removed));
        let default = history.may_default().then(|| default(field, describes_defaults));
        quote!(__derive::Field::new(#name, #shape).with_history(#since, #retired, #removed) #default)
    });
    quote!([#(#each),*])
}

/// The call that records the default of `field`. Without `describe_defaults`, no code of the user's
/// may run and no bound may be added, so only the field's `Describe` is asked.
fn default(field @ Field { ty, .. }: &Field<'_>, describes_defaults: bool) -> TokenStream {
    let is_types_own = field.default.is_none()
        && field.described_as.is_none()
        && (field.in_columns || !matches!(field.codec, Codec::With(_)));
    if describes_defaults {
        let write = write_default(field);
        quote!(.with_default(|__encoder| #write))
    } else if is_types_own {
        quote!(.with_default_of::<#ty>())
    } else {
        quote!()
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
