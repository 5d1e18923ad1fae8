//! `Option` and `Result`.

use super::prelude::*;
use super::sequence::gather_references;
use crate::columns::gather::CHUNK;

/// Appends the values that are there to the variant at `index`.
#[inline(always)]
fn gather_present<'r, T: Columnar + 'r>(
    values: impl ExactSizeIterator<Item = Option<&'r T>> + Clone,
    variants: &mut Gather<'_>,
    (index, tag): (usize, u32),
) -> Result<()> {
    let Some(first) = values.clone().flatten().next() else { return Ok(()) };
    if values.len() == 1 {
        return gather_references(&[first], &mut variants.variant(index, tag), false);
    }
    // Which values are there is often random, so this loop has no branch on it.
    let (mut present, mut count) = ([first; CHUNK], 0);
    for value in values {
        if count == CHUNK {
            gather_references(&present, &mut variants.variant(index, tag), false)?;
            count = 0;
        }
        present[count % CHUNK] =
            core::hint::select_unpredictable(value.is_some(), value, Some(first)).unwrap_or(first);
        count += usize::from(value.is_some());
    }
    gather_references(&present[..count], &mut variants.variant(index, tag), false)
}

columnar!(
    [T: Columnar] Option<T>,
    T::PLAN.splits,
    |rows, columns, _| {
        let variants = &mut columns.tags::<true>(false, rows.clone().map(|row| row.is_some().into()))?;
        gather_present(rows.map(Option::as_ref), variants, (0, 1))
    },
);

columnar!(
    [T: Columnar, E: Columnar] Result<T, E>,
    T::PLAN.splits && E::PLAN.splits,
    |rows, columns, _| {
        let variants = &mut columns.tags::<true>(false, rows.clone().map(|row| row.is_err().into()))?;
        gather_present(rows.clone().map(|row| row.as_ref().ok()), variants, (0, 0))?;
        gather_present(rows.map(|row| row.as_ref().err()), variants, (1, 1))
    },
);
