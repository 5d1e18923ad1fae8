//! Why a schema has no code.

/// A schema that code cannot be generated from. Its message names the place and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct GenerateError(#[from] pub(crate) Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error(
        "{place} is opaque: only the Rust code of {name} knows its bytes; put \
         #[packline(describe = \"Type\")] on the field, with a type that has the same bytes, and \
         write the schema again"
    )]
    Opaque { place: String, name: String },
    #[error("the struct `{0}` always contains itself, so no value of it ends")]
    Endless(String),
}
