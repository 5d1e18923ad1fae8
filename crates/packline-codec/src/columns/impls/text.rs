//! Strings, owned and borrowed.

use super::prelude::*;
use crate::columns::read::{Load, TextReader};
use alloc::string::String;

columnar!([] str, true, |rows, columns, _| columns.text(rows));

columnar!(
    [] String,
    true,
    |rows, columns, _| columns.text(rows.map(String::as_str)),
    |_, _| build(
        TextReader::new(true),
        #[inline(always)]
        |text, index, heap| heap.string(text.get(index)),
        #[inline(always)]
        |text, index, heap, target| heap.assign_string(target, text.get(index)),
    ),
);

columnar!([] & str, true, |rows, columns, _| columns.text(rows.copied()), |loan, _| build(
    (TextReader::new(false), OnlyIf(loan.is_valid())),
    #[inline(always)]
    move |(text, _), index, _| loan.lend(text.get(index)),
    #[inline(always)]
    move |(text, _), index, _, target| *target = loan.lend(text.get(index)),
),);

/// Takes no column, and opens only if this is true.
pub(super) struct OnlyIf(pub(super) bool);

impl<'de> Load<'de> for OnlyIf {
    fn open(&mut self, _: &mut read::Cursor<'_, 'de>) -> Option<()> {
        self.0.then_some(())
    }

    fn load(&mut self, _: core::ops::Range<usize>, _: &mut read::Context<'de>) -> Option<()> {
        Some(())
    }
}

#[cfg(feature = "std")]
const _: () = {
    use std::path::{Path, PathBuf};

    columnar!([] Path, true, |rows, columns, _| columns.repeat(rows, |path, columns| match path.to_str() {
        Some(text) => columns.text(core::iter::once(text)),
        // The row encoder has the message.
        None => crate::encoded_len(path).map(drop),
    }));
    columnar!([] & Path, true, |rows, columns, _| Path::gather(rows.copied(), columns, false));
    columnar!(
        [] PathBuf,
        true,
        |rows, columns, _| Path::gather(rows.map(PathBuf::as_path), columns, false),
        |_, _| read::text(|text| Some(text.into())),
    );
};
