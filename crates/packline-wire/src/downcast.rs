//! Recognises a vector, a slice or a file behind a generic type, which `Any` cannot do for one that may borrow.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::vec::Vec;

use crate::same_type;

/// The vector, if `writer` is a `Vec<u8>` or a `&mut Vec<u8>`.
#[inline]
pub fn as_vec<W>(writer: &mut W) -> Option<&mut Vec<u8>> {
    // SAFETY: the first type has no lifetime, and the second is only borrowed through.
    unsafe {
        match cast::<W, Vec<u8>>(writer) {
            Ok(vec) => Some(vec),
            Err(writer) => cast::<W, &mut Vec<u8>>(writer).ok().map(|vec| &mut **vec),
        }
    }
}

/// What is left of `items`, if that is the iterator of a slice.
#[inline]
pub fn as_slice<T: 'static, I>(items: &I) -> Option<&[T]> {
    let is_slice = same_type::<I, core::slice::Iter<'_, T>>();
    is_slice.then(|| {
        // SAFETY: the types differ in the iterator's lifetime at most, which outlives this borrow of it.
        let items = unsafe { &*core::ptr::from_ref(items).cast::<core::slice::Iter<'_, T>>() };
        items.as_slice()
    })
}

/// Collects `items`, each as `Ok`. A `Result` of a vector takes them as they are, where `collect` would
/// move them one by one.
#[inline]
pub fn collect_ok<T, E, B: FromIterator<Result<T, E>>>(items: Vec<T>) -> B {
    if !same_type::<B, Result<Vec<T>, E>>() {
        return items.into_iter().map(Ok).collect();
    }
    // SAFETY: the types differ in lifetimes at most. They do not differ in those either: the only impls
    // that can meet the bound are the standard library's, which have exactly `T` and `E`.
    unsafe { core::mem::transmute_copy(&core::mem::ManuallyDrop::new(Ok::<_, E>(items))) }
}

/// A way to seek, if `reader` is a regular file, a reference to one, or a `BufReader` that owns one.
/// Seeking in a pipe or a device may succeed and do nothing.
pub fn as_regular_file<R>(reader: &mut R) -> Option<&mut dyn Seek> {
    fn is_regular(file: &File) -> bool {
        file.metadata().is_ok_and(|about| about.is_file())
    }
    // SAFETY: the references among these types are only borrowed through: `Seek` never replaces one.
    unsafe {
        cast::<R, File>(reader)
            .map(|file| is_regular(file).then_some(file as &mut dyn Seek))
            .or_else(|it| cast::<R, &File>(it).map(|file| is_regular(file).then_some(file as _)))
            .or_else(|it| cast::<R, &mut File>(it).map(|it| is_regular(it).then_some(it as _)))
            .or_else(|it| {
                cast::<R, BufReader<File>>(it).map(|it| is_regular(it.get_ref()).then_some(it as _))
            })
            .ok()?
    }
}

/// Gives `value` as a `U` if that is its type, lifetimes aside.
///
/// # Safety
///
/// Nothing may be stored through the result that relies on a lifetime in `U`, and nothing that is
/// read through it may outlive the borrow of `value`.
#[inline]
unsafe fn cast<T, U>(value: &mut T) -> Result<&mut U, &mut T> {
    if !same_type::<T, U>() {
        return Err(value);
    }
    // SAFETY: the types differ in lifetimes at most, for which the caller answers.
    Ok(unsafe { &mut *core::ptr::from_mut(value).cast() })
}
