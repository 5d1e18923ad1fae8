//! Choosing vector instructions at run time.

/// Whether the CPU has AVX2. Without `std` only the build's own target features can say.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn has_avx2() -> bool {
    core::cfg_select! {
        miri => false,
        any(feature = "std", test) => std::is_x86_feature_detected!("avx2"),
        _ => cfg!(target_feature = "avx2"),
    }
}

/// Runs `work` compiled for the widest vectors at hand. It must be `#[inline(always)]`, and is
/// its own plain twin.
#[inline(always)]
pub(super) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
