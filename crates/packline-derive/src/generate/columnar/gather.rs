//! The body of `Columnar::gather`.

use super::{Storage, probe, storage};
use crate::generate::{default, has_slot};
use crate::model::{Body, CatchAll, Codec, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::quote;

pub fn body(model: &Type<'_>) -> TokenStream {
    match &model.body {
        Body::Struct(fields) => of_struct(model, fields),
        Body::Enum(variants) => of_enum(model, variants),
    }
}

/// The fields that the type writes, at its own version or at a later one that it keeps.
pub fn written<'f, 'a>(
    model: &Type<'_>,
    fields: &'f [Field<'a>],
) -> impl Iterator<Item = &'f Field<'a>> {
    let version = model.versioning.as_ref().map_or(1, |versioning| versioning.version);
    let last = if keeps_unknown(fields) { u32::MAX } else { version };
    fields.iter().filter(move |it| {
        it.has_bytes() && it.history.since <= last && *it.history.slot_versions().end() >= version
    })
}

fn keeps_unknown(fields: &[Field<'_>]) -> bool {
    matches!(fields.last(), Some(Field { codec: Codec::Unknown(_), .. }))
}

/// Appends the kept bytes that `get` finds in `__row` to a column of their own.
fn kept_bytes(get: TokenStream) -> TokenStream {
    quote! {
        __columns.rows(__rows, ::core::option::Option::Some(|__row, __encoder| {
            ::core::result::Result::Ok(__packline::Sink::put_bytes(&mut __encoder.sink, #get))
        }))
    }
}

fn of_struct(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let each = written(model, fields).map(|field @ Field { member, .. }| {
        let converted = |value: TokenStream| {
            let call = call(model, field, &quote!(__rows));
            quote!(__columns.converted(__rows, |__row| ::core::result::Result::Ok(#value), |__rows, __columns| #call))
        };
        let call = match field.history.retired {
            Some(_) => converted(default(field)),
            // No field of a packed struct may be borrowed.
            None if model.packed => converted(quote!({ __row.#member })),
            None => call(model, field, &quote!(__rows.field(|__row| &__row.#member))),
        };
        match has_slot(&field.history, &quote!(__version)).filter(|_| keeps_unknown(fields)) {
            Some(has_slot) => quote!(if #has_slot { #call?; }),
            None => quote!(#call?;),
        }
    });
    let (each, ok) = (quote!(#(#each)*), quote!(::core::result::Result::Ok(())));
    let Some(own) = model.versioning.as_ref().map(|versioning| versioning.version) else {
        return quote!(#each #ok);
    };
    let Some(Field { codec: Codec::Unknown(_), member, .. }) = fields.last() else {
        return quote!(let __columns = &mut __columns.versioned(#own); #each #ok);
    };
    let (unknown, last_added) =
        (quote!(__packline::schema::Unknown), fields.iter().map(|it| it.history.since).max());
    let tail = kept_bytes(quote!(#unknown::as_bytes(&__row.#member)));
    quote! {
        __columns.variants(
            __columns::NodeKind::Versions,
            __rows,
            |__row| ::core::option::Option::Some((#unknown::version_to_write(&__row.#member, #own, #last_added).ok()?, true)),
            |__version, __rows, __columns| { #each if __version == #own { #ok } else { #tail } },
        )
    }
}

fn of_enum(model: &Type<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let has_fields = |variant: &Variant<'_>| variant.fields.iter().any(Field::has_bytes);
    let (idents, tags): (Vec<_>, Vec<_>) = variants.iter().map(|it| (it.ident, &it.tag)).unzip();
    let (open, ok) = (model.open, quote!(::core::result::Result::Ok(())));
    let (some, none) = (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
    let keeps = model.other.as_ref().is_some_and(|other| other.field.is_some());
    let are_small = !keeps && tags.iter().all(|tag| matches!(tag, Tag::Known(..=255)));
    if are_small && model.other.is_none() && !variants.iter().any(has_fields) {
        let tag = quote!(|__row| match __row { #(Self::#idents { .. } => #tags as ::core::primitive::u8),* });
        return quote!(__columns.tags(#open, __rows, #tag)?; #ok);
    }
    let unknown = quote!(__packline::schema::UnknownVariant);
    let (other_tag, other_fields) = match &model.other {
        None => (None, ok.clone()),
        Some(CatchAll { ident, field: None }) => {
            (Some(quote!(Self::#ident { .. } => #none)), ok.clone())
        }
        Some(CatchAll { ident, field: Some((member, _)) }) => {
            let other = quote!(Self::#ident { #member: __other });
            let tag = quote!(#some((#unknown::tag(__other), true)).filter(|__it| ![#(#tags),*].contains(&__it.0)));
            let bytes = quote!(match __row { #other => #unknown::as_bytes(__other), _ => &[] });
            (Some(quote!(#other => #tag)), kept_bytes(bytes))
        }
    };
    let arms = variants.iter().filter(|it| has_fields(it)).map(|Variant { ident, tag, fields }| {
        let each = written(model, fields).map(|field @ Field { member, .. }| {
            // The guard keeps the last arm reachable.
            let get = quote!(|__row| match __row { Self::#ident { #member: __field, .. } if true => #some(__field), _ => #none });
            let call = call(model, field, &quote!(__rows));
            quote!(__rows.filter_map(#get, |__rows| #call)?;)
        });
        quote!(#tag => { #(#each)* #ok })
    });
    let (tag_width, have_fields) =
        (if are_small { 1u8 } else { 4 }, variants.iter().map(has_fields));
    quote! {
        __columns.variants(
            __columns::NodeKind::Enum { open: #open, tag_width: #tag_width },
            __rows,
            |__row| match __row { #(Self::#idents { .. } => #some((#tags, #have_fields)),)* #other_tag },
            |__tag, __rows, __columns| match __tag { #(#arms)* _ => #other_fields },
        )
    }
}

/// The call that appends `rows` to the field's columns.
fn call(
    model: &Type<'_>,
    field @ Field { ty, codec, .. }: &Field<'_>,
    rows: &TokenStream,
) -> TokenStream {
    let (fixed, probe) = (codec.is_fixed(), probe(field));
    match (codec, storage(model, field)) {
        (Codec::With(module), _) => {
            let write = crate::generate::write_with(field, module);
            quote!(__columns.rows::<#ty>(#rows, ::core::option::Option::Some(|__value, __encoder| #write)))
        }
        (_, Storage::Own) => {
            quote!(__columns::gather_field::<#ty>(#rows, __columns, #fixed, || #probe::WRITE))
        }
        _ => quote!(__columns.rows::<#ty>(#rows, #probe::WRITE)),
    }
}
