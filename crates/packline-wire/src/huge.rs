//! Blocks that are larger than the caches.

/// A copy this long would evict most of a last-level cache, so its stores bypass that. On an EPYC with 32 MiB
/// of it they took 1.1 of `memcpy`'s time at 1 MiB, about 1 at 4 MiB, and 0.6 to 0.8 from here on.
pub(crate) const STREAM_FROM: usize = 16 << 20;

/// Copies `source` to `target`, past the cache where the CPU allows.
///
/// # Safety
///
/// As for [`copy::bytes`](crate::copy::bytes).
#[inline(never)]
pub(crate) unsafe fn copy(source: &[u8], target: *mut u8) {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(miri)))]
    if std::is_x86_feature_detected!("avx2") {
        // SAFETY: the caller's guarantee, and the CPU has AVX2.
        return unsafe { stream(source, target) };
    }
    // SAFETY: the caller's guarantee.
    unsafe { target.copy_from_nonoverlapping(source.as_ptr(), source.len()) }
}

/// Copies whole lines of the cache with streaming stores.
///
/// # Safety
///
/// As for [`copy`], and the CPU must have AVX2.
#[cfg(all(target_arch = "x86_64", feature = "std", not(miri)))]
#[target_feature(enable = "avx2")]
unsafe fn stream(source: &[u8], target: *mut u8) {
    use core::arch::x86_64::*;
    const LINE: usize = 64;

    let (head, rest) = source.split_at((target.addr().wrapping_neg() % LINE).min(source.len()));
    let (lines, tail) = rest.as_chunks::<LINE>();
    // SAFETY: the head, the lines and the tail are all of `source`, and each goes to its own offset
    // in `target`. After the head that is aligned to a line, as these stores need. The fence orders
    // them before any later use of the memory.
    unsafe {
        target.copy_from_nonoverlapping(head.as_ptr(), head.len());
        let mut target = target.add(head.len()).cast::<__m256i>();
        for line in lines {
            let from = line.as_ptr().cast::<__m256i>();
            let (low, high) = (_mm256_loadu_si256(from), _mm256_loadu_si256(from.add(1)));
            _mm256_stream_si256(target, low);
            _mm256_stream_si256(target.add(1), high);
            target = target.add(2);
        }
        _mm_sfence();
        target.cast::<u8>().copy_from_nonoverlapping(tail.as_ptr(), tail.len());
    }
}

/// Asks Linux to back a huge new buffer with huge pages. Faulting it in 4 KiB at a time costs several
/// times the copy that fills it.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn prepare(start: *mut u8, len: usize) {
    /// Allocators map a block of this size afresh. Smaller ones they reuse, with their pages in place.
    /// With glibc, a new buffer and a copy took 0.8 to 1.1 of the time without advice at 31 MiB, and 0.2 at 32.
    const ADVISE_FROM: usize = 32 << 20;

    if len >= ADVISE_FROM {
        advise(start, len);
    }
}

#[cfg(feature = "alloc")]
#[cold]
#[inline(never)]
fn advise(_start: *mut u8, _len: usize) {
    #[cfg(all(target_os = "linux", feature = "std", not(miri)))]
    {
        // Whole pages around the block: advice for a part would split its mapping, and `realloc`
        // could then no longer move that without a copy.
        let before = _start.addr() % 4096;
        // SAFETY: this advice changes no memory's contents, and a refusal does no harm.
        unsafe {
            libc::madvise(_start.wrapping_sub(before).cast(), _len + before, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    #[test]
    fn equals_a_plain_copy_at_any_alignment() {
        let source: Vec<u8> = (0..5_000u32).map(|index| (index % 251) as u8 + 1).collect();
        for len in [0, 1, 63, 64, 65, 127, 128, 129, 4_900] {
            for offset in 0..70 {
                let (mut fast, mut plain) = (vec![0; 5_100], vec![0; 5_100]);
                let source = &source[offset % 7..][..len];
                // SAFETY: `fast` has more than `len` bytes from `offset` on.
                unsafe { super::copy(source, fast.as_mut_ptr().add(offset)) };
                plain[offset..][..len].copy_from_slice(source);
                assert!(fast == plain, "{len} bytes at {offset}");
            }
        }
    }
}
