//! The input cursor.

use crate::mask::{ASCII, starts_within};
use crate::varint;
use core::{marker::PhantomData, slice};

/// `next..end` is the unread part of one live slice. Its owner's lifetime says for how long.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    next: *const u8,
    end: *const u8,
    /// Below this address a whole varint block is unread. Zero turns the block decoder off, which
    /// is how canonical mode sees each long varint at no cost to lenient mode.
    block_limit: usize,
}

// SAFETY: a cursor only reads, like the `&[u8]` that it stands for.
unsafe impl Send for Cursor {}
// SAFETY: as for `Send`.
unsafe impl Sync for Cursor {}

impl Cursor {
    #[inline(always)]
    pub(crate) fn new(bytes: &[u8], block_varints: bool) -> Self {
        let core::ops::Range { start, end } = bytes.as_ptr_range();
        let limit = if block_varints { end.addr().saturating_sub(varint::BLOCK - 1) } else { 0 };
        Self { next: start, end, block_limit: limit }
    }

    #[inline(always)]
    pub(crate) fn remaining(&self) -> usize {
        // SAFETY: both point into one slice, and `next <= end`.
        unsafe { self.end.offset_from_unsigned(self.next) }
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        self.next.addr()
    }
}

/// A cursor over one slice.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    cursor: Cursor,
    input: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Starts at the first byte. Without `block_varints`, [`Window::varint`] takes only single bytes.
    #[inline(always)]
    pub fn new(input: &'a [u8], block_varints: bool) -> Self {
        Self { cursor: Cursor::new(input, block_varints), input }
    }

    /// The whole slice, read or not.
    #[inline(always)]
    pub fn input(&self) -> &'a [u8] {
        self.input
    }

    /// The bytes read so far.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.cursor.address() - self.input.as_ptr().addr()
    }

    /// The unread bytes.
    #[inline(always)]
    pub fn window(&mut self) -> Window<'_, 'a> {
        // SAFETY: the cursor is over `input`, which lives for `'a`.
        unsafe { Window::new(&mut self.cursor) }
    }
}

/// Reads from the bytes at hand, which live for `'a`. A read that gives `None` consumes nothing.
#[derive(Debug)]
pub struct Window<'cursor, 'a> {
    cursor: &'cursor mut Cursor,
    bytes: PhantomData<&'a [u8]>,
}

impl<'cursor, 'a> Window<'cursor, 'a> {
    /// # Safety
    ///
    /// The slice that `cursor` was made from must stay alive and unchanged for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(cursor: &'cursor mut Cursor) -> Self {
        Self { cursor, bytes: PhantomData }
    }

    /// The unread bytes.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        // SAFETY: the cursor's invariant, for the lifetime that `new` was promised.
        unsafe { slice::from_raw_parts(self.cursor.next, self.cursor.remaining()) }
    }

    /// # Safety
    ///
    /// At least `len` bytes must be unread.
    #[inline(always)]
    unsafe fn advance(&mut self, len: usize) {
        // SAFETY: the caller's guarantee keeps `next <= end`.
        self.cursor.next = unsafe { self.cursor.next.add(len) };
    }

    /// The next `len` bytes.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        let bytes = self.rest().get(..len)?;
        // SAFETY: `get` found that many.
        unsafe { self.advance(len) };
        Some(bytes)
    }

    /// The next `N` bytes.
    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Option<&'a [u8; N]> {
        self.take(N)?.first_chunk()
    }

    /// The next byte, if it is below `bound`.
    #[inline(always)]
    pub fn byte_below(&mut self, bound: u8) -> Option<u8> {
        let byte = *self.rest().first().filter(|&&byte| byte < bound)?;
        // SAFETY: `first` found one.
        unsafe { self.advance(1) };
        Some(byte)
    }

    /// The next varint of a type of 16, 32 or 64 bits. `None` leaves it to [`varint::decode`]: it
    /// is malformed or near the end.
    #[inline(always)]
    pub fn varint<const BITS: u32>(&mut self) -> Option<u64> {
        // A predicted branch lets the CPU run ahead; the block decoder is a 12-cycle dependency.
        if let Some(byte) = self.byte_below(0x80) {
            return Some(byte.into());
        }
        if self.cursor.address() >= self.cursor.block_limit {
            return None;
        }
        // SAFETY: below `block_limit` a whole block is unread, and the varint is no longer.
        unsafe {
            let (value, len) = varint::from_block::<BITS>(&*self.cursor.next.cast())?;
            self.advance(len);
            Some(value)
        }
    }

    /// The next string with its length, if it is ASCII, at most 64 bytes long, and far enough from
    /// the end for the wide loads that check it.
    #[inline(always)]
    pub fn short_ascii(&mut self) -> Option<&'a str> {
        let [len, narrow @ ..]: &[u8; 17] = self.rest().first_chunk()?;
        let len = usize::from(*len);
        let is_ascii = if len <= 16 {
            starts_within::<ASCII, 16>(narrow, len)
        } else {
            let [_, wide @ ..]: &[u8; 65] = self.rest().first_chunk()?;
            starts_within::<ASCII, 64>(wide, len)
        };
        // SAFETY: `starts_within` found `len` ASCII bytes, which are UTF-8, after the length byte.
        is_ascii.then(|| unsafe {
            let text = slice::from_raw_parts(self.cursor.next.add(1), len);
            self.advance(1 + len);
            core::str::from_utf8_unchecked(text)
        })
    }

    /// The next `len` bytes, if each is 0 or 1.
    #[inline(always)]
    pub fn bools(&mut self, len: usize) -> Option<&'a [u8]> {
        let valid = match self.rest().first_chunk() {
            Some(block) if len <= 32 => starts_within::<1, 32>(block, len),
            _ => all_bools(self.rest().get(..len)?),
        };
        if valid { self.take(len) } else { None }
    }
}

#[inline(never)]
fn all_bools(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |seen, byte| seen | byte) <= 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*};

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn short_ascii_equals_a_plain_read(
            len in 0..80u8,
            body in vec(prop_oneof![60 => 0..0x80u8, 1 => 0x80..=0xffu8], 0..100),
        ) {
            let input = [&[len], &body[..]].concat();
            let len = usize::from(len);
            let block = if len <= 16 { 16 } else { 64 };
            let plain = body.get(..block).and_then(|block| block.get(..len));
            let plain = plain.filter(|text| text.is_ascii());
            let mut reader = Reader::new(&input, true);
            assert_eq!(reader.window().short_ascii().map(str::as_bytes), plain);
            assert_eq!(reader.position(), plain.map_or(0, |_| 1 + len));
        }

        #[test]
        fn bools_equal_a_plain_read(
            len in 0..70usize,
            input in vec(prop_oneof![60 => 0..2u8, 1 => 2..=0xffu8], 0..80),
        ) {
            let plain = input.get(..len).filter(|bytes| bytes.iter().all(|&byte| byte <= 1));
            assert_eq!(Reader::new(&input, true).window().bools(len), plain);
        }

        #[test]
        fn varint_declines_or_equals_a_plain_read(input in vec(any::<u8>(), 0..14), blocks: bool) {
            let plain = varint::decode(input.iter().copied(), 64).ok();
            let plain = plain.filter(|got| got.len == 1 || blocks && input.len() >= varint::BLOCK);
            let mut reader = Reader::new(&input, blocks);
            assert_eq!(reader.window().varint::<64>(), plain.map(|got| got.value as u64));
            assert_eq!(reader.position(), plain.map_or(0, |got| got.len));
        }
    }
}
