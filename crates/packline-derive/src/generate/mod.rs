//! Turns a model into impls. Generated code names the facade `__packline`, and starts its own
//! names with two underscores so that they meet none of the user's.

#[cfg(feature = "columns")]
mod columnar;
mod converted;
#[cfg(feature = "describe")]
mod describe;
mod deserialize;
mod fields;
mod layout;
mod read;
mod serialize;

#[cfg(feature = "columns")]
pub use columnar::columnar;
#[cfg(feature = "describe")]
pub use describe::describe;
pub use deserialize::deserialize;
pub use fields::fields;
pub use serialize::serialize;

use self::layout::Side;
use crate::conversion::{self, Direction};
use crate::evolution::History;
use crate::model::{Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

/// What one derive, which `generate` stands for, makes of `input`.
pub fn impls(
    input: &syn::DeriveInput,
    direction: Direction,
    generate: fn(&Type<'_>) -> syn::Result<TokenStream>,
) -> syn::Result<TokenStream> {
    let stand_in = conversion::stand_in(input, direction)?;
    let model = Type::new(input, stand_in.as_ref())?;
    Ok(scoped(&model, generate(&model)?))
}

/// Puts `items` in a scope of their own, with the names that they share.
fn scoped(model: &Type<'_>, items: TokenStream) -> TokenStream {
    let crate_path = &model.crate_path;
    let tags = model.variants().iter().filter_map(|variant| match &variant.tag {
        Tag::Known(_) => None,
        Tag::Computed { definition, .. } => Some(definition),
    });
    // Only where needed, since `forbid(deprecated)` makes an `allow` an error.
    let allow = model.meets_deprecated.then(|| quote!(#[allow(deprecated)]));
    quote! {
        #allow
        const _: () = {
            use #crate_path as __packline;
            use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
            #(#tags)*
            #items
        };
    }
}

/// An impl of the trait `name` for the type.
fn implement(
    model: &Type<'_>,
    generics: &syn::Generics,
    name: TokenStream,
    items: TokenStream,
) -> TokenStream {
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (ident, type_generics) = (model.ident, model.generics.split_for_impl().1);
    quote! {
        #[automatically_derived]
        impl #impl_generics #name for #ident #type_generics #where_clause { #items }
    }
}

/// A pattern for `path` that puts each field in its binding.
fn pattern(path: &TokenStream, fields: &[Field<'_>]) -> TokenStream {
    let each = fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding));
    quote!(#path { #(#each),* })
}

/// The field's type as a `WriteField` or a `ReadField`.
fn field_as(side: Side, field @ Field { ty, .. }: &Field<'_>) -> TokenStream {
    let name = if side == Side::Writer { quote!(__Write) } else { quote!(__Read) };
    match (field.codec.is_fixed(), field.in_wide_type) {
        (false, false) => quote!(<#ty as #name>),
        (fixed, wide) => quote!(<#ty as #name<#fixed, #wide>>),
    }
}

/// The attribute of a method that goes through all the fields.
fn inlining(model: &Type<'_>) -> TokenStream {
    if model.is_wide() { quote!(#[inline(never)]) } else { quote!(#[inline(always)]) }
}

/// What `collect` gives. That compiles to over a thousand lines of LLVM IR for each type of iterator.
fn joined(parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote!(#(#parts)*)
}

/// Joins `steps`, each a statement and the variable that it declares, if any. Many are split into functions,
/// so that neither the stack nor the optimiser's time per field grows with their number.
fn in_groups(steps: &mut dyn Iterator<Item = (TokenStream, Option<&syn::Ident>)>) -> TokenStream {
    const GROUP: usize = 32;
    let steps: Vec<_> = steps.collect();
    if steps.len() <= GROUP {
        return joined(steps.into_iter().map(|(statement, _)| statement));
    }
    joined(steps.chunks(GROUP / 2).map(|group| {
        let (statements, names) = (group.iter().map(|it| &it.0), group.iter().filter_map(|it| it.1));
        let names = quote!((#(#names,)*));
        quote!(let #names = __derive::own_frame(|| { #(#statements)* __packline::Result::<_>::Ok(#names) })?;)
    }))
}

/// Runs `body`, the code of one variant, with the `coder` and a further `argument` as `parameter`.
/// It captures no variable, so that the function around it needs no stack for any variant.
fn variant_frame(
    coder: TokenStream,
    (argument, parameter): (TokenStream, TokenStream),
    body: TokenStream,
) -> TokenStream {
    quote!(__derive::variant_frame(#coder, #argument, #[inline(always)] |#coder, #parameter| { #body }))
}

/// Puts each field of `__this`, which is known to be `variant`, in its binding.
fn bind_variant(model: &Type<'_>, Variant { ident, fields, .. }: &Variant<'_>) -> TokenStream {
    let pattern = pattern(&quote!(Self::#ident), fields);
    let otherwise = (model.variants().len() > 1 || model.other.is_some())
        .then(|| quote!(else { return ::core::result::Result::Ok(()) }));
    quote!(let #pattern = __this #otherwise;)
}

/// Statements that compile only if `fixed` applies to the fields that are marked so.
fn fixed_checks(model: &Type<'_>) -> TokenStream {
    let each = model.fields().into_iter().filter(|field| field.must_take_fixed());
    joined(each.map(|Field { ty, .. }| quote!(__derive::require_fixed_width::<#ty>();)))
}

/// The field's value when the bytes have none.
fn default(Field { ty, default, .. }: &Field<'_>) -> TokenStream {
    match default {
        Some(function) => quote_spanned!(function.span()=> #function()),
        None => quote!(__derive::default_of::<#ty>()),
    }
}

/// The call that writes `__value` to `__encoder` with the field's `module`.
fn write_with(field: &Field<'_>, module: &TokenStream) -> TokenStream {
    if field.through_serde {
        // A method call, so that the field is checked if its type also has serde's `Deserialize`.
        let write = quote_spanned!(field.ty.span()=> write);
        quote!(#module::Field::of(__value).#write(__encoder))
    } else {
        quote!(#module::serialize(__value, __encoder))
    }
}

/// The condition that a field has a slot at `version`. `None` if it always has.
fn has_slot(history: &History, version: &TokenStream) -> Option<TokenStream> {
    match history.slot_versions().into_inner() {
        (..=1, u32::MAX) => None,
        (first, u32::MAX) => Some(quote!(#version >= #first)),
        (first, last) => Some(quote!((#first..=#last).contains(&#version))),
    }
}

/// The condition that the payload behind `__header` has a value for a field.
fn has_value(history: &History) -> TokenStream {
    let in_use = history.retired.map(|retired| quote!(__header.version < #retired));
    let conditions: Vec<_> =
        has_slot(history, &quote!(__header.version)).into_iter().chain(in_use).collect();
    if conditions.is_empty() { quote!(true) } else { quote!(#(#conditions)&&*) }
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
