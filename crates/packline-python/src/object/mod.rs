//! Making objects and looking into them, by CPython's own layouts. All `unsafe` is here.
//!
//! No Python code runs between making an object and filling it, so none can see it half made.

mod class;
mod shared;

pub use class::Class;
pub use shared::signed;

use crate::failure::{Failure, Result};
use pyo3::ffi;
use pyo3::prelude::*;
use std::marker::PhantomData;

pub type Object<'py> = Bound<'py, PyAny>;

/// Takes the result of a function that gives a new reference.
///
/// # Safety
///
/// `pointer` must be a new reference, or null with an exception set.
#[inline(always)]
unsafe fn owned(py: Python<'_>, pointer: *mut ffi::PyObject) -> Result<Object<'_>> {
    #[cold]
    #[inline(never)]
    fn fetch(py: Python<'_>) -> Failure {
        PyErr::fetch(py).into()
    }
    // SAFETY: the caller's guarantee.
    unsafe { Bound::from_owned_ptr_or_opt(py, pointer) }.ok_or_else(|| fetch(py))
}

#[inline(always)]
pub fn unsigned(py: Python<'_>, number: u64) -> Result<Object<'_>> {
    match i64::try_from(number) {
        Ok(number) => signed(py, number),
        // SAFETY: it gives a new reference.
        Err(_) => unsafe { owned(py, ffi::PyLong_FromUnsignedLongLong(number)) },
    }
}

#[inline(always)]
pub fn float(py: Python<'_>, number: f64) -> Result<Object<'_>> {
    // SAFETY: it gives a new reference.
    unsafe { owned(py, ffi::PyFloat_FromDouble(number)) }
}

#[inline]
pub fn bytes<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    // SAFETY: it copies that many bytes, and gives a new reference.
    unsafe { owned(py, ffi::PyBytes_FromStringAndSize(bytes.as_ptr().cast(), bytes.len() as _)) }
}

/// The `str` of these bytes. They are malformed unless they are UTF-8.
#[inline]
pub fn text<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    let made = match bytes.len() {
        // CPython shares these by itself.
        0 | 1 => None,
        2..=shared::LONGEST_TEXT => shared::short_text(py, bytes),
        // SAFETY: they are ASCII.
        _ => bytes.is_ascii().then(|| unsafe { ascii(py, bytes) }),
    };
    made.unwrap_or_else(|| utf8(py, bytes))
}

/// # Safety
///
/// The bytes must be ASCII.
#[inline]
unsafe fn ascii<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    // SAFETY: the new string has room for that many ASCII characters, and gets them all.
    unsafe {
        let text = owned(py, ffi::PyUnicode_New(bytes.len() as _, 127))?;
        let data = ffi::PyUnicode_DATA(text.as_ptr()).cast();
        std::ptr::copy_nonoverlapping(bytes.as_ptr(), data, bytes.len());
        Ok(text)
    }
}

#[inline(never)]
fn utf8<'py>(py: Python<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    let (start, len) = (bytes.as_ptr().cast(), bytes.len() as _);
    // SAFETY: it reads that many bytes, and gives a new reference.
    let text = unsafe { owned(py, ffi::PyUnicode_FromStringAndSize(start, len)) };
    text.map_err(|it| if str::from_utf8(bytes).is_ok() { it } else { Failure::malformed() })
}

/// Objects that wait for the list, the tuple or the instance that will hold them.
#[derive(Default)]
pub struct Pile<'py>(Vec<Object<'py>>);

impl<'py> Pile<'py> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn push(&mut self, object: Object<'py>) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            self.grow()?;
        }
        self.0.push(object);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        self.0.try_reserve(64).map_err(|_| Failure::out_of_memory())
    }

    /// Takes those from `base` on.
    #[inline(always)]
    pub fn take(&mut self, base: usize) -> std::vec::Drain<'_, Object<'py>> {
        self.0.drain(base..)
    }
}

/// Panics if `items` are fewer than they say. Their iterator must run no Python code.
#[inline]
pub fn list<'py>(
    py: Python<'py>,
    mut items: impl ExactSizeIterator<Item = Object<'py>>,
) -> Result<Object<'py>> {
    let len = items.len() as _;
    // SAFETY: each item of the new list is set once. One with null items can be freed.
    unsafe {
        let list = owned(py, ffi::PyList_New(len))?;
        for index in 0..len {
            ffi::PyList_SET_ITEM(list.as_ptr(), index, items.next().expect("an item").into_ptr());
        }
        Ok(list)
    }
}

/// As `list`. The collector need not track a tuple that `is_acyclic`: one that holds only leaves.
#[inline]
pub fn tuple<'py>(
    py: Python<'py>,
    mut items: impl ExactSizeIterator<Item = Object<'py>>,
    is_acyclic: bool,
) -> Result<Object<'py>> {
    let len = items.len() as _;
    // SAFETY: as in `list`. Any tuple may be untracked.
    unsafe {
        let tuple = owned(py, ffi::PyTuple_New(len))?;
        for index in 0..len {
            ffi::PyTuple_SET_ITEM(tuple.as_ptr(), index, items.next().expect("an item").into_ptr());
        }
        if is_acyclic {
            ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast());
        }
        Ok(tuple)
    }
}

/// Starts to load an object into the cache. Encoding mostly waits for objects that lie far apart.
#[inline(always)]
fn prefetch(object: *mut ffi::PyObject) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch takes any address, and SSE is a part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(object.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = object;
}

/// The value of an `int` that fits, but not of a subclass.
#[inline(always)]
pub fn exact_i64(value: &Object<'_>) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: for an `int`, the call runs no Python code and sets no exception.
    unsafe {
        if ffi::PyLong_CheckExact(value.as_ptr()) == 0 {
            return None;
        }
        let number = ffi::PyLong_AsLongLongAndOverflow(value.as_ptr(), &mut overflow);
        (overflow == 0).then_some(number)
    }
}

/// Keeps the collector from going through a growing value again and again. None of that is garbage.
pub struct PausedCollector<'py> {
    was_enabled: bool,
    attached: PhantomData<Python<'py>>,
}

impl<'py> PausedCollector<'py> {
    #[inline]
    pub fn new(_: Python<'py>) -> Self {
        // SAFETY: the thread is attached.
        Self { was_enabled: unsafe { ffi::PyGC_Disable() } != 0, attached: PhantomData }
    }
}

impl Drop for PausedCollector<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: the thread is attached for `'py`.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}
