//! From counts to ranges, and from ranges to strings.

use super::Run;
use super::simd::vectorized;
use alloc::vec::Vec;
use core::ops::Range;

/// The running sums of some counts, from zero.
#[derive(Default)]
pub struct Offsets {
    /// Little-endian, and never falling. One more than the counts, or none.
    sums: Vec<[u8; 4]>,
    /// The count of a reader of one value, which allocates no sums.
    single: u32,
}

impl Offsets {
    /// Sums the `counts` at `indices`, which have width 4, and gives the largest. `None` if the
    /// sum needs more than 32 bits, or memory runs out.
    pub fn load(&mut self, counts: &Run<'_>, indices: Range<usize>) -> Option<u32> {
        // While it holds counts, nobody may take them for sums, even after a panic.
        let mut sums = core::mem::take(&mut self.sums);
        let len = indices.len().checked_add(1)?;
        sums.try_reserve(len.saturating_sub(sums.len())).ok()?;
        sums.resize(len, [0; 4]);
        counts.unpack(indices.start, sums[1..].as_flattened_mut());
        let each = || sums.iter().map(|&count| u32::from_le_bytes(count));
        let largest = vectorized(
            #[inline(always)]
            || each().fold(0, u32::max),
        );
        if u32::try_from(len).ok()?.checked_mul(largest).is_none() {
            each().try_fold(0, u32::checked_add)?;
        }
        prefix_sums(&mut sums[1..]);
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
    pub fn range(&self, index: usize) -> Range<usize> {
        match index < self.sums.len().saturating_sub(1) {
            true => self.at(index)..self.at(index + 1),
            false => 0..self.single as usize,
        }
    }

    /// Whether it has at least `count` ranges.
    #[inline]
    pub fn holds(&self, count: usize) -> bool {
        count <= self.sums.len().saturating_sub(1)
    }

    /// The sum of all counts.
    #[inline]
    pub fn total(&self) -> usize {
        self.sums.last().map_or(0, |&sum| u32::from_le_bytes(sum) as usize)
    }
}

fn prefix_sums(counts: &mut [[u8; 4]]) {
    #[cfg(target_arch = "x86_64")]
    if super::simd::has_avx2() {
        let (blocks, rest) = counts.as_chunks_mut();
        // SAFETY: the CPU has AVX2.
        return prefix_sums_plainly(unsafe { prefix_sums_avx2(blocks) }, rest);
    }
    prefix_sums_plainly(0, counts);
}

fn prefix_sums_plainly(mut sum: u32, counts: &mut [[u8; 4]]) {
    for count in counts {
        sum = sum.wrapping_add(u32::from_le_bytes(*count));
        *count = sum.to_le_bytes();
    }
}

/// Gives the last sum.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn prefix_sums_avx2(blocks: &mut [[[u8; 4]; 8]]) -> u32 {
    use core::arch::x86_64::*;
    let mut before = _mm256_setzero_si256();
    for block in blocks {
        // SAFETY: an unaligned load of exactly the block.
        let counts = unsafe { _mm256_loadu_si256(block.as_ptr().cast()) };
        let pairs = _mm256_add_epi32(counts, _mm256_slli_si256::<4>(counts));
        let fours = _mm256_add_epi32(pairs, _mm256_slli_si256::<8>(pairs));
        let ends = _mm256_shuffle_epi32::<0xff>(fours);
        let sums = _mm256_add_epi32(fours, _mm256_permute2x128_si256::<0x08>(ends, ends));
        // SAFETY: an unaligned store to exactly the block.
        unsafe { _mm256_storeu_si256(block.as_mut_ptr().cast(), _mm256_add_epi32(sums, before)) };
        before = _mm256_add_epi32(before, _mm256_permutevar8x32_epi32(sums, _mm256_set1_epi32(7)));
    }
    _mm256_cvtsi256_si32(before) as u32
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
    vectorized(
        #[inline(always)]
        || {
            for ((string, start), end) in strings.iter_mut().zip(sums).zip(ends) {
                // SAFETY: offsets never fall, and `check` found each to be a boundary in `text`.
                *string = unsafe { text.get_unchecked(at(start)..at(end)) };
            }
        },
    );
    Some(())
}

fn check<'a>(bytes: &'a [u8], offsets: &Offsets) -> Option<&'a str> {
    if offsets.total() != bytes.len() {
        return None;
    }
    let seen = vectorized(
        #[inline(always)]
        || bytes.iter().fold(0, |seen, byte| seen | byte),
    );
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
    use super::*;
    use alloc::string::String;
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
        fn offsets_are_the_plain_sums_or_refused(counts in vec(any::<u32>(), 0..40), shift in 0..32) {
            let counts: Vec<u32> = counts.iter().map(|count| count >> shift).collect();
            let mut offsets = Offsets::default();
            let fits = counts.iter().try_fold(0, |sum, &count| u32::checked_add(sum, count));
            prop_assert_eq!(load(&mut offsets, &counts).is_some(), fits.is_some());
            let mut plain: Vec<_> = counts.iter().map(|count| count.to_le_bytes()).collect();
            prefix_sums_plainly(0, &mut plain);
            prop_assert!(fits.is_none() || offsets.sums[1..] == plain);
        }

        #[test]
        fn strings_are_checked_as_each_would_be(text in any::<String>(), cut in any::<usize>()) {
            let (first, second) = text.as_bytes().split_at(cut % (text.len() + 1));
            let (mut offsets, mut strings) = (Offsets::default(), Vec::new());
            load(&mut offsets, &[first.len() as u32, second.len() as u32]).unwrap();
            let loaded = split_text(text.as_bytes(), &offsets, &mut strings);
            let both = loaded.map(|()| [strings[0], strings[1]]);
            let plain = |bytes| core::str::from_utf8(bytes).ok();
            prop_assert_eq!(both, plain(first).zip(plain(second)).map(<[_; 2]>::from));
        }
    }
}
