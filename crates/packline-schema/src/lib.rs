//! Schema evolution for packline. Depend on `packline`, whose `schema` module re-exports all of this
//! crate that is stable.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod open;
mod retired;
#[cfg(feature = "alloc")]
mod unknown;
mod versioned;

#[cfg(feature = "alloc")]
pub use unknown::{Unknown, UnknownVariant};
pub use versioned::peek_version;

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::open::{close_variant, refuse_dropped_variant, skip_unknown_variant};
    pub use crate::retired::skip_retired;
    pub use crate::versioned::Versioned;
}
