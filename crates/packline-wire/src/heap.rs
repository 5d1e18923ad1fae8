//! Allocation that reports failure instead of aborting, at the cost of a bare `malloc`.

use crate::copy;
use alloc::{string::String, vec::Vec};
use core::{alloc::Layout, ptr::NonNull};

/// An empty vector with room for exactly `capacity` elements.
#[inline(always)]
pub fn vec<T>(capacity: usize) -> Option<Vec<T>> {
    // SAFETY: `allocate` gives what this needs, and a length of 0 claims no element.
    allocate::<T>(capacity).map(|start| unsafe { Vec::from_raw_parts(start.as_ptr(), 0, capacity) })
}

/// The memory of a vector of `capacity` elements: from the global allocator, unless it is empty.
///
/// Callers make their vector last and in one place. The compiler would copy one that is made on two
/// branches through the stack, with loads that stall.
#[inline(always)]
fn allocate<T>(capacity: usize) -> Option<NonNull<T>> {
    let layout = Layout::array::<T>(capacity).ok()?;
    if layout.size() == 0 {
        return Some(NonNull::dangling());
    }
    // SAFETY: the layout's size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc::alloc(layout) })?;
    crate::huge::prepare(start.as_ptr(), layout.size());
    Some(start.cast())
}

/// Appends `head` and then `bytes`, with one test for room.
#[inline(always)]
pub fn append(target: &mut Vec<u8>, head: &[u8], bytes: &[u8]) -> Option<()> {
    #[cold]
    #[inline(never)]
    fn grow(target: &mut Vec<u8>, more: usize) -> Option<()> {
        target
            .try_reserve(more)
            .ok()
            .map(|()| crate::huge::prepare(target.as_mut_ptr(), target.capacity()))
    }

    let more = head.len() + bytes.len();
    if more > target.capacity() - target.len() {
        grow(target, more)?;
    }
    // SAFETY: there is room for both, a unique borrow cannot overlap them, and the two writes
    // initialise the new length.
    unsafe {
        let (len, next) = (target.len(), target.as_mut_ptr().add(target.len()));
        copy::long(head, next);
        copy::long(bytes, next.add(head.len()));
        target.set_len(len + more);
    }
    Some(())
}

/// Frees a kept buffer that has grown unusually large, so that one value costs no memory for good.
#[inline]
pub fn release_if_large(buffer: &mut Vec<u8>) {
    if buffer.capacity() > 1 << 20 {
        *buffer = Vec::new();
    }
}

/// An owned copy of `text`.
#[inline(always)]
pub fn string(text: &str) -> Option<String> {
    let start = allocate::<u8>(text.len())?.as_ptr();
    // SAFETY: `start` is the memory of a vector with room for `text`, and then holds just that.
    unsafe {
        copy::bytes(text.as_bytes(), start);
        Some(String::from_raw_parts(start, text.len(), text.len()))
    }
}

/// The bytes as a string, or back if they are not UTF-8.
pub fn into_string(bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    match crate::text::validate(&bytes) {
        // SAFETY: they were just checked.
        Some(_) => Ok(unsafe { String::from_utf8_unchecked(bytes) }),
        None => Err(bytes),
    }
}

/// Makes `target` a copy of `text`, in its own buffer if that is large enough.
#[inline(always)]
pub fn assign_string(target: &mut String, text: &str) -> Option<()> {
    if text.len() > target.capacity() {
        return regrow_string(target, text);
    }
    // SAFETY: `target` has room for `text` and cannot overlap it, and then holds just that.
    unsafe {
        let buffer = target.as_mut_vec();
        copy::bytes(text.as_bytes(), buffer.as_mut_ptr());
        buffer.set_len(text.len());
    }
    Some(())
}

#[cold]
#[inline(never)]
fn regrow_string(target: &mut String, text: &str) -> Option<()> {
    *target = String::new();
    *target = string(text)?;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_equal_plain_copies() {
        let mut reused = String::new();
        for len in (0..100).chain((0..100).rev()) {
            let text: String = ('a'..).take(len).collect();
            assign_string(&mut reused, &text).unwrap();
            assert_eq!((&reused, &string(&text).unwrap()), (&text, &text));
        }
    }

    #[test]
    fn an_impossible_capacity_is_no_abort() {
        assert_eq!(vec::<u64>(usize::MAX / 4), None);
    }
}
