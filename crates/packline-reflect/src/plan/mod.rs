//! A schema lowered for the tools that work by it.
//!
//! A plan is a table of nodes that refer to each other by index, with no names left to resolve. What
//! two tools must agree on is decided here: which fields have a slot at a version, which types take
//! no bytes, and how a value is laid out in JSON.

mod lower;
mod node;

pub use lower::lower;
pub use node::{Enum, Field, Id, Kind, Node, Plan, Record, Style, Type, Variant, Versioned};
