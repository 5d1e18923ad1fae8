//! From counts to ranges, and from ranges to strings.

use super::simd::vectorize;
use super::sums::{prefix_sums, sum_entries};
use super::{BLOCK, Index, Run, bits};
use alloc::vec::Vec;
use core::{mem::MaybeUninit, ops::Range};

/// The running sums of some counts, from zero.
#[derive(Default)]
pub struct Offsets {
    /// Little-endian, and never falling. One more than the counts, or none.
    sums: Vec<[u8; 4]>,
    /// The count of a reader of one value, which allocates no sums.
    single: u32,
}

impl Offsets {
    /// Sums the `counts` at `indices`, which have width 4, and gives a number that none is above. `None` if the
    /// sum needs more than 32 bits, or memory runs out.
    pub fn load(&mut self, counts: &Run<'_>, indices: Range<usize>) -> Option<u32> {
        // While it holds counts, nobody may take them for sums, even after a panic.
        let mut sums = core::mem::take(&mut self.sums);
        let len = indices.len().checked_add(1)?;
        sums.try_reserve(len.saturating_sub(sums.len())).ok()?;
        sums.resize(len, [0; 4]);
        let narrow = counts
            .narrow()
            .map(|(base, bits, plane)| (base, base + (1 << bits) - 1, (bits, plane)));
        let largest = match narrow {
            // No sum can wrap, so one pass goes from the plane to the sums.
            Some((base, most, plane)) if most.saturating_mul(len as u64) <= u32::MAX.into() => {
                let mut sum = 0;
                for (sums, start) in sums[1..].chunks_mut(BLOCK).zip(indices.step_by(BLOCK)) {
                    let room = &mut MaybeUninit::uninit();
                    let entries = bits::entries(plane, start..start + sums.len(), room);
                    sum = sum_entries(sum, (base as u32, entries), sums);
                }
                most as u32
            }
            _ => {
                counts.unpack(indices.start, sums[1..].as_flattened_mut());
                let largest = super::largest(sums[1..].as_flattened(), 4) as u32;
                if u32::try_from(len).ok()?.checked_mul(largest).is_none() {
                    sums.iter()
                        .map(|&count| u32::from_le_bytes(count))
                        .try_fold(0, u32::checked_add)?;
                }
                prefix_sums(0, &mut sums[1..]);
                largest
            }
        };
        self.sums = sums;
        Some(largest)
    }

    /// Holds only this count.
    #[inline]
    pub fn set_single(&mut self, count: u32) {
        self.sums.clear();
        self.single = count;
    }

    /// The sum of the counts before `index`. Panics if that is above their number.
    #[inline]
    pub fn at(&self, index: usize) -> usize {
        u32::from_le_bytes(self.sums[index]) as usize
    }

    /// The range of the count at `index`.
    #[inline]
    pub fn range(&self, index: impl Into<Index>) -> Range<usize> {
        let (index, ends) = (index.into(), self.sums.get(1..).unwrap_or_default());
        let Some(&end) = index.of(ends) else { return 0..self.single as usize };
        // SAFETY: there is one more sum than ends.
        let start = unsafe { *self.sums.get_unchecked(index.at()) };
        u32::from_le_bytes(start) as usize..u32::from_le_bytes(end) as usize
    }

    /// Whether it has at least `count` ranges.
    #[inline]
    pub fn holds(&self, count: usize) -> bool {
        count <= self.sums.get(1..).unwrap_or_default().len()
    }

    /// The sum of all counts.
    #[inline]
    pub fn total(&self) -> usize {
        self.sums.last().map_or(0, |&sum| u32::from_le_bytes(sum) as usize)
    }
}

/// Makes `strings` the pieces of `bytes` between the `offsets`, which are checked all at once.
pub fn split_text<'a>(
    bytes: &'a [u8],
    offsets: &Offsets,
    strings: &mut Vec<&'a str>,
) -> Option<()> {
    let text = check(bytes, offsets)?;
    let (sums, at) = (&offsets.sums, |&sum| u32::from_le_bytes(sum) as usize);
    let ends = sums.get(1..).unwrap_or_default();
    strings.try_reserve(ends.len().saturating_sub(strings.len())).ok()?;
    strings.resize(ends.len(), "");
    let strings = &mut strings[..];
    vectorize!(for ((string, start), end) in strings.iter_mut().zip(sums).zip(ends) {
        // SAFETY: offsets never fall, and `check` found each to be a boundary in `text`.
        *string = unsafe { text.get_unchecked(at(start)..at(end)) };
    });
    Some(())
}

fn check<'a>(bytes: &'a [u8], offsets: &Offsets) -> Option<&'a str> {
    if offsets.total() != bytes.len() {
        return None;
    }
    let seen = vectorize!({
        let mut seen = 0u8;
        for byte in bytes {
            seen |= byte;
        }
        seen
    });
    if seen.is_ascii() {
        // SAFETY: ASCII is UTF-8. In it, every offset up to the length is a boundary.
        return Some(unsafe { core::str::from_utf8_unchecked(bytes) });
    }
    let text = simdutf8::basic::from_utf8(bytes).ok()?;
    let is_boundary = |&sum| text.is_char_boundary(u32::from_le_bytes(sum) as usize);
    offsets.sums.iter().all(is_boundary).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn raw_run(counts: &[u32]) -> Vec<u8> {
        [0x10].into_iter().chain(counts.iter().flat_map(|count| count.to_le_bytes())).collect()
    }

    fn load(offsets: &mut Offsets, counts: &[u32]) -> Option<u32> {
        let bytes = raw_run(counts);
        offsets.load(&Run::take(&mut &bytes[..], counts.len() as u32, 4)?, 0..counts.len())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn offsets_are_the_plain_sums_or_refused(counts in vec(any::<u32>(), 1..600), shift in 0..32, base in 0..30) {
            let counts: Vec<u32> = counts.iter().map(|count| u32::saturating_add(count >> shift, 1u32 << base)).collect();
            let mut offsets = Offsets::default();
            let fits = counts.iter().try_fold(0, |sum, &count| u32::checked_add(sum, count));
            let (raw, mut planes) = (raw_run(&counts), Vec::new());
            super::super::write_run(&raw[1..], 4, &mut planes);
            at_each_level(|| {
                for bytes in [&raw, &planes] {
                    let run = Run::take(&mut &bytes[..], counts.len() as u32, 4).unwrap();
                    let most = offsets.load(&run, 0..counts.len());
                    assert_eq!(most.is_some(), fits.is_some());
                    let is_right = |(at, &count)| offsets.range(at).len() == count as usize && Some(count) <= most;
                    assert!(fits.is_none() || counts.iter().enumerate().all(is_right));
                }
            });
        }

        #[test]
        fn strings_are_checked_as_each_would_be(text in "[ -~]{0,300}.{0,2}[ -~]{0,70}", cut in any::<usize>()) {
            let (first, second) = text.as_bytes().split_at(cut % (text.len() + 1));
            let (mut offsets, mut strings) = (Offsets::default(), Vec::new());
            load(&mut offsets, &[first.len() as u32, second.len() as u32]).unwrap();
            let plain = |bytes| core::str::from_utf8(bytes).ok();
            at_each_level(|| {
                let loaded = split_text(text.as_bytes(), &offsets, &mut strings);
                let both = loaded.map(|()| [strings[0], strings[1]]);
                assert_eq!(both, plain(first).zip(plain(second)).map(<[_; 2]>::from));
            });
        }
    }
}
