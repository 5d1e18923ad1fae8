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
mod check;
mod checkable;
mod deserializer;
mod dialect;
mod failure;
mod form;
mod native;
mod nesting;
pub mod postcard;
mod serializer;
#[cfg(feature = "std")]
mod stream;
#[doc(hidden)]
pub mod through_serde;
mod verify;
mod wrappers;

pub use bincode::{bincode1, bincode2};
pub use check::check;
pub use checkable::Checkable;
pub use native::{
    from_slice, from_slice_prefix, from_slice_prefix_with, from_slice_seed, from_slice_seed_with,
    from_slice_with, to_vec, to_vec_with,
};
pub use wrappers::{Serde, SerdeRef, WriteOnly};

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::through_serde;
    pub use serde;
}
