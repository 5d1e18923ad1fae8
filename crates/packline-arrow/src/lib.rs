//! Log files as Arrow record batches, and back. Depend on `packline`, whose `arrow` module is this crate.
//!
//! `resolve` finds the one schema that reads all files, and `types` lowers it to a tree that follows its
//! columns. `read` turns a batch's columns into arrays by that tree, and `write` arrays into columns.
//! `scan` plans, and `batches` goes through the blocks.

#![forbid(unsafe_code)]

mod batches;
mod error;
mod files;
mod options;
mod range;
mod read;
mod resolve;
mod scan;
mod select;
mod types;
mod write;

pub use arrow_array as array;
pub use arrow_schema as schema;
pub use batches::Batches;
pub use options::ScanOptions;
pub use scan::Scan;
pub use write::Writer;

/// For the command and the Python package. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::files::expand_directories;
    pub use crate::write::JsonLines;
}
