//! Columnar batches for packline. Depend on `packline`, whose `columns` module is this crate.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod batch;
mod builder;
mod column;
#[cfg(feature = "describe")]
mod describe;
mod lazy;
mod list;
mod open;
mod read;
mod rebuild;
mod scan;
mod stand_in;
mod write;

pub use batch::Batch;
pub use builder::{Builder, encode};
pub use column::{Chunks, Column};
pub use list::{Columns, decode, decode_in_place};
pub use write::Goal;

/// For generated code and packline's other crates. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::lazy::{Lazy, Selection, route};
    pub use crate::list::as_columns;
    pub use crate::open::{Opened, take};
    pub use crate::rebuild::Rebuilder;
    pub use crate::stand_in::StandIns;
    pub use crate::write::write_batch;
}
