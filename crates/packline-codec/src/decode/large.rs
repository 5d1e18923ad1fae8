//! Reading values that may be large, without passing them from function to function.
//!
//! A debug build gives stack to the variables of a branch that is never taken, too. So each function
//! here that chooses by size leaves the code for small values to another.

use super::{Decoder, Deserialize, Source, read_layout};
use crate::Result;
use crate::raw::Filled;
use crate::stack::{Copies, StackGuard, is_large, own_frame};
use core::mem::MaybeUninit;

/// Whether a `T` that has a place is built there even if it is small. A struct that is returned keeps
/// its fields live across calls, and the compiler may join them in memory, with loads that stall.
/// Plain memory and groups of varints have their own shortcuts.
pub(super) const fn has_own_place<'de, T: Deserialize<'de>>() -> bool {
    let layout = T::WIRE_LAYOUT;
    layout.is_built_in_place
        && layout.raw.is_none()
        && layout.size.min > 0
        && !layout.size.is_varint_group()
        && !packline_wire::SMALL
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Builds a value in `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        if const { is_large(size_of::<T>()) } {
            self.read_large_into::<T, FIXED>(place)
        } else if const { has_own_place::<T>() && T::WIRE_LAYOUT.size.is_heavy() } {
            self.read_heavy_into::<T, FIXED>(place)
        } else if const { has_own_place::<T>() } {
            T::deserialize_into::<FIXED, S>(self, place)
        } else {
            self.read_small_into::<T, FIXED>(place)
        }
    }

    /// Calls the impl without forced inlining, so that callers can share a heavy type's code.
    #[inline]
    fn read_heavy_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        T::deserialize_into::<FIXED, S>(self, place)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_small_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        self.read_small::<T, FIXED>().map(|value| Filled::new(place, value))
    }

    fn read_large_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        if let Some(raw) = const { read_layout::<T, FIXED>().bulk() }
            && let Some(run) = raw.take_run(self.source.window(), 1)
        {
            return Ok(run.fill(place));
        }
        self.fail_if_raw::<T, FIXED>()?;
        let start = self.position();
        self.with_room_for(size_of::<T>(), T::WIRE_LAYOUT.copies.peak, |decoder| {
            T::deserialize_into::<FIXED, S>(decoder, place)
        })
        .map_err(|error| error.at(start))
    }

    /// Reads a `T` to the stack, and puts what `wrap` makes of it in `place`.
    pub fn read_staged<'p, T: Deserialize<'de>, const FIXED: bool, W>(
        &mut self,
        place: &'p mut MaybeUninit<W>,
        wrap: impl FnOnce(Filled<'_, T>) -> W,
    ) -> Result<Filled<'p, W>> {
        let mut stage = MaybeUninit::uninit();
        let inner = self.read_into::<T, FIXED>(&mut stage)?;
        Ok(Filled::build(place, || wrap(inner)))
    }

    /// Reads a large value to the stack, and gives it to `finish`.
    pub(super) fn read_large_then<T: Deserialize<'de>, const FIXED: bool, R>(
        &mut self,
        finish: impl FnOnce(&mut Self, Filled<'_, T>) -> Result<R>,
    ) -> Result<R> {
        self.with_room_for(size_of::<T>(), 1, |decoder| {
            let mut stage = MaybeUninit::uninit();
            let value = decoder.read_large_into::<T, FIXED>(&mut stage)?;
            own_frame(|| finish(decoder, value))
        })
    }

    pub(super) fn read_large<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        self.read_large_then::<T, FIXED, T>(|_, value| Ok(value.take()))
    }

    /// Reads a new value and puts it in the place of `target`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn replace<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        target: &mut T,
    ) -> Result<()> {
        if const { is_large(size_of::<T>()) } {
            self.read_large_then::<T, FIXED, ()>(|_, value| {
                value.assign_to(target);
                Ok(())
            })
        } else {
            self.replace_small::<T, FIXED>(target)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace_small<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        target: &mut T,
    ) -> Result<()> {
        *target = self.read_small::<T, FIXED>()?;
        Ok(())
    }

    /// Reads a value and drops it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn discard<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        if const { is_large(size_of::<T>()) } {
            self.read_large_then::<T, FIXED, ()>(|_, _| Ok(()))
        } else {
            self.discard_small::<T, FIXED>()
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn discard_small<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        self.read_small::<T, FIXED>().map(drop)
    }

    /// Runs `read`, which makes `copies` of a `T`. If that is large, it must have room on the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn copying<T, R>(
        &mut self,
        copies: Copies,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        if const { is_large(size_of::<T>()) } {
            self.with_room_for(size_of::<T>(), copies.peak, read)
        } else {
            read(self)
        }
    }

    /// Runs `read` in a frame of its own, once the stack is known to have room for that many `copies`
    /// of a large value of `size` bytes.
    fn with_room_for<R>(
        &mut self,
        size: usize,
        copies: usize,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        /// Puts the outer guard back without a variable for the result, which may be large.
        struct Restore<'a, S>(&'a mut Decoder<S>, StackGuard<1>);

        impl<S> Drop for Restore<'_, S> {
            fn drop(&mut self) {
                self.0.stack = self.1;
            }
        }

        let (outer, start) = (self.stack, self.position());
        self.stack =
            outer.inside(size, copies, self.limits.levels).map_err(|error| error.at(start))?;
        let restore = Restore(self, outer);
        own_frame(|| read(restore.0))
    }
}
