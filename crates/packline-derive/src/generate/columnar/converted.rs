//! The columns of a type that is written or read as its wire type.

use crate::bounds;
use crate::model::Type;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

/// The wire type of `from` or `try_from`, if its columns have an end.
fn read_from<'a>(model: &'a Type<'_>) -> Option<&'a syn::Type> {
    model.read_from.as_ref().map(|(wire, _)| wire).filter(|wire| !model.is_mentioned_in(wire))
}

/// Adds what the conversions of a generic type need.
pub fn require(generics: &mut Generics, model: &Type<'_>) {
    if model.generics.type_params().next().is_none() {
        return;
    }
    let predicates = &mut generics.make_where_clause().predicates;
    if model.is_stand_in {
        let wire = model.fields()[0].ty;
        predicates.push(parse_quote!(Self: ::core::clone::Clone + ::core::convert::Into<#wire>));
    }
    if let Some(wire) = read_from(model) {
        predicates.push(parse_quote!(Self: ::core::convert::TryFrom<#wire>));
        if bounds::mentions_parameter(model.generics, wire) {
            predicates.push(parse_quote!(#wire: __packline::Columnar));
        }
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
        __columns.repeat(__rows, |__row, __columns| {
            let __wire = ::core::convert::Into::into(<Self as ::core::clone::Clone>::clone(__row));
            <#wire as __packline::Columnar>::gather(::core::iter::once(&__wire), __columns, false)
        })
    }
}

/// The body of `reader`. Where it gives up, the row decoder reads the value or reports the error.
pub fn reader(model: &Type<'_>) -> TokenStream {
    let Some(wire) = read_from(model) else { return quote!(__columns::NoReader) };
    // `From` gives `TryFrom` too.
    quote! {
        __columns::converted(
            <#wire as __packline::Columnar>::reader(__columns::Loan::NONE, false),
            |__wire| <Self as ::core::convert::TryFrom<#wire>>::try_from(__wire).ok(),
        )
    }
}
