//! Small integers and short strings, each made once and then shared.
//!
//! Records repeat them, and most of the time of decoding goes into fresh memory: getting it, having
//! the collector go through it, and freeing it. The tables hold at most 1 MiB of objects.

use super::{Object, ascii, owned};
use crate::failure::Result;
use pyo3::ffi;
use pyo3::prelude::*;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

/// Null, or a reference that the table owns. The GIL orders all accesses.
type Entry = AtomicPtr<ffi::PyObject>;

const LEAST_INT: i64 = -1024;
static INTS: [Entry; 8192] = [const { Entry::new(null_mut()) }; _];

const TEXT_BITS: u32 = 13;
pub const LONGEST_TEXT: usize = 16;
/// By their hash. Each is an ASCII `str` of 2 to `LONGEST_TEXT` characters.
static TEXTS: [Entry; 1 << TEXT_BITS] = [const { Entry::new(null_mut()) }; _];

#[inline(always)]
pub fn signed(py: Python<'_>, number: i64) -> Result<Object<'_>> {
    let entry = INTS.get(number.wrapping_sub(LEAST_INT).try_into().unwrap_or(usize::MAX));
    // SAFETY: an entry is null or live, and the call gives a new reference.
    unsafe {
        let Some(entry) = entry else { return owned(py, ffi::PyLong_FromLongLong(number)) };
        if let Some(int) = Bound::from_borrowed_ptr_or_opt(py, entry.load(Relaxed)) {
            return Ok(int);
        }
        std::hint::cold_path();
        owned(py, ffi::PyLong_FromLongLong(number)).inspect(|int| replace(entry, int))
    }
}

/// The `str` of 2 to `LONGEST_TEXT` bytes, unless they are not ASCII.
#[inline(always)]
pub fn short_text<'py>(py: Python<'py>, bytes: &[u8]) -> Option<Result<Object<'py>>> {
    let key @ (head, tail) = ends(bytes);
    if (head | tail) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let mixed = (head ^ bytes.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ tail;
    let entry = &TEXTS[(mixed.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - TEXT_BITS)) as usize];
    let known = entry.load(Relaxed);
    // SAFETY: an entry is null or a live string that `ascii` made, with one byte for each character.
    unsafe {
        if !known.is_null() && ffi::PyUnicode_GET_LENGTH(known) as usize == bytes.len() {
            let data = std::slice::from_raw_parts(ffi::PyUnicode_DATA(known).cast(), bytes.len());
            if ends(data) == key {
                return Some(Ok(Bound::from_borrowed_ptr(py, known)));
            }
        }
        Some(ascii(py, bytes).inspect(|text| replace(entry, text)))
    }
}

/// The first and the last bytes, which between them are all of 2 to 16.
#[inline(always)]
fn ends(bytes: &[u8]) -> (u64, u64) {
    #[inline(always)]
    fn of<const N: usize>(bytes: &[u8]) -> Option<(u64, u64)> {
        let word = |part: &[u8; N]| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(part);
            u64::from_le_bytes(word)
        };
        Some((word(bytes.first_chunk()?), word(bytes.last_chunk()?)))
    }
    assert!(bytes.len() <= LONGEST_TEXT);
    of::<8>(bytes).or_else(|| of::<4>(bytes)).or_else(|| of::<2>(bytes)).expect("two bytes or more")
}

#[inline]
fn replace(entry: &Entry, object: &Object<'_>) {
    let old = entry.load(Relaxed);
    entry.store(object.clone().into_ptr(), Relaxed);
    // SAFETY: the table owned that reference, and no longer has it.
    unsafe { ffi::Py_XDECREF(old) };
}
