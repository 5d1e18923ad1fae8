//! TypeScript and Python from a schema. Depend on `packline`, whose `codegen` module re-exports this
//! crate.
//!
//! What the languages must agree on is decided in the plan and in `model`. A back end prints that with
//! `code` and `names`, and TypeScript's adds the parts of its `runtime` that the printed code uses.

#![forbid(unsafe_code)]

mod code;
mod error;
mod model;
mod names;
mod python;
mod runtime;
mod typescript;

pub use error::GenerateError;

/// For the Python package, which must hold values as the modules do. Any release may change it.
#[doc(hidden)]
pub mod __python {
    pub use crate::model::{Model, Slot, is_required, oldest_version};
    pub use crate::python::values::{Hashing, is_bytes, may_be_none};
}

use model::Model;
use packline_reflect::Schema;

/// A language that [`generate`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// For ES2020, in Node or a browser.
    TypeScript,
    /// For Python 3.10 and later.
    Python,
}

/// The source of one module that has the types of `schema`, and encodes and decodes them.
///
/// A TypeScript module needs no package, and a Python module the package `packline`. One release of
/// packline always gives one schema the same text.
///
/// # Errors
///
/// If the schema has an opaque field, or a struct that always contains itself.
pub fn generate(schema: &Schema, language: Language) -> Result<String, GenerateError> {
    let model = Model::new(schema)?;
    Ok(match language {
        Language::TypeScript => typescript::generate(&model),
        Language::Python => python::generate(schema, &model),
    })
}
