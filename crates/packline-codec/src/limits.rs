//! The limits that hold in both directions, so that nothing is written that cannot be read back.

use crate::{Config, Error, Result};

/// What is left of those limits for the value at hand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// What is left of `max_depth`.
    pub(crate) levels: usize,
    empty_elements: usize,
}

impl Limits {
    #[inline]
    pub(crate) fn new(config: &Config) -> Self {
        // On a small target `usize::MAX` also stands for every longer count; see `to_len`.
        let most = usize::MAX - usize::from(usize::BITS < 64);
        Self { levels: config.max_depth(), empty_elements: config.max_empty_elements().min(most) }
    }

    /// Goes into a pointer or a collection.
    #[inline]
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.levels = self.levels.checked_sub(1).ok_or_else(too_deep)?;
        Ok(())
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        self.levels += 1;
    }

    /// What is left of `max_empty_elements`.
    #[inline]
    pub(crate) fn empty_left(&self) -> usize {
        self.empty_elements
    }

    /// Refuses `count` elements without bytes before the first is made.
    #[inline]
    pub(crate) fn expect_empty(&self, count: usize) -> Result<()> {
        if count > self.empty_elements { Err(too_many_empty()) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn count_empty(&mut self, count: usize) -> Result<()> {
        self.empty_elements = self.empty_elements.checked_sub(count).ok_or_else(too_many_empty)?;
        Ok(())
    }
}

/// The error of `max_depth`.
#[cold]
#[inline(never)]
pub fn too_deep() -> Error {
    fault!(LimitExceeded, "nesting exceeds max_depth"; "see Config::with_max_depth")
}

#[cold]
#[inline(never)]
fn too_many_empty() -> Error {
    fault!(
        LimitExceeded,
        "elements that take no bytes exceed max_empty_elements";
        "see Config::with_max_empty_elements",
    )
}

/// The error of `max_alloc`.
#[cold]
#[inline(never)]
pub fn too_much_memory(offset: usize) -> Error {
    fault!(LimitExceeded, "the value's memory exceeds max_alloc"; "see Config::with_max_alloc")
        .at(offset)
}
