//! The frames of packline. Depend on `packline`, which re-exports all of this crate that is stable.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod format;
#[cfg(feature = "std")]
mod frame;
#[cfg(feature = "std")]
mod io;
pub mod serial;
mod slice;

#[cfg(feature = "std")]
pub use frame::Frame;
#[cfg(feature = "std")]
pub use io::{
    CutTail, Damage, FrameReader, FrameWriter, Recovery, Scanned, Scanner, Tail, recover,
    recover_with,
};
pub use slice::{SliceReader, SliceWriter};

/// For packline's other crates. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::format::{Found, FrameFormat};
    #[cfg(feature = "std")]
    pub use crate::io::{
        Lock, create_like, cut_tail, open_locked, rewrite, sync_directory_of, sync_file,
    };
    #[cfg(feature = "std")]
    pub use crate::serial::HeapReceiver;
}
