//! The atomic types that have impls.

/// Calls a macro with the name of each atomic type that the target has, and the type of its value.
macro_rules! for_each_atomic {
    ($each:ident) => {
        $crate::atomics::for_each_atomic! {
            $each
            "8": AtomicBool bool, AtomicU8 u8, AtomicI8 i8;
            "16": AtomicU16 u16, AtomicI16 i16;
            "32": AtomicU32 u32, AtomicI32 i32;
            "64": AtomicU64 u64, AtomicI64 i64;
            "ptr": AtomicUsize usize, AtomicIsize isize;
        }
    };
    ($each:ident $($width:literal: $($atomic:ident $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        $each!($atomic $value);
    )*)*};
}
pub(crate) use for_each_atomic;
