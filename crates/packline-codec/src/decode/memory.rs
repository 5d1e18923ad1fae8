//! The heap that a value may hold, and how much is allocated before the data for it has been read.
//!
//! A length in the input may be false. So a collection is allocated whole only if that is little, or
//! little beside the input; otherwise it grows in portions as its elements arrive.

use crate::layout::Size;
use crate::limits::too_much_memory;
use crate::{Config, Result};

/// What may be reserved ahead of decoded data, over all levels: this, and `PER_INPUT_BYTE` for each
/// byte received.
pub(super) const FREE_RESERVE: usize = 60 << 10;
pub(super) const PER_INPUT_BYTE: usize = 32 - INNERMOST_PER_BYTE;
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
    pub(super) reserved: usize,
}

impl Memory {
    #[inline]
    pub(super) fn new(config: &Config) -> Self {
        Self { left: config.max_alloc().min(isize::MAX as usize), reserved: 0 }
    }

    #[inline]
    pub(super) fn left(&self) -> usize {
        self.left
    }

    #[inline]
    pub(super) fn charge(&mut self, count: usize, size: usize, start: usize) -> Result<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.left.checked_sub(bytes));
        self.left = left.ok_or_else(|| too_much_memory(start))?;
        Ok(())
    }
}
