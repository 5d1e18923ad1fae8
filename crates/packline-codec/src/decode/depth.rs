//! Going deeper without exhausting the stack.

use super::{Decoder, Source};
use crate::{Config, Result, limits};
use packline_wire::stack;

/// The stack that decoding may use for each level of `max_depth`. At the default it comes to
/// 1.5 MiB, which leaves the caller a quarter of a 2 MiB thread.
const STACK_PER_LEVEL: usize = 12 << 10;
/// The copies of a value that the frames which decode it may hold.
const STACK_COPIES: usize = if cfg!(debug_assertions) { 16 } else { 4 };

/// The stack that a call may use.
#[inline(always)]
pub(super) fn stack_budget(config: &Config) -> usize {
    limits::stack_levels(config).saturating_mul(STACK_PER_LEVEL)
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Runs `read` one level deeper, for items that take `size` bytes of memory. The level began
    /// at `start`.
    #[inline(always)]
    pub fn nested<R>(
        &mut self,
        size: usize,
        start: usize,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        if let Err(error) = self.limits.enter(size) {
            return Err(error.at(start));
        }
        let outcome = read(self);
        self.limits.leave(size);
        outcome
    }

    /// The levels of `max_depth` that are left.
    #[inline(always)]
    pub fn levels_left(&self) -> usize {
        self.limits.levels
    }

    /// Refuses to go on unless the stack can take the frames that build a value of `size` bytes.
    #[inline(always)]
    pub fn check_stack(&self, size: usize) -> Result<()> {
        let needed = if size <= 256 { 0 } else { size.saturating_mul(STACK_COPIES) };
        if stack::position() < self.stack_floor.saturating_add(needed) {
            return Err(limits::too_large().at(self.position()));
        }
        Ok(())
    }

    /// Runs `read` behind a pointer to a `T`. If it `builds` one, it does so in a frame of its own,
    /// which must not exist before the stack is known to have room for it.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn behind_pointer<T, R>(
        &mut self,
        builds: bool,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        self.check_stack(if builds { size_of::<T>() } else { 0 })?;
        self.nested(size_of::<T>(), self.position(), |decoder| decoder.apart_if_large::<T, _>(read))
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn apart_if_large<T, R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        #[inline(never)]
        fn apart<D, R>(decoder: &mut D, read: impl FnOnce(&mut D) -> R) -> R {
            read(decoder)
        }
        if const { size_of::<T>() > 4096 } { apart(self, read) } else { read(self) }
    }
}
