//! Cutting a batch into its outline and the values of each column.

use crate::contents::each_column;
use crate::directory::Directory;
use packline_wire::columns::{Column, ColumnKind, Layout, Run, ranges_of};
use std::ops::Range;

/// The planes and the text of each column that has at least `fewest` bytes of them, by their offsets
/// in the contents.
pub(super) fn values_of(layout: &Layout<'_>, base: usize, fewest: usize) -> Vec<Vec<Range<usize>>> {
    let mut columns = Vec::new();
    each_column(layout, |_| true, &mut |column| {
        let mut pieces = Vec::new();
        let mut add = |parts: &mut dyn Iterator<Item = &[u8]>| {
            let first = pieces.len();
            let start = |part| base + layout.offset_of(part);
            pieces.extend(
                parts.filter(|it| !it.is_empty()).map(|it| start(it)..start(it) + it.len()),
            );
            if len_of(&pieces[first..]) < fewest / 5 {
                pieces.truncate(first);
            }
        };
        // Totals stay in the outline, since the headers cannot be parsed without them.
        let (runs, text): (&[&Run<'_>], &[u8]) = match &column.kind {
            ColumnKind::Numbers(_, numbers) => {
                numbers.each_run(&mut |run| add(&mut run.data()));
                (&[], &[])
            }
            ColumnKind::Rows(counts, bytes) => (&[&counts.counts], bytes),
            ColumnKind::Sequence(counts, _) => (&[&counts.counts], &[]),
            ColumnKind::Dictionary(it) => (&[&it.codes, &it.lengths.counts], it.words),
            ColumnKind::Enum { tags, .. } => (&[tags], &[]),
            ColumnKind::Array(..) | ColumnKind::Versioned(..) => (&[], &[]),
        };
        runs.iter().for_each(|run| add(&mut run.data()));
        add(&mut [text].into_iter());
        if len_of(&pieces) >= fewest {
            columns.push(pieces);
        }
    });
    columns
}

fn len_of(pieces: &[Range<usize>]) -> usize {
    pieces.iter().map(Range::len).sum()
}

/// A directory with the bounds of the number columns that a path through structs and options can reach.
pub(super) fn bounds_of(layout: &Layout<'_>) -> Directory {
    let is_on_path = |column: &Column<'_>| match &column.kind {
        ColumnKind::Enum { open, variants, .. } => !open && variants.iter().all(|it| it.tag == 1),
        kind => matches!(kind, ColumnKind::Versioned(..)),
    };
    let mut directory = Directory::default();
    each_column(layout, is_on_path, &mut |column| {
        if let ColumnKind::Numbers(form, numbers) = &column.kind {
            let ranges = ranges_of(*form, numbers);
            // Long noise, such as a hash, has long bounds that rule nothing out.
            let is_noise = |&[least, most]: &[u64; 2]| {
                numbers.width() >= 4 && most - least > 3 << (8 * numbers.width() - 3)
            };
            if ranges.len() < 2 || !ranges.iter().all(is_noise) {
                directory.ranges.extend(ranges);
            }
            directory.columns.resize(directory.ranges.len(), column.id);
        }
    });
    directory
}
