//! The input cursor.

use crate::mask::{self, ASCII, starts_within};
use crate::{SMALL, varint};
use core::{marker::PhantomData, slice};

/// A position in one live slice. Its owner's lifetime says for how long.
///
/// An index, and not a second pointer, because errors and hand-written impls ask for the position
/// all the time, and the compiler would work it out in the hot path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    start: *const u8,
    len: usize,
    /// At most `len`.
    read: usize,
    /// Below this position a whole varint block is unread. Zero turns the block decoder off, which
    /// is how canonical mode sees each long varint at no cost to lenient mode.
    block_limit: usize,
}

// SAFETY: a cursor only reads, like the `&[u8]` that it stands for.
unsafe impl Send for Cursor {}
// SAFETY: as for `Send`.
unsafe impl Sync for Cursor {}

impl Cursor {
    #[inline]
    pub(crate) fn new(bytes: &[u8], block_varints: bool) -> Self {
        let block_limit =
            if block_varints { bytes.len().saturating_sub(varint::BLOCK - 1) } else { 0 };
        Self { start: bytes.as_ptr(), len: bytes.len(), read: 0, block_limit }
    }

    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.read
    }

    /// # Safety
    ///
    /// The slice must stay alive and unchanged for `'a`.
    #[inline]
    pub(crate) unsafe fn consumed<'a>(&self) -> &'a [u8] {
        // SAFETY: the caller's guarantee, and `read` is within the slice.
        unsafe { slice::from_raw_parts(self.start, self.read) }
    }

    #[inline]
    fn next(&self) -> *const u8 {
        // SAFETY: `read` is within the slice or at its end.
        unsafe { self.start.add(self.read) }
    }
}

/// A cursor over one slice.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    cursor: Cursor,
    input: PhantomData<&'a [u8]>,
}

impl<'a> Reader<'a> {
    /// Starts at the first byte. Without `block_varints`, [`Window::varint`] takes only single bytes.
    #[inline]
    pub fn new(input: &'a [u8], block_varints: bool) -> Self {
        Self { cursor: Cursor::new(input, block_varints), input: PhantomData }
    }

    /// The bytes that are read.
    #[inline]
    pub fn consumed(&self) -> &'a [u8] {
        // SAFETY: the cursor is over a slice that lives for `'a`.
        unsafe { self.cursor.consumed() }
    }

    /// How many those are.
    #[inline]
    pub fn position(&self) -> usize {
        self.cursor.position()
    }

    /// The unread bytes.
    #[inline]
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
    #[inline]
    pub(crate) unsafe fn new(cursor: &'cursor mut Cursor) -> Self {
        Self { cursor, bytes: PhantomData }
    }

    /// The unread bytes.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        // SAFETY: the cursor's invariant, for the lifetime that `new` was promised.
        unsafe { slice::from_raw_parts(self.cursor.next(), self.cursor.len - self.cursor.read) }
    }

    /// # Safety
    ///
    /// At least `len` bytes must be unread.
    #[inline]
    unsafe fn advance(&mut self, len: usize) {
        self.cursor.read += len;
    }

    /// The next `len` bytes.
    #[inline]
    pub fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        let bytes = self.rest().get(..len)?;
        // SAFETY: `get` found that many.
        unsafe { self.advance(len) };
        Some(bytes)
    }

    /// Makes up to `len` of the bytes that were read last unread again.
    #[inline]
    pub fn give_back(&mut self, len: usize) {
        self.cursor.read = self.cursor.read.saturating_sub(len);
    }

    /// The next `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Option<&'a [u8; N]> {
        let bytes = self.peek()?;
        // SAFETY: `peek` found that many.
        unsafe { self.advance(N) };
        Some(bytes)
    }

    #[inline]
    fn peek<const N: usize>(&self) -> Option<&'a [u8; N]> {
        // The sum cannot overflow, as neither a slice nor an array is longer than `isize::MAX`.
        if self.cursor.read + N > self.cursor.len {
            core::hint::cold_path();
            return None;
        }
        // SAFETY: that many bytes are unread.
        Some(unsafe { &*self.cursor.next().cast() })
    }

    /// The bytes for a wide load, which a shortcut declines without.
    #[inline]
    fn peek_wide<const N: usize>(&self) -> Option<&'a [u8; N]> {
        if SMALL { None } else { self.peek() }
    }

    /// The next byte, if it is below `bound`.
    #[inline(always)]
    pub fn byte_below(&mut self, bound: u8) -> Option<u8> {
        if SMALL || self.cursor.read == self.cursor.len {
            core::hint::cold_path();
            return None;
        }
        // SAFETY: a byte is unread.
        unsafe {
            let byte = *self.cursor.next();
            if byte >= bound {
                // Only so that the short case falls through: a taken jump would double its cost.
                core::hint::cold_path();
                return None;
            }
            self.advance(1);
            Some(byte)
        }
    }

    /// The next varint, if it has one or two bytes and is not padded: nearly every length.
    #[inline(always)]
    pub fn small_varint(&mut self) -> Option<usize> {
        if SMALL {
            return None;
        }
        if let Some(byte) = self.byte_below(0x80) {
            return Some(byte.into());
        }
        let &[low, high @ 1..0x80] = self.rest().first_chunk()? else { return None };
        self.take(2);
        Some(usize::from(low & 0x7f) | usize::from(high) << 7)
    }

    /// The next varint of a type of 16, 32 or 64 bits. `None` leaves it to [`varint::decode`]: it
    /// is malformed, or has several bytes and starts within the last nine. Without `block_varints`
    /// every varint of several bytes gives `None`, and under `packline_small` every varint does.
    #[inline(always)]
    pub fn varint<const BITS: u32>(&mut self) -> Option<u64> {
        if SMALL || self.cursor.read >= self.cursor.block_limit {
            core::hint::cold_path();
            return self.byte_below(0x80).map(u64::from);
        }
        // SAFETY: below `block_limit` a whole block is unread, and the varint is no longer.
        unsafe {
            let block: &[u8; varint::BLOCK] = &*self.cursor.next().cast();
            // Such values so often lie on both sides of 128 that a branch would not pay.
            if BITS == 16 {
                let (value, len) = varint::short_from_block(block)?;
                self.advance(len);
                return Some(value);
            }
            // A predicted branch lets the CPU run ahead, where a computed length makes it wait.
            if block[0] < 0x80 {
                self.advance(1);
                return Some(block[0].into());
            }
            // Only so that the short case falls through.
            core::hint::cold_path();
            let (value, len) = varint::from_block::<BITS>(block)?;
            self.advance(len);
            Some(value)
        }
    }

    /// The next `len` bytes, unconsumed, for a reader of their own. Canonical mode gets none.
    #[inline]
    pub fn block(&self, len: usize) -> Option<&'a [u8]> {
        // The sum cannot overflow, as no slice is longer than `isize::MAX`.
        let last = (len.checked_sub(varint::BLOCK)? & isize::MAX as usize) + self.cursor.read;
        if last >= self.cursor.block_limit || len > isize::MAX as usize {
            return None;
        }
        // SAFETY: from any position below `block_limit`, `varint::BLOCK` bytes are unread.
        unsafe { core::hint::assert_unchecked(len <= self.rest().len()) };
        self.rest().get(..len)
    }

    /// As [`varint`](Self::varint), in a window of constant length. It has no other way near the end, so the
    /// compiler knows a bound for each position, and drops the tests that cannot fail.
    ///
    /// The position rises by one. Further bytes are cut from the start of the slice, so that each field of
    /// a struct lies at a constant offset, and none waits for the one before it.
    #[inline(always)]
    pub fn varint_in_block<const BITS: u32>(&mut self) -> Option<u64> {
        let block = self.peek::<{ varint::BLOCK }>()?;
        let mut value = block[0].into();
        if value >= 0x80 {
            // Only so that the short case falls through.
            core::hint::cold_path();
            let len;
            (value, len) = match BITS {
                16 => varint::short_from_block(block)?,
                _ => varint::from_block::<BITS>(block)?,
            };
            let further = len.wrapping_sub(1).min(varint::max_len(BITS) - 1);
            // SAFETY: that is less than the block, which is unread.
            self.cursor.start = unsafe { self.cursor.start.add(further) };
            (self.cursor.len, self.cursor.block_limit) = (self.cursor.len - further, 0);
        }
        // SAFETY: a byte of the block is left.
        unsafe { self.advance(1) };
        Some(value)
    }

    /// Gives `each` up to `most` varints, as [`varint`](Self::varint) would, and says how many. It
    /// finds their ends 64 bytes at a time, so that no value waits for the one before it.
    #[inline(always)]
    pub fn varints<const BITS: u32>(&mut self, most: usize, mut each: impl FnMut(&[u64])) -> usize {
        let mut left = most;
        while !SMALL
            && self.cursor.block_limit != 0
            && let Some(bytes) = self.rest().first_chunk::<{ 64 + 16 }>()
            && let Some(block) = bytes.first_chunk::<64>()
        {
            let (mut ends, mut start) = (!mask::above_each::<ASCII, 64>(block), 0);
            if ends == u64::MAX && left >= 64 {
                each(&block.map(u64::from));
                (ends, start, left) = (0, 64, left - 64);
            }
            while ends != 0 && left > 0 {
                let end = ends.trailing_zeros() as usize + 1;
                let block = bytes[start % 64..].first_chunk();
                let Some(value) =
                    block.and_then(|block| varint::of_len::<BITS>(block, end - start))
                else {
                    break;
                };
                each(&[value]);
                (ends, start, left) = (ends & (ends - 1), end, left - 1);
            }
            self.take(start);
            if ends != 0 || start == 0 {
                break;
            }
        }
        most - left
    }

    /// The next string with its length, if it is ASCII, at most 64 bytes long, and far enough from
    /// the end for the wide loads that check it.
    #[inline(always)]
    pub fn short_ascii(&mut self) -> Option<&'a str> {
        let [len, narrow @ ..] = self.peek_wide::<17>()?;
        let len = usize::from(*len);
        let is_ascii = if len <= 16 {
            starts_within::<ASCII, 16>(narrow, len)
        } else {
            let [_, wide @ ..] = self.peek::<65>()?;
            starts_within::<ASCII, 64>(wide, len)
        };
        // SAFETY: `starts_within` found `len` ASCII bytes, which are UTF-8, after the length byte.
        is_ascii.then(|| unsafe {
            let text = slice::from_raw_parts(self.cursor.next().add(1), len);
            self.advance(1 + len);
            core::str::from_utf8_unchecked(text)
        })
    }

    /// Makes `target` the next string, if that is ASCII, at most 64 bytes long, and fits its buffer.
    /// On x86-64, above 16 bytes, the loads that check the text also copy it.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn short_ascii_into(&mut self, target: &mut alloc::string::String) -> Option<usize> {
        let [len, narrow @ ..] = self.peek_wide::<17>()?;
        let len = usize::from(*len);
        if len > target.capacity() {
            return None;
        }
        // SAFETY: `target` has room for `len` bytes and cannot overlap the input. Both branches write
        // all of them, and only once they are known to be unread input and ASCII, which is UTF-8.
        unsafe {
            let buffer = target.as_mut_vec();
            if len <= 16 {
                starts_within::<ASCII, 16>(narrow, len).then_some(())?;
                crate::copy::short(&narrow[..len], buffer.as_mut_ptr());
            } else {
                let text = self.rest().get(1..1 + len).filter(|_| len <= 64)?;
                mask::copy_ascii(text, buffer.as_mut_ptr()).then_some(())?;
            }
            buffer.set_len(len);
            self.advance(1 + len);
        }
        Some(len)
    }

    /// As [`short_ascii`](Self::short_ascii), for text whose length is already read.
    #[inline(always)]
    pub fn ascii(&mut self, len: usize) -> Option<&'a str> {
        let is_ascii = match len {
            ..=16 => starts_within::<ASCII, 16>(self.peek_wide()?, len),
            _ => starts_within::<ASCII, 64>(self.peek_wide()?, len),
        };
        // SAFETY: `starts_within` found `len` ASCII bytes, which are UTF-8.
        is_ascii.then(|| unsafe {
            let text = slice::from_raw_parts(self.cursor.next(), len);
            self.advance(len);
            core::str::from_utf8_unchecked(text)
        })
    }

    /// The next `len` bytes, if each is 0 or 1.
    #[inline(always)]
    pub fn bools(&mut self, len: usize) -> Option<&'a [u8]> {
        let valid = match self.peek_wide() {
            Some(block) if len <= 32 => starts_within::<1, 32>(block, len),
            _ => all_bools(self.rest().get(..len)?),
        };
        // SAFETY: both checks looked at `len` unread bytes.
        valid.then(|| unsafe {
            let bytes = slice::from_raw_parts(self.cursor.next(), len);
            self.advance(len);
            bytes
        })
    }
}

#[cold]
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
            assert_eq!(Reader::new(&body, true).window().ascii(len).map(str::as_bytes), plain);
            let mut reader = Reader::new(&input, true);
            assert_eq!(reader.window().short_ascii().map(str::as_bytes), plain);
            assert_eq!(reader.position(), plain.map_or(0, |_| 1 + len));
        }

        #[cfg(feature = "alloc")]
        #[test]
        fn short_ascii_into_equals_a_plain_copy(
            len in 0..80u8,
            capacity in 1..120usize,
            body in vec(prop_oneof![60 => 0..0x80u8, 1 => 0x80..=0xffu8], 0..100),
        ) {
            let mut target = alloc::string::String::with_capacity(capacity) + "?";
            let fits = usize::from(len) <= target.capacity().min(64) && body.len() >= 16;
            let plain = body.get(..len.into()).filter(|text| fits && text.is_ascii());
            let input = [&[len], &body[..]].concat();
            let mut reader = Reader::new(&input, true);
            assert_eq!(reader.window().short_ascii_into(&mut target), plain.map(<[u8]>::len));
            assert_eq!(target.as_bytes(), plain.unwrap_or(b"?"));
            assert_eq!(reader.position(), plain.map_or(0, |text| 1 + text.len()));
        }

        #[test]
        fn varints_in_a_block_equal_plain_reads(input in vec(prop_oneof![0..2u8, 0x80..=0xffu8], 0..40)) {
            fn check<const BITS: u32>(input: &[u8]) {
                let (mut reader, mut rest) = (Reader::new(input, true), input);
                while rest.len() >= varint::BLOCK {
                    let plain = varint::decode(rest.iter().copied(), BITS).ok();
                    let fast = reader.window().varint_in_block::<BITS>();
                    assert_eq!(fast.map(u128::from), plain.as_ref().map(|plain| plain.value));
                    let Some(plain) = plain else { return };
                    rest = &rest[plain.len..];
                    assert_eq!(reader.window().rest(), rest);
                }
                assert_eq!(reader.window().varint_in_block::<BITS>(), None);
            }
            check::<16>(&input);
            check::<32>(&input);
            check::<64>(&input);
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
        fn runs_of_varints_equal_plain_reads(
            small: bool,
            mut input in vec(prop_oneof![0..2u8, 0..=0xffu8, 0x80..=0xffu8], 0..300),
            most in 0..200usize,
        ) {
            fn check<const BITS: u32>(input: &[u8], most: usize) {
                let (mut reader, mut plain) = (Reader::new(input, true), input.iter().copied());
                let mut next = || varint::decode(&mut plain, BITS).map(|got| got.value as u64);
                let count = reader.window().varints::<BITS>(most, |values| values.iter().for_each(|&value| assert_eq!(Ok(value), next())));
                let left = reader.window().rest();
                assert_eq!(left.len(), plain.len());
                let is_stuck = varint::decode(left.iter().copied(), BITS).is_err();
                assert!(count == most || count < most && (left.len() < 80 || is_stuck));
            }
            input.iter_mut().filter(|_| small).take(150).for_each(|byte| *byte &= 0x7f);
            check::<16>(&input, most);
            check::<32>(&input, most);
            check::<64>(&input, most);
        }

        #[test]
        fn small_varint_equals_a_plain_read(input in vec(prop_oneof![0..2u8, any::<u8>()], 0..4)) {
            let plain = varint::decode(input.iter().copied(), 14).ok().filter(|got| !got.padded);
            let mut reader = Reader::new(&input, true);
            assert_eq!(reader.window().small_varint(), plain.map(|got| got.value as usize));
            assert_eq!(reader.position(), plain.map_or(0, |got| got.len));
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
