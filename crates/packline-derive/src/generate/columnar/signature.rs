//! `Columnar::sign`.

use super::gather::written;
use super::{Storage, storage};
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::quote;

pub fn method(model: &Type<'_>) -> TokenStream {
    let keeps_fields = model.fields().iter().any(|it| matches!(it.codec, Codec::Unknown(_)));
    let other = model.other.as_ref().map(|other| other.field.is_some());
    let version = model.versioning.as_ref().map(|versioning| versioning.version);
    let head = format!("{version:?} {keeps_fields} {} {other:?}", model.open);
    let parts = match &model.body {
        Body::Struct(fields) => of_fields(model, fields),
        Body::Enum(variants) => {
            let each = variants.iter().map(|Variant { ident, tag, fields }| {
                let (name, fields) = (ident.to_string(), of_fields(model, fields));
                quote!(__signature.word(#name).word(#tag); #fields)
            });
            quote!(#(#each)*)
        }
    };
    quote! {
        #[inline]
        fn sign(__signature: &mut __columns::Signature, _: ::core::primitive::bool) {
            __signature.word(#head);
            #parts
        }
    }
}

fn of_fields(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let each = written(model, fields).map(|field @ Field { ty, codec, label, .. }| {
        let fixed = codec.is_fixed();
        let part = match (codec, storage(model, field)) {
            (Codec::With(module), _) => {
                // The same path may name other functions in another module.
                let module = module.to_string();
                let is_own = field.through_serde || field.in_columns;
                let scope = (!is_own).then(|| quote!(.word(::core::module_path!())));
                quote!(.word(#module) #scope.opaque::<#ty>(false))
            }
            (_, Storage::Own) => quote!(.part::<#ty>(#fixed)),
            _ => quote!(.opaque::<#ty>(#fixed)),
        };
        quote!(__signature.word(#label) #part;)
    });
    quote!(#(#each)*)
}
