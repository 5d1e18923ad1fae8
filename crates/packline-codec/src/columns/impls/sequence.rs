//! Sequences and arrays.

use super::prelude::*;
use super::text::OnlyIf;
use crate::columns::gather::CHUNK;
use crate::columns::read::{ArrayReader, BytesReader, collection, mapped, overwrite_from};
use crate::raw::Raw;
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
    columns.repeat(slices, |slice, columns| gather_chunks(slice, columns, fixed))
}

/// One copy of an element's code serves every sequence of its type.
#[inline]
fn gather_chunks<T: Columnar>(items: &[T], columns: &mut Gather<'_>, fixed: bool) -> Result<()> {
    // Such a count is refused when the batch is written. Only empty types get that far, slowly.
    if items.len() >= u32::MAX as usize {
        return Ok(());
    }
    columns.repeat(
        items.chunks(CHUNK),
        #[inline(always)]
        |chunk, columns| T::gather(chunk.iter(), columns, fixed),
    )
}

/// Appends the values behind `items`, for which one copy of their code serves too.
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
    |loan, fixed| read::vec(T::reader(loan.part(), fixed)),
);

// Of the slices, only `&[u8]` can be decoded.
columnar!(
    [T: Columnar] &[T],
    T::PLAN.splits,
    |rows, columns, fixed| gather_slices(rows.copied(), columns, fixed),
    |loan, _| build(
        (BytesReader::default(), OnlyIf(loan.is_valid())),
        #[inline(always)]
        move |(bytes, _), index, heap| loan.lend(bytes.take(index, heap)),
        #[inline(always)]
        move |(bytes, _), index, heap, target| *target = loan.lend(bytes.take(index, heap)),
    ),
);

columnar!(
    [T: Columnar] VecDeque<T>,
    T::PLAN.splits,
    |rows, columns, fixed| gather_iterators(rows.map(VecDeque::iter), columns, fixed),
    |loan, fixed| mapped(read::vec(T::reader(loan.part(), fixed)), Self::from),
);

columnar!(
    [T: Columnar] LinkedList<T>,
    T::PLAN.splits,
    |rows, columns, fixed| gather_iterators(rows.map(LinkedList::iter), columns, fixed),
    |_, fixed| collection(T::reader(Loan::NONE, fixed), |count| {
        count.checked_mul(size_of::<(T, [usize; 2])>())
    }),
);

columnar!(
    [T: Columnar, const N: usize] [T; N],
    T::PLAN.splits && N <= u32::MAX as usize,
    |rows, columns, fixed| {
        let elements = &mut columns.array(N as u32);
        gather_elements(rows.map(<[T; N]>::as_slice), elements, fixed)
    },
    |loan, fixed| build(
        ArrayReader::<_, N>(T::reader(loan.part(), fixed)),
        #[inline(always)]
        |ArrayReader(elements), index, heap| {
            if let Some((raw, bytes)) = elements.raw()
                && let Some(raw) = Raw::array::<N>(Some(raw))
                && let mut input = packline_wire::Reader::new(&bytes[index * size_of::<Self>()..], false)
                && let Some(array) = raw.take(input.window())
            {
                return array;
            }
            core::array::from_fn(|offset| elements.take(index * N + offset, heap))
        },
        #[inline(always)]
        |ArrayReader(elements), index, heap, target| overwrite_from(elements, index * N, heap, target),
    ),
);
