//! Going deeper without exhausting the stack.

use super::{Decoder, Source};
use crate::Result;
use crate::stack::{Built, Stack, headroom, is_large, outlined};

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Runs `read` one level deeper. The level began at `start`.
    #[inline(always)]
    pub fn nested<R>(
        &mut self,
        start: usize,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        self.enter(start)?;
        let outcome = read(self);
        self.leave(outcome)
    }

    /// As `nested`, in two calls, so that no closure stands in the way of inlining.
    #[inline]
    pub(crate) fn enter(&mut self, start: usize) -> Result<()> {
        self.limits.enter().map_err(|error| error.at(start))
    }

    #[inline]
    pub(crate) fn leave<R>(&mut self, outcome: R) -> R {
        self.limits.leave();
        outcome
    }

    /// The levels of `max_depth` that are left.
    #[inline]
    pub fn levels_left(&self) -> usize {
        self.limits.levels
    }

    /// Fails unless the stack has room for code of others to move a value of `size` bytes.
    #[inline]
    pub fn check_stack(&self, size: usize) -> Result<()> {
        let needed = if is_large(size) { headroom(size) } else { 0 };
        self.stack.check(needed).map_err(|error| error.at(self.position()))
    }

    /// Runs `read` one level deeper, behind a pointer.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn behind_pointer<R>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        self.check_stack(0)?;
        self.nested(self.position(), read)
    }

    /// Runs `read`, which passes a `T` through the stack. A large one must have room there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn moving<T, R>(&mut self, read: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        if const { is_large(size_of::<T>()) } {
            self.on_stack(size_of::<T>(), Built::Staged, (), |decoder, ()| read(decoder))
        } else {
            read(self)
        }
    }

    /// Runs `read` in a frame of its own, if the stack has room for a large value of `size` bytes.
    pub(super) fn on_stack<A, R>(
        &mut self,
        size: usize,
        built: Built,
        argument: A,
        read: impl FnOnce(&mut Self, A) -> Result<R>,
    ) -> Result<R> {
        /// Puts the outer stack back without a variable for the result, which may be large.
        struct Restore<'a, S>(&'a mut Decoder<S>, Stack<1>);

        impl<S> Drop for Restore<'_, S> {
            fn drop(&mut self) {
                self.0.stack = self.1;
            }
        }

        let (outer, start) = (self.stack, self.position());
        match outer.enter_large(size, built, self.limits.levels) {
            Ok(inner) => self.stack = inner,
            Err(error) => return Err(error.at(start)),
        }
        let restore = Restore(self, outer);
        outlined(restore.0, argument, read)
    }
}
