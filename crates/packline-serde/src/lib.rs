//! The serde bridge of packline. Depend on `packline`, whose `serde` module re-exports all of this
//! crate that is stable.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod bincode;
mod bridge;
pub mod bytes;
mod deserializer;
mod dialect;
#[cfg(feature = "std")]
mod exact_read;
mod failure;
mod native;
mod nesting;
mod pod;
mod serializer;

pub use bincode::{bincode1, bincode2};
pub use native::{
    Serde, from_slice, from_slice_prefix, from_slice_prefix_with, from_slice_with, to_vec,
    to_vec_with,
};

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::native::through_serde;
    pub use serde;
}
