//! Packing and unpacking 32 entries at a time. Each function gives how many entries it did.

use core::arch::x86_64::*;
use core::mem::transmute;

#[inline]
fn load(bytes: [u8; 32]) -> __m256i {
    // SAFETY: both types are 32 bytes, and accept any.
    unsafe { transmute(bytes) }
}

#[inline]
fn store(vector: __m256i) -> [u8; 32] {
    // SAFETY: as in `load`.
    unsafe { transmute(vector) }
}

#[target_feature(enable = "avx2")]
pub(super) fn pack(plane: &mut [u8], min: u8, bits: u8) -> usize {
    let (bits, blocks) = (usize::from(bits & 7), plane.len() / 32);
    let entries = |plane: &[u8], block: usize| {
        _mm256_sub_epi8(load(plane.as_chunks().0[block]), _mm256_set1_epi8(min as i8))
    };
    if bits == 1 {
        for block in 0..blocks {
            let flags = _mm256_movemask_epi8(_mm256_slli_epi16::<7>(entries(plane, block)));
            plane.as_chunks_mut().0[block] = flags.to_le_bytes();
        }
        return 32 * blocks;
    }
    let pair = _mm256_set1_epi16((1u16 | 0x100 << bits) as i16);
    let four = _mm256_set1_epi32(1 | 0x1_0000 << (2 * bits));
    let (low, shift) = (_mm256_set1_epi64x(0xffff_ffff), _mm256_set1_epi64x(4 * bits as i64));
    for block in 0..blocks {
        let fours = _mm256_madd_epi16(_mm256_maddubs_epi16(pair, entries(plane, block)), four);
        let high = _mm256_sllv_epi64(_mm256_srli_epi64::<32>(fours), shift);
        let eights = store(_mm256_or_si256(_mm256_and_si256(fours, low), high));
        let target = &mut plane[4 * bits * block..][..32];
        for (index, eight) in eights.as_chunks::<8>().0.iter().enumerate() {
            target[index * bits..][..8].copy_from_slice(eight);
        }
    }
    32 * blocks
}

#[target_feature(enable = "avx2")]
pub(super) fn unpack(plane: &[u8], bits: u8, entries: &mut [u8]) -> usize {
    let (blocks, mut done) = (entries.as_chunks_mut().0, 0);
    if bits == 1 {
        let bytes = load(core::array::from_fn(|index| index as u8 / 8));
        let (own, one) = (load(core::array::from_fn(|index| 1 << (index % 8))), [1; 32]);
        for (block, &flags) in blocks.iter_mut().zip(plane.as_chunks().0) {
            let flags = _mm256_shuffle_epi8(_mm256_set1_epi32(i32::from_le_bytes(flags)), bytes);
            *block = store(_mm256_min_epu8(_mm256_and_si256(flags, own), load(one)));
            done += 32;
        }
        return done;
    }
    let [four, two, one] = super::masks(bits).map(|mask| _mm256_set1_epi64x(mask as i64));
    let bits = usize::from(bits & 7);
    let halves = |words, mask, shift: usize| {
        let high = _mm256_srlv_epi64(words, _mm256_set1_epi64x(shift as i64));
        (_mm256_and_si256(words, mask), _mm256_and_si256(high, mask))
    };
    for block in blocks {
        let Some(source) = plane.get(done / 8 * bits..).and_then(<[u8]>::first_chunk::<32>) else {
            break;
        };
        let word = |index: usize| super::word(&source[index * bits..][..8]) as i64;
        let words = _mm256_set_epi64x(word(3), word(2), word(1), word(0));
        let (low, high) = halves(words, four, 4 * bits);
        let (low, high) =
            halves(_mm256_or_si256(low, _mm256_slli_epi64::<32>(high)), two, 2 * bits);
        let (low, high) = halves(_mm256_or_si256(low, _mm256_slli_epi64::<16>(high)), one, bits);
        *block = store(_mm256_or_si256(low, _mm256_slli_epi64::<8>(high)));
        done += 32;
    }
    done
}
