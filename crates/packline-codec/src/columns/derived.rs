//! What `#[derive(Columnar)]` calls for a field.

use super::columnar::{Columnar, ReadColumns};
use super::gather::{Gather, WriteRow};
use super::read::{NoReader, RowsReader, mapped, or_rows};
use super::reader::{Input, Reader};
use crate::{Deserialize, Result, Serialize};
use alloc::{borrow::Cow, borrow::ToOwned, vec::Vec};
use core::marker::PhantomData;
use packline_wire::columns::Rows;

/// Finds the row traits of a `T` that may lack one, as a view lacks `Serialize`. The compiler takes
/// an inherent constant if its bounds hold, and else that of [`NoProbe`].
pub struct Probe<'de, T, const FIXED: bool = false>(PhantomData<(&'de (), T)>);

impl<T: Serialize, const FIXED: bool> Probe<'_, T, FIXED> {
    /// Writes a value's row bytes.
    pub const WRITE: Option<WriteRow<T>> =
        Some(|value, encoder| encoder.write_as::<T, FIXED>(value));
}

impl<'de, T: Deserialize<'de>, const FIXED: bool> Probe<'de, T, FIXED> {
    /// Whether it can be read.
    pub const READS: bool = true;
}

impl<'de, T: ReadColumns<'de>> Probe<'de, T> {
    /// The reader of its columns.
    #[inline]
    pub fn reader<'a>(input: Input<'de>, fixed: bool) -> impl Reader<'a, T> {
        T::reader(input, fixed)
    }
}

/// What a [`Probe`] gives for a trait that is missing.
#[allow(missing_docs, reason = "as on `Probe`")]
pub trait NoProbe<T> {
    const WRITE: Option<WriteRow<T>> = None;
    const READS: bool = false;

    #[inline]
    fn reader(_: Input<'_>, _: bool) -> NoReader {
        NoReader
    }
}

impl<T, const FIXED: bool> NoProbe<T> for Probe<'_, T, FIXED> {}

/// Appends `rows` to their own columns, or to one of row bytes if their type has none.
#[inline]
pub fn gather_field<T: Columnar>(
    rows: Rows<'_, T>,
    columns: &mut Gather<'_>,
    fixed: bool,
    write: impl FnOnce() -> Option<WriteRow<T>>,
) -> Result<()> {
    if const { T::PLAN.splits } {
        T::gather(rows, columns, fixed)
    } else {
        columns.rows(rows, write())
    }
}

/// The type of a field that can be read. `N` tells bounds apart that differ only in a lifetime, which
/// the compiler cannot.
pub trait Part<'de, const N: usize>: Sized {
    /// The reader of its own columns.
    fn own<'a>(input: Input<'de>, fixed: bool) -> impl Reader<'a, Self>;

    /// The reader of its row bytes.
    fn rows(fixed: bool) -> RowsReader<Self>;

    /// The reader of what [`gather_field`] appends.
    #[inline]
    fn own_or_rows<'a>(input: Input<'de>, fixed: bool) -> impl Reader<'a, Self> {
        or_rows(Self::own(input, fixed), move || Self::rows(fixed))
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Part<'de, N> for T {
    #[inline]
    fn own<'a>(input: Input<'de>, fixed: bool) -> impl Reader<'a, T> {
        T::column_reader(input, fixed)
    }

    fn rows(fixed: bool) -> RowsReader<T> {
        RowsReader::of_type(fixed)
    }
}

/// The same for a field under `#[packline(borrow)]`.
pub trait BorrowedPart<'de, const N: usize>: Sized {
    /// The reader of its own columns.
    fn own<'a>(input: Input<'de>) -> impl Reader<'a, Self>;
}

impl<'de, 'b, T: ToOwned + ?Sized, const N: usize> BorrowedPart<'de, N> for Cow<'b, T>
where
    &'b T: Deserialize<'de>,
{
    fn own<'a>(input: Input<'de>) -> impl Reader<'a, Self> {
        mapped(<&T>::column_reader(input, false), Cow::Borrowed)
    }
}

impl<'de, T: BorrowedPart<'de, N>, const N: usize> BorrowedPart<'de, N> for Option<T> {
    fn own<'a>(input: Input<'de>) -> impl Reader<'a, Self> {
        super::read::OptionReader::new(T::own(input))
    }
}

impl<'de, T: BorrowedPart<'de, N>, const N: usize> BorrowedPart<'de, N> for Vec<T> {
    fn own<'a>(input: Input<'de>) -> impl Reader<'a, Self> {
        super::read::vec(T::own(input))
    }
}
