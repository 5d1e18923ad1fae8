//! Schemas: their files, their comparison, and reading a payload by one. Depend on `packline`, whose
//! `schema` module re-exports all of this crate that is stable.
//!
//! A [`Schema`] is lowered once to a `plan`. `compare` works on two plans. `walk` follows one through
//! a payload and emits events, which `json` and `inspect` turn into text. `encode` follows one through
//! JSON and writes the payload.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg(feature = "std")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod bounds;
mod compare;
mod encode;
mod file;
mod inspect;
mod json;
mod plan;
mod reader;
mod schema;
mod snapshot;
mod text;
mod walk;

pub use compare::{Finding, Report, compare};
pub use encode::JsonEncoder;
pub use file::SchemaError;
pub use inspect::{Inspection, Span};
pub use reader::{Coverage, Reader, inspect};
pub use schema::Schema;
pub use snapshot::assert_compatible;

/// The plan of a schema, for `packline-codegen` and the Python package. It may change in any release.
#[doc(hidden)]
pub mod __plan {
    pub use crate::bounds::*;
    pub use crate::encode::{cut_rows, parse_uuid, write_batch};
    pub use crate::json::write_json;
    pub use crate::plan::{Column, FieldColumns};
    pub use crate::plan::{Enum, Field, Id, Kind, Node, Plan, Record, Style, Variant, Versioned};
    pub use crate::text::needs_escape;
    pub use crate::walk::walk;
    pub use packline_codec::__backend::columns::Class;
    pub use packline_codec::__backend::{Integer, Keys, Scalar, number_text::is_json_number};

    pub fn plan_of(schema: &crate::Schema) -> &Plan {
        &schema.plan
    }
}
