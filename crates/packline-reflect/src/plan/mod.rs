//! A schema lowered for the tools that work by it.
//!
//! A plan is a table of nodes that refer to each other by index, with no names left to resolve. What
//! two tools must agree on is decided here: which fields have a slot at a version, which types take
//! no bytes, which columns a batch has, and how a value is laid out in JSON.

mod columns;
mod lower;
mod node;

pub use columns::{Column, FieldColumns};
pub use lower::lower;
pub use node::{Enum, Field, Id, Kind, Node, Plan, Record, Style, Type, Variant, Versioned};
