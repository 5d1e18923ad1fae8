//! What a type needs to be a row of a batch. `packline-columns` has the batches themselves.
//!
//! Writing copies each field of the rows to a tree of untyped columns (`gather`), which knows how
//! to become bytes. Reading parses that tree (`layout`), and gives it to a reader that has the shape
//! of the type (`read`). That reader is only a shortcut: whenever it gives up, the bytes of each row
//! are rebuilt and decoded as a row (`source`), which also finds and locates every error.

mod columnar;
mod derived;
mod gather;
#[macro_use]
mod impls;
mod layout;
mod ranges;
mod read;
mod reader;
mod source;

pub use columnar::{Columnar, Plan};
pub use derived::{
    FieldColumn, NoProbe, Probe, borrowed_reader, gather_field, gather_rows, own_reader,
};
pub use gather::{Class, Gather, Node, NodeKind, Number, Rows, column_too_long};
pub(crate) use impls::{gather_entries, gather_slices, table_size};
pub use layout::{
    Body, Column, ColumnKind, Counts, Dictionary, Form, Group, Layout, Variant, kind,
};
pub use ranges::{Ranges, Ranks};
pub use read::{
    Choice, Context, Cursor, Found, Heap, Load, NoReader, Reader, RowsReader, SlotReader, Upgrade,
    VariantReader, VersionedReader, build, converted, extend_from, marked, overwrite_from,
};
pub(crate) use read::{collection, mapped, text};
pub use source::{CopiedSource, Span};
