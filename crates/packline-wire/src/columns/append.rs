//! Appending many values to a column with one test for room, or one for each piece.

use super::lane::Lane;
use super::simd::vectorized;
use crate::copy;
use alloc::vec::Vec;

#[inline(always)]
fn reserve(output: &mut Vec<u8>, more: usize) -> Option<()> {
    #[cold]
    #[inline(never)]
    fn grow(output: &mut Vec<u8>, more: usize) -> Option<()> {
        output.try_reserve(more).ok()
    }
    if more > output.capacity() - output.len() { grow(output, more) } else { Some(()) }
}

/// Appends each of `values`. `None` if memory runs out.
#[inline(always)]
pub fn append_values<const WIDTH: usize>(
    output: &mut Vec<u8>,
    values: impl ExactSizeIterator<Item = [u8; WIDTH]>,
) -> Option<()> {
    let len = values.len().checked_mul(WIDTH)?;
    reserve(output, len)?;
    let mut written = 0;
    let slots = output.spare_capacity_mut()[..len].as_chunks_mut::<WIDTH>().0;
    for (slot, value) in slots.iter_mut().zip(values) {
        slot.write_copy_of_slice(&value);
        written += WIDTH;
    }
    // SAFETY: the loop initialised that many bytes of the spare capacity.
    unsafe { output.set_len(output.len() + written) };
    Some(())
}

/// Appends each of `pieces`. `None` if memory runs out.
#[inline(always)]
pub fn append_pieces<'a>(
    output: &mut Vec<u8>,
    pieces: impl Iterator<Item = &'a [u8]>,
) -> Option<()> {
    #[cfg(all(target_arch = "x86_64", any(feature = "std", test), not(miri)))]
    if pieces.size_hint().0 >= masked::WORTH_A_CALL && masked::is_available() {
        // SAFETY: the CPU has the features.
        return unsafe { masked::append_pieces(output, pieces) };
    }
    // SAFETY: `copy::bytes` writes exactly the piece.
    unsafe { append_with::<0>(output, pieces, |piece, target| copy::bytes(piece, target)) }
}

/// # Safety
///
/// `copy` must write the piece to the target, and at most `SLACK` bytes after it.
#[inline(always)]
unsafe fn append_with<'a, const SLACK: usize>(
    output: &mut Vec<u8>,
    pieces: impl Iterator<Item = &'a [u8]>,
    mut copy: impl FnMut(&[u8], *mut u8),
) -> Option<()> {
    // Locals stay in registers, where the vector's own fields would be stored after each piece.
    let (mut start, mut len, mut capacity) = (output.as_mut_ptr(), output.len(), output.capacity());
    for piece in pieces {
        if piece.len() + SLACK > capacity - len {
            // SAFETY: the pieces so far initialised the vector up to `len`.
            unsafe { output.set_len(len) };
            reserve(output, piece.len() + SLACK)?;
            (start, capacity) = (output.as_mut_ptr(), output.capacity());
        }
        // SAFETY: `len` is within the capacity. There is room for all that `copy` writes.
        copy(piece, unsafe { start.add(len) });
        len += piece.len();
    }
    // SAFETY: as above.
    unsafe { output.set_len(len) };
    Some(())
}

/// A masked load reads just a piece's own bytes, so no branch depends on a short length.
#[cfg(all(target_arch = "x86_64", any(feature = "std", test), not(miri)))]
mod masked {
    use alloc::vec::Vec;
    use core::arch::x86_64::*;

    pub(super) const WORTH_A_CALL: usize = 4;

    #[inline(always)]
    pub(super) fn is_available() -> bool {
        std::is_x86_feature_detected!("avx512vl")
            & std::is_x86_feature_detected!("avx512bw")
            & std::is_x86_feature_detected!("bmi2")
    }

    #[target_feature(enable = "avx512vl,avx512bw,bmi2")]
    pub(super) fn append_pieces<'a>(
        output: &mut Vec<u8>,
        pieces: impl Iterator<Item = &'a [u8]>,
    ) -> Option<()> {
        // Once a piece needs the second vector all get it, which costs one wrong prediction.
        let mut short = 32;
        // SAFETY: the masks select only bytes of the piece, and the stores end at most 64 bytes
        // after the target.
        unsafe {
            super::append_with::<64>(output, pieces, |piece, target| {
                // An empty piece may point at unmapped memory, which makes even a load of nothing slow.
                let source = core::hint::select_unpredictable(
                    piece.is_empty(),
                    target.cast_const(),
                    piece.as_ptr(),
                );
                let mask = _bzhi_u64(u64::MAX, piece.len() as u32);
                if piece.len() >= short {
                    if piece.len() > 64 {
                        return crate::copy::long(piece, target);
                    }
                    let high = source.wrapping_add(32).cast();
                    let high = _mm256_maskz_loadu_epi8((mask >> 32) as u32, high);
                    _mm256_storeu_si256(target.add(32).cast(), high);
                    short = 0;
                }
                let low = _mm256_maskz_loadu_epi8(mask as u32, source.cast());
                _mm256_storeu_si256(target.cast(), low);
            })
        }
    }
}

/// Appends the byte at `place` of each number less `min`.
pub(super) fn append_plane<L: Lane>(
    output: &mut Vec<u8>,
    numbers: &[L::Bytes],
    min: L,
    place: usize,
) {
    output.reserve(numbers.len());
    let slots = &mut output.spare_capacity_mut()[..numbers.len()];
    vectorized(
        #[inline(always)]
        || {
            for (slot, &number) in slots.iter_mut().zip(numbers) {
                slot.write(L::load(number).minus(min).byte(place));
            }
        },
    );
    // SAFETY: the loop initialised a byte of the spare capacity for each number.
    unsafe { output.set_len(output.len() + numbers.len()) };
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn appending_is_concatenating(pieces in vec(vec(any::<u8>(), 0..80), 0..12)) {
            let (mut together, mut singly, mut values) = (Vec::new(), Vec::new(), Vec::new());
            append_pieces(&mut together, pieces.iter().map(Vec::as_slice)).unwrap();
            for piece in &pieces {
                append_pieces(&mut singly, [&piece[..]].into_iter()).unwrap();
                append_values(&mut values, piece.iter().map(|&byte| [byte])).unwrap();
            }
            prop_assert_eq!([together, singly, values], [(); 3].map(|()| pieces.concat()));
        }
    }
}
