//! Sequences and arrays.

use super::prelude::*;
use crate::Error;
use alloc::collections::{LinkedList, VecDeque};
use alloc::vec::Vec;
use packline_wire::columns::append_arrays;

/// Appends the sequences whose elements `get` gives.
#[inline]
pub(crate) fn gather_slices<S: ?Sized, T: Columnar>(
    rows: Rows<'_, S>,
    get: impl Fn(&S) -> &[T],
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    if const { T::PLAN.number.is_some() }
        && let Some((number, raw)) = T::PLAN.number
    {
        let gather = |runs: Rows<'_, [u8]>| columns.number_sequences(number.at(fixed), runs);
        return rows.map(|row| raw.bytes(get(row)), gather);
    }
    columns.sequence(rows.iter().map(|row| get(row).len()), size_of::<T>(), |elements| {
        rows.map(&get, |slices| elements.flatten(slices, |rows, it| T::gather(rows, it, fixed)))
    })
}

/// Appends the values behind `items`.
pub(super) fn gather_references<T: Columnar>(
    items: &[&T],
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    columns.repeat(Rows::chunks(items), |rows, columns| T::gather(rows, columns, fixed))
}

/// Appends sequences whose elements are not in a slice.
fn gather_iterators<'r, T: Columnar + 'r>(
    sequences: impl ExactSizeIterator<Item: ExactSizeIterator<Item = &'r T>> + Clone,
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    columns.sequence(sequences.clone().map(|items| items.len()), size_of::<T>(), |elements| {
        gather_references(&sequences.flatten().collect::<Vec<_>>(), elements, fixed)
    })
}

macro_rules! sequences {
    ($($type:ty: |$rows:ident, $columns:ident, $fixed:ident| $gather:expr;)*) => {$(
        columnar!(
            [T: Columnar] $type,
            T::PLAN.splits,
            #[inline(never)]
            |$rows, $columns, $fixed| $gather,
            |signature, fixed| signature.word("sequence").part::<T>(fixed),
        );
    )*};
}

sequences! {
    [T]: |rows, columns, fixed| gather_slices(rows, |row| row, columns, fixed);
    &[T]: |rows, columns, fixed| gather_slices(rows, |row| row, columns, fixed);
    Vec<T>: |rows, columns, fixed| gather_slices(rows, Vec::as_slice, columns, fixed);
    VecDeque<T>: |rows, columns, fixed| gather_iterators(rows.iter().map(VecDeque::iter), columns, fixed);
    LinkedList<T>: |rows, columns, fixed| gather_iterators(rows.iter().map(LinkedList::iter), columns, fixed);
}

columnar!(
    [T: Columnar, const N: usize] [T; N],
    T::PLAN.splits && N <= u32::MAX as usize,
    #[inline(never)]
    |rows, columns, fixed| {
        let mut elements = columns.array(N as u32);
        if const { T::PLAN.number.is_some() } && let Some((number, raw)) = T::PLAN.number {
            let (values, arrays) = (elements.numbers(number.at(fixed)), rows.iter().map(|row| raw.bytes(row)));
            return append_arrays(values, arrays, size_of::<Self>()).ok_or_else(Error::out_of_memory);
        }
        if rows.iter().len().saturating_mul(N) > u32::MAX as usize {
            return Err(crate::columns::column_too_long());
        }
        rows.map(|row| &row[..], |slices| elements.flatten(slices, |rows, it| T::gather(rows, it, fixed)))
    },
    |signature, fixed| signature.word("array").word(N).part::<T>(fixed),
);
