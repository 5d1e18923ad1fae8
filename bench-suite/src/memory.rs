//! Counts allocations and peak heap use, in a program whose global allocator is [`Counting`].

#![allow(unsafe_code, reason = "a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};

static WATCHING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// What some work asked of the allocator.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Blocks allocated or resized.
    pub allocations: usize,
    /// The most bytes held at once, beyond those held at the start.
    pub peak: usize,
}

/// Watches the allocator during `work`.
pub fn usage(work: impl FnOnce()) -> Usage {
    let usage = watch(work);
    let probe = watch(|| drop(black_box(Box::new(0u8))));
    assert_ne!(probe.allocations, 0, "the global allocator is not `memory::Counting`");
    usage
}

fn watch(work: impl FnOnce()) -> Usage {
    ALLOCATIONS.store(0, Relaxed);
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    WATCHING.store(true, Relaxed);
    work();
    WATCHING.store(false, Relaxed);
    Usage { allocations: ALLOCATIONS.load(Relaxed), peak: PEAK.load(Relaxed).unsigned_abs() }
}

/// The system allocator, behind one untaken branch unless [`usage`] is watching.
///
/// `REPEATABLE` starts all but small blocks on a page boundary, because the instructions that
/// `memcpy` runs depend on its addresses. That is for counting, and would distort times.
pub struct Counting<const REPEATABLE: bool>;

// SAFETY: every call goes to `System`. `placed` only raises the alignment, and gives the same
// layout when a block is freed as when it was allocated.
unsafe impl<const REPEATABLE: bool> GlobalAlloc for Counting<REPEATABLE> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the callee's.
        unsafe {
            if counts(REPEATABLE) {
                counted_alloc(placed(layout, REPEATABLE), false)
            } else {
                System.alloc(layout)
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the callee's.
        unsafe {
            if counts(REPEATABLE) {
                counted_alloc(placed(layout, REPEATABLE), true)
            } else {
                System.alloc_zeroed(layout)
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the callee's.
        unsafe {
            if counts(REPEATABLE) {
                counted_dealloc(block, placed(layout, REPEATABLE));
            } else {
                System.dealloc(block, layout);
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is the callee's, and makes `size` valid at this alignment.
        unsafe {
            if counts(REPEATABLE) {
                let new = Layout::from_size_align_unchecked(size, layout.align());
                counted_realloc(block, placed(layout, REPEATABLE), placed(new, REPEATABLE))
            } else {
                System.realloc(block, layout, size)
            }
        }
    }
}

#[inline]
fn counts(repeatable: bool) -> bool {
    repeatable || WATCHING.load(Relaxed)
}

#[inline]
fn placed(layout: Layout, repeatable: bool) -> Layout {
    if repeatable && layout.size() > 128 { layout.align_to(4096).unwrap_or(layout) } else { layout }
}

fn note_allocation(growth: isize) {
    ALLOCATIONS.fetch_add(1, Relaxed);
    PEAK.fetch_max(LIVE.fetch_add(growth, Relaxed).wrapping_add(growth), Relaxed);
}

// The gate leaves the `counted_*` functions out of its instruction counts, by name: what `malloc`
// runs depends on every row that came before. None of them may call another.

#[inline(never)]
unsafe fn counted_alloc(layout: Layout, zeroed: bool) -> *mut u8 {
    note_allocation(layout.size().cast_signed());
    // SAFETY: the caller keeps the contract of `GlobalAlloc::alloc`.
    black_box(unsafe { if zeroed { System.alloc_zeroed(layout) } else { System.alloc(layout) } })
}

#[inline(never)]
unsafe fn counted_dealloc(block: *mut u8, layout: Layout) {
    // SAFETY: `System` allocated the block with this layout.
    unsafe { System.dealloc(block, layout) };
    LIVE.fetch_sub(layout.size().cast_signed(), Relaxed);
}

#[inline(never)]
unsafe fn counted_realloc(block: *mut u8, old: Layout, new: Layout) -> *mut u8 {
    note_allocation(new.size().cast_signed() - old.size().cast_signed());
    // SAFETY: `System` allocated the block with `old`, `new` is not empty, and the copy is no
    // longer than either block.
    unsafe {
        let moved = System.alloc(new);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, old.size().min(new.size()));
            System.dealloc(block, old);
        }
        moved
    }
}
