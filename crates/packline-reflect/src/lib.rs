//! Schemas: their files, their comparison, and reading a payload by one. Depend on `packline`, whose
//! `schema` module re-exports all of this crate that is stable.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg(feature = "std")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod compare;
mod dynamic;
mod file;
mod schema;

pub use compare::{Finding, Report, compare};
pub use dynamic::{Inspection, Span, inspect};
pub use file::{SchemaError, assert_compatible};
pub use schema::Schema;
