//! The limits that hold in both directions, so that nothing is written that cannot be read back.

use crate::{Config, Error, Result};

/// Bounds the sizes of the values that lie inside one another. Decoding may keep 18 copies of each on
/// the stack and still stay within its allowance.
const NESTED_BYTES_PER_LEVEL: usize = 640;

/// What is left of those limits for the value at hand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) levels: usize,
    /// Each level of a large type keeps copies of it on the stack while it is decoded.
    nested_bytes: usize,
    empty_elements: usize,
}

/// The levels that the stack must have room for. A low `max_depth` does not shrink that room.
#[inline(always)]
pub(crate) fn stack_levels(max_depth: usize) -> usize {
    max_depth.max(Config::DEFAULT_DEPTH)
}

/// What a level of a type of `size` bytes takes from `nested_bytes`. The cap lets a few levels of
/// any type through, since one large buffer in a box is common.
#[inline(always)]
fn level_cost(size: usize) -> usize {
    if size <= 256 { 0 } else { size.min(16 << 10) }
}

impl Limits {
    #[inline(always)]
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            levels: config.max_depth(),
            nested_bytes: stack_levels(config.max_depth()).saturating_mul(NESTED_BYTES_PER_LEVEL),
            // On a small target `usize::MAX` also stands for every longer count; see `to_len`.
            empty_elements: config
                .max_empty_elements()
                .min(usize::MAX - usize::from(usize::BITS < 64)),
        }
    }

    /// Goes into a pointer or a collection whose items take `size` bytes of memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&mut self, size: usize) -> Result<()> {
        if self.levels == 0 {
            return Err(too_deep());
        }
        self.hold(size)?;
        self.levels -= 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave(&mut self, size: usize) {
        self.levels += 1;
        self.release(size);
    }

    /// The part of `enter` that depends on the size.
    #[inline(always)]
    pub(crate) fn hold(&mut self, size: usize) -> Result<()> {
        self.nested_bytes =
            self.nested_bytes.checked_sub(level_cost(size)).ok_or_else(too_large)?;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn release(&mut self, size: usize) {
        self.nested_bytes += level_cost(size);
    }

    /// What is left of `max_empty_elements`.
    #[inline(always)]
    pub(crate) fn empty_left(&self) -> usize {
        self.empty_elements
    }

    /// Refuses `count` elements without bytes before the first is made.
    #[inline(always)]
    pub(crate) fn expect_empty(&self, count: usize) -> Result<()> {
        if count > self.empty_elements { Err(too_many_empty()) } else { Ok(()) }
    }

    #[inline(always)]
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

/// The error of the stack's allowance.
#[cold]
#[inline(never)]
pub fn too_large() -> Error {
    fault!(
        LimitExceeded,
        "nested values need more stack than max_depth allows";
        "box their large fields, or use Config::with_max_depth on a larger stack",
    )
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
