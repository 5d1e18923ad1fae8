//! The columns of a type that is written or read as its wire type.

use crate::model::Type;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

/// The wire type of `from` or `try_from`, if its columns have an end.
pub fn read_from<'a>(model: &'a Type<'_>) -> Option<&'a syn::Type> {
    model.read_from.as_ref().map(|(wire, _)| wire).filter(|wire| !model.is_mentioned_in(wire))
}

/// Adds what the conversions of a generic type need.
pub fn require(generics: &mut Generics, model: &Type<'_>) {
    if model.is_stand_in && model.generics.type_params().next().is_some() {
        let (wire, predicates) =
            (model.fields()[0].ty, &mut generics.make_where_clause().predicates);
        predicates.push(parse_quote!(Self: ::core::clone::Clone + ::core::convert::Into<#wire>));
    }
}

/// The condition that a type with `into` has columns of its own. `None` if it never has.
pub fn splits(model: &Type<'_>) -> Option<TokenStream> {
    let wire = model.fields()[0].ty;
    (!model.is_mentioned_in(wire)).then(|| quote!(<#wire as __packline::Columnar>::PLAN.splits))
}

/// The body of `gather`, for a type with `into`.
pub fn gather(model: &Type<'_>) -> TokenStream {
    let wire = model.fields()[0].ty;
    quote! {
        __columns.converted(
            __rows,
            |__row| ::core::result::Result::Ok(::core::convert::Into::into(<Self as ::core::clone::Clone>::clone(__row))),
            |__wire, __columns| <#wire as __packline::Columnar>::gather(__wire, __columns, false),
        )
    }
}
