//! Keeps glibc's allocator from favouring a contestant because of who ran before it.
//! On other allocators these calls do no harm.

use std::hint::black_box;

fn allocate_and_free(len: usize) {
    drop(black_box(Vec::<u8>::with_capacity(len)));
}

/// Call this before any data is generated.
///
/// glibc maps each block above a threshold afresh, and gives back free memory above twice that.
/// Freeing a mapped block raises the threshold to that block's size, up to 32 MiB. So whether a
/// contestant pays for page faults would depend on the largest buffer that anyone has freed.
/// Freeing the largest such block first fixes both thresholds for good.
pub fn pin_thresholds() {
    allocate_and_free((32 << 20) - (64 << 10));
}

/// Merges the small blocks that the last contestant freed, as any large request makes glibc do.
/// Otherwise the next one would inherit their order, and pay for the merge.
pub fn merge_free_blocks() {
    allocate_and_free(128 << 10);
}
