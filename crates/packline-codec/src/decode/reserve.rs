//! The decoder's methods that charge `max_alloc` and size allocations.

use super::memory::{FREE_RESERVE, PER_INPUT_BYTE};
use super::{Decoder, Source};
use crate::Result;

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Charges `max_alloc` for `count` items of `size` bytes, of a value that began at `start`.
    #[inline]
    pub fn charge(&mut self, count: usize, size: usize, start: usize) -> Result<()> {
        self.memory.charge(count, size, start)
    }

    /// What is left of `max_alloc`.
    #[inline]
    pub fn alloc_left(&self) -> usize {
        self.memory.left()
    }

    /// Runs `read` for a value that is dropped again, and so need only fit what is left by itself.
    #[inline]
    pub fn without_charge<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.memory;
        let outcome = read(self);
        self.memory = before;
        outcome
    }

    /// How many of `wanted` more items of `size` bytes to make room for, with `done` decoded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn portion_len(&mut self, wanted: usize, size: usize, done: usize) -> usize {
        if wanted <= FREE_RESERVE.saturating_sub(self.memory.reserved) / size.max(1) {
            return wanted;
        }
        let received = self.position().saturating_add(self.source.window().rest().len());
        large_portion_len(wanted, size, done, received, self.memory.reserved)
    }

    /// Runs `read` while `bytes` are reserved for it to fill.
    #[inline(always)]
    pub fn reserving<R>(&mut self, bytes: usize, read: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.memory.reserved;
        self.memory.reserved = before.saturating_add(bytes);
        let outcome = read(self);
        self.memory.reserved = before;
        outcome
    }
}

#[inline(never)]
fn large_portion_len(
    wanted: usize,
    size: usize,
    done: usize,
    received: usize,
    reserved: usize,
) -> usize {
    let budget = received.saturating_mul(PER_INPUT_BYTE).saturating_add(FREE_RESERVE);
    match budget.saturating_sub(reserved).checked_div(size) {
        // Half is left for the levels below.
        Some(affordable) if affordable < wanted => (affordable / 2).max(done).clamp(1, wanted),
        _ => wanted,
    }
}
