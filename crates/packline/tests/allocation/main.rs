//! What the codec does with the heap, seen through a counting allocator.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod bad_input;
mod encoding;
mod reuse;
