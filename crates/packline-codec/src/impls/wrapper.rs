//! Types that are written as the one value that they hold.

use super::prelude::*;
use crate::FixedWidth;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::num::{Saturating, Wrapping};

/// Implements `Deserialize` for a wrapper that `$new` makes, and that `$reuse` may open.
macro_rules! deserialize_wrapped {
    ([$($generics:tt)*] $type:ty => $inner:ty, $new:expr, |$this:ident| $reuse:expr) => {
        impl<'de, $($generics)*> Deserialize<'de> for $type {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(<$inner as Deserialize>::WIRE_LAYOUT.size);
            const FIXED_LAYOUT: Layout<Self> = Layout::of(<$inner as Deserialize>::FIXED_LAYOUT.size);

            deserialize_at_either_width!(skipping as $inner);

            #[inline(always)]
            fn deserialize_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                decoder.read_as::<$inner, FIXED>().map($new)
            }

            #[inline(always)]
            fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
                &mut self,
                decoder: &mut Decoder<S>,
            ) -> Result<()> {
                let $this = &mut *self;
                match $reuse {
                    Some(inner) => decoder.read_in_place_as::<$inner, FIXED>(inner),
                    None => decoder.read_as::<Self, FIXED>().map(|value| *self = value),
                }
            }
        }
    };
}
#[cfg(feature = "alloc")]
pub(super) use deserialize_wrapped;

macro_rules! newtypes {
    ($($newtype:ident)*) => {$(
        fixed_width!([T: FixedWidth] $newtype<T>);
        serialize_through!([T: Serialize] $newtype<T> => T, |this| &this.0);
        deserialize_wrapped!([T: Deserialize<'de>] $newtype<T> => T, $newtype, |this| Some(&mut this.0));
    )*};
}

newtypes!(Wrapping Saturating Reverse);

fixed_width!([T: FixedWidth] Cell<T>);
serialize_through!([T: Serialize + Copy] Cell<T> => T, |this| &this.get());
deserialize_wrapped!([T: Deserialize<'de>] Cell<T> => T, Cell::new, |this| Some(this.get_mut()));

/// Types whose value is behind a guard that may be refused.
macro_rules! guarded {
    ($cell:ident, $guard:ident, $refusal:literal, |$this:ident| $reuse:expr) => {
        fixed_width!([T: FixedWidth + ?Sized] $cell<T>);
        deserialize_wrapped!([T: Deserialize<'de>] $cell<T> => T, $cell::new, |$this| $reuse);

        impl<T: Serialize + ?Sized> Serialize for $cell<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(T::WIRE_LAYOUT.size);
            const FIXED_LAYOUT: Layout<Self> = Layout::of(T::FIXED_LAYOUT.size);

            serialize_at_either_width!();

            #[inline]
            fn serialize_as<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                let guard = self.$guard().map_err(|_| fault!(Unsupported, $refusal))?;
                encoder.write_as::<T, FIXED>(&guard)
            }
        }
    };
}

guarded!(RefCell, try_borrow, "the RefCell is mutably borrowed", |this| Some(this.get_mut()));

#[cfg(feature = "std")]
mod locks {
    use super::*;
    use std::sync::{Mutex, RwLock};

    guarded!(Mutex, lock, "the Mutex is poisoned", |this| this.get_mut().ok());
    guarded!(RwLock, read, "the RwLock is poisoned", |this| this.get_mut().ok());
}

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        const _: () = {
            use core::sync::atomic::{$atomic, Ordering};

            fixed_width!([] $atomic);
            serialize_through!([] $atomic => $value, |this| &this.load(Ordering::Relaxed));
            deserialize_wrapped!([] $atomic => $value, $atomic::new, |this| Some(this.get_mut()));
        };
    )*)*};
}

atomics! {
    "8": AtomicBool bool, AtomicU8 u8, AtomicI8 i8;
    "16": AtomicU16 u16, AtomicI16 i16;
    "32": AtomicU32 u32, AtomicI32 i32;
    "64": AtomicU64 u64, AtomicI64 i64;
    "ptr": AtomicUsize usize, AtomicIsize isize;
}
