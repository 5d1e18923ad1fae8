//! Schema files.

mod check;
mod format;
mod keys;
mod read;
mod write;

/// The key that marks a schema file, and gives the version of its format.
const FORMAT_KEY: &str = "packline_schema";
const NEWEST_FORMAT: u64 = 2;

/// Why a file is not a schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid schema: {}{cause}", if place.is_empty() { String::new() } else { format!("in {place}: ") })]
pub struct SchemaError {
    place: String,
    cause: String,
}

impl SchemaError {
    fn new(place: &str, cause: impl Into<String>) -> Self {
        Self { place: place.into(), cause: cause.into() }
    }
}
