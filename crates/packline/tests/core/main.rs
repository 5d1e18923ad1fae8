//! The core codec, through the facade. One binary, because each one costs a link.
// Also proves that every derive below compiles for users who forbid unsafe code.
#![forbid(unsafe_code)]

#[path = "../common/mod.rs"]
mod common;

mod attributes;
mod canonical;
mod collections;
mod conversions;
mod derive_bounds;
mod derive_shapes;
mod entry_points;
mod errors;
mod hand_written;
mod in_place;
mod limits;
mod misbehaving;
mod properties;
mod scalars;
mod small_elements;
mod stack;
mod std_types;
