//! Checking what the headers of a batch do not show, for no type and without rebuilding rows.

use super::{Access, BLOCK, Body, Column, ColumnKind, Counts, Dictionary, Form, Group, Layout};
use super::{Offsets, Ranks};
use core::ops::Range;

/// The values of a column, some blocks at a time.
pub fn chunks(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count)
        .step_by(4 * BLOCK)
        .map(move |start| start..count.min(start.saturating_add(4 * BLOCK)))
}

impl Layout<'_> {
    /// Checks all counts, tags and codes. True if they are right, and the rows with their lengths surely
    /// take no more than `limit` bytes. After false, only rebuilding the rows can tell.
    pub fn fits_frames(&self, limit: usize) -> bool {
        let len = match &self.body {
            Body::Row(row) => Some(row.len() as u64),
            Body::Columns(group) => check_group(group, &mut Offsets::default()),
        };
        len.is_some_and(|len| len.saturating_add(len / 128 + self.rows() as u64) <= limit as u64)
    }
}

/// Gives a length that the bytes of all its values do not exceed.
fn check_group(group: &Group<'_>, offsets: &mut Offsets) -> Option<u64> {
    let mut each = group.columns.iter().map(|column| check_column(column, group.count, offsets));
    each.try_fold(0, |sum: u64, len| sum.checked_add(len?))
}

fn check_column(column: &Column<'_>, count: usize, offsets: &mut Offsets) -> Option<u64> {
    // The most bytes of a length or a tag, and of a length with a tag.
    let (head, two_heads) = (5 * count as u64, 15 * count as u64);
    match &column.kind {
        ColumnKind::Numbers(form, numbers) => {
            let width = numbers.width() as u64;
            Some(count as u64 * if *form == Form::Fixed { width } else { (8 * width).div_ceil(7) })
        }
        ColumnKind::Rows(counts, bytes) => {
            check_counts(counts, offsets).map(|()| bytes.len() as u64)
        }
        ColumnKind::Sequence(counts, elements) => {
            check_counts(counts, offsets)?;
            check_group(elements, offsets)?.checked_add(head)
        }
        ColumnKind::Dictionary(dictionary) => check_words(dictionary, offsets)?.checked_add(head),
        ColumnKind::Array(_, elements) => check_group(elements, offsets),
        ColumnKind::Versioned(_, fields) => check_group(fields, offsets)?.checked_add(two_heads),
        ColumnKind::Enum { open, tags, variants } => {
            let mut ranks = Ranks::default();
            chunks(count)
                .try_for_each(|indices| ranks.load((tags, variants), &[], indices, Access::Scan))?;
            let mut each = variants.iter().map(|variant| check_group(&variant.fields, offsets));
            each.try_fold(if *open { two_heads } else { head }, |sum, len| sum.checked_add(len?))
        }
    }
}

fn check_counts(counts: &Counts<'_>, offsets: &mut Offsets) -> Option<()> {
    chunks(counts.counts.count()).try_for_each(|indices| counts.load(indices, offsets).map(drop))
}

/// Gives the length of its strings.
fn check_words(dictionary: &Dictionary<'_>, offsets: &mut Offsets) -> Option<u64> {
    let Dictionary { codes, lengths, .. } = dictionary;
    let (words, mut unpacked, mut len) = (lengths.counts.count(), [[0; 4]; 4 * BLOCK], 0);
    lengths.load(0..words, offsets)?;
    for indices in chunks(codes.count()) {
        let unpacked = &mut unpacked[..indices.len()];
        codes.unpack(indices.start, unpacked.as_flattened_mut());
        for code in unpacked.iter().map(|&code| u32::from_le_bytes(code) as usize) {
            len += (code < words).then(|| offsets.range(code).len() as u64)?;
        }
    }
    dictionary.allows(len).then_some(len)
}
