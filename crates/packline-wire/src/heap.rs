//! Allocation that reports failure instead of aborting, at the cost of a bare `malloc`.

use crate::copy;
use alloc::{string::String, vec::Vec};
use core::alloc::Layout;

/// An empty vector with room for exactly `capacity` elements.
#[inline(always)]
pub fn vec<T>(capacity: usize) -> Option<Vec<T>> {
    let layout = Layout::array::<T>(capacity).ok()?;
    if layout.size() == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout's size is not zero.
    let start = unsafe { alloc::alloc::alloc(layout) };
    if start.is_null() {
        return None;
    }
    crate::huge::prepare(start, layout.size());
    // SAFETY: `start` came from the global allocator, with the layout of
    // `capacity` elements, and a length of 0 claims none of them.
    Some(unsafe { Vec::from_raw_parts(start.cast(), 0, capacity) })
}

/// Appends `head` and then `bytes`, with one test for room.
#[inline(always)]
pub fn append<const N: usize>(target: &mut Vec<u8>, head: [u8; N], bytes: &[u8]) -> Option<()> {
    #[cold]
    #[inline(never)]
    fn grow(target: &mut Vec<u8>, more: usize) -> Option<()> {
        target.try_reserve(more).ok().map(|()| crate::huge::prepare(target.as_mut_ptr(), target.capacity()))
    }

    let more = N + bytes.len();
    if more > target.capacity() - target.len() {
        grow(target, more)?;
    }
    // SAFETY: there is room for both, a unique borrow cannot overlap `bytes`, and the two writes
    // initialise the new length.
    unsafe {
        let (len, next) = (target.len(), target.as_mut_ptr().add(target.len()));
        next.cast::<[u8; N]>().write(head);
        copy::long(bytes, next.add(N));
        target.set_len(len + more);
    }
    Some(())
}

/// An owned copy of `text`.
#[inline(always)]
pub fn string(text: &str) -> Option<String> {
    let mut bytes = vec(text.len())?;
    // SAFETY: `bytes` has room for `text`, and then holds just that, which is UTF-8.
    unsafe {
        overwrite(&mut bytes, text.as_bytes());
        Some(String::from_utf8_unchecked(bytes))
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
    // SAFETY: `target` has room for `text`, and then holds just that, which is UTF-8.
    unsafe { overwrite(target.as_mut_vec(), text.as_bytes()) };
    Some(())
}

#[cold]
#[inline(never)]
fn regrow_string(target: &mut String, text: &str) -> Option<()> {
    *target = String::new();
    *target = string(text)?;
    Some(())
}

/// # Safety
///
/// The capacity of `target` must be at least the length of `source`.
#[inline(always)]
unsafe fn overwrite(target: &mut Vec<u8>, source: &[u8]) {
    // SAFETY: the caller vouches for the room, a unique borrow cannot overlap `source`, and the
    // copy initialises the new length.
    unsafe {
        copy::bytes(source, target.as_mut_ptr());
        target.set_len(source.len());
    }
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
