//! Planes: entries of 0 to 8 bits, one after another from the lowest bit on.

/// The bytes that `count` entries of `bits` bits take. It cannot overflow, as `bits` is at most 8.
#[inline]
pub(super) fn packed_len(count: usize, bits: u8) -> usize {
    count / 8 * usize::from(bits) + (count % 8 * usize::from(bits)).div_ceil(8)
}

/// The entry at `index`.
#[inline]
pub(super) fn get(plane: &[u8], bits: u8, index: usize) -> u8 {
    let bit = index % 8 * usize::from(bits);
    let at = index / 8 * usize::from(bits) + bit / 8;
    let byte = |at: usize| u16::from(plane.get(at).copied().unwrap_or(0));
    ((byte(at) | byte(at + 1) << 8) >> (bit % 8) & ((1 << bits) - 1)) as u8
}

/// Packs each byte of `plane`, less `min`, in 1 to 7 `bits`, at the start of `plane`.
pub(super) fn pack(plane: &mut [u8], min: u8, bits: u8) {
    #[cfg(target_arch = "x86_64")]
    if super::simd::has_avx2() {
        // SAFETY: the CPU has AVX2.
        let done = unsafe { avx2::pack(plane, min, bits) };
        return pack_plainly(plane, done, min, bits);
    }
    pack_plainly(plane, 0, min, bits);
}

/// Fills `entries` with those from `start` on, of 1 to 7 `bits`.
pub(super) fn unpack(plane: &[u8], bits: u8, start: usize, entries: &mut [u8]) {
    // Eight entries are a whole number of bytes.
    let (head, entries) = entries.split_at_mut((start.wrapping_neg() % 8).min(entries.len()));
    for (entry, index) in head.iter_mut().zip(start..) {
        *entry = get(plane, bits, index);
    }
    let plane = plane.get(start.div_ceil(8) * usize::from(bits)..).unwrap_or_default();
    #[cfg(target_arch = "x86_64")]
    if super::simd::has_avx2() {
        // SAFETY: the CPU has AVX2.
        let done = unsafe { avx2::unpack(plane, bits, entries) };
        return unpack_plainly(&plane[packed_len(done, bits)..], bits, &mut entries[done..]);
    }
    unpack_plainly(plane, bits, entries);
}

/// Up to the first eight bytes, as a number.
#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Goes on from entry `done`, a multiple of eight.
fn pack_plainly(plane: &mut [u8], done: usize, min: u8, bits: u8) {
    for start in (done..plane.len()).step_by(8) {
        let count = (plane.len() - start).min(8);
        let mins = u64::from_le_bytes([min; 8]) >> (64 - 8 * count);
        let word = word(&plane[start..]).wrapping_sub(mins);
        let pairs = word & 0x00ff_00ff_00ff_00ff | (word >> 8 & 0x00ff_00ff_00ff_00ff) << bits;
        let fours =
            pairs & 0x0000_ffff_0000_ffff | (pairs >> 16 & 0x0000_ffff_0000_ffff) << (2 * bits);
        let packed = (fours & 0xffff_ffff | fours >> 32 << (4 * bits)).to_le_bytes();
        // The surplus bytes fall on entries that are already read.
        let target = &mut plane[packed_len(start, bits)..];
        match count {
            8 => target[..8].copy_from_slice(&packed),
            _ => target[..count].copy_from_slice(&packed[..count]),
        }
    }
}

/// The masks of the three steps that take eight entries apart.
#[inline(always)]
fn masks(bits: u8) -> [u64; 3] {
    let ones = |count: u8| (1u64 << count) - 1;
    [ones(4 * bits), ones(2 * bits) * 0x1_0000_0001, ones(bits) * 0x0001_0001_0001_0001]
}

fn unpack_plainly(plane: &[u8], bits: u8, entries: &mut [u8]) {
    let [four, two, one] = masks(bits);
    let eight = |index: usize| {
        let word = word(plane.get(index * usize::from(bits)..).unwrap_or_default());
        let fours = word & four | (word >> (4 * bits) & four) << 32;
        let pairs = fours & two | (fours >> (2 * bits) & two) << 16;
        (pairs & one | (pairs >> bits & one) << 8).to_le_bytes()
    };
    let (eights, rest) = entries.as_chunks_mut();
    eights.iter_mut().enumerate().for_each(|(index, entries)| *entries = eight(index));
    rest.iter_mut().zip(eight(eights.len())).for_each(|(entry, value)| *entry = value);
}

/// The same steps on 32 entries at a time. Each function gives how many entries it did.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use core::arch::x86_64::*;
    use core::mem::transmute;

    #[inline(always)]
    fn load(bytes: [u8; 32]) -> __m256i {
        // SAFETY: both types are 32 bytes, and accept any.
        unsafe { transmute(bytes) }
    }

    #[inline(always)]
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
                let flags =
                    _mm256_shuffle_epi8(_mm256_set1_epi32(i32::from_le_bytes(flags)), bytes);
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
            let Some(source) = plane.get(done / 8 * bits..).and_then(<[u8]>::first_chunk::<32>)
            else {
                break;
            };
            let word = |index: usize| super::word(&source[index * bits..][..8]) as i64;
            let words = _mm256_set_epi64x(word(3), word(2), word(1), word(0));
            let (low, high) = halves(words, four, 4 * bits);
            let (low, high) =
                halves(_mm256_or_si256(low, _mm256_slli_epi64::<32>(high)), two, 2 * bits);
            let (low, high) =
                halves(_mm256_or_si256(low, _mm256_slli_epi64::<16>(high)), one, bits);
            *block = store(_mm256_or_si256(low, _mm256_slli_epi64::<8>(high)));
            done += 32;
        }
        done
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::{vec, vec::Vec};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_routine_agrees_with_reading_one_entry(
            bytes in proptest::collection::vec(any::<u8>(), 0..300),
            bits in 1u8..8,
            min in 0u8..128,
            start in 0usize..70,
        ) {
            let entries: Vec<u8> = bytes.iter().map(|byte| byte >> (8 - bits)).collect();
            let mut fast: Vec<u8> = entries.iter().map(|entry| entry + min).collect();
            let mut plain = fast.clone();
            pack(&mut fast, min, bits);
            pack_plainly(&mut plain, 0, min, bits);
            let plane = &fast[..packed_len(entries.len(), bits)];
            prop_assert_eq!(plane, &plain[..plane.len()]);
            prop_assert!((0..entries.len()).all(|index| get(plane, bits, index) == entries[index]));

            let mut unpacked = vec![0; entries.len()];
            unpack_plainly(plane, bits, &mut unpacked);
            prop_assert_eq!(&unpacked, &entries);
            let start = start.min(entries.len());
            unpacked.fill(0xff);
            unpack(plane, bits, start, &mut unpacked[start..]);
            prop_assert_eq!(&unpacked[start..], &entries[start..]);
        }
    }
}
