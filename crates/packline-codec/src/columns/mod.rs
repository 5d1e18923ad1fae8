//! What a type needs to be a row of a batch. `packline-columns` has the batches themselves.
//!
//! Writing copies each field of the rows to a tree of untyped columns (`gather`), which knows how
//! to become bytes. Reading gives the parsed columns to a reader that has the shape of the type
//! (`read`). That reader is only a shortcut: whenever it gives up, the bytes of each row are rebuilt
//! and decoded as a row (`source`), which also finds and locates every error.

mod columnar;
mod derived;
mod gather;
#[macro_use]
mod impls;
mod order;
mod path;
mod read;
mod reader;
mod signature;
mod source;

pub use columnar::{Columnar, Plan, ReadColumns};
pub use derived::{BorrowedPart, NoProbe, Part, Probe, gather_field};
pub use gather::{Gather, column_too_long};
pub(crate) use impls::{gather_entries, gather_slices};
pub use order::is_ordered;
pub use packline_wire::columns::{Node, NodeKind, Rows};
pub use path::{ColumnPath, ReadsColumn, Route};
pub use read::{Choice, Enum, NoReader, RowsReader, SlotReader, VariantReader, VersionedReader};
pub use read::{Versions, build, converted, mapped, or_rows};
pub(crate) use read::{collection, text};
pub use reader::{Context, Cursor, Heap, Input, Load, Reader, extend_from, overwrite_from};
pub use signature::Signature;
pub use source::{CopiedSource, Span};
