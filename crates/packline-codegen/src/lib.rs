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
use packline_reflect::__plan::{Field, Kind, Node, plan_of};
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

/// For the command: why a module of `schema` refuses older values that Rust reads, for each struct.
#[doc(hidden)]
pub fn __refusals(schema: &Schema) -> Vec<String> {
    let refusal = |node: &Node| {
        let (Some(name), Kind::Versioned(it)) = (&node.name, &node.kind) else { return None };
        let lacks_default = |field: &&Field| {
            field.since > 1 && field.default.is_none() && model::is_required(it, field)
        };
        let (version, cause) = match it.has_upgrade {
            Some(true) => (it.version, "only Rust can run its `upgrade`".into()),
            None => {
                (it.version, "the schema is from release 0.2 or earlier; write it again".into())
            }
            Some(false) => {
                let Field { name: field, since, .. } =
                    it.fields.iter().filter(lacks_default).max_by_key(|field| field.since)?;
                let advice = "give the struct #[packline(describe_defaults)]";
                (*since, format!("the schema has no default for `{field}`; {advice}"))
            }
        };
        (version > 1)
            .then(|| format!("the module refuses {name} before version {version}: {cause}"))
    };
    plan_of(schema).nodes.iter().filter_map(refusal).collect()
}
