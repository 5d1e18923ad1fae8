//! The output cursor.

use crate::store::{Overflow, Store};
use crate::{Block, SMALL, copy, varint};
use core::{borrow::Borrow, hint::cold_path, mem::MaybeUninit, slice};

/// Writes to a [`Store`]. No write fails: [`finish`](Self::finish) tells whether they all fit.
///
/// A wide store may run past the end of the output, unless the writer is `EXACT`.
pub struct Writer<'a, const EXACT: bool = false> {
    /// The end of the store's memory.
    end: *mut u8,
    /// From there back to the first unwritten byte, so never positive. Counting up to zero makes
    /// each test for room one comparison with a constant.
    back: isize,
    store: &'a mut Store<'a>,
}

impl<'a> Writer<'a> {
    /// The room past the end of the output that keeps each single value on the hot path.
    pub const SLACK: usize = crate::store::SLACK;

    /// Starts to write. The borrow lasts as long as the store, so it has one writer in its life.
    #[inline]
    pub fn new(store: &'a mut Store<'a>) -> Self {
        Self::over(store)
    }

    /// Lends the writer of `store` to `write`, and finishes it. Panics if `write` gives back another
    /// one, which it could make from leaked memory: the length would say nothing about `store`.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn run<E>(
        store: &'a mut Store<'a>,
        write: impl FnOnce(Self) -> Result<Self, E>,
    ) -> Result<Result<usize, Overflow>, E> {
        let ours = &raw const *store;
        let writer = write(Self::new(store))?;
        assert!(core::ptr::eq(writer.store, ours), "the writer was exchanged for another");
        Ok(writer.finish())
    }
}

impl<'a, const EXACT: bool> Writer<'a, EXACT> {
    #[inline]
    pub(crate) fn over(store: &'a mut Store<'a>) -> Self {
        let (end, back) = store.room(store.start);
        Self { end, back, store }
    }

    /// The length of the output so far.
    #[inline]
    pub fn position(&self) -> usize {
        self.store.end_position.wrapping_add_signed(self.back)
    }

    /// Ends the output and gives the length of what a drain has not taken.
    #[inline]
    pub fn finish(self) -> Result<usize, Overflow> {
        // SAFETY: `next` is ours, and `self` is consumed.
        unsafe { self.store.finish(self.next()) }
    }

    #[inline]
    fn next(&self) -> *mut u8 {
        // SAFETY: `back` leads to a place in the store's memory.
        unsafe { self.end.offset(self.back) }
    }

    /// `len` is that of an object, so at most `isize::MAX`.
    #[inline]
    fn has_room(&self, len: usize) -> bool {
        !SMALL && self.back + len as isize <= 0
    }

    /// One comparison with a constant, where `has_room` takes a sum too.
    #[inline]
    fn lacks_room<const N: usize>(&self) -> bool {
        SMALL || self.back > -(N as isize)
    }

    #[cfg_attr(not(packline_small), inline(always))]
    fn put_cold(&mut self, bytes: &[u8]) {
        // SAFETY: `next` is ours.
        (self.end, self.back) = unsafe { self.store.put(self.next(), bytes) };
    }

    /// Writes `bytes`.
    #[inline(always)]
    pub fn array<const N: usize>(&mut self, bytes: [u8; N]) {
        if self.lacks_room::<N>() {
            // A copy, so that only this branch needs the bytes in memory.
            return self.put_cold(&{ bytes });
        }
        // SAFETY: there is room for `N` bytes.
        unsafe { self.next().cast::<[u8; N]>().write(bytes) };
        self.back += N as isize;
    }

    /// Writes `bytes`.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        if !self.has_room(bytes.len()) {
            return self.put_cold(bytes);
        }
        // SAFETY: there is room for `bytes`, which cannot be in memory that we borrow uniquely.
        unsafe { copy::bytes(bytes, self.next()) };
        self.back += bytes.len() as isize;
    }

    /// As [`bytes`](Self::bytes), for a length that is long or known at compile time.
    #[inline(always)]
    pub fn block(&mut self, bytes: &[u8]) {
        if !self.has_room(bytes.len()) {
            return self.put_cold(bytes);
        }
        // SAFETY: there is room for `bytes`, which cannot be in memory that we borrow uniquely.
        unsafe {
            copy::long(bytes, self.next());
            self.back += bytes.len() as isize;
        }
    }

    /// Writes the first `len` bytes of `block`, with no branch on `len`. Panics if it has fewer.
    #[inline(always)]
    pub fn prefix<const N: usize>(&mut self, block: [u8; N], len: usize) {
        if len > N || self.lacks_room::<N>() {
            return self.put_cold(&{ block }[..len]);
        }
        // SAFETY: there is room for `N` bytes, and `len` is at most `N`.
        unsafe { self.put_wide((block, len)) }
    }

    /// Grows a vector in one step for `len` more bytes, if it can.
    #[inline(always)]
    pub fn reserve(&mut self, len: usize) {
        if !SMALL && len > self.back.unsigned_abs() {
            // SAFETY: `next` is ours.
            (self.end, self.back) = unsafe { self.store.reserve(self.next(), len) };
        }
    }

    /// Writes the `bytes` of each of `items` until the memory at hand is full, and gives how many it
    /// took. The loop has no call, so that of a slice becomes one copy. Panics unless each is `width` long.
    #[inline(always)]
    pub fn while_room<T: ?Sized>(
        &mut self,
        width: usize,
        items: &mut impl Iterator<Item: Borrow<T>>,
        bytes: impl Fn(&T) -> &[u8],
    ) -> usize {
        /// As an argument, `room` is known to overlap no item.
        #[inline]
        fn fill<T: ?Sized>(
            room: &mut [MaybeUninit<u8>],
            width: usize,
            items: &mut impl Iterator<Item: Borrow<T>>,
            bytes: impl Fn(&T) -> &[u8],
        ) -> usize {
            let mut taken = 0;
            for (place, item) in room.chunks_exact_mut(width).zip(items) {
                place.write_copy_of_slice(bytes(item.borrow()));
                taken += 1;
            }
            taken
        }
        // SAFETY: this is the unwritten memory, which we borrow uniquely. `fill` stores only initialised
        // bytes, as the memory of a slice needs.
        let room =
            unsafe { slice::from_raw_parts_mut(self.next().cast(), self.back.unsigned_abs()) };
        let taken = fill(room, width, items, bytes);
        self.back += (taken * width) as isize;
        taken
    }

    /// Lends `len` bytes of room to `write`, if they are at hand. Says whether it wrote its bytes there.
    #[inline(always)]
    pub fn in_block(
        &mut self,
        len: usize,
        write: impl FnOnce(Block<'_>) -> Option<Block<'_>>,
    ) -> bool {
        if EXACT || len > isize::MAX as usize || self.back > -(len as isize) {
            return false;
        }
        // SAFETY: that much memory is unwritten, and we borrow it uniquely.
        let written = unsafe { Block::lend((self.end, self.back), len, write) };
        written.map(|back| self.back = back).is_some()
    }

    /// Writes the varint `count` and then `bytes`.
    #[inline(always)]
    pub fn counted(&mut self, count: usize, bytes: &[u8]) {
        if SMALL {
            self.varint_len(count);
            self.bytes(bytes);
        } else if count > bytes.len() || !self.headed_if_short([count as u8], bytes) {
            // SAFETY: `next` is ours.
            (self.end, self.back) = unsafe { self.store.put_counted(self.next(), count, bytes) };
        }
    }

    /// Writes `head` and then `bytes`.
    #[inline(always)]
    pub fn headed<const N: usize>(&mut self, head: [u8; N], bytes: &[u8]) {
        if SMALL {
            self.array(head);
            self.bytes(bytes);
        } else if !self.headed_if_short(head, bytes) {
            // SAFETY: `next` is ours.
            (self.end, self.back) = unsafe { self.store.put_headed(self.next(), head, bytes) };
        }
    }

    /// Writes both with one test for room, if `bytes` is short, and says whether it did. All
    /// else is one call, which keeps a string's code small enough for serde's impls to be inlined.
    #[inline(always)]
    fn headed_if_short<const N: usize>(&mut self, head: [u8; N], bytes: &[u8]) -> bool {
        // The sum wraps only for a length that `copy::short` declines.
        let (next, back) = (self.next(), self.back.wrapping_add_unsigned(N + bytes.len()));
        // SAFETY: whatever is written has room, and `bytes` cannot be in memory that we borrow uniquely.
        unsafe {
            if back > 0 || !copy::short(bytes, next.wrapping_add(N)) {
                cold_path();
                return false;
            }
            next.cast::<[u8; N]>().write(head);
        }
        self.back = back;
        true
    }

    /// Writes a varint that is nearly always one byte, in little code.
    #[inline(always)]
    pub fn varint_len(&mut self, len: usize) {
        if !SMALL && len < 0x80 { self.array([len as u8]) } else { self.varint_cold(len as u64) }
    }

    /// Writes a varint. These so often lie on both sides of 128 that a branch would not pay.
    #[inline(always)]
    pub fn varint_u16(&mut self, value: u16) {
        if EXACT {
            return self.varint::<32>(value.into());
        }
        if self.lacks_room::<4>() {
            return self.varint_cold(value.into());
        }
        // SAFETY: there is room for the block.
        unsafe { self.put_wide(varint::wide_u16(value)) }
    }

    /// Writes a varint of a type of 32 or 64 bits.
    #[inline(always)]
    pub fn varint<const BITS: u32>(&mut self, value: u64) {
        if self.lacks_room::<{ varint::BLOCK }>() {
            return self.varint_cold(value);
        }
        // SAFETY: there is room for the block.
        unsafe {
            if value < 0x80 {
                self.put_wide(([value as u8], 1));
            } else {
                // Only so that the short case falls through: a taken jump would double its cost.
                cold_path();
                match BITS {
                    _ if value < 1 << 28 => self.put_wide(varint::wide_u28(value as u32)),
                    ..=32 => self.put_wide(varint::five_bytes(value as u32)),
                    _ => self.put_wide(varint::wide_u64(value)),
                }
            }
        }
    }

    /// Writes varints of a type of up to `BITS` bits, with one branch for all: either each is a single
    /// byte, or none gets that shortcut, so that mixed lengths cost no mispredictions.
    #[inline(always)]
    pub fn varint_group<const BITS: u32>(&mut self, values: [u64; 4]) {
        if !self.has_room(4 * varint::BLOCK) {
            return values.into_iter().for_each(|value| self.varint_cold(value));
        }
        // SAFETY: there is room for four blocks.
        unsafe {
            if values.iter().fold(0, |all, value| all | value) < 0x80 {
                self.put_wide((values.map(|value| value as u8), 4));
            } else {
                values.into_iter().for_each(|value| self.put_long_varint::<BITS>(value));
            }
        }
    }

    /// Leaves room for a length, and gives the position after it.
    #[inline(always)]
    pub fn open_body(&mut self) -> usize {
        // A run of bodies might otherwise never meet the end of the memory outside one.
        if self.store.drain.is_some() {
            cold_path();
            if self.store.should_drain(self.next(), 0) {
                // SAFETY: `next` is ours.
                (self.end, self.back) = unsafe { self.store.drain_all(self.next()) };
            }
        }
        self.store.bodies.open += 1;
        self.array([0]);
        self.position()
    }

    /// Ends the innermost body, which holds the last `written` bytes, and gives it the length `len`.
    /// That is more than `written` only if the caller will put in bytes of its own.
    #[inline(always)]
    pub fn close_body(&mut self, written: usize, len: usize) {
        self.store.bodies.open -= 1;
        // SAFETY: the byte that is patched lies in the filled memory, and `next` is ours.
        unsafe {
            if len < 0x80 && written < self.store.filled(self.next()) {
                self.next().sub(written + 1).write(len as u8);
            } else {
                (self.end, self.back) = self.store.close_long_body(self.next(), written, len);
            }
        }
    }

    #[cfg_attr(not(packline_small), inline(always))]
    fn varint_cold(&mut self, value: u64) {
        // SAFETY: `next` is ours.
        (self.end, self.back) = unsafe { self.store.put_varint(self.next(), value) };
    }

    /// # Safety
    ///
    /// There must be room for ten bytes.
    #[inline(always)]
    unsafe fn put_long_varint<const BITS: u32>(&mut self, value: u64) {
        // SAFETY: the caller's guarantee.
        unsafe {
            match BITS {
                ..=32 => self.put_wide(varint::wide_u32(value as u32)),
                _ => self.put_wide(varint::wide_u64(value)),
            }
        }
    }

    /// Keeps the first `len` bytes of `block`. It stores them all, unless `EXACT`.
    ///
    /// # Safety
    ///
    /// There must be room for `N` bytes, and `len` must be at most `N`, as all `varint::wide_*` give.
    #[inline(always)]
    unsafe fn put_wide<const N: usize>(&mut self, (block, len): ([u8; N], usize)) {
        // SAFETY: the caller's guarantee; byte arrays need no alignment.
        unsafe {
            if EXACT {
                copy::bytes(block.get_unchecked(..len), self.next());
            } else {
                self.next().cast::<[u8; N]>().write(block);
            }
            self.back += len as isize;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use proptest::{collection::vec, prelude::*};

    /// A kind of write, a number and some bytes.
    type Step = (u8, u64, Vec<u8>);

    fn steps() -> impl Strategy<Value = Vec<Step>> {
        let number = (any::<u64>(), 0..64).prop_map(|(value, shift)| value >> shift);
        vec((0..12u8, number, vec(any::<u8>(), 0..140)), 0..8)
    }

    fn write<const EXACT: bool>(
        mut writer: Writer<'_, EXACT>,
        steps: &[Step],
    ) -> Result<usize, Overflow> {
        for &(kind, number, ref bytes) in steps {
            match kind {
                0 => writer.varint_u16(number as u16),
                1 => writer.varint::<32>(number & 0xffff_ffff),
                2 => writer.varint::<64>(number),
                5 => writer.varint_len(number as usize),
                6 => writer.varint_group::<64>([number, 0, number >> 9, 1]),
                3 => writer.array(number.to_le_bytes()),
                4 => writer.bytes(bytes),
                10 => {
                    writer.reserve(if number % 2 == 0 { bytes.len() } else { usize::MAX });
                    let mut pairs = bytes.chunks_exact(2);
                    let taken = writer.while_room::<[u8]>(2, &mut pairs, |pair| pair);
                    assert_eq!(taken + pairs.len(), bytes.len() / 2);
                    pairs.for_each(|pair| writer.bytes(pair));
                }
                11 => {
                    let in_block = writer.in_block(bytes.len(), |mut block| {
                        block.varint::<16>(true, number);
                        block.varint::<64>(false, 0);
                        block.varint::<32>(true, number);
                        block.bytes(&[7]);
                        block.varint::<64>(true, number);
                        Some(block)
                    });
                    if !in_block {
                        writer.bytes(&plain(&[(kind, number, Vec::new())]));
                    }
                }
                9 => writer.prefix(number.to_le_bytes(), bytes.len() % 9),
                7 => writer.headed(number.to_le_bytes(), bytes),
                _ => writer.counted(bytes.len(), bytes),
            }
        }
        assert_eq!(writer.position(), plain(steps).len());
        writer.finish()
    }

    fn plain(steps: &[Step]) -> Vec<u8> {
        let varint = |value: u64| varint::Encoded::new(value.into()).to_vec();
        let each = |&(kind, number, ref bytes): &Step| match kind {
            0 => varint(number & 0xffff),
            1 => varint(number & 0xffff_ffff),
            2 => varint(number),
            3 => number.to_le_bytes().to_vec(),
            4 => bytes.clone(),
            10 => bytes[..bytes.len() / 2 * 2].to_vec(),
            11 => {
                [varint(number & 0xffff), varint(number & 0xffff_ffff), [7].into(), varint(number)]
                    .concat()
            }
            9 => number.to_le_bytes()[..bytes.len() % 9].to_vec(),
            7 => [&number.to_le_bytes()[..], bytes].concat(),
            5 => varint(number as usize as u64),
            6 => [number, 0, number >> 9, 1].map(varint).concat(),
            _ => [varint(bytes.len() as u64), bytes.clone()].concat(),
        };
        steps.iter().flat_map(each).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

        #[test]
        fn an_exact_fit_is_enough_and_less_tells_the_need(steps in steps(), spare in -20..90isize) {
            let expected = plain(&steps);
            let mut slice = alloc::vec![0xa5; expected.len().saturating_add_signed(spare)];
            let mut exact = slice.clone();
            let outcome = write(Writer::new(&mut Store::slice(&mut slice)), &steps);
            assert_eq!(write(Writer::<true>::over(&mut Store::slice(&mut exact)), &steps), outcome);
            if slice.len() >= expected.len() {
                assert_eq!(slice[..outcome.unwrap()], expected);
                assert_eq!(exact, [expected, alloc::vec![0xa5; spare.max(0) as usize]].concat());
            } else {
                assert_eq!(outcome, Err(Overflow { needed: expected.len() }));
            }
        }

        #[cfg(feature = "alloc")]
        #[test]
        fn a_vector_grows_and_keeps_its_start(steps in steps(), start in vec(any::<u8>(), 0..9)) {
            let mut output = start.clone();
            write(Writer::new(&mut Store::vec(&mut output)), &steps).unwrap();
            assert_eq!(output, [start, plain(&steps)].concat());
        }
    }
}
