//! TypeScript and Python from a schema. Depend on `packline`, whose `codegen` module re-exports all
//! of this crate that is stable.
//!
//! What the languages must agree on is decided in [`model`] and [`columns`]. A back end prints that
//! with [`code`] and [`names`], and adds the parts of its [`runtime`] that the printed code uses.

#![forbid(unsafe_code)]

pub mod code;
pub mod columns;
mod error;
pub mod model;
pub mod names;
pub mod runtime;

pub use error::GenerateError;
