//! Going deeper without exhausting the stack.

use super::{Decoder, Source};
use crate::Result;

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

    /// Fails unless the stack has room for code of others to return a value of `size` bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_stack(&self, size: usize) -> Result<()> {
        const COPIES: usize = if cfg!(debug_assertions) { 16 } else { 4 };
        let needed = if size <= 256 { 0 } else { size.saturating_mul(COPIES) };
        self.stack.check(needed).map_err(|error| error.at(self.position()))
    }

    /// Runs `read` one level deeper, behind a pointer to a `T`.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn behind_pointer<T, R>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        self.check_stack(0)?;
        self.nested(size_of::<T>(), self.position(), read)
    }
}
