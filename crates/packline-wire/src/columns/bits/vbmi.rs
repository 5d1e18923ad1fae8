//! Packing and unpacking 64 entries at a time. Masks keep each load and store inside its slice.

use core::arch::x86_64::*;

/// For each bit width, a vector whose byte `at` is `$byte`.
macro_rules! table {
    (|$bits:ident, $at:ident| $byte:expr) => {{
        let (mut table, mut index) = ([[0u8; 64]; 8], 64);
        while index < 8 * 64 {
            let ($bits, $at) = (index / 64, index % 64);
            table[$bits][$at] = $byte as u8;
            index += 1;
        }
        table
    }};
}

/// Moves the bytes of each eight entries to a word of their own, and back.
static SPREAD: [[u8; 64]; 8] = table!(|bits, at| at / 8 * bits + at % 8);
static CLOSE_UP: [[u8; 64]; 8] = table!(|bits, at| at / bits * 8 + at % bits);
/// Where in its word each entry starts.
static SHIFTS: [[u8; 64]; 8] = table!(|bits, at| at % 8 * bits);

/// Up to the first 64 of `bytes`, and then those of `rest`.
#[inline]
#[target_feature(enable = "avx512bw,bmi2")]
fn load(bytes: &[u8], rest: __m512i) -> __m512i {
    // SAFETY: the mask selects only bytes of the slice.
    unsafe {
        _mm512_mask_loadu_epi8(
            rest,
            _bzhi_u64(u64::MAX, bytes.len().min(64) as u32),
            bytes.as_ptr().cast(),
        )
    }
}

#[inline]
#[target_feature(enable = "avx512bw,bmi2")]
fn store(bytes: &mut [u8], vector: __m512i) {
    // SAFETY: as in `load`.
    unsafe {
        _mm512_mask_storeu_epi8(
            bytes.as_mut_ptr().cast(),
            _bzhi_u64(u64::MAX, bytes.len().min(64) as u32),
            vector,
        )
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi,bmi2")]
pub(super) fn pack(plane: &mut [u8], min: u8, bits: u8) {
    let (bits, min) = (usize::from(bits & 7), _mm512_set1_epi8(min as i8));
    let pair = _mm512_set1_epi16((1u16 | 0x100 << bits) as i16);
    let four = _mm512_set1_epi32(1 | 0x1_0000 << (2 * bits));
    let (low, shift) = (_mm512_set1_epi64(0xffff_ffff), _mm512_set1_epi64(4 * bits as i64));
    let close_up = load(&CLOSE_UP[bits], min);
    for block in 0..plane.len().div_ceil(64) {
        let entries = _mm512_sub_epi8(load(&plane[64 * block..], min), min);
        let fours = _mm512_madd_epi16(_mm512_maddubs_epi16(pair, entries), four);
        let high = _mm512_sllv_epi64(_mm512_srli_epi64::<32>(fours), shift);
        let eights = _mm512_or_si512(_mm512_and_si512(fours, low), high);
        // The surplus bytes fall on entries that are already read.
        store(&mut plane[8 * bits * block..], _mm512_permutexvar_epi8(close_up, eights));
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi,bmi2")]
pub(super) fn unpack(plane: &[u8], bits: u8, start: usize, entries: &mut [u8]) {
    let (bits, zero) = (usize::from(bits & 7), _mm512_setzero_si512());
    let (spread, mask) = (load(&SPREAD[bits], zero), _mm512_set1_epi8(((1u8 << bits) - 1) as i8));
    // Eight entries of at most 7 bits fit a word from any bit of its first byte on.
    let shifts =
        _mm512_add_epi8(load(&SHIFTS[bits], zero), _mm512_set1_epi8((start * bits % 8) as i8));
    for (block, entries) in entries.chunks_mut(64).enumerate() {
        let bytes = load(&plane[(start + 64 * block) * bits / 8..], zero);
        let words = _mm512_permutexvar_epi8(spread, bytes);
        store(entries, _mm512_and_si512(_mm512_multishift_epi64_epi8(shifts, words), mask));
    }
}
