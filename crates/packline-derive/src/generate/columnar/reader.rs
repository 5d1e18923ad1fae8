//! The body of `Columnar::reader`.

use super::{Storage, probe, storage};
use crate::evolution::Versioning;
use crate::generate::{default, pattern};
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

pub fn body(model: &Type<'_>) -> TokenStream {
    let (parts, take, overwrite) = match &model.body {
        Body::Struct(fields) => of_struct(model, fields),
        Body::Enum(variants) => of_enum(model, variants),
    };
    // Forcing it for a wide type would multiply its code by its uses.
    let inline = if model.fields().len() <= 32 {
        quote!(#[inline(always)])
    } else {
        quote!(#[inline(never)])
    };
    quote! {
        __columns::build(
            #parts,
            #inline |__parts, __index, __heap| { #take },
            #inline |__parts, __index, __heap, __target: &mut Self| { #overwrite },
        )
    }
}

/// The reader of one field.
pub fn field(
    model: &Type<'_>,
    field @ Field { ty, codec, history, .. }: &Field<'_>,
) -> TokenStream {
    let (fixed, probe) = (codec.is_fixed(), probe(field));
    // Sound because this is a field that a derived `Deserialize` reads by its type's impl, or its view.
    // The call-site span keeps it legal under `forbid(unsafe_code)`.
    let loan = match model.generics.params.is_empty() {
        true => quote!(__columns::Loan::NONE),
        false => quote!(unsafe { __loan.field(__columns::Probe::<Self>::READS_FIELDS) }),
    };
    let reader = match (codec, storage(model, field)) {
        (Codec::With(module), _) => quote! {
            __columns::RowsReader::<#ty>::new(::core::option::Option::Some(|__decoder| #module::deserialize(__decoder)))
        },
        // Only the row decoder can borrow from row bytes.
        (Codec::Borrowed, Storage::Rows) => {
            quote!(__columns::RowsReader::<#ty>::new(::core::option::Option::None))
        }
        (Codec::Borrowed, _) => quote!(__columns::borrowed_reader::<#ty>(#loan)),
        (_, Storage::Own) => quote!(__columns::own_reader::<#ty>(#loan, #fixed, || #probe::READ)),
        _ => quote!(__columns::RowsReader::<#ty>::new(#probe::READ)),
    };
    if !history.may_default() {
        return reader;
    }
    let (default, since) = (default(field), history.since);
    let [retired, removed] = [history.retired, history.removed].map(crate::generate::optional);
    quote!(__columns::SlotReader::new(#reader, || -> #ty { #default }, #since, #retired, #removed))
}

/// `items` as a balanced tree of pairs, which keeps a wide type within the compiler's limit on depth.
fn tree(items: &[TokenStream]) -> TokenStream {
    match items {
        [] => quote!(()),
        [item] => item.clone(),
        _ => {
            let (left, right) = items.split_at(items.len() / 2);
            let (left, right) = (tree(left), tree(right));
            quote!((#left, #right))
        }
    }
}

/// Code that uses the readers of some fields, once `names` has taken their tree apart.
struct Uses {
    names: TokenStream,
    /// The braces of a new value.
    take: TokenStream,
    /// Statements that write through the fields' bindings.
    overwrite: TokenStream,
}

fn uses(fields: &[Field<'_>]) -> Uses {
    let name = |field: &Field<'_>| format_ident!("{}_reader", field.binding);
    let names: Vec<_> = fields
        .iter()
        .filter(|field| field.has_bytes())
        .map(name)
        .map(|name| quote!(#name))
        .collect();
    let each = fields.iter().map(|field @ Field { member, binding, .. }| {
        let (reader, default) = (name(field), default(field));
        match field.has_bytes() {
            true => (
                quote!(#member: #reader.take(__index, __heap)),
                quote!(#reader.overwrite(__index, __heap, #binding);),
            ),
            false => (quote!(#member: #default), quote!(*#binding = #default;)),
        }
    });
    let (take, overwrite): (Vec<_>, TokenStream) = each.unzip();
    Uses { names: tree(&names), take: quote!({ #(#take),* }), overwrite }
}

/// The parts, and the bodies that take and overwrite a value.
fn of_struct(model: &Type<'_>, fields: &[Field<'_>]) -> (TokenStream, TokenStream, TokenStream) {
    let with_bytes = fields.iter().enumerate().filter(|(_, field)| field.has_bytes());
    let readers = with_bytes.map(|(index, Field { ty, .. })| {
        quote!(__columns::marked(#index, <Self as __columns::FieldColumn<#ty, #index>>::reader(__loan)))
    });
    let (readers, Uses { names, take, overwrite }) =
        (tree(&readers.collect::<Vec<_>>()), uses(fields));
    let overwrite = match (model.packed, pattern(&quote!(Self), fields)) {
        (true, _) => quote!(*__target = Self #take;),
        (false, target) => quote!(let #target = __target; #overwrite),
    };
    let Some(Versioning { version, upgrade, upgrade_can_fail, .. }) = &model.versioning else {
        return (
            readers,
            quote!(let #names = __parts; Self #take),
            quote!(let #names = __parts; #overwrite),
        );
    };
    let (kind, upgrade) = match upgrade {
        None => (quote!(None), None),
        Some(_) if *upgrade_can_fail => (quote!(Fallible), None),
        Some(upgrade) => (
            quote!(Infallible),
            Some(quote! {
                let __upgrade: fn(&mut Self, ::core::primitive::u32) = #upgrade;
                if __parts.version < #version {
                    __upgrade(__target, __parts.version);
                }
            }),
        ),
    };
    (
        quote!(__columns::VersionedReader::new(#version, __columns::Upgrade::#kind, #readers)),
        quote! {
            let #names = &mut __parts.fields;
            let mut __value = Self #take;
            let __target = &mut __value;
            #upgrade
            __value
        },
        quote!(let #names = &mut __parts.fields; #overwrite #upgrade),
    )
}

fn of_enum(model: &Type<'_>, variants: &[Variant<'_>]) -> (TokenStream, TokenStream, TokenStream) {
    let (mut readers, mut names, mut takes, mut overwrites) = (vec![], vec![], vec![], vec![]);
    for (position, Variant { ident, tag, fields }) in variants.iter().enumerate() {
        let Uses { names: field_names, take, overwrite } = uses(fields);
        let each: Vec<_> =
            fields.iter().filter(|it| it.has_bytes()).map(|it| field(model, it)).collect();
        let mut enter = None;
        if !each.is_empty() {
            let (name, fields) = (format_ident!("__variant{position}"), tree(&each));
            readers.push(quote!(__columns::VariantReader::new(#tag, move || #fields)));
            names.push(quote!(#name));
            enter = Some(
                quote!(let (#field_names, __index) = (&mut *#name.fields, __ranks.rank(__index));),
            );
        }
        // The tags were checked when they were loaded.
        let tag = if position + 1 == variants.len() { quote!(_) } else { quote!(#tag) };
        let target = pattern(&quote!(Self::#ident), fields);
        takes.push(quote!(#tag => { #enter Self::#ident #take }));
        // The guard keeps the last arm reachable in an enum of one variant.
        overwrites.push(quote! {
            #tag => { #enter match __target { #target if true => { #overwrite } _ => *__target = Self::#ident #take } }
        });
    }
    let (open, tags) = (model.open, variants.iter().map(|variant| &variant.tag));
    let (readers, has_fields, names) = (tree(&readers), !names.is_empty(), tree(&names));
    let enter = quote!(let (__ranks, #names) = (&__parts.ranks, &mut __parts.variants););
    let take = quote!(match __ranks.tag(__index) { #(#takes)* });
    (
        quote!(__columns::Choice::new(#open, |__tag| false #(| (__tag == #tags))*, #readers)),
        quote!(#enter #take),
        match has_fields {
            true => quote!(#enter match __ranks.tag(__index) { #(#overwrites)* }),
            false => quote!(#enter *__target = #take;),
        },
    )
}
