//! A global allocator that counts per thread, so that tests can run side by side.
//! A test binary installs it by including this file with `#[path]`.
#![allow(unsafe_code, reason = "GlobalAlloc is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What a thread did with the heap during [`measure`].
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    /// Allocations and reallocations.
    pub calls: usize,
    /// Bytes allocated and not freed.
    pub live: isize,
    /// The most that `live` has been.
    pub peak: isize,
}

const UNUSED: Usage = Usage { calls: 0, live: 0, peak: 0 };

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(UNUSED) };
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(UNUSED);
    let result = work();
    (result, USAGE.get())
}

fn record(calls: usize, bytes: isize) {
    let usage = USAGE.get();
    let live = usage.live.saturating_add(bytes);
    USAGE.set(Usage { calls: usage.calls + calls, live, peak: usage.peak.max(live) });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged, and `record` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        // SAFETY: the caller upholds the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(1, size as isize - layout.size() as isize);
        // SAFETY: the caller upholds the same contract, and `block` came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }
}
