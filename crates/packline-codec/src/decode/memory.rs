//! The heap that a value may hold, and how much is allocated before the data for it has been read.
//!
//! A length in the input may be false. So a collection is allocated whole only if that is little, or
//! little beside the input; otherwise it grows in batches as its elements arrive.

use super::{Decoder, Source};
use crate::layout::Size;
use crate::limits::too_much_memory;
use crate::{Config, Result};

/// What may be reserved ahead of decoded data, over all levels: this, and `PER_INPUT_BYTE` for each
/// byte received.
pub(super) const FREE_RESERVE: usize = 60 << 10;
const PER_INPUT_BYTE: usize = 32 - INNERMOST_PER_BYTE;
/// The part of those 32 bytes that is set aside for a sequence of elements of bounded size. Only one
/// is open at a time, so it need not be counted in `reserved`.
const INNERMOST_PER_BYTE: usize = 8;

/// Whether a `Vec<T>` may be allocated whole, once its count is known to fit the unread input.
pub(super) const fn is_backed_by_input<T>(size: Size) -> bool {
    size.max.is_some() && size_of::<T>() <= size.min.saturating_mul(INNERMOST_PER_BYTE)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    /// What is left of `max_alloc`.
    left: usize,
    /// Reserved by the collections that are open.
    reserved: usize,
}

impl Memory {
    #[inline(always)]
    pub(super) fn new(config: &Config) -> Self {
        Self { left: config.max_alloc().min(isize::MAX as usize), reserved: 0 }
    }

    #[inline(always)]
    pub(super) fn left(&self) -> usize {
        self.left
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, count: usize, size: usize, start: usize) -> Result<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.left.checked_sub(bytes));
        self.left = left.ok_or_else(|| too_much_memory(start))?;
        Ok(())
    }
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Charges `max_alloc` for `count` items of `size` bytes, of a value that began at `start`.
    #[inline(always)]
    pub fn charge(&mut self, count: usize, size: usize, start: usize) -> Result<()> {
        self.memory.charge(count, size, start)
    }

    /// What is left of `max_alloc`.
    #[inline(always)]
    pub(crate) fn alloc_left(&self) -> usize {
        self.memory.left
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
    pub fn batch_len(&mut self, wanted: usize, size: usize, done: usize) -> usize {
        if wanted <= FREE_RESERVE.saturating_sub(self.memory.reserved) / size.max(1) {
            return wanted;
        }
        let received = self.position().saturating_add(self.source.window().rest().len());
        large_batch_len(wanted, size, done, received, self.memory.reserved)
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
fn large_batch_len(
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
