//! Where an encoder's bytes go.

use crate::Sealed;
use core::borrow::Borrow;
use packline_wire::{Block, Writer, varint};

/// The output behind an [`Encoder`](super::Encoder). Name it in a bound; its members are packline's
/// own, and it cannot be implemented elsewhere.
//
// No write fails. A sink remembers a failure, and its entry point reports it at the end.
pub trait Sink {
    #[doc(hidden)]
    const SEALED: Sealed;

    /// Whether only the length matters, so that the order of entries does not.
    #[doc(hidden)]
    const ONLY_COUNTS: bool = false;

    /// Whether it only looks for an error, so that small code matters more than speed.
    #[doc(hidden)]
    const IS_COLD: bool = false;

    /// Whether it cannot go back, and so only measures a body when that is first written.
    #[doc(hidden)]
    const REPEATS_BODIES: bool = false;

    /// Whether `put_in_block` may succeed.
    #[doc(hidden)]
    const HAS_BLOCKS: bool = false;

    /// Whether it is such a block.
    #[doc(hidden)]
    const IS_BLOCK: bool = false;

    #[doc(hidden)]
    fn position(&self) -> usize;

    /// Bytes of any length. The other writes are only faster ways to the same bytes.
    #[doc(hidden)]
    fn put_bytes(&mut self, bytes: &[u8]);

    /// Leaves room for a length, and gives the position after it.
    #[doc(hidden)]
    fn open_body(&mut self) -> usize;

    /// Fills in the length of the innermost body, which began at `start`.
    #[doc(hidden)]
    fn close_body(&mut self, start: usize);

    /// The length of the body just closed, if it was only measured and must now be written again.
    #[doc(hidden)]
    fn body_to_repeat(&mut self) -> Option<usize> {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn put_array<const N: usize>(&mut self, bytes: [u8; N]) {
        self.put_bytes(&bytes);
    }

    /// Bytes whose length is known at compile time.
    #[doc(hidden)]
    #[inline]
    fn put_const_len(&mut self, bytes: &[u8]) {
        self.put_bytes(bytes);
    }

    /// The first `len` bytes of `block`.
    #[doc(hidden)]
    #[inline]
    fn put_prefix<const N: usize>(&mut self, block: [u8; N], len: usize) {
        self.put_bytes(&block[..len]);
    }

    /// A hint that at least `len` bytes will follow.
    #[doc(hidden)]
    #[inline]
    fn reserve(&mut self, _len: usize) {}

    /// The `width` bytes of each of `items`, as far as that needs no more room. Gives how many it took.
    #[doc(hidden)]
    #[inline]
    fn put_while_room<T: ?Sized>(
        &mut self,
        _width: usize,
        _items: &mut impl Iterator<Item: Borrow<T>>,
        _bytes: impl Fn(&T) -> &[u8],
    ) -> usize {
        0
    }

    /// Lends `len` bytes of room to `write`, if they are at hand. Says whether it wrote its bytes there.
    #[doc(hidden)]
    fn put_in_block(
        &mut self,
        _len: usize,
        _write: impl FnOnce(Block<'_>) -> Option<Block<'_>>,
    ) -> bool {
        false
    }

    /// A few bytes and then more.
    #[doc(hidden)]
    #[inline]
    fn put_headed<const N: usize>(&mut self, head: [u8; N], bytes: &[u8]) {
        self.put_array(head);
        self.put_bytes(bytes);
    }

    /// A varint count and then bytes.
    #[doc(hidden)]
    #[inline]
    fn put_counted(&mut self, count: usize, bytes: &[u8]) {
        self.put_len(count);
        self.put_bytes(bytes);
    }

    /// A varint of a type of 16, 32 or 64 bits.
    #[doc(hidden)]
    #[inline]
    fn put_varint<const BITS: u32>(&mut self, value: u64) {
        self.put_bytes(&varint::Encoded::new(value.into()));
    }

    /// As `put_varint`, or nothing.
    #[doc(hidden)]
    #[inline]
    fn put_varint_if<const BITS: u32>(&mut self, is_present: bool, value: u64) {
        if is_present {
            self.put_varint::<BITS>(value);
        }
    }

    /// Bytes that a sink may keep a handle to instead of copying.
    #[cfg(feature = "bytes")]
    #[doc(hidden)]
    #[inline]
    fn put_shared(&mut self, bytes: &bytes::Bytes) {
        self.put_bytes(bytes);
    }

    /// A varint that is rarely large.
    #[doc(hidden)]
    #[inline]
    fn put_len(&mut self, len: usize) {
        self.put_varint::<64>(len as u64);
    }

    /// Varints of a type of up to 64 bits, from a long run of them.
    #[doc(hidden)]
    #[inline]
    fn put_group<const BITS: u32>(&mut self, values: [u64; 4]) {
        values.into_iter().for_each(|value| self.put_varint::<64>(value));
    }

    #[doc(hidden)]
    #[inline]
    fn put_u128(&mut self, value: u128) {
        match u64::try_from(value) {
            Ok(value) => self.put_varint::<64>(value),
            Err(_) => self.put_bytes(&varint::Encoded::new(value)),
        }
    }
}

// A debug build that inlined these would keep their variables in the frame of each level of a value.
impl<const EXACT: bool> Sink for Writer<'_, EXACT> {
    const SEALED: Sealed = Sealed;
    const HAS_BLOCKS: bool = !EXACT;

    #[inline(always)]
    fn put_in_block(
        &mut self,
        len: usize,
        write: impl FnOnce(Block<'_>) -> Option<Block<'_>>,
    ) -> bool {
        self.in_block(len, write)
    }

    #[inline]
    fn position(&self) -> usize {
        Writer::position(self)
    }

    #[inline]
    fn open_body(&mut self) -> usize {
        Writer::open_body(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_body(&mut self, start: usize) {
        let len = self.position().wrapping_sub(start);
        Writer::close_body(self, len, len);
    }

    #[inline]
    fn put_array<const N: usize>(&mut self, bytes: [u8; N]) {
        self.array(bytes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes(bytes);
    }

    #[inline]
    fn put_const_len(&mut self, bytes: &[u8]) {
        self.block(bytes);
    }

    #[inline]
    fn put_prefix<const N: usize>(&mut self, block: [u8; N], len: usize) {
        self.prefix(block, len);
    }

    #[inline]
    fn reserve(&mut self, len: usize) {
        Writer::reserve(self, len);
    }

    #[inline]
    fn put_while_room<T: ?Sized>(
        &mut self,
        width: usize,
        items: &mut impl Iterator<Item: Borrow<T>>,
        bytes: impl Fn(&T) -> &[u8],
    ) -> usize {
        self.while_room(width, items, bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_headed<const N: usize>(&mut self, head: [u8; N], bytes: &[u8]) {
        self.headed(head, bytes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_counted(&mut self, count: usize, bytes: &[u8]) {
        self.counted(count, bytes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_varint<const BITS: u32>(&mut self, value: u64) {
        if BITS == 16 { self.varint_u16(value as u16) } else { self.varint::<BITS>(value) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_len(&mut self, len: usize) {
        self.varint_len(len);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_group<const BITS: u32>(&mut self, values: [u64; 4]) {
        self.varint_group::<BITS>(values);
    }
}

impl Sink for Block<'_> {
    const SEALED: Sealed = Sealed;
    const IS_BLOCK: bool = true;

    #[inline]
    fn position(&self) -> usize {
        Block::position(self)
    }

    #[inline]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes(bytes);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_varint<const BITS: u32>(&mut self, value: u64) {
        self.varint::<BITS>(true, value);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_varint_if<const BITS: u32>(&mut self, is_present: bool, value: u64) {
        self.varint::<BITS>(is_present, value);
    }

    /// Scalars have no bodies.
    fn open_body(&mut self) -> usize {
        self.give_up();
        0
    }

    fn close_body(&mut self, _: usize) {}
}

/// Measures an encoding by running it, so that sizes cannot disagree with the bytes. One that `SORTS`
/// also meets every error that writing would.
#[derive(Default)]
pub struct Counter<const SORTS: bool> {
    len: usize,
}

impl<const SORTS: bool> Counter<SORTS> {
    #[inline]
    fn add(&mut self, len: usize) {
        self.len = self.len.saturating_add(len);
    }
}

impl<const SORTS: bool> Sink for Counter<SORTS> {
    const SEALED: Sealed = Sealed;
    const ONLY_COUNTS: bool = !SORTS;
    const IS_COLD: bool = SORTS;

    #[inline]
    fn position(&self) -> usize {
        self.len
    }

    #[inline]
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.add(bytes.len());
    }

    #[inline]
    fn open_body(&mut self) -> usize {
        self.add(1);
        self.len
    }

    #[inline]
    fn close_body(&mut self, start: usize) {
        self.add(varint::len((self.len - start) as u64) - 1);
    }

    #[inline]
    fn put_varint<const BITS: u32>(&mut self, value: u64) {
        self.add(varint::len(value));
    }
}
