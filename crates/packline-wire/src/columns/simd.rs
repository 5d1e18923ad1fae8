//! Choosing vector instructions at run time.

#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only x86-64 has a choice"))]

/// The widest vectors that routines may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// What the build's target has anyway.
    Plain,
    Avx2,
    /// Its F, BW, DQ and VL parts, with BMI2 and AES.
    Avx512,
    /// That and its permutations of bytes.
    Vbmi,
}

/// What the CPU has. Without `std` only the build's own target features can say.
#[inline]
fn detected() -> Level {
    core::cfg_select! {
        any(miri, packline_small, not(target_arch = "x86_64")) => Level::Plain,
        any(feature = "std", test) => {
            use std::is_x86_feature_detected as has;
            static FOUND: std::sync::LazyLock<Level> = std::sync::LazyLock::new(|| {
                let has_avx512 = has!("avx512bw") && has!("avx512dq") && has!("avx512vl") && has!("bmi2") && has!("aes");
                match has!("avx2") && has!("popcnt") {
                    true if has_avx512 && has!("avx512vbmi") => Level::Vbmi,
                    true if has_avx512 => Level::Avx512,
                    true => Level::Avx2,
                    false => Level::Plain,
                }
            });
            *FOUND
        }
        all(target_feature = "avx2", target_feature = "popcnt") => Level::Avx2,
        _ => Level::Plain,
    }
}

#[inline]
pub(super) fn level() -> Level {
    core::cfg_select! {
        test => detected().min(tests::HIGHEST.get()),
        _ => detected(),
    }
}

/// Runs `work` compiled for the widest vectors at hand. It is its own plain twin.
#[inline]
pub(super) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2,popcnt,avx512bw,avx512dq,avx512vl,bmi2")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        match level() {
            // SAFETY: the CPU has the features of its level.
            Level::Avx512 | Level::Vbmi => return unsafe { with_avx512(work) },
            // SAFETY: as above.
            Level::Avx2 => return unsafe { with_avx2(work) },
            Level::Plain => {}
        }
    }
    work()
}

/// [`vectorized`] for an expression. What that calls is vectorized only if it is inlined, so it should
/// be a plain loop.
macro_rules! vectorize {
    ($work:expr) => {
        $crate::columns::simd::vectorized(
            #[inline(always)]
            move || $work,
        )
    };
}
pub(super) use vectorize;

#[cfg(test)]
pub(super) mod tests {
    use super::Level;

    std::thread_local! {
        pub(super) static HIGHEST: core::cell::Cell<Level> = const { core::cell::Cell::new(Level::Vbmi) };
    }

    /// Runs `test` as on a CPU of each level, as far as this one has it.
    pub(in crate::columns) fn at_each_level(mut test: impl FnMut()) {
        for level in [Level::Plain, Level::Avx2, Level::Avx512, Level::Vbmi] {
            HIGHEST.set(level);
            test();
        }
    }
}
