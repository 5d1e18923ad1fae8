//! Blocks far larger than the caches.

/// A copy this long would evict most of a last-level cache, so its stores bypass that. glibc's
/// `memcpy` does the same, from a length that depends on the CPU.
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

/// # Safety
///
/// As for [`copy`], and the CPU must have AVX2.
#[cfg(all(target_arch = "x86_64", feature = "std", not(miri)))]
#[target_feature(enable = "avx2")]
unsafe fn stream(source: &[u8], target: *mut u8) {
    use core::arch::x86_64::*;
    const LINE: usize = 64;
    const PAGE: usize = 4096;
    /// The prefetcher follows each page by itself, so several at once keep more loads in flight.
    const PAGES: usize = 4;

    let (head, rest) = source.split_at((target.addr().wrapping_neg() % LINE).min(source.len()));
    let (groups, tail) = rest.as_chunks::<{ PAGES * PAGE }>();
    // SAFETY: the head, the groups and the tail are all of `source`, and each goes to its own offset
    // in `target`. After the head that is aligned to a line, as streaming stores need. The fence
    // orders them before any later use of the memory.
    unsafe {
        target.copy_from_nonoverlapping(head.as_ptr(), head.len());
        let mut target = target.add(head.len());
        for group in groups {
            for line in (0..PAGE).step_by(LINE) {
                for at in (0..PAGES).map(|page| page * PAGE + line) {
                    let (from, to) = (
                        group.as_ptr().add(at).cast::<__m256i>(),
                        target.add(at).cast::<__m256i>(),
                    );
                    _mm_prefetch::<_MM_HINT_T0>(from.wrapping_byte_add(4 * LINE).cast());
                    let (low, high) = (_mm256_loadu_si256(from), _mm256_loadu_si256(from.add(1)));
                    _mm256_stream_si256(to, low);
                    _mm256_stream_si256(to.add(1), high);
                }
            }
            target = target.add(group.len());
        }
        _mm_sfence();
        target.copy_from_nonoverlapping(tail.as_ptr(), tail.len());
    }
}

/// Asks Linux to back a huge new buffer with huge pages. Faulting it in 4 KiB at a time costs several
/// times the copy that fills it.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn prepare(start: *mut u8, len: usize) {
    /// Allocators map a block of this size afresh. Smaller ones they reuse, with their pages in place.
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
        let source: Vec<u8> = (0..50_000u32).map(|index| (index % 251) as u8 + 1).collect();
        for len in [0, 1, 63, 64, 16_383, 16_384, 16_384 + 63, 32_768 + 64, 49_900] {
            for offset in 0..70 {
                let (mut fast, mut plain) = (vec![0; 50_100], vec![0; 50_100]);
                let source = &source[offset % 7..][..len];
                // SAFETY: `fast` has more than `len` bytes from `offset` on.
                unsafe { super::copy(source, fast.as_mut_ptr().add(offset)) };
                plain[offset..][..len].copy_from_slice(source);
                assert!(fast == plain, "{len} bytes at {offset}");
            }
        }
    }
}
