//! Where the items of a value lie in the group below, checked against the totals.

use super::{BLOCK, Offsets, Run};
use core::ops::Range;

/// Counts, and their running total after each block.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the spec explains each")]
pub struct Counts<'a> {
    pub counts: Run<'a>,
    pub totals: Run<'a>,
    /// The last of the totals.
    pub total: usize,
}

/// The total of the blocks before `block`.
#[inline]
pub(super) fn total_before(totals: &Run<'_>, block: usize) -> usize {
    block.checked_sub(1).map_or(0, |last| totals.get(last) as usize)
}

/// The sum of all terms before `index`. `sums` gives that of its block's terms before it, and that
/// of all of them, which must agree with the `totals`.
#[inline]
pub(super) fn sum_before(
    Counts { counts, totals, total }: &Counts<'_>,
    index: usize,
    sums: impl FnOnce(Range<usize>) -> (u64, u64),
) -> Option<usize> {
    let (block, first, count) = (index / BLOCK, index - index % BLOCK, counts.count());
    (index < count).then_some(())?;
    let (before, all) = sums(first..first + (count - first).min(BLOCK));
    let end = if count - first > BLOCK { totals.get(block) as usize } else { *total };
    let start = total_before(totals, block);
    (start as u64 + all == end as u64 && end <= *total).then(|| start + before as usize)
}

impl Counts<'_> {
    /// The first item of the value at `index`.
    #[inline]
    fn start(&self, index: usize) -> Option<usize> {
        sum_before(self, index, |block| self.counts.sums(block, index))
    }

    /// The items of the value at `index`. `None` if its block disagrees with the totals.
    pub fn range(&self, index: usize) -> Option<Range<usize>> {
        self.start(index).map(|start| start..start + self.counts.get(index) as usize)
    }

    /// Sums the counts at `indices` into `offsets`, and gives all their items and a number that no count is above.
    /// `None` if a block that they touch disagrees with the totals.
    pub fn load(
        &self,
        indices: Range<usize>,
        offsets: &mut Offsets,
    ) -> Option<(Range<usize>, u32)> {
        let Self { counts, totals, total } = self;
        (indices.end <= counts.count()).then_some(())?;
        let start_of = |index: usize| match index {
            _ if index == counts.count() => Some(*total),
            _ if index.is_multiple_of(BLOCK) => Some(total_before(totals, index / BLOCK)),
            _ => self.start(index),
        };
        let (start, largest) = (start_of(indices.start)?, offsets.load(counts, indices.clone())?);
        let end = start.checked_add(offsets.total())?;
        let agrees = |index| start_of(index) == Some(start + offsets.at(index - indices.start));
        // `start_of` has checked all of the block that it starts in, unless it starts with it.
        let ends_in_checked =
            !indices.start.is_multiple_of(BLOCK) && indices.start / BLOCK == indices.end / BLOCK;
        let mut inside =
            (indices.start / BLOCK + 1..indices.end.div_ceil(BLOCK)).map(|it| it * BLOCK);
        (ends_in_checked || agrees(indices.end) && end <= *total && inside.all(agrees))
            .then_some((start..end, largest))
    }
}
