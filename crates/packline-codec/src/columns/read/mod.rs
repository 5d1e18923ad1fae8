//! Readers that have the shape of a type, and build its values straight from the columns.
//!
//! A reader unpacks and checks some hundred values of each column, and then builds those rows with
//! no error path. Where a step gives `None`, the columns are damaged, exceed a limit, or are arranged
//! otherwise than this type writes them. The caller then reads row by row, which tells which.

mod choice;
mod converted;
mod fields;
mod numbers;
mod parts;
mod rows;
mod sequence;
mod text;

pub(super) use choice::OptionReader;
pub use choice::{Choice, Enum, VariantReader};
pub use converted::converted;
pub use fields::{SlotReader, VersionedReader, Versions};
pub(super) use numbers::{NumberReader, Numeric};
pub use parts::{NoReader, build, mapped};
pub use rows::{RowsReader, or_rows};
pub(crate) use sequence::collection;
pub(super) use sequence::{ArrayReader, BytesReader, PointerReader, vec};
pub(crate) use text::text;
pub(super) use text::{StrReader, StringReader};
