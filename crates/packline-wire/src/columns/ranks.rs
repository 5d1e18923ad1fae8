//! Where the values of an enum lie in the groups of their variants, checked against the totals.

use super::counts::{sum_before, total_before};
use super::{Access, BLOCK, Counts, Index, Run, Variant};
use alloc::vec::Vec;
use core::ops::Range;

impl<'a> Variant<'a> {
    /// The `tags` with its totals. Those of an `Option` are the counts of its values.
    #[inline]
    pub fn counts(&self, tags: &Run<'a>) -> Counts<'a> {
        Counts { counts: *tags, totals: self.totals, total: self.fields.count }
    }

    /// How often its tag occurs in `tags` before `index`. `None` if that block disagrees with the totals.
    pub fn rank(&self, tags: &Run<'_>, index: usize) -> Option<usize> {
        let matches = |block| tags.matches(block, index, self.tag);
        sum_before(&self.counts(tags), index, matches)
    }
}

/// Where each block that ends within `indices` ends, of `count` values in all.
fn block_ends(indices: &Range<usize>, count: usize) -> impl Iterator<Item = usize> {
    let whole = (indices.start / BLOCK + 1..=indices.end / BLOCK).map(|block| block * BLOCK);
    whole.chain((indices.end == count && !count.is_multiple_of(BLOCK)).then_some(count))
}

/// The variant of `stored` that has `tag`.
#[inline]
fn find<'v, 'a>(stored: &'v [Variant<'a>], tag: u32) -> Option<&'v Variant<'a>> {
    stored.binary_search_by_key(&tag, |variant| variant.tag).ok().map(|at| &stored[at])
}

/// Some tags of an enum column, each with the place of its value among those of its variant.
#[derive(Default)]
pub struct Ranks {
    /// Those that are counted, by rising tag.
    variants: Vec<Counted>,
    /// For each small tag, its place in `variants`, or their number.
    places: Vec<u32>,
    tags: Vec<[u8; 4]>,
    /// For each of `tags`, how often it occurs before.
    ranks: Vec<u32>,
    /// Where the last load ended.
    end: usize,
    /// What a reader of one value has in the place of all that.
    single: Counted,
}

#[derive(Default)]
struct Counted {
    tag: u32,
    /// The values of its group that belong to the loaded tags.
    loaded: Range<u32>,
}

impl Ranks {
    /// Reads the `tags` at `indices`. It counts those of the `stored` variants, and the `others`,
    /// which must be the same at each call.
    pub fn load(
        &mut self,
        (run, stored): (&Run<'_>, &[Variant<'_>]),
        others: &[u32],
        indices: Range<usize>,
        access: Access,
    ) -> Option<()> {
        (indices.end <= run.count()).then_some(())?;
        if access == Access::One {
            let tag = run.get(indices.start) as u32;
            let mut rank = 0;
            for variant in stored {
                let before = variant.rank(run, indices.start)? as u32;
                rank = if variant.tag == tag { before } else { rank };
            }
            self.single = Counted { tag, loaded: rank..rank + 1 };
            return Some(());
        }
        let Self { variants, places, tags, ranks, .. } = self;
        tags.try_reserve(indices.len().saturating_sub(tags.len())).ok()?;
        tags.resize(indices.len(), [0; 4]);
        run.unpack(indices.start, tags.as_flattened_mut());
        if stored.is_empty() && others.is_empty() || indices.is_empty() {
            return Some(());
        }
        if variants.is_empty() {
            let counted = stored.iter().map(|variant| variant.tag).chain(others.iter().copied());
            variants.extend(counted.map(|tag| Counted { tag, loaded: 0..0 }));
            variants.sort_unstable_by_key(|variant| variant.tag);
            variants.dedup_by_key(|variant| variant.tag);
            let small = variants.last().map_or(0, |last| last.tag.min(255) + 1);
            places.extend((0..small).map(|tag| search(variants, tag) as u32));
        }
        ranks.try_reserve(tags.len().saturating_sub(ranks.len())).ok()?;
        ranks.resize(tags.len(), 0);
        for Counted { tag, loaded } in variants.iter_mut() {
            let start = match find(stored, *tag) {
                None => 0,
                Some(it) if indices.start.is_multiple_of(BLOCK) => {
                    total_before(&it.totals, indices.start / BLOCK) as u32
                }
                Some(_) if indices.start == self.end => loaded.end,
                Some(it) => it.rank(run, indices.start)? as u32,
            };
            *loaded = start..start;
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
            let agrees = |variant @ Variant { tag, totals, fields }: &Variant<'_>| {
                let counted = variants[search(variants, *tag)].loaded.end as usize;
                match access {
                    _ if ends_block => counted == total_before(totals, end.div_ceil(BLOCK)),
                    // A scan will come to the end of this block.
                    Access::Scan => counted <= fields.count,
                    _ => counted <= fields.count && variant.rank(run, end - 1).is_some(),
                }
            };
            stored.iter().all(agrees).then_some(())?;
        }
        self.end = indices.end;
        Some(())
    }

    /// Whether each loaded tag is one of `known`.
    pub fn are_among(&self, known: &[u32]) -> bool {
        let is_known = |tag: u32| known.get(tag as usize) == Some(&tag) || known.contains(&tag);
        if self.tags.is_empty() {
            return is_known(self.single.tag);
        }
        // Most enums number their variants from 0.
        let numbered = known.iter().zip(0..).take_while(|&(&tag, index)| tag == index).count();
        super::largest(self.tags.as_flattened(), 4) < numbered as u64
            || self.tags.iter().all(|&tag| is_known(u32::from_le_bytes(tag)))
    }

    /// Whether at least `count` tags are loaded.
    #[inline]
    pub fn holds(&self, count: usize) -> bool {
        count <= self.tags.len()
    }

    /// The loaded tag at `index`.
    #[inline]
    pub fn tag(&self, index: impl Into<Index>) -> u32 {
        index.into().of(&self.tags).map_or(self.single.tag, |&tag| u32::from_le_bytes(tag))
    }

    /// How often that tag, which must be counted, occurs among the loaded ones before `index`.
    #[inline]
    pub fn rank(&self, index: impl Into<Index>) -> usize {
        self.ranks.get(index.into().at()).map_or(0, |&rank| rank as usize)
    }

    /// The values of the group of `tag` that belong to the loaded tags.
    pub fn loaded(&self, tag: u32) -> Range<usize> {
        let variant = self.variants.get(search(&self.variants, tag));
        let variant = variant.or(Some(&self.single).filter(|single| single.tag == tag));
        variant.map_or(0..0, |it| it.loaded.start as usize..it.loaded.end as usize)
    }
}

/// The place of `tag` in `variants`, or their number.
fn search(variants: &[Counted], tag: u32) -> usize {
    variants.binary_search_by_key(&tag, |variant| variant.tag).unwrap_or(variants.len())
}
