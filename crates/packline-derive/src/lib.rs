//! The derive macros of packline. Depend on `packline`, which re-exports them.
//!
//! Each derive reads the attributes, builds a model of the type, checks it, and generates calls to
//! the library. Mistakes are reported together, each at its token.

#![forbid(unsafe_code)]
// Parts of the model are read only by these two derives.
#![cfg_attr(not(all(feature = "columns", feature = "describe")), allow(dead_code))]

mod attributes;
mod bounds;
mod conversion;
mod evolution;
mod generate;
mod mistakes;
mod model;
#[cfg(test)]
mod snapshots;
mod tags;
mod tokens;

use conversion::Direction;
use model::Type;
use proc_macro::TokenStream;

/// Derives `Serialize`. The attributes are listed in the docs of the `packline` crate.
///
/// ```
/// #[derive(packline::Serialize)]
/// enum Shape { Dot, Line { #[packline(fixed)] length: u16 } }
///
/// assert_eq!(packline::encode(&Shape::Line { length: 7 })?, [1, 7, 0]);
/// # Ok::<(), packline::Error>(())
/// ```
#[proc_macro_derive(Serialize, attributes(packline))]
pub fn derive_serialize(input: TokenStream) -> TokenStream {
    expand(input, Direction::Write, generate::serialize)
}

/// Derives `Deserialize`. The attributes are listed in the docs of the `packline` crate.
///
/// ```
/// #[derive(packline::Deserialize)]
/// struct Note<'a> { text: &'a str, #[packline(skip)] is_read: bool }
///
/// let note: Note = packline::decode(b"\x02hi")?;
/// assert_eq!((note.text, note.is_read), ("hi", false));
/// # Ok::<(), packline::Error>(())
/// ```
#[proc_macro_derive(Deserialize, attributes(packline))]
pub fn derive_deserialize(input: TokenStream) -> TokenStream {
    expand(input, Direction::Read, generate::deserialize)
}

/// Gives a struct the constant `FIELDS`, with a handle for each field, as visible as that field.
///
/// ```
/// #[derive(packline::Deserialize, packline::Fields)]
/// struct Note { text: String, stars: u8 }
///
/// assert_eq!(packline::get(b"\x02hi\x05", Note::FIELDS.stars)?, 5);
/// # Ok::<(), packline::Error>(())
/// ```
#[proc_macro_derive(Fields, attributes(packline))]
pub fn derive_fields(input: TokenStream) -> TokenStream {
    expand(input, Direction::Either, generate::fields)
}

/// Derives `Describe`, from the same attributes as the other derives. Needs the `schema` and `std` features.
///
/// ```
/// #[derive(packline::Describe)]
/// struct Note { text: String }
///
/// assert!(packline::schema::Schema::of::<Note>().to_json().contains("text"));
/// ```
#[cfg(feature = "describe")]
#[proc_macro_derive(Describe, attributes(packline))]
pub fn derive_describe(input: TokenStream) -> TokenStream {
    expand(input, Direction::Either, generate::describe)
}

/// Derives `Columnar`, from the same attributes as the other derives. Needs the `columns` feature.
///
/// ```
/// #[derive(packline::Serialize, packline::Columnar)]
/// struct Note { text: String, stars: u8 }
///
/// assert!(packline::columns::encode::<Note>(&[]).is_ok());
/// ```
#[cfg(feature = "columns")]
#[proc_macro_derive(Columnar, attributes(packline))]
pub fn derive_columnar(input: TokenStream) -> TokenStream {
    expand(input, Direction::Write, generate::columnar)
}

fn expand(
    input: TokenStream,
    direction: Direction,
    generate: fn(&Type<'_>) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let expansion =
        syn::parse(input).and_then(|input| generate::impls(&input, direction, generate));
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
