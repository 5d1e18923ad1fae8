//! Hashing and comparing the first bytes of a string with no branch on its length.
//!
//! A head is those bytes, padded with `0xff`. UTF-8 never has that byte, so a head also gives the length.

/// A way to work with heads of `LEN` bytes: 16, 32 or 64.
pub(super) trait Heads<const LEN: usize>: Copy {
    type Head: Copy;

    /// The head of the first `len` of `bytes`, which is at most `LEN`.
    fn load(self, bytes: &[u8; LEN], len: usize) -> Self::Head;
    fn store(self, head: Self::Head) -> [u8; LEN];
    fn is_same(self, head: Self::Head, stored: &[u8; LEN]) -> bool;
    fn hash(self, head: Self::Head) -> usize;

    /// Runs `work` in a function of its own, where the other methods can be inlined.
    #[inline(never)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// With the instructions of any CPU.
#[derive(Clone, Copy)]
pub(super) struct Plain;

pub(super) const KEYS: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15];

#[inline]
fn word(bytes: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(bytes.as_chunks().0[index])
}

impl<const LEN: usize> Heads<LEN> for Plain {
    type Head = [u64; 8];

    #[inline]
    fn load(self, bytes: &[u8; LEN], len: usize) -> [u64; 8] {
        const PADDING: &[u8] = [[0; 64], [0xff; 64]].as_flattened();
        let padding = &PADDING[64 - len.min(LEN)..][..LEN];
        core::array::from_fn(
            |at| if at < LEN / 8 { word(bytes, at) | word(padding, at) } else { 0 },
        )
    }

    #[inline]
    fn store(self, head: [u64; 8]) -> [u8; LEN] {
        head.map(u64::to_le_bytes).as_flattened().as_chunks().0[0]
    }

    #[inline]
    fn is_same(self, head: [u64; 8], stored: &[u8; LEN]) -> bool {
        (0..LEN / 8).fold(0, |differs, at| differs | head[at] ^ word(stored, at)) == 0
    }

    #[inline]
    fn hash(self, head: [u64; 8]) -> usize {
        // No product waits for another. The rotation keeps equal parts from cancelling.
        let sum = (0..LEN / 16).fold(0, |sum: u64, at| {
            let product =
                u128::from(head[2 * at] ^ KEYS[0]) * u128::from(head[2 * at + 1] ^ KEYS[1]);
            sum.rotate_left(23) ^ product as u64 ^ (product >> 64) as u64
        });
        (sum >> 24) as usize
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use vectors::{Vectors, has_vectors};

#[cfg(target_arch = "x86_64")]
mod vectors {
    use super::super::simd::{Level, level};
    use super::Heads;
    use core::arch::x86_64::*;
    use core::mem::transmute;

    /// Whether the CPU has what [`Vectors`] needs.
    pub(in crate::columns) fn has_vectors() -> bool {
        level() >= Level::Avx512
    }

    /// With one vector for a head. A value proves that the CPU has the instructions.
    #[derive(Clone, Copy)]
    pub(in crate::columns) struct Vectors(());

    impl Vectors {
        #[target_feature(enable = "avx512bw,avx512vl,bmi2,aes")]
        pub(in crate::columns) fn new() -> Self {
            Self(())
        }
    }

    impl<const LEN: usize> Heads<LEN> for Vectors {
        /// A shorter head is in its first bytes.
        type Head = __m512i;

        #[inline]
        fn call<R>(self, work: impl FnOnce() -> R) -> R {
            #[inline(never)]
            #[target_feature(enable = "avx512bw,avx512vl,bmi2,aes")]
            fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` proves the features.
            unsafe { with_vectors(work) }
        }

        #[inline(always)]
        fn load(self, bytes: &[u8; LEN], len: usize) -> __m512i {
            // SAFETY: `self` proves the features, and each load has at most the `LEN` of `bytes`.
            unsafe {
                let (mask, bytes) = (_bzhi_u64(u64::MAX, len as u32), bytes.as_ptr().cast());
                match LEN {
                    64.. => _mm512_mask_loadu_epi8(_mm512_set1_epi8(-1), mask, bytes),
                    32.. => _mm512_zextsi256_si512(_mm256_mask_loadu_epi8(
                        _mm256_set1_epi8(-1),
                        mask as u32,
                        bytes,
                    )),
                    16.. => _mm512_zextsi128_si512(_mm_mask_loadu_epi8(
                        _mm_set1_epi8(-1),
                        mask as u16,
                        bytes,
                    )),
                    _ => unreachable!(),
                }
            }
        }

        #[inline(always)]
        fn store(self, head: __m512i) -> [u8; LEN] {
            // SAFETY: both types are 64 bytes, and accept any.
            unsafe { transmute::<__m512i, [u8; 64]>(head) }.as_chunks().0[0]
        }

        #[inline(always)]
        fn is_same(self, head: __m512i, stored: &[u8; LEN]) -> bool {
            // SAFETY: as in `load`.
            unsafe {
                let stored = stored.as_ptr();
                match LEN {
                    64.. => _mm512_cmpneq_epi32_mask(head, _mm512_loadu_si512(stored.cast())) == 0,
                    32.. => {
                        _mm256_cmpneq_epi32_mask(
                            _mm512_castsi512_si256(head),
                            _mm256_loadu_si256(stored.cast()),
                        ) == 0
                    }
                    16.. => {
                        _mm_cmpneq_epi32_mask(
                            _mm512_castsi512_si128(head),
                            _mm_loadu_si128(stored.cast()),
                        ) == 0
                    }
                    _ => unreachable!(),
                }
            }
        }

        #[inline(always)]
        fn hash(self, head: __m512i) -> usize {
            // SAFETY: `self` proves the features, and both types are 64 bytes and accept any.
            unsafe {
                let parts = transmute::<__m512i, [__m128i; 4]>(head);
                let mut hash = parts[0];
                for &part in &parts[1..LEN / 16] {
                    hash = _mm_aesenc_si128(hash, part);
                }
                // After two rounds, each byte depends on all.
                let key = _mm_setzero_si128();
                _mm_cvtsi128_si32(_mm_aesenc_si128(_mm_aesenc_si128(hash, key), key)) as u32
                    as usize
            }
        }
    }
}
