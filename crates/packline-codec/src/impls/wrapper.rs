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
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = Layout::around(<$inner as Deserialize>::WIRE_LAYOUT);

            read_methods! {
                into: |decoder, place| decoder.read_wrapped::<$inner, FIXED, Self>(place, $new),
                over: |this, decoder| {
                    let $this = &mut *this;
                    match $reuse {
                        Some(inner) => decoder.read_over::<$inner, FIXED>(inner),
                        None => decoder.replace::<Self, FIXED>(this),
                    }
                },
                skip: |decoder| decoder.skip_as::<$inner, FIXED>(),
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
    ($cell:ident, $enter:ident, $guard:ident, $refusal:literal, |$this:ident| $reuse:expr) => {
        fixed_width!([T: FixedWidth + ?Sized] $cell<T>);
        deserialize_wrapped!([T: Deserialize<'de>] $cell<T> => T, $cell::new, |$this| $reuse);

        impl<T: Serialize + ?Sized> Serialize for $cell<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::around(T::WIRE_LAYOUT);

            write_methods!(|this, encoder| {
                $enter(this, || {
                    let guard = this.$guard().map_err(|_| fault!(Unsupported, $refusal))?;
                    encoder.write_as::<T, FIXED>(&guard)
                })
            });
        }
    };
}

/// A `RefCell` may be borrowed again, so a cycle through it ends at `max_depth`.
#[inline]
fn reenter<C: ?Sized>(_: &C, write: impl FnOnce() -> Result<()>) -> Result<()> {
    write()
}

guarded!(RefCell, reenter, try_borrow, "the RefCell is mutably borrowed", |this| Some(
    this.get_mut()
));

#[cfg(feature = "std")]
mod locks {
    use super::*;
    use std::sync::{Mutex, RwLock};

    /// Runs `write`, which takes `lock`. It fails if `lock` is being written further out, where taking
    /// it again would wait for ever.
    #[inline]
    fn enter_once<L: Serialize + ?Sized>(
        lock: &L,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if const { !L::WIRE_LAYOUT.size.may_recurse } {
            return write();
        }
        packline_wire::stack::unless_entered(lock, write).unwrap_or_else(|| {
            Err(fault!(
                LimitExceeded,
                "a lock's value contains that lock, so it exceeds any max_depth"
            ))
        })
    }

    guarded!(Mutex, enter_once, lock, "the Mutex is poisoned", |this| this.get_mut().ok());
    guarded!(RwLock, enter_once, read, "the RwLock is poisoned", |this| this.get_mut().ok());
}

#[allow(unused_macros, reason = "a target may have no atomics")]
macro_rules! atomic {
    ($atomic:ident $value:ty) => {
        const _: () = {
            use core::sync::atomic::{Ordering, $atomic};

    fixed_width!([] $atomic);
    serialize_through!([] $atomic => $value, |this| &this.load(Ordering::Relaxed));
    deserialize_wrapped!([] $atomic => $value, $atomic::new, |this| Some(this.get_mut()));
        };
    };
}

crate::atomics::for_each_atomic!(atomic);
