//! The body of `Columnar::gather`.

use super::{Storage, probe, storage};
use crate::generate::{default, pattern};
use crate::model::{Body, Codec, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::quote;

pub fn body(model: &Type<'_>) -> TokenStream {
    let statements = match &model.body {
        Body::Struct(fields) => of_struct(model, fields),
        Body::Enum(variants) => of_enum(model, variants),
    };
    quote!(#statements ::core::result::Result::Ok(()))
}

fn of_struct(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let version = model.versioning.as_ref().map(|versioning| versioning.version);
    let written = fields
        .iter()
        .filter(|it| it.has_bytes() && it.history.slot_versions().contains(&version.unwrap_or(1)));
    let each = written.map(|field @ Field { member, .. }| {
        let rows = quote!(::core::clone::Clone::clone(&__rows));
        let one_by_one = |value: TokenStream| {
            let call = call(model, field, &quote!(::core::iter::once(&#value)));
            quote!(__columns.repeat(#rows, |__row, __columns| #call))
        };
        match field.history.retired {
            Some(_) => one_by_one(default(field)),
            // No field of a packed struct may be borrowed.
            None if model.packed => one_by_one(quote!({ __row.#member })),
            None => call(
                model,
                field,
                &quote!(::core::iter::Iterator::map(#rows, |__row| &__row.#member)),
            ),
        }
    });
    let enter = version.map(|version| quote!(let __columns = &mut __columns.versioned(#version);));
    quote!(#enter #(#each?;)*)
}

fn of_enum(model: &Type<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let are_small = variants.iter().all(|variant| matches!(variant.tag, Tag::Known(..=255)));
    let (open, tag_arms) = (
        model.open,
        variants.iter().map(|Variant { ident, tag, .. }| quote!(Self::#ident { .. } => #tag)),
    );
    let with_fields = variants.iter().filter(|variant| variant.fields.iter().any(Field::has_bytes));
    let arms: Vec<_> = with_fields
        .enumerate()
        .map(|(index, Variant { ident, tag, fields })| {
            let pattern = pattern(&quote!(Self::#ident), fields);
            let each = fields.iter().filter(|field| field.has_bytes()).map(
                |field @ Field { binding, .. }| {
                    call(model, field, &quote!(::core::iter::once(#binding)))
                },
            );
            // The guard keeps the last arm reachable.
            quote! {
                #pattern if true => __variants.with_variant(#index, #tag, |__columns| {
                    #(#each?;)*
                    ::core::result::Result::Ok(())
                })?,
            }
        })
        .collect();
    let fields = (!arms.is_empty())
        .then(|| quote!(for __row in __rows { match __row { #(#arms)* _ => {} } }));
    quote! {
        let __tags = ::core::iter::Iterator::map(::core::clone::Clone::clone(&__rows), |__row| match __row { #(#tag_arms),* });
        let __variants = &mut __columns.tags::<#are_small>(#open, __tags)?;
        #fields
    }
}

/// The call that appends `values`, an iterator of references, to the field's columns.
fn call(
    model: &Type<'_>,
    field @ Field { ty, codec, .. }: &Field<'_>,
    values: &TokenStream,
) -> TokenStream {
    let (fixed, probe) = (codec.is_fixed(), probe(field));
    match (codec, storage(model, field)) {
        (Codec::With(module), _) => {
            let write = crate::generate::write_with(field, module);
            quote!(__columns.rows::<#ty>(#values, |__value, __encoder| #write))
        }
        (_, Storage::Own) => {
            quote!(__columns::gather_field::<#ty>(#values, __columns, #fixed, || #probe::WRITE))
        }
        _ => quote!(__columns::gather_rows::<#ty>(#values, __columns, #probe::WRITE)),
    }
}
