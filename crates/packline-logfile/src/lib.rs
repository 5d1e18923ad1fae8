//! The log files of packline. Depend on `packline`, whose `logfile` module is this crate.
//!
//! `format` has the bytes of `spec/log-files.md`. `read` finds blocks in a file and unpacks them.
//! `write` recovers a file through `read`, and appends to it.
//!
//! # Scanning without a type
//!
//! A tool that has only the log's schemas reads some columns of some blocks with two calls. Both show
//! it the block's *outline*: the batch's `Layout` with true headers, kinds, versions and counts, and
//! wrong values. A column's `id`, `offset` and `end` are those that it has in the whole batch.
//!
//! | Call | Does |
//! | --- | --- |
//! | [`BlockReader::skip_while`] | passes blocks, reading only their start, while the caller rules them out by [`Outline::bounds`]. It stops before anything else, so [`BlockReader::read`] still gives each block that has no bounds, each gap and all damage. |
//! | [`Block::select`] | gives the batch, with the values of the columns that the caller puts in a [`Selection`]. The others are wrong, so no whole row may be rebuilt from it. |
//!
//! Bounds are ranges of bits, and know no type: see [`Outline::bounds`]. Blocks of rows and of release
//! 0.2 have none, so the caller must still filter the records that it gets.
//!
//! ```
//! use packline::logfile::{__backend::{BlockReader, Entry}, Writer};
//! use packline_wire::columns::{Body, Column, Layout};
//!
//! fn column<'l, 'a>(layout: &'l Layout<'a>, index: usize) -> Option<&'l Column<'a>> {
//!     let Body::Columns(group) = &layout.body else { return None };
//!     group.columns.get(index)
//! }
//!
//! # let directory = tempfile::tempdir()?;
//! # let path = directory.path().join("pairs.log");
//! let mut writer = Writer::open_columns(&path)?;
//! (0..200_000u64).try_for_each(|at| writer.append(&(at, at * at)).map(drop))?;
//! writer.sync()?;
//!
//! let mut log = BlockReader::open(&path)?;
//! log.skip_while(|outline| {
//!     let bounds = column(outline.layout, 0).and_then(|at| outline.bounds(at));
//!     bounds.is_some_and(|ranges| ranges.iter().all(|&[_, greatest]| greatest < 150_000))
//! })?;
//! let Some(Entry::Block(mut block)) = log.read()? else { panic!() };
//! assert!(block.records().contains(&150_000));
//! let batch = block.select(|layout, selection| column(layout, 1).into_iter().for_each(|it| selection.add(it)))?;
//! assert!(batch.is_some());
//! # Ok::<(), packline::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod buffer;
mod compression;
mod contents;
mod directory;
mod format;
mod options;
mod read;
mod rename;
mod schema;
mod write;

pub use compression::Compression;
pub use format::MAGIC;
pub use options::Options;
pub use packline_columns::__backend::Selection;
pub use read::{
    Batches, Block, BlockReader, Damage, Entry, FieldSize, Outline, Part, Reader, Within, is_log,
    logs_in,
};
pub use write::{BlockWriter, Writer, check_reads_all};

/// For the Python package, and for tests, which write to simulated disks.
/// Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::read::Input;
    pub use crate::schema::check_reader;
    pub use crate::write::{Clock, Disk, Timed};
}
