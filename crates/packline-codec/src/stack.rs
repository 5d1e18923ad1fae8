//! Staying within the machine stack.
//!
//! A debug build copies a value several times on its way out of each function. So a large value is
//! built where it will stay, and what cannot avoid copies first checks that they fit.

use crate::Result;
use crate::limits::{stack_levels, too_large};
use packline_wire::stack::position;

pub(crate) const DEBUG: bool = cfg!(debug_assertions);

/// The stack that decoding may use for each level of `max_depth`. At the default it comes to
/// 1.5 MiB, which leaves the caller a quarter of a 2 MiB thread.
const PER_LEVEL: usize = 12 << 10;

/// The stack that decoding may use with this `max_depth`.
#[inline(always)]
pub(crate) fn allowance(max_depth: usize) -> usize {
    stack_levels(max_depth).saturating_mul(PER_LEVEL)
}

/// Whether a value of `size` bytes is too large to pass from function to function.
#[inline(always)]
pub(crate) const fn is_large(size: usize) -> bool {
    size > if DEBUG { 128 } else { 4096 }
}

/// How many copies of a large value are on the stack while it is decoded to its place.
#[derive(Clone, Copy)]
pub struct Copies {
    /// While its parts are read.
    pub(crate) held: usize,
    /// At the worst moment.
    pub(crate) peak: usize,
}

impl Copies {
    /// Each part is read straight to its place, as in a struct or an array.
    pub const NONE: Self = Self { held: 0, peak: 0 };
    /// The parts are read to the stack and then moved, since Rust cannot build an enum in place.
    pub const STAGED: Self = Self { held: 1, peak: if DEBUG { 4 } else { 3 } };
    /// It is returned by a function that we do not know, such as a hand-written `deserialize`.
    pub const RETURNED: Self =
        Self { held: if DEBUG { 6 } else { 1 }, peak: if DEBUG { 10 } else { 3 } };
    /// It is read to the stack and then passed to a collection.
    pub(crate) const INSERTED: Self = Self { held: 1, ..Self::RETURNED };
    /// The standard library builds a B-tree of them. Measured with Rust 1.95.
    #[cfg(feature = "alloc")]
    pub(crate) const TREE_MAP: Self = Self { held: 1, peak: if DEBUG { 17 } else { 4 } };
    #[cfg(feature = "alloc")]
    pub(crate) const TREE_SET: Self = Self { held: 1, peak: if DEBUG { 21 } else { 5 } };

    /// With the copy that decoding in place holds until it replaces the old value.
    pub(crate) const fn and_one_more(self) -> Self {
        Self { peak: self.peak + (self.peak > 0) as usize, ..self }
    }
}

/// Watches the stack pointer. It counts each byte of stack `WEIGHT` times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackGuard<const WEIGHT: usize> {
    /// The stack, which grows downwards, must stay above this address.
    floor: usize,
    /// The levels that are left outside all pointers; `usize::MAX` inside a large value there.
    outermost: usize,
}

impl<const WEIGHT: usize> StackGuard<WEIGHT> {
    /// Allows `bytes` from here on, for a value that has `levels` left.
    #[inline(always)]
    pub(crate) fn new(bytes: usize, levels: usize) -> Self {
        Self { floor: position().saturating_sub(bytes / WEIGHT), outermost: levels }
    }

    /// As `new` with the `allowance` of `levels`, in fewer instructions.
    #[inline(always)]
    pub(crate) fn for_levels(levels: usize) -> Self {
        let bytes = stack_levels(levels).saturating_mul(PER_LEVEL / WEIGHT);
        Self { floor: position().saturating_sub(bytes), outermost: levels }
    }

    /// The bytes that are still allowed.
    #[inline(always)]
    pub(crate) fn left(&self) -> usize {
        position().saturating_sub(self.floor).saturating_mul(WEIGHT)
    }

    /// Fails unless `bytes` more are allowed.
    #[inline(always)]
    pub(crate) fn check(&self, bytes: usize) -> Result<()> {
        if position() < self.floor.saturating_add(bytes / WEIGHT) {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    /// The guard for the inside of a large value of `size` bytes, met with `levels` left. Fails unless
    /// that many `copies` of it fit.
    pub(crate) fn inside(mut self, size: usize, copies: usize, levels: usize) -> Result<Self> {
        // The caller holds a value that is behind no pointer on its own stack. Where that takes more
        // than the default allowance, it must have a larger stack than we assume.
        if levels == self.outermost {
            let callers = size.saturating_mul(if DEBUG { 16 } else { 8 });
            if callers > allowance(0) {
                self.floor = self.floor.saturating_sub(callers / WEIGHT);
            }
            self.outermost = usize::MAX;
        }
        self.check(size.saturating_mul(copies)).map(|()| self)
    }

    /// Counts each byte once, for a guard that was made with `bytes`.
    #[inline(always)]
    pub(crate) fn unweighted(self, bytes: usize) -> Self {
        Self { floor: self.floor.saturating_sub(bytes - bytes / WEIGHT), ..self }
    }

    /// Counts `bytes` as used, although they are not on this stack.
    pub(crate) fn charge(self, bytes: usize) -> Self {
        Self { floor: self.floor.saturating_add(bytes / WEIGHT), ..self }
    }
}

/// Runs `work` in a stack frame of its own, which exists only meanwhile.
#[inline(never)]
pub fn own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Runs the code of one variant of an enum. A debug build gives each variable of a function its own
/// stack, so there the variants must be separate functions.
#[cfg_attr(debug_assertions, inline(never))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn variant_frame<C, A, R>(
    coder: &mut C,
    argument: A,
    variant: impl FnOnce(&mut C, A) -> Result<R>,
) -> Result<R> {
    variant(coder, argument)
}
