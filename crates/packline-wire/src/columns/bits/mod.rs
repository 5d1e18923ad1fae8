//! Planes: entries of 0 to 8 bits, one after another from the lowest bit on.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod vbmi;

use super::BLOCK;
use super::simd::vectorize;
#[cfg(target_arch = "x86_64")]
use super::simd::{Level, level};
use core::{mem::MaybeUninit, ops::Range};

/// The bytes that `count` entries of `bits` bits take. They are no more than `count`, which is below 2^32.
#[inline]
pub(super) fn packed_len(count: usize, bits: u8) -> usize {
    (count as u64 * u64::from(bits)).div_ceil(8) as usize
}

/// The entry at `index`.
#[inline]
pub(super) fn get(plane: &[u8], bits: u8, index: usize) -> u8 {
    let bit = index as u64 * u64::from(bits);
    let at = (bit / 8) as usize;
    let byte = |at: usize| u16::from(plane.get(at).copied().unwrap_or(0));
    ((byte(at) | byte(at + 1) << 8) >> (bit % 8) & ((1 << bits) - 1)) as u8
}

/// How many of the first `before` entries of `block` are set in a plane of single bits, and how many of all.
#[inline]
pub(super) fn count_ones(plane: &[u8], block: Range<usize>, before: usize) -> (u64, u64) {
    let bytes = &plane[block.start / 8..];
    vectorize!({
        let (mut some, mut all) = (0, 0);
        for start in (0..block.len()).step_by(64) {
            let word = word(&bytes[start / 8..]);
            let ones = |len: usize| {
                (word & !u64::MAX.unbounded_shl(len.saturating_sub(start) as u32)).count_ones()
            };
            (some, all) = (some + ones(before), all + ones(block.len()));
        }
        (some.into(), all.into())
    })
}

/// Packs each byte of `plane`, less `min`, in 1 to 7 `bits`, at the start of `plane`.
pub(super) fn pack(plane: &mut [u8], min: u8, bits: u8) {
    #[cfg(target_arch = "x86_64")]
    match level() {
        // SAFETY: the CPU has the features of its level.
        Level::Vbmi => return unsafe { vbmi::pack(plane, min, bits) },
        Level::Avx2 | Level::Avx512 => {
            // SAFETY: as above.
            let done = unsafe { avx2::pack(plane, min, bits) };
            return pack_plainly(plane, done, min, bits);
        }
        Level::Plain => {}
    }
    pack_plainly(plane, 0, min, bits);
}

/// The entries at `indices`, of at most a block, where they lie or else unpacked into `room`.
#[inline]
pub(super) fn entries<'a>(
    (bits, plane): (u8, &'a [u8]),
    indices: Range<usize>,
    room: &'a mut MaybeUninit<[u8; BLOCK]>,
) -> &'a [u8] {
    // A batch has more planes than the CPU follows by itself, so the next block's bytes are asked for.
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    for line in
        plane[packed_len(indices.end, bits)..].chunks(64).take(usize::from(bits).div_ceil(2))
    {
        use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 CPU has it.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast()) };
    }
    match bits {
        0 => &[0; BLOCK][..indices.len()],
        8 => &plane[indices],
        _ => {
            let room = &mut room.write([0; BLOCK])[..indices.len()];
            unpack(plane, bits, indices.start, room);
            room
        }
    }
}

/// Fills `entries` with those from `start` on, of 1 to 7 `bits`.
#[inline]
pub(super) fn unpack(plane: &[u8], bits: u8, start: usize, entries: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    if level() == Level::Vbmi {
        // SAFETY: the CPU has the features of its level.
        return unsafe { vbmi::unpack(plane, bits, start, entries) };
    }
    unpack_by_eights(plane, bits, start, entries);
}

fn unpack_by_eights(plane: &[u8], bits: u8, start: usize, entries: &mut [u8]) {
    // Eight entries are a whole number of bytes.
    let (head, entries) = entries.split_at_mut((start.wrapping_neg() % 8).min(entries.len()));
    for (entry, index) in head.iter_mut().zip(start..) {
        *entry = get(plane, bits, index);
    }
    let plane = plane.get(start.div_ceil(8) * usize::from(bits)..).unwrap_or_default();
    #[cfg(target_arch = "x86_64")]
    if level() >= Level::Avx2 {
        // SAFETY: the CPU has AVX2.
        let done = unsafe { avx2::unpack(plane, bits, entries) };
        return unpack_plainly(&plane[packed_len(done, bits)..], bits, &mut entries[done..]);
    }
    unpack_plainly(plane, bits, entries);
}

/// Up to the first eight bytes, as a number.
#[inline]
pub(super) fn word(bytes: &[u8]) -> u64 {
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
#[inline]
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

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use alloc::{vec, vec::Vec};

    #[test]
    fn every_width_offset_and_length_agrees_with_reading_one_entry() {
        let noise =
            Vec::from_iter((0..140u32).map(|it| (it.wrapping_mul(0x9e37_79b9) >> 13) as u8));
        at_each_level(|| {
            for (bits, len) in (1..8).flat_map(|bits| (0..=noise.len()).map(move |it| (bits, it))) {
                let entries = Vec::from_iter(noise[..len].iter().map(|byte| byte >> (8 - bits)));
                let min = len as u8 % 128;
                let mut fast = Vec::from_iter(entries.iter().map(|entry| entry + min));
                let mut plain = fast.clone();
                pack(&mut fast, min, bits);
                pack_plainly(&mut plain, 0, min, bits);
                let plane = &fast[..packed_len(len, bits)];
                assert_eq!(plane, &plain[..plane.len()]);
                assert!((0..len).all(|index| get(plane, bits, index) == entries[index]));
                for start in 0..=len.min(17) {
                    for end in [len, len.saturating_sub(9).max(start)] {
                        let mut unpacked = vec![0xff; end - start];
                        unpack(plane, bits, start, &mut unpacked);
                        assert_eq!(unpacked, &entries[start..end], "{bits} bits");
                    }
                }
            }
        });
    }
}
