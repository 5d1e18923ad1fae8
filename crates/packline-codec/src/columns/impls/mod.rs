//! The columns of the standard library's types.

#[macro_use]
mod macros;

mod choice;
#[macro_use]
mod map;
mod number;
mod other;
mod pointer;
mod readers;
mod sequence;
mod text;
mod tuple;

pub(crate) use map::gather_entries;
pub(crate) use sequence::gather_slices;

/// What every file here needs.
mod prelude {
    pub(super) use crate::Result;
    pub(super) use crate::columns::columnar::{Columnar, Plan};
    pub(super) use crate::columns::{Gather, Rows};
}
