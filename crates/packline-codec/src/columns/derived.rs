//! What `#[derive(Columnar)]` calls for a field.

use super::columnar::Columnar;
use super::gather::{Gather, Rows};
use super::read::{ReadRow, Reader, RowsReader, RowsUnlessSplit, mapped};
use crate::raw::{HasView, Loan, ReadsFields};
use crate::{Deserialize, Encoder, Result, Serialize};
use core::marker::PhantomData;
use packline_wire::Writer;

type WriteRow<T> = fn(&T, &mut Encoder<Writer<'_>>) -> Result<()>;

/// Finds the row traits of a `T` that may lack one, as a view lacks `Serialize`. The compiler takes
/// an inherent constant if its bounds hold, and else that of [`NoProbe`].
pub struct Probe<'de, T, const FIXED: bool = false>(PhantomData<(&'de (), T)>);

impl<T: Serialize, const FIXED: bool> Probe<'_, T, FIXED> {
    /// Writes a value's row bytes.
    pub const WRITE: Option<WriteRow<T>> =
        Some(|value, encoder| encoder.write_as::<T, FIXED>(value));
}

impl<'de, T: Deserialize<'de>, const FIXED: bool> Probe<'de, T, FIXED> {
    /// Reads them.
    pub const READ: Option<ReadRow<T>> = Some(|decoder| decoder.read_as::<T, FIXED>());
}

impl<T: ReadsFields, const FIXED: bool> Probe<'_, T, FIXED> {
    /// Whether `Deserialize` is derived, and reads each field.
    pub const READS_FIELDS: bool = true;
}

/// What a [`Probe`] gives for a trait that is missing.
#[allow(missing_docs, reason = "as on `Probe`")]
pub trait NoProbe<T> {
    const WRITE: Option<WriteRow<T>> = None;
    const READ: Option<ReadRow<T>> = None;
    const READS_FIELDS: bool = false;
}

impl<T, const FIXED: bool> NoProbe<T> for Probe<'_, T, FIXED> {}

/// A struct whose field at `N` has the type `T`.
pub trait FieldColumn<T, const N: usize>: Sized {
    /// The reader of the field's columns.
    fn reader<'de>(loan: Loan<'de, Self>) -> impl Reader<'de, T>;
}

/// Appends `rows` to their own columns, or to one of row bytes if their type has none.
#[inline(always)]
pub fn gather_field<'r, T: Columnar + 'r>(
    rows: impl Rows<'r, T>,
    columns: &mut Gather<'_>,
    fixed: bool,
    write: impl FnOnce() -> Option<WriteRow<T>>,
) -> Result<()> {
    if const { T::PLAN.splits } {
        T::gather(rows, columns, fixed)
    } else {
        gather_rows(rows, columns, write())
    }
}

/// Appends `rows` to a column of row bytes.
pub fn gather_rows<'r, T: 'r>(
    rows: impl Rows<'r, T>,
    columns: &mut Gather<'_>,
    write: Option<WriteRow<T>>,
) -> Result<()> {
    columns.rows(rows, write.ok_or_else(|| fault!(Unsupported, "a field has no `Serialize`"))?)
}

/// The reader of what [`gather_field`] appends.
#[inline(always)]
pub fn own_reader<'de, T: Columnar>(
    loan: Loan<'de, T>,
    fixed: bool,
    read: impl FnOnce() -> Option<ReadRow<T>>,
) -> impl Reader<'de, T> {
    let read = if const { T::PLAN.splits } { None } else { read() };
    RowsUnlessSplit { own: T::reader(loan, fixed), rows: RowsReader::new(read) }
}

/// The reader of a field under `#[packline(borrow)]`.
pub fn borrowed_reader<'de, T: HasView<View: Columnar>>(
    loan: Loan<'de, T::View>,
) -> impl Reader<'de, T> {
    mapped(T::View::reader(loan, false), T::from_view)
}
