//! The `ReadColumns` impl.

use super::{Storage, converted, storage};
use crate::bounds;
use crate::evolution::Versioning;
use crate::generate::{default, pattern};
use crate::model::{Body, Codec, Field, Type, Variant};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse_quote;

/// `None` if only the row decoder can read the type.
pub fn implement(model: &Type<'_>) -> Option<TokenStream> {
    let mut generics = bounds::column_reader(model);
    let predicates = &mut generics.make_where_clause().predicates;
    let body = if model.is_stand_in || model.read_from.is_some() {
        let wire = converted::read_from(model)?;
        predicates.push(parse_quote!(#wire: __columns::Part<'__input, 0>));
        // `From` gives `TryFrom` too. After a refusal, the row decoder reports the error.
        predicates.push(parse_quote!(Self: ::core::convert::TryFrom<#wire>));
        quote! {
            __columns::converted(
                <#wire as __columns::Part<'__input, 0>>::own(__input, false),
                |__wire| <Self as ::core::convert::TryFrom<#wire>>::try_from(__wire).ok(),
            )
        }
    } else {
        for field @ Field { ty, .. } in model.fields() {
            predicates.extend(
                part(model, field).map(|part| -> syn::WherePredicate { parse_quote!(#ty: #part) }),
            );
        }
        body(model)
    };
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    Some(quote! {
        #[automatically_derived]
        impl #impl_generics __columns::ReadColumns<'__input> for #name #type_generics #where_clause {
            #[inline]
            fn reader<'__a>(
                __input: __columns::Input<'__input>,
                _: ::core::primitive::bool,
            ) -> impl __columns::Reader<'__a, Self> {
                #body
            }
        }
    })
}

/// The trait that a field's type needs. As a bound it lets a type that is only written derive `Columnar`.
fn part(model: &Type<'_>, field: &Field<'_>) -> Option<TokenStream> {
    let may_borrow = field.ty.to_token_stream().to_string().contains('\'');
    let place = model.fields().iter().position(|it| std::ptr::eq(*it, field));
    let number = place.filter(|_| may_borrow).map_or(0, |place| place + 1);
    match (&field.codec, storage(model, field)) {
        (Codec::Borrowed, Storage::Own) => Some(quote!(__columns::BorrowedPart<'__input, #number>)),
        (Codec::Own { .. }, _) => Some(quote!(__columns::Part<'__input, #number>)),
        _ => None,
    }
}

fn body(model: &Type<'_>) -> TokenStream {
    let (parts, take, overwrite) = match &model.body {
        Body::Struct(fields) => of_struct(model, fields),
        Body::Enum(variants) => of_enum(model, variants),
    };
    // A small value that a call returns is read back before its stores are done, which stalls.
    let inline = match model.fields().len() {
        ..=4 => Some(quote!(#[inline(always)])),
        _ => model.is_wide().then(|| quote!(#[inline(never)])),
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
fn field(model: &Type<'_>, field @ Field { ty, codec, history, .. }: &Field<'_>) -> TokenStream {
    let (fixed, part) = (codec.is_fixed(), part(model, field));
    let reader = match (codec, storage(model, field)) {
        (Codec::With(module), _) => {
            quote!(__columns::RowsReader::<#ty>::new(|__decoder| #module::deserialize(__decoder)))
        }
        // Only the row decoder can borrow from row bytes.
        (Codec::Borrowed, Storage::Rows) => quote!(__columns::NoReader),
        (Codec::Borrowed, _) => quote!(<#ty as #part>::own(__input)),
        // The writer cannot find the row traits of a parameter, and stores all of this type as row bytes.
        (_, Storage::Own) if bounds::mentions_parameter(model.generics, ty) => {
            quote!(<#ty as #part>::own(__input, #fixed))
        }
        (_, Storage::Own) => quote!(<#ty as #part>::own_or_rows(__input, #fixed)),
        _ => quote!(<#ty as #part>::rows(#fixed)),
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

/// The tree of the readers of `fields`. Each has a place in it, by which `Batch::column` finds it.
fn readers(model: &Type<'_>, fields: &[Field<'_>]) -> TokenStream {
    let each = fields.iter().map(|it| if it.has_bytes() { field(model, it) } else { quote!(()) });
    tree(&Vec::from_iter(each))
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
    let names =
        fields.iter().map(|it| if it.has_bytes() { name(it).to_token_stream() } else { quote!(_) });
    let names = Vec::from_iter(names);
    let each = fields.iter().map(|field @ Field { member, binding, .. }| {
        // The reader gives up on a version that has anything to keep.
        let (reader, default) = match field.codec {
            Codec::Unknown(_) => (name(field), quote!(__packline::schema::Unknown::new())),
            _ => (name(field), default(field)),
        };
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
    let (readers, Uses { names, take, overwrite }) = (readers(model, fields), uses(fields));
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
    let touched = (0usize..).zip(fields).filter(|(_, it)| upgrade.is_some() && !it.untouched);
    let touched = touched.map(|(place, _)| place);
    let keeps_unknown = fields.iter().any(|field| matches!(field.codec, Codec::Unknown(_)));
    let versions = quote! {
        &__columns::Versions {
            own: #version,
            upgrade_can_fail: #upgrade_can_fail,
            touched: &[#(#touched),*],
            keeps_unknown: #keeps_unknown,
        }
    };
    let upgrade = upgrade.as_ref().filter(|_| !upgrade_can_fail).map(|upgrade| {
        quote! {
            let __upgrade: fn(&mut Self, ::core::primitive::u32) = #upgrade;
            if __parts.version < #version {
                __upgrade(__target, __parts.version);
            }
        }
    });
    (
        quote!(__columns::VersionedReader::new(#versions, #readers)),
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
    let mut with_fields = Vec::new();
    let (mut variant_readers, mut names, mut takes, mut overwrites) =
        (vec![], vec![], vec![], vec![]);
    for (position, Variant { ident, tag, fields }) in variants.iter().enumerate() {
        let Uses { names: field_names, take, overwrite } = uses(fields);
        let mut enter = None;
        if fields.iter().any(Field::has_bytes) {
            let (name, fields) = (format_ident!("__variant{position}"), readers(model, fields));
            variant_readers.push(quote!(__columns::VariantReader::new(#tag, move || #fields)));
            with_fields.push(tag);
            names.push(quote!(#name));
            enter = Some(
                quote!(let (#field_names, __index) = (#name.fields(), ::core::convert::Into::into(__ranks.rank(__index)));),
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
    let (readers, has_fields, names) = (tree(&variant_readers), !names.is_empty(), tree(&names));
    let enter = quote!(let (__ranks, #names) = (&__parts.ranks, &mut __parts.variants););
    let take = quote!(match __ranks.tag(__index) { #(#takes)* });
    (
        quote!(__columns::Choice::new(&__columns::Enum { open: #open, tags: &[#(#tags),*], with_fields: &[#(#with_fields),*] }, #readers)),
        quote!(#enter #take),
        match has_fields {
            true => quote!(#enter match __ranks.tag(__index) { #(#overwrites)* }),
            false => quote!(#enter *__target = #take;),
        },
    )
}
