//! Schema evolution for packline. Depend on `packline`, whose `schema` module re-exports all of this
//! crate that is stable.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "std")]
mod compare;
#[cfg(feature = "std")]
mod describe;
#[cfg(feature = "std")]
mod dynamic;
#[cfg(feature = "std")]
mod file;
#[cfg(feature = "std")]
mod model;
mod open;
mod retired;
#[cfg(feature = "alloc")]
mod unknown;
mod versioned;

#[cfg(feature = "alloc")]
pub use unknown::{Unknown, UnknownVariant};
pub use versioned::peek_version;
#[cfg(feature = "std")]
pub use {
    compare::{Finding, Report, compare},
    describe::Describe,
    dynamic::{Inspection, Span, inspect},
    file::{SchemaError, assert_compatible},
    model::Schema,
};

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::open::{close_variant, skip_unknown_variant};
    pub use crate::retired::skip_retired;
    pub use crate::versioned::Versioned;
    #[cfg(feature = "std")]
    pub use crate::{
        describe::Registry,
        dynamic::text::needs_escape,
        model::{Definition, Field, Shape, Variant},
    };
}
