//! The derive macros of packline. Depend on `packline`, which re-exports them.
//!
//! Each derive reads the attributes, builds a model of the type, checks it, and generates calls to
//! the library. Mistakes are reported together, each at its token.

#![forbid(unsafe_code)]

mod attributes;
mod bounds;
mod evolution;
mod generate;
mod mistakes;
mod model;
mod tags;

use proc_macro::TokenStream;

/// Derives `Serialize`. The attributes are listed in the docs of the `packline` crate.
#[proc_macro_derive(Serialize, attributes(packline))]
pub fn derive_serialize(input: TokenStream) -> TokenStream {
    expand(input, generate::serialize)
}

/// Derives `Deserialize`. The attributes are listed in the docs of the `packline` crate.
#[proc_macro_derive(Deserialize, attributes(packline))]
pub fn derive_deserialize(input: TokenStream) -> TokenStream {
    expand(input, generate::deserialize)
}

/// Gives a struct the constant `FIELDS`, with a handle for each field, as visible as that field.
#[proc_macro_derive(Fields, attributes(packline))]
pub fn derive_fields(input: TokenStream) -> TokenStream {
    expand(input, generate::fields)
}

/// Derives `Describe`, from the same attributes as the other derives.
#[proc_macro_derive(Describe, attributes(packline))]
pub fn derive_describe(input: TokenStream) -> TokenStream {
    expand(input, generate::describe)
}

fn expand(
    input: TokenStream,
    generate: fn(&model::Type<'_>) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let expansion = syn::parse(input).and_then(|input| {
        let model = model::Type::new(&input)?;
        Ok(generate::scoped(&model, generate(&model)?))
    });
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
