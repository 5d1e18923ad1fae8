//! The bodies of a store that are open, and the lengths that wait for more room.

use crate::varint;
use core::mem::MaybeUninit;

pub(crate) const MOST_WAITING: usize = 16;

/// A length that needs more than the one byte it has.
#[derive(Clone, Copy)]
pub(crate) struct Widening {
    /// Where that byte is in the store's memory.
    pub(crate) at: usize,
    /// The writer's position at the start of the body.
    pub(crate) position: usize,
    pub(crate) len: usize,
}

impl Widening {
    pub(crate) fn extra(&self) -> usize {
        varint::len(self.len as u64) - 1
    }
}

pub(crate) struct Bodies {
    pub(crate) open: usize,
    /// The first `waiting` are initialised. Clearing the rest would slow every small encode.
    pub(crate) widenings: [MaybeUninit<Widening>; MOST_WAITING],
    pub(crate) waiting: usize,
}

impl Bodies {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { open: 0, widenings: [const { MaybeUninit::uninit() }; MOST_WAITING], waiting: 0 }
    }

    pub(crate) fn waiting(&self) -> &[Widening] {
        // SAFETY: the invariant of `widenings`.
        unsafe { self.widenings[..self.waiting].assume_init_ref() }
    }
}
