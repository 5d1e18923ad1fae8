//! The byte-level routines of packline: varints, cursors, text
//! checks and copies. This crate knows no user types and has no stable API; depend on `packline`.

#![no_std]
#![allow(unsafe_code)]

#[cfg(any(feature = "alloc", test))]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "std")]
pub mod biased;
mod block;
mod body;
mod chunks;
pub mod cobs;
#[cfg(feature = "columns")]
pub mod columns;
pub mod copy;
pub mod crc;
#[cfg(feature = "std")]
pub mod downcast;
pub mod frame;
#[cfg(feature = "std")]
mod fsync;
#[cfg(feature = "alloc")]
pub mod heap;
mod huge;
mod mask;
mod reader;
mod slice;
#[cfg(feature = "alloc")]
mod spill;
pub mod stack;
mod store;
pub mod text;
pub mod varint;
mod widening;
mod writer;
mod zigzag;

pub use block::Block;
pub use chunks::Chunks;
#[cfg(feature = "std")]
pub use fsync::fsync;
pub use mask::all_clear;
pub use reader::{Reader, Window};
pub use slice::write_slice;
#[cfg(feature = "alloc")]
pub use spill::Scratch;
#[cfg(feature = "bytes")]
pub use spill::{write_buf, write_headed};
pub use store::{Overflow, Store};
pub use writer::Writer;
pub use zigzag::Zigzag;

/// Whether `--cfg packline_small` asks for little code. Each fast routine then declines, and leaves
/// the work to the plain one that it has for awkward cases.
pub const SMALL: bool = cfg!(packline_small);

/// Whether `A` and `B` are one type, lifetimes aside. An optimised build knows the answer at compile time.
#[inline]
pub fn same_type<A: ?Sized, B: ?Sized>() -> bool {
    typeid::of::<A>() == typeid::of::<B>()
}

/// The same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x7061_636b),
        failure_persistence: None,
        ..Default::default()
    }
}
