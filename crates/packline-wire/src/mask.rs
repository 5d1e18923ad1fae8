//! Finds the bytes above a limit, sixteen at a time.

/// The largest byte of ASCII text.
pub(crate) const ASCII: u8 = 0x7f;

/// Whether the first `len` bytes of `block` are all at most `LIMIT`; false if `len` exceeds the
/// block. `N` is 16, 32 or 64, and `LIMIT` is below 128.
#[inline]
pub(crate) fn starts_within<const LIMIT: u8, const N: usize>(block: &[u8; N], len: usize) -> bool {
    let end = if N < 64 { 1 << (N % 64) } else { 0 };
    (above_each::<LIMIT, N>(block) | end).trailing_zeros() as usize >= len
}

/// Copies `text` to `target` if it is ASCII, and says whether it was.
///
/// # Safety
///
/// As for [`copy::bytes`](crate::copy::bytes), and `text` must be 16 to 64 bytes long.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) unsafe fn copy_ascii(text: &[u8], target: *mut u8) -> bool {
    core::cfg_select! {
        all(target_arch = "x86_64", target_feature = "sse2") => {
            use core::arch::x86_64::*;
            let [a, b, c, d] = crate::copy::four_offsets::<16>(text.len());
            // SAFETY: the `cfg` guarantees SSE2, and no move passes the length of `text`.
            unsafe {
                let load = |at| _mm_loadu_si128(text.as_ptr().add(at).cast());
                let (w, x, y, z) = (load(a), load(b), load(c), load(d));
                if _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(w, x), _mm_or_si128(y, z))) != 0 {
                    return false;
                }
                for (at, piece) in [(a, w), (b, x), (c, y), (d, z)] {
                    _mm_storeu_si128(target.add(at).cast(), piece);
                }
                true
            }
        }
        _ => {
            // SAFETY: the caller's guarantee.
            text.is_ascii() && unsafe { crate::copy::short(text, target) }
        }
    }
}

/// [`above`] for a block of up to 64 bytes.
#[inline]
pub(crate) fn above_each<const LIMIT: u8, const N: usize>(block: &[u8; N]) -> u64 {
    let mut mask = 0;
    for (index, lanes) in block.as_chunks().0.iter().enumerate() {
        mask |= above::<LIMIT>(lanes) << (16 * index);
    }
    mask
}

/// Bit `i` is set if byte `i` is above `LIMIT`.
#[inline]
fn above<const LIMIT: u8>(lanes: &[u8; 16]) -> u64 {
    core::cfg_select! {
        all(target_arch = "x86_64", target_feature = "sse2") => {
            use core::arch::x86_64::*;
            // SAFETY: the `cfg` guarantees SSE2, and the unaligned load reads exactly `lanes`.
            unsafe {
                let bytes = _mm_loadu_si128(lanes.as_ptr().cast());
                let lifted = _mm_adds_epu8(bytes, _mm_set1_epi8((ASCII - LIMIT) as i8));
                _mm_movemask_epi8(lifted) as u32 as u64
            }
        }
        _ => portable_above::<LIMIT>(lanes),
    }
}

#[allow(dead_code, reason = "x86-64 uses this in tests only")]
#[inline]
fn portable_above<const LIMIT: u8>(lanes: &[u8; 16]) -> u64 {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let gather = |bytes: [u8; 8]| {
        let word = u64::from_le_bytes(bytes);
        let lifted = ((word & (EACH_BYTE * 0x7f)) + EACH_BYTE * u64::from(ASCII - LIMIT)) | word;
        // The product lines the eight flags up in its top byte.
        ((lifted >> 7) & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    let halves = lanes.as_chunks().0;
    gather(halves[0]) | gather(halves[1]) << 8
}

/// Whether the whole words at the start of `block` have no bit of their `masks`.
#[inline]
pub fn all_clear(block: &[u8], masks: [u64; 4]) -> bool {
    #[allow(unused_mut, reason = "not every CPU has the `asm`")]
    let mut zero = 0usize;
    // If the compiler saw that these words hold the bytes that are read next, it would shift each out of
    // them. That takes three instructions where a load is one, and 1.4 times as long for six integers.
    #[cfg(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        target_pointer_width = "64",
        not(miri)
    ))]
    // SAFETY: it has no instruction.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) zero, options(pure, nomem, nostack, preserves_flags));
    }
    // SAFETY: `zero` is 0, so this is `block`.
    let block = unsafe { core::slice::from_raw_parts(block.as_ptr().add(zero), block.len()) };
    let words = block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.zip(masks).fold(0, |set, (word, mask)| set | word & mask) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn check_above<const LIMIT: u8>(lanes: &[u8; 16]) {
        let plain = (0..16).map(|index| u64::from(lanes[index] > LIMIT) << index).sum();
        assert_eq!(above::<LIMIT>(lanes), plain);
        assert_eq!(portable_above::<LIMIT>(lanes), plain);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn masks_equal_a_plain_loop(lanes: [u8; 16], shift in 0..8) {
            check_above::<ASCII>(&lanes);
            check_above::<1>(&lanes.map(|byte| byte >> shift));
        }

        #[test]
        fn only_masked_bits_of_whole_words_count(masks: [u64; 4], bit in 0..320usize, len in 0..=40usize) {
            let mut block = [0; 40];
            block[bit / 8] = 1 << (bit % 8);
            let is_masked = bit / 64 < (len / 8).min(4) && masks[bit / 64] >> (bit % 64) & 1 == 1;
            assert_eq!(all_clear(&block[..len], masks), !is_masked);
        }
    }

    #[test]
    fn only_bytes_before_the_length_count() {
        fn check<const N: usize>() {
            for bad in 0..=N {
                let block: [u8; N] = core::array::from_fn(|index| u8::from(index == bad) << 7);
                for len in 0..=255 {
                    assert_eq!(starts_within::<ASCII, N>(&block, len), len <= bad);
                }
            }
        }
        check::<16>();
        check::<32>();
        check::<64>();
    }
}
