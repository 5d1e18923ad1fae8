//! Where the values of a sequence or a variant lie in the group below, checked against the totals.
//!
//! Each load must start at a block, or where the one before it ended.

use super::layout::{Counts, total_before};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::columns::{BLOCK, Offsets, Run};

/// Where each block that ends within `indices` ends, of `count` values in all.
fn block_ends(indices: &Range<usize>, count: usize) -> impl Iterator<Item = usize> {
    let whole = (indices.start / BLOCK + 1..=indices.end / BLOCK).map(|block| block * BLOCK);
    whole.chain((indices.end == count && !count.is_multiple_of(BLOCK)).then_some(count))
}

/// Reads counts.
#[derive(Clone, Copy, Default)]
pub struct Ranges<'a> {
    counts: Counts<'a>,
    /// The end of the last range that was loaded.
    end: usize,
}

impl<'a> Ranges<'a> {
    /// Starts at the first count.
    pub fn new(counts: Counts<'a>) -> Self {
        Self { counts, end: 0 }
    }

    /// Sums the counts at `indices` into `offsets`, and gives all their items and the largest count.
    pub fn load(
        &mut self,
        indices: Range<usize>,
        offsets: &mut Offsets,
    ) -> Option<(Range<usize>, u32)> {
        let Counts { counts, totals } = &self.counts;
        if indices.end > counts.count() {
            return None;
        }
        let starts_block = indices.start.is_multiple_of(BLOCK);
        let start =
            if starts_block { total_before(totals, indices.start / BLOCK) } else { self.end };
        let largest = offsets.load(counts, indices.clone())?;
        self.end = start.checked_add(offsets.total())?;
        let agrees = |end: usize| {
            start + offsets.at(end - indices.start) == total_before(totals, end.div_ceil(BLOCK))
        };
        (self.end <= total_before(totals, totals.count())
            && block_ends(&indices, counts.count()).all(agrees))
        .then_some((start..self.end, largest))
    }
}

/// Reads tags, and counts those of the variants that have fields.
#[derive(Default)]
pub struct Ranks<'a> {
    run: Run<'a>,
    /// Those that are counted, by rising tag.
    variants: Vec<Counted<'a>>,
    /// For each small tag, its place in `variants`, or their number.
    places: Vec<u32>,
    tags: Vec<[u8; 4]>,
    /// For each of `tags`, how often it occurs before.
    ranks: Vec<u32>,
}

struct Counted<'a> {
    tag: u32,
    totals: Option<Run<'a>>,
    /// The values of its group that belong to the loaded tags.
    loaded: Range<u32>,
}

impl<'a> Ranks<'a> {
    /// Counts the tags of `variants`, each with the totals that the batch has for it.
    pub fn new(run: Run<'a>, variants: impl Iterator<Item = (u32, Option<Run<'a>>)>) -> Self {
        let mut variants: Vec<_> =
            variants.map(|(tag, totals)| Counted { tag, totals, loaded: 0..0 }).collect();
        variants.sort_unstable_by_key(|variant| variant.tag);
        let small = variants.last().map_or(0, |last| last.tag.min(255) + 1);
        let places = (0..small).map(|tag| search(&variants, tag) as u32).collect();
        Self { run, variants, places, ..Self::default() }
    }

    /// Reads the tags at `indices`.
    pub fn load(&mut self, indices: Range<usize>) -> Option<()> {
        let Self { run, variants, places, tags, ranks } = self;
        if indices.end > run.count() {
            return None;
        }
        tags.try_reserve(indices.len().saturating_sub(tags.len())).ok()?;
        tags.resize(indices.len(), [0; 4]);
        run.unpack(indices.start, tags.as_flattened_mut());
        if variants.is_empty() {
            return Some(());
        }
        ranks.try_reserve(tags.len().saturating_sub(ranks.len())).ok()?;
        ranks.resize(tags.len(), 0);
        for Counted { totals, loaded, .. } in variants.iter_mut() {
            if let Some(totals) = totals.filter(|_| indices.start.is_multiple_of(BLOCK)) {
                loaded.end = total_before(&totals, indices.start / BLOCK) as u32;
            }
            loaded.start = loaded.end;
        }

        let mut done = 0;
        let ends = block_ends(&indices, run.count()).map(|end| (end, true));
        for (end, ends_block) in ends.chain([(indices.end, false)]) {
            let part = done..end - indices.start;
            done = part.end;
            for (&tag, rank) in tags[part.clone()].iter().zip(&mut ranks[part]) {
                let tag = u32::from_le_bytes(tag);
                let place = places
                    .get(tag as usize)
                    .map_or_else(|| search(variants, tag), |&it| it as usize);
                if let Some(Counted { loaded, .. }) = variants.get_mut(place) {
                    *rank = loaded.end - loaded.start;
                    loaded.end = loaded.end.checked_add(1)?;
                }
            }
            let agrees = |Counted { totals, loaded, .. }: &Counted<'_>| match totals {
                Some(totals) if ends_block => {
                    loaded.end as usize == total_before(totals, end.div_ceil(BLOCK))
                }
                Some(totals) => loaded.end as usize <= total_before(totals, totals.count()),
                None => true,
            };
            variants.iter().all(agrees).then_some(())?;
        }
        Some(())
    }

    /// The loaded tags.
    #[inline(always)]
    pub(super) fn tags(&self) -> impl Iterator<Item = u32> {
        self.tags.iter().map(|&tag| u32::from_le_bytes(tag))
    }

    /// The loaded tag at `index`.
    #[inline(always)]
    pub fn tag(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.tags[index])
    }

    /// How often that tag, which must be counted, occurs among the loaded ones before `index`.
    #[inline(always)]
    pub fn rank(&self, index: usize) -> usize {
        self.ranks[index] as usize
    }

    /// The values of the group of `tag` that belong to the loaded tags.
    pub fn loaded(&self, tag: u32) -> Range<usize> {
        let variant = self.variants.get(search(&self.variants, tag));
        variant.map_or(0..0, |it| it.loaded.start as usize..it.loaded.end as usize)
    }
}

/// The place of `tag` in `variants`, or their number.
fn search(variants: &[Counted<'_>], tag: u32) -> usize {
    variants.binary_search_by_key(&tag, |variant| variant.tag).unwrap_or(variants.len())
}
