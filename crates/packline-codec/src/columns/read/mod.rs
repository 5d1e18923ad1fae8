//! Readers that have the shape of a type, and build its values straight from the columns.
//!
//! A reader unpacks and checks some hundred values of each column, and then builds those rows with
//! no error path. Where a step gives `None`, the columns are damaged, exceed a limit, or are arranged
//! otherwise than this type writes them. The caller then reads row by row, which tells which.

mod choice;
mod converted;
mod fields;
mod numbers;
mod rows;
mod sequence;
mod text;

pub use super::reader::NoReader;
pub(crate) use super::reader::mapped;
pub use super::reader::{
    Context, Cursor, Found, Heap, Load, Reader, build, extend_from, overwrite_from,
};
pub(super) use choice::OptionReader;
pub use choice::{Choice, VariantReader};
pub use converted::converted;
pub use fields::{SlotReader, Upgrade, VersionedReader, marked};
pub(super) use numbers::NumberReader;
pub use rows::RowsReader;
pub(super) use rows::{ReadRow, RowsUnlessSplit};
pub(crate) use sequence::collection;
pub(super) use sequence::{ArrayReader, BytesReader, PointerReader, vec};
pub(super) use text::TextReader;
pub(crate) use text::text;
