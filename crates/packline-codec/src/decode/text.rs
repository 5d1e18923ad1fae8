//! Reading strings and byte strings.

use super::scalar::{slice_varint, to_len};
use super::{Decoder, Source};
use crate::{Error, Result};
#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use packline_wire::Window;
#[cfg(feature = "alloc")]
use packline_wire::heap;

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Borrows a string from the input.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn borrow_str(&mut self) -> Result<&'de str> {
        let (canonical, start) = (self.is_canonical(), self.position());
        if S::IS_COPY {
            return self.read_len().and_then(|len| self.borrow_text(len, start));
        }
        take_str(
            self.source.borrowed_window().ok_or_else(|| cannot_borrow::<S>(start))?,
            canonical,
            usize::MAX,
            start,
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip_str(&mut self) -> Result<()> {
        if !(S::HOLDS_ALL_INPUT && self.is_seeking) {
            return self.inspect_str(|_| ());
        }
        let (start, len) = (self.position(), self.read_len()?);
        self.source.window().take(len).map(drop).ok_or_else(|| Error::truncated(start))
    }

    /// Borrows a string of `len` bytes, whose length began at `start`.
    #[inline(always)]
    pub fn borrow_text(&mut self, len: usize, start: usize) -> Result<&'de str> {
        if S::IS_COPY {
            return check_text(self.borrow_bytes(len, start)?, len, start);
        }
        take_text(
            self.source.borrowed_window().ok_or_else(|| cannot_borrow::<S>(start))?,
            len,
            start,
        )
    }

    /// Borrows the unread input, and consumes none of it.
    #[inline]
    pub(crate) fn borrow_rest(&mut self) -> Result<&'de [u8]> {
        let start = self.position();
        let rest = self.source.borrowed_window().map(|window| window.rest());
        rest.or_else(|| self.source.original(start)).ok_or_else(|| cannot_borrow::<S>(start))
    }

    /// Borrows `len` bytes of an item that began at `start`.
    #[inline(always)]
    pub fn borrow_bytes(&mut self, len: usize, start: usize) -> Result<&'de [u8]> {
        if S::IS_COPY {
            let original = self.borrow_rest()?;
            self.source.window().take(len).ok_or_else(|| Error::truncated(start))?;
            return original.get(..len).ok_or_else(|| cannot_borrow::<S>(start));
        }
        let mut window = self.source.borrowed_window().ok_or_else(|| cannot_borrow::<S>(start))?;
        window.take(len).ok_or_else(|| Error::truncated(start))
    }

    /// Whether the next `len` bytes, if they are there, can be borrowed.
    #[inline]
    pub fn can_borrow(&mut self, len: usize) -> bool {
        self.source.borrowed_window().is_some()
            || self.source.original(self.position()).is_some_and(|rest| rest.len() >= len)
    }

    /// Shows a string to `inspect` and keeps none of it.
    #[inline(always)]
    pub(crate) fn inspect_str<R>(&mut self, inspect: impl FnOnce(&str) -> R) -> Result<R> {
        #[cfg(feature = "alloc")]
        if !S::HOLDS_ALL_INPUT {
            if let Some(text) = self.source.window().short_ascii() {
                return Ok(inspect(text));
            }
            return Ok(inspect(
                &self.without_charge(|decoder| decoder.read_string_in_pieces(String::new()))?,
            ));
        }
        let (canonical, start) = (self.is_canonical(), self.position());
        take_str(self.source.window(), canonical, usize::MAX, start).map(inspect)
    }
}

#[cfg(feature = "alloc")]
#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_string(&mut self) -> Result<String> {
        let start = self.position();
        let text = if S::HOLDS_ALL_INPUT {
            let canonical = self.is_canonical();
            take_str(self.source.window(), canonical, self.memory.left(), start)?
        } else if let Some(text) = self.source.window().short_ascii() {
            text
        } else {
            return self.read_string_in_pieces(String::new());
        };
        self.memory.charge(text.len(), 1, start)?;
        heap::string(text).ok_or_else(Error::out_of_memory)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_string_in_place(&mut self, target: &mut String) -> Result<()> {
        let start = self.position();
        if let Some(len) = self.source.window().short_ascii_into(target) {
            return self.memory.charge(len, 1, start);
        }
        core::hint::cold_path();
        if !S::HOLDS_ALL_INPUT {
            return self.read_string_in_pieces(core::mem::take(target)).map(|text| *target = text);
        }
        let canonical = self.is_canonical();
        let text = take_str_slowly(self.source.window(), canonical, self.memory.left(), start)?;
        self.memory.charge(text.len(), 1, start)?;
        heap::assign_string(target, text).ok_or_else(Error::out_of_memory)
    }

    /// Reads a string of a stream into the buffer of `reused`.
    #[inline(never)]
    fn read_string_in_pieces(&mut self, reused: String) -> Result<String> {
        let (start, len) = (self.position(), self.read_len()?);
        self.read_text_in_pieces(reused.into_bytes(), len, start)
    }

    /// Copies a string of `len` bytes, whose length began at `start`.
    #[inline(always)]
    pub fn read_text(&mut self, len: usize, start: usize) -> Result<String> {
        if !S::HOLDS_ALL_INPUT {
            return self.read_text_in_pieces(Vec::new(), len, start);
        }
        self.charge(len, 1, start)?;
        heap::string(take_text(self.source.window(), len, start)?).ok_or_else(Error::out_of_memory)
    }

    fn read_text_in_pieces(
        &mut self,
        mut buffer: Vec<u8>,
        len: usize,
        start: usize,
    ) -> Result<String> {
        self.read_bytes_into(&mut buffer, len, start)?;
        heap::into_string(buffer).map_err(|bytes| invalid_utf8(&bytes, start))
    }

    /// Makes `target` a copy of `len` bytes, of an item that began at `start`.
    pub fn read_bytes_into(
        &mut self,
        target: &mut Vec<u8>,
        len: usize,
        start: usize,
    ) -> Result<()> {
        target.clear();
        self.check_count::<u8, false>(len, start)?;
        self.extend_vec::<u8, false>(target, len, start)
    }
}

/// Takes a string from a window that holds all the input. A long one is refused, before it is looked
/// at, if a copy would exceed `alloc_left`.
#[inline(always)]
fn take_str<'a>(
    mut window: Window<'_, 'a>,
    canonical: bool,
    alloc_left: usize,
    start: usize,
) -> Result<&'a str> {
    if let Some(text) = window.short_ascii() {
        return Ok(text);
    }
    core::hint::cold_path();
    take_str_slowly(window, canonical, alloc_left, start)
}

/// As `take_str`, without the shortcut.
#[inline(always)]
fn take_str_slowly<'a>(
    mut window: Window<'_, 'a>,
    canonical: bool,
    alloc_left: usize,
    start: usize,
) -> Result<&'a str> {
    let (text, used) = slice_str(window.rest(), canonical, alloc_left, start)?;
    window.take(used);
    Ok(text)
}

/// The string at the start of `bytes`, which lie at `start`, and the bytes that it takes.
#[inline(never)]
fn slice_str(
    bytes: &[u8],
    canonical: bool,
    alloc_left: usize,
    start: usize,
) -> Result<(&str, usize)> {
    let mut reader = packline_wire::Reader::new(bytes, false);
    let (len, header) = match reader.window().small_varint() {
        Some(len) => (len as u64, reader.position()),
        None => slice_varint::<64>(bytes, canonical, start)?,
    };
    let len = to_len(len);
    if len > alloc_left {
        return Err(crate::limits::too_much_memory(start));
    }
    Ok((check_text(&bytes[header..], len, start)?, header + len))
}

#[inline(always)]
fn take_text<'a>(mut window: Window<'_, 'a>, len: usize, start: usize) -> Result<&'a str> {
    if let Some(text) = window.ascii(len) {
        return Ok(text);
    }
    core::hint::cold_path();
    let text = check_text(window.rest(), len, start)?;
    window.take(len);
    Ok(text)
}

#[inline]
fn check_text(bytes: &[u8], len: usize, start: usize) -> Result<&str> {
    let body = bytes.get(..len).ok_or_else(|| Error::truncated(start))?;
    packline_wire::text::validate(body).ok_or_else(|| invalid_utf8(body, start))
}

#[cold]
#[inline(never)]
fn invalid_utf8(bytes: &[u8], start: usize) -> Error {
    let valid = core::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    fault!(Invalid, "invalid UTF-8 after {valid} byte(s) of the string", valid = valid).at(start)
}

#[cold]
#[inline(never)]
pub(crate) fn cannot_borrow<'de, S: Source<'de>>(start: usize) -> Error {
    if S::IS_COPY {
        let error = fault!(Unsupported, "the batch does not hold these bytes in one piece that can be borrowed"; "read an owned type, such as Vec or String");
        return error.at(start);
    }
    fault!(Unsupported, "this input cannot be borrowed from"; "streams and field updates need an impl that reads owned types, such as String",)
        .at(start)
}
