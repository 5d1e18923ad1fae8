//! From the columns of a batch to Arrow arrays.
//!
//! A batch has values only where an option is `Some` or an enum has that variant, and Arrow has a slot
//! for every row. So each type is read into [`Slots`], and no array is built twice.

mod buffers;
mod choices;
mod nested;
mod packed;
mod scalars;
mod shape;

pub use shape::fitting_columns;

use crate::error::Unfit;
use crate::options::ScanOptions;
use crate::types::{Model, Packed, Shape, Table, Type, gather};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::{ArrowError, Field};
use packline_codec::{Error, Result, fault};
use packline_reflect::__plan::Scalar;
use packline_wire::columns::{Column, Layout, take_varint};

pub const EXTENSION: &str = "ARROW:extension:name";
pub const UUID: &str = "arrow.uuid";
pub const JSON: &str = "arrow.json";

/// Why columns gave no array.
pub enum Stop {
    /// They are not those of the plan, or are invalid. Their rows show which.
    Mismatch,
    Unfit(Unfit),
}

type Read<T = ArrayRef> = Result<T, Stop>;

impl Stop {
    fn map(self, change: impl FnOnce(Unfit) -> Unfit) -> Self {
        match self {
            Self::Mismatch => self,
            Self::Unfit(unfit) => Self::Unfit(change(unfit)),
        }
    }

    pub fn into_unfit(self) -> Unfit {
        match self {
            Self::Mismatch => {
                Unfit::new(0, "it or a later record of its block cannot be cut into columns")
            }
            Self::Unfit(unfit) => unfit,
        }
    }

    pub fn into_error(self) -> Error {
        self.into_unfit().without_record(None)
    }
}

impl From<Unfit> for Stop {
    fn from(unfit: Unfit) -> Self {
        Self::Unfit(unfit)
    }
}

/// Arrow checks what it is given, such as that text is UTF-8.
impl From<ArrowError> for Stop {
    fn from(_: ArrowError) -> Self {
        Self::Mismatch
    }
}

fn require(holds: bool) -> Read<()> {
    if holds { Ok(()) } else { Err(Stop::Mismatch) }
}

/// The places of an array, and which of them the stored values go to. The others get zeros.
#[derive(Clone)]
struct Slots {
    len: usize,
    /// How many values are stored.
    count: usize,
    /// `None` if all have one.
    filled: Option<BooleanBuffer>,
    /// Whether the others are null, and not only hidden by a null around them.
    has_nulls: bool,
}

impl Slots {
    fn all(len: usize) -> Self {
        Self { len, count: len, filled: None, has_nulls: false }
    }

    fn null_outside(filled: BooleanBuffer) -> Self {
        let (len, count) = (filled.len(), filled.count_set_bits());
        Self { len, count, filled: (count < len).then_some(filled), has_nulls: true }
    }

    /// Those of its children.
    fn inner(&self) -> Self {
        Self { has_nulls: false, ..self.clone() }
    }

    fn nulls(&self) -> Option<NullBuffer> {
        self.filled.clone().filter(|_| self.has_nulls).map(NullBuffer::new)
    }

    fn is_filled(&self, index: usize) -> bool {
        self.filled.as_ref().is_none_or(|filled| filled.value(index))
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.len).filter(|&index| self.is_filled(index))
    }
}

/// Reads one block.
pub struct Reader<'a> {
    model: &'a Model,
    options: &'a ScanOptions,
    /// What is left of `max_alloc`.
    room: usize,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model, options: &'a ScanOptions) -> Self {
        Self { model, options, room: options.config.max_alloc().min(i32::MAX as usize) }
    }

    /// An array of no values.
    pub fn none(&mut self, ty: &Type) -> Read {
        self.read(ty, &[], &Slots::all(0))
    }

    pub fn batch(&mut self, table: &Table, layout: &Layout<'_>) -> Read {
        let columns = fitting_columns(table, layout).ok_or(Stop::Mismatch)?;
        self.charge(layout.rows(), 1)?;
        self.read(&table.row, columns, &Slots::all(layout.rows()))
    }

    pub fn rows(&mut self, table: &Table, rows: &[&[u8]]) -> Read {
        let batch =
            gather(&self.model.plan, &table.columns, rows.iter().copied(), &self.options.config);
        let batch = batch.map_err(|_| Stop::Mismatch)?;
        Ok(self.batch(table, &layout_of(&batch)?)?.slice(0, rows.len()))
    }

    /// `columns` are those of `ty` and fit it. They are none if no value is stored.
    fn read(&mut self, ty: &Type, columns: &[Column<'_>], slots: &Slots) -> Read {
        require(columns.len() == if slots.count == 0 { 0 } else { ty.width })?;
        let first = columns.first().map(|column| &column.kind);
        match &ty.shape {
            Shape::Integer(integer, _) => self.integers(*integer, first, slots),
            Shape::Scalar(scalar, _) => self.scalars(*scalar, columns, slots),
            Shape::Text { max } => self.strings(first, *max, slots),
            Shape::Bytes { max } => self.binaries(first, *max, slots),
            Shape::ByteArray(len) => self.byte_arrays(first, *len, slots),
            Shape::List { element, max, is_map } => {
                self.lists(element, (*max, *is_map), first, slots)
            }
            Shape::Array(len, element) => self.arrays(element, *len, first, slots),
            Shape::Option(inner) => self.options(inner, first, slots),
            Shape::Struct(members) => self.structs(members, None, columns, slots),
            Shape::Versioned(versioned) => self.versions(versioned, first, slots),
            Shape::Enum(choice) => self.variants(choice, first, slots),
            Shape::Packed(packed) => {
                let pieces = self.pieces(first)?;
                self.packed(packed, &pieces, slots)
            }
        }
    }

    /// Counts memory. A few bytes can stand for very many slots, as `None` does for a long array.
    fn charge(&mut self, count: usize, size: usize) -> Read<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.room.checked_sub(bytes));
        let exceeded = || fault!(LimitExceeded, "the arrays of its block exceed max_alloc or 2 GiB"; "see Config::with_max_alloc");
        self.room = left.ok_or_else(|| Unfit::of(0, exceeded()))?;
        Ok(())
    }
}

/// The field for an `array` of `ty`.
fn field(name: &str, ty: &Type, array: &dyn Array) -> Field {
    let extension = match &ty.required().shape {
        Shape::Scalar(Scalar::Uuid, _) => Some(UUID),
        Shape::Packed(Packed::Json { .. }) => Some(JSON),
        Shape::Packed(Packed::Option(inner)) if matches!(**inner, Packed::Json { .. }) => {
            Some(JSON)
        }
        _ => None,
    };
    let field = Field::new(name, array.data_type().clone(), ty.is_nullable());
    let Some(extension) = extension else { return field };
    let metadata = [(EXTENSION, extension), ("ARROW:extension:metadata", "")];
    field.with_metadata(std::collections::HashMap::from(
        metadata.map(|(key, value)| (key.to_owned(), value.to_owned())),
    ))
}

/// The headers of a batch that starts with its length.
pub fn layout_of(mut batch: &[u8]) -> Read<Layout<'_>> {
    require(take_varint(&mut batch, 64) == Some(batch.len() as u64))?;
    Layout::parse(batch).map_err(|_| Stop::Mismatch)
}
