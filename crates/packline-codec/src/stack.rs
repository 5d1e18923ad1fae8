//! Staying within the machine stack.
//!
//! One rule, from sizes alone, bounds the large values that pass through the stack. Behind it, a check of
//! the stack pointer catches what sizes do not show: the frames of functions, and the copies that an
//! unoptimised build makes.

use crate::{Config, Error, Result};
use packline_wire::SMALL;
use packline_wire::stack::{bottom, position, with_local};

/// A caller that holds a very large outermost value must have a larger stack than we assume. That value
/// adds room for this many copies of itself.
const OUTERMOST_COPIES: usize = 16;

/// How a decoded value gets to its place, which tells what it takes from the stack.
#[derive(Clone, Copy)]
pub enum Built {
    /// Each part is read straight to its place, as in a struct or an array.
    Direct,
    /// The parts are read to the stack and then moved, since Rust cannot build an enum in place.
    Staged,
    /// `deserialize` returns it. The type has the documented methods, and none of the hidden ones.
    Returned,
}

/// The stack that decoding may use with this `max_depth`. Up to the default it is 1.5 MiB, which leaves the
/// caller a quarter of a 2 MiB thread.
#[inline]
pub(crate) fn allowance(max_depth: usize) -> usize {
    max_depth.max(Config::DEFAULT_DEPTH).saturating_mul(12 << 10)
}

/// Whether a value of `size` bytes counts towards the rule.
#[inline]
pub(crate) const fn is_large(size: usize) -> bool {
    size > 256
}

/// The stack that other people's code may take to move a value of `size` bytes: 2.5 copies, or 9 in a debug
/// build, where each move is a copy.
#[inline]
pub(crate) fn headroom(size: usize) -> usize {
    size.saturating_mul(if cfg!(debug_assertions) { 18 } else { 5 }) / 2
}

/// What is left of the stack. It counts each byte of frames `FACTOR` times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stack<const FACTOR: usize> {
    /// What the rule has left.
    unclaimed: usize,
    /// The stack, which grows downwards, must stay above this address.
    floor: usize,
    /// The levels that are left at the outermost value. `usize::MAX` inside it, so that it adds room only once.
    outermost_levels: usize,
}

impl<const FACTOR: usize> Stack<FACTOR> {
    /// Allows `bytes` from here on, for a value that has `levels` of `max_depth` left.
    #[inline]
    pub(crate) fn new(bytes: usize, levels: usize) -> Self {
        let floor = position().saturating_sub(bytes / FACTOR);
        Self { unclaimed: bytes, floor, outermost_levels: levels }
    }

    /// The bytes that are still allowed.
    #[inline]
    pub(crate) fn left(&self) -> usize {
        position().saturating_sub(self.floor).saturating_mul(FACTOR)
    }

    /// Fails unless `bytes` more are allowed.
    #[inline]
    pub(crate) fn check(&self, bytes: usize) -> Result<()> {
        let fits = position() >= self.floor.saturating_add(bytes / FACTOR);
        if fits { Ok(()) } else { Err(too_large()) }
    }

    /// The stack inside a large value of `size` bytes, met with `levels` left. One that is built in place
    /// is here only because its caller takes it by value.
    pub(crate) fn enter_large(mut self, size: usize, built: Built, levels: usize) -> Result<Self> {
        if levels == self.outermost_levels {
            self.outermost_levels = usize::MAX;
            if size > allowance(0) / OUTERMOST_COPIES {
                self = self.extended(size.saturating_mul(OUTERMOST_COPIES));
            }
        }
        if let Built::Direct = built {
            return self.check(size).map(|()| self);
        }
        // The rule: room for four copies, of which one stays while the parts are read.
        if size > self.unclaimed / 4 {
            return Err(too_large());
        }
        self.unclaimed -= size;
        self.check(headroom(size)).map(|()| self)
    }

    /// Allows `bytes` more, as far as the thread has them.
    #[cold]
    fn extended(self, bytes: usize) -> Self {
        // A coroutine's stack lies elsewhere. The margin is for the frames between two checks.
        let bottom =
            bottom().filter(|&bottom| bottom < position()).map_or(0, |bottom| bottom + (64 << 10));
        let floor = self.floor.saturating_sub(bytes / FACTOR).max(bottom).min(self.floor);
        Self { unclaimed: self.unclaimed.saturating_add(bytes), floor, ..self }
    }

    /// Counts `bytes` as used, although they are not on this stack.
    pub(crate) fn charge(self, bytes: usize) -> Self {
        Self { floor: self.floor.saturating_add(bytes / FACTOR), ..self }
    }

    /// Counts each byte once, for a stack that was made with `bytes`.
    #[inline]
    pub(crate) fn with_full_allowance(self, bytes: usize) -> Self {
        Self { floor: self.floor.saturating_sub(bytes - bytes / FACTOR), ..self }
    }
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

/// Runs `work` in a stack frame of its own, which exists only meanwhile.
#[inline(never)]
pub fn own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Calls `work` without inlining it. As an argument, and not a capture, `coder` is known to overlap nothing.
#[inline(never)]
pub(crate) fn outlined<C, A, R>(
    coder: &mut C,
    argument: A,
    work: impl FnOnce(&mut C, A) -> R,
) -> R {
    work(coder, argument)
}

/// Runs `work` in a function of its own, which all callers share. Each side of the call has its own copy of
/// `coder`, whose address so never escapes, and whose cursor can stay in registers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn outlined_with_copy<C, R>(coder: &mut C, work: impl FnOnce(&mut C) -> R) -> R {
    #[inline(never)]
    fn shared<C, R>(coder: &mut C, work: impl FnOnce(&mut C) -> R) -> R {
        if SMALL { work(coder) } else { with_local(coder, work) }
    }
    if SMALL { shared(coder, work) } else { with_local(coder, |copy| shared(copy, work)) }
}

/// Runs the code of one variant of an enum. A debug build gives each variable of a function its own
/// stack, so there the variants must be separate functions. That holds for all of them even if it is
/// optimised: a variant that was inlined would keep its copy on the stack while another is read.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn variant_frame<C, A, R>(
    coder: &mut C,
    argument: A,
    variant: impl FnOnce(&mut C, A) -> Result<R>,
) -> Result<R> {
    variant(coder, argument)
}
