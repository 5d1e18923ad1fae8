//! Running sums of 32-bit counts, which are little-endian and wrap.

use super::simd::vectorize;
#[cfg(target_arch = "x86_64")]
use super::simd::{Level, level};
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

/// Makes each of `counts` the sum of `sum`, itself and those before it. Gives the last.
pub(super) fn prefix_sums(sum: u32, counts: &mut [[u8; 4]]) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if level() >= Level::Avx2 {
        let (blocks, rest) = counts.as_chunks_mut();
        // SAFETY: the CPU has AVX2.
        return prefix_sums_plainly(unsafe { prefix_sums_avx2(sum, blocks) }, rest);
    }
    prefix_sums_plainly(sum, counts)
}

/// The same into `sums`, for as many counts that are `base` plus one of `entries`.
pub(super) fn sum_entries(sum: u32, (base, entries): (u32, &[u8]), sums: &mut [[u8; 4]]) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if level() >= Level::Avx512 {
        // SAFETY: the CPU has the features of its level.
        return unsafe { sum_entries_avx512(sum, base, entries, sums) };
    }
    let counts = &mut *sums;
    vectorize!(for (count, &entry) in counts.iter_mut().zip(entries) {
        *count = base.wrapping_add(entry.into()).to_le_bytes();
    });
    prefix_sums(sum, sums)
}

fn prefix_sums_plainly(mut sum: u32, counts: &mut [[u8; 4]]) -> u32 {
    for count in counts {
        sum = sum.wrapping_add(u32::from_le_bytes(*count));
        *count = sum.to_le_bytes();
    }
    sum
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn prefix_sums_avx2(sum: u32, blocks: &mut [[[u8; 4]; 8]]) -> u32 {
    let mut before = _mm256_set1_epi32(sum as i32);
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

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vl,bmi2")]
fn sum_entries_avx512(sum: u32, base: u32, entries: &[u8], sums: &mut [[u8; 4]]) -> u32 {
    let (mut before, zero) = (_mm512_set1_epi32(sum as i32), _mm512_setzero_si512());
    let len = entries.len().min(sums.len());
    for at in (0..len).step_by(16) {
        let mask = _bzhi_u32(u32::MAX, (len - at).min(16) as u32) as u16;
        // SAFETY: the mask selects only places below `len`.
        let entries = unsafe { _mm_maskz_loadu_epi8(mask, entries.as_ptr().add(at).cast()) };
        let mut own = _mm512_maskz_add_epi32(
            mask,
            _mm512_cvtepu8_epi32(entries),
            _mm512_set1_epi32(base as i32),
        );
        own = _mm512_add_epi32(own, _mm512_alignr_epi32::<15>(own, zero));
        own = _mm512_add_epi32(own, _mm512_alignr_epi32::<14>(own, zero));
        own = _mm512_add_epi32(own, _mm512_alignr_epi32::<12>(own, zero));
        own = _mm512_add_epi32(own, _mm512_alignr_epi32::<8>(own, zero));
        // SAFETY: as above.
        unsafe {
            _mm512_mask_storeu_epi32(
                sums.as_mut_ptr().add(at).cast(),
                mask,
                _mm512_add_epi32(own, before),
            )
        };
        before = _mm512_add_epi32(before, _mm512_permutexvar_epi32(_mm512_set1_epi32(15), own));
    }
    _mm512_cvtsi512_si32(before) as u32
}

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use alloc::{vec, vec::Vec};

    #[test]
    fn each_length_agrees_with_the_plain_sums() {
        let entries = Vec::from_iter((0..70u8).map(|it| it.wrapping_mul(151)));
        for len in 0..entries.len() {
            let counts =
                entries[..len].iter().map(|&entry| (1000 + u32::from(entry)).to_le_bytes());
            let mut plain = Vec::from_iter(counts);
            let last = prefix_sums_plainly(7, &mut plain);
            at_each_level(|| {
                let mut sums = vec![[0xff; 4]; len];
                assert_eq!(
                    (sum_entries(7, (1000, &entries[..len]), &mut sums), &sums),
                    (last, &plain)
                );
            });
        }
    }
}
