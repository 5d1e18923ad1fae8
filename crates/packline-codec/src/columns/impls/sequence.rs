//! Sequences and arrays.

use super::prelude::*;
use crate::columns::gather::CHUNK;
use alloc::collections::{LinkedList, VecDeque};
use alloc::vec::Vec;

/// Appends sequences whose elements are in a slice.
#[inline(always)]
pub(crate) fn gather_slices<'r, T: Columnar + 'r>(
    slices: impl Rows<'r, [T]>,
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    columns.sequence(
        slices.clone().map(<[T]>::len),
        size_of::<T>(),
        #[inline(always)]
        |elements| gather_elements(slices, elements, fixed),
    )
}

#[inline(always)]
fn gather_elements<'r, T: Columnar + 'r>(
    slices: impl Rows<'r, [T]>,
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    if let Some((number, raw)) = const { T::PLAN.number } {
        return columns.number_runs(number.at(fixed), slices.map(|slice| raw.bytes(slice)));
    }
    // Such a count is refused when the batch is written. Only empty types get that far, slowly.
    let count =
        slices.clone().try_fold(0, |sum: u32, it| sum.checked_add(it.len().try_into().ok()?));
    let Some(first) = slices.clone().find_map(<[T]>::first) else { return Ok(()) };
    // The elements of several short slices go through their columns together, so that the loop of
    // each column does not end at a place that cannot be predicted.
    let (mut slices, mut rest, mut chunk) = (slices, &[][..], [first; CHUNK]);
    columns.repeat(0..count.unwrap_or(0).div_ceil(CHUNK as u32), |_, columns| {
        let mut len = 0;
        loop {
            let (now, later) = rest.split_at(rest.len().min(CHUNK - len));
            chunk[len..].iter_mut().zip(now).for_each(|(slot, item)| *slot = item);
            (len, rest) = (len + now.len(), later);
            let Some(next) = (len < CHUNK).then(|| slices.next()).flatten() else { break };
            rest = next;
        }
        gather_references(&chunk[..len], columns, fixed)
    })
}

/// Appends the values behind `items`, for which one copy of their code serves.
#[inline]
pub(super) fn gather_references<T: Columnar>(
    items: &[&T],
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    columns.repeat(
        items.chunks(CHUNK),
        #[inline(always)]
        |chunk, columns| T::gather(chunk.iter().copied(), columns, fixed),
    )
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

columnar!([T: Columnar] [T], T::PLAN.splits, |rows, columns, fixed| gather_slices(rows, columns, fixed));

columnar!(
    [T: Columnar] Vec<T>,
    T::PLAN.splits,
    |rows, columns, fixed| gather_slices(rows.map(Vec::as_slice), columns, fixed),
);

columnar!(
    [T: Columnar] &[T],
    T::PLAN.splits,
    |rows, columns, fixed| gather_slices(rows.copied(), columns, fixed),
);

columnar!(
    [T: Columnar] VecDeque<T>,
    T::PLAN.splits,
    |rows, columns, fixed| gather_iterators(rows.map(VecDeque::iter), columns, fixed),
);

columnar!(
    [T: Columnar] LinkedList<T>,
    T::PLAN.splits,
    |rows, columns, fixed| gather_iterators(rows.map(LinkedList::iter), columns, fixed),
);

columnar!(
    [T: Columnar, const N: usize] [T; N],
    T::PLAN.splits && N <= u32::MAX as usize,
    |rows, columns, fixed| {
        let elements = &mut columns.array(N as u32);
        gather_elements(rows.map(<[T; N]>::as_slice), elements, fixed)
    },
);
