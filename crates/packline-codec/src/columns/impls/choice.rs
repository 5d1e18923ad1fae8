//! `Option` and `Result`.

use super::prelude::*;

columnar!(
    [T: Columnar] Option<T>,
    T::PLAN.splits,
    #[inline(never)]
    |rows, columns, _| {
        let mut variants = columns.tags(false, rows, |row| row.is_some().into())?;
        rows.filter_map(Option::as_ref, |some| T::gather(some, &mut variants.variant(1), false))
    },
    |signature, _| signature.word("option").part::<T>(false),
);

columnar!(
    [T: Columnar, E: Columnar] Result<T, E>,
    T::PLAN.splits && E::PLAN.splits,
    #[inline(never)]
    |rows, columns, _| {
        let mut variants = columns.tags(false, rows, |row| row.is_err().into())?;
        rows.filter_map(|row| row.as_ref().ok(), |ok| T::gather(ok, &mut variants.variant(0), false))?;
        rows.filter_map(|row| row.as_ref().err(), |it| E::gather(it, &mut variants.variant(1), false))
    },
    |signature, _| signature.word("result").part::<T>(false).part::<E>(false),
);
