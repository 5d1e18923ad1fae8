//! The output cursor.

use crate::store::{Overflow, Store};
use crate::{copy, varint};

/// Writes to a [`Store`]. No write fails: [`finish`](Self::finish) tells whether they all fit.
pub struct Writer<'a> {
    /// `next..end` is the unwritten part of the store's memory.
    next: *mut u8,
    end: *mut u8,
    store: &'a mut Store<'a>,
}

impl<'a> Writer<'a> {
    /// The room past the end of the output that keeps every write on the hot path.
    pub const SLACK: usize = 16;

    /// Starts to write. The borrow lasts as long as the store, so it has one writer in its life.
    #[inline(always)]
    pub fn new(store: &'a mut Store<'a>) -> Self {
        Self { next: store.start, end: store.end, store }
    }

    /// The length of the output so far.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.store.filled(self.next).wrapping_add(self.store.elsewhere)
    }

    /// Ends the output and gives its length.
    #[inline(always)]
    pub fn finish(self) -> Result<usize, Overflow> {
        // SAFETY: `next` is ours, and `self` is consumed.
        unsafe { self.store.finish(self.next) }
    }

    #[inline(always)]
    fn room(&self) -> usize {
        self.end.addr() - self.next.addr()
    }

    #[inline(always)]
    fn put_cold(&mut self, bytes: &[u8]) {
        // SAFETY: `next` is ours.
        (self.next, self.end) = unsafe { self.store.put(self.next, bytes) };
    }

    /// Writes `bytes`.
    #[inline(always)]
    pub fn array<const N: usize>(&mut self, bytes: [u8; N]) {
        if self.room() < N {
            // A copy, so that only this branch needs the bytes in memory.
            return self.put_cold(&{ bytes });
        }
        // SAFETY: there is room for `N` bytes, and byte arrays need no alignment.
        unsafe {
            self.next.cast::<[u8; N]>().write(bytes);
            self.next = self.next.add(N);
        }
    }

    /// Writes `bytes`.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        if self.room() < bytes.len() {
            return self.put_cold(bytes);
        }
        // SAFETY: there is room for `bytes`, which cannot be in memory that we borrow uniquely.
        unsafe {
            copy::bytes(bytes, self.next);
            self.next = self.next.add(bytes.len());
        }
    }

    /// Writes the varint `count` and then `bytes`.
    #[inline(always)]
    pub fn counted(&mut self, count: usize, bytes: &[u8]) {
        if count >= 0x80 || bytes.len() > copy::SHORT || self.room() <= bytes.len() {
            self.varint_u64(count as u64);
            return self.block(bytes);
        }
        // SAFETY: there is room for one byte and `bytes`, which is short and, as above, apart.
        unsafe {
            self.next.write(count as u8);
            copy::short(bytes, self.next.add(1));
            self.next = self.next.add(1 + bytes.len());
        }
    }

    /// As [`bytes`](Self::bytes), for a length that is long or known at compile time.
    #[inline(always)]
    pub fn block(&mut self, bytes: &[u8]) {
        if self.room() < bytes.len() {
            return self.put_cold(bytes);
        }
        // SAFETY: as in `bytes`.
        unsafe {
            copy::long(bytes, self.next);
            self.next = self.next.add(bytes.len());
        }
    }

    /// Writes a varint.
    #[inline(always)]
    pub fn varint_u16(&mut self, value: u16) {
        // SAFETY: the `wide_*` routines give no length beyond their block.
        unsafe { self.varint(value.into(), || varint::wide_u16(value)) }
    }

    /// Writes a varint.
    #[inline(always)]
    pub fn varint_u32(&mut self, value: u32) {
        // SAFETY: as in `varint_u16`.
        unsafe { self.varint(value.into(), || varint::wide_u32(value)) }
    }

    /// Writes a varint.
    #[inline(always)]
    pub fn varint_u64(&mut self, value: u64) {
        // SAFETY: as in `varint_u16`.
        unsafe { self.varint(value, || varint::wide_u64(value)) }
    }

    /// # Safety
    ///
    /// `wide` must give a length of at most `N`.
    #[inline(always)]
    unsafe fn varint<const N: usize>(&mut self, value: u64, wide: impl Fn() -> ([u8; N], usize)) {
        // SAFETY: `next` is ours. Past the first test there is room for the whole block, of which
        // the caller lets us keep `len` bytes.
        unsafe {
            if self.room() < N {
                (self.next, self.end) = self.store.put_varint(self.next, value);
            } else if value < 0x80 {
                self.next.write(value as u8);
                self.next = self.next.add(1);
            } else {
                let (block, len) = wide();
                self.next.cast::<[u8; N]>().write(block);
                self.next = self.next.add(len);
            }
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
        vec((0..6u8, number, vec(any::<u8>(), 0..140)), 0..8)
    }

    fn write<'a>(store: &'a mut Store<'a>, steps: &[Step]) -> Result<usize, Overflow> {
        let mut writer = Writer::new(store);
        for &(kind, number, ref bytes) in steps {
            match kind {
                0 => writer.varint_u16(number as u16),
                1 => writer.varint_u32(number as u32),
                2 => writer.varint_u64(number),
                3 => writer.array(number.to_le_bytes()),
                4 => writer.bytes(bytes),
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
            _ => [varint(bytes.len() as u64), bytes.clone()].concat(),
        };
        steps.iter().flat_map(each).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

        #[test]
        fn an_exact_fit_is_enough_and_less_tells_the_need(steps in steps(), spare in -20..20isize) {
            let expected = plain(&steps);
            let mut slice = alloc::vec![0; expected.len().saturating_add_signed(spare)];
            let outcome = write(&mut Store::slice(&mut slice), &steps);
            if slice.len() >= expected.len() {
                assert_eq!(slice[..outcome.unwrap()], expected);
            } else {
                assert_eq!(outcome, Err(Overflow { needed: expected.len() }));
            }
        }

        #[cfg(feature = "alloc")]
        #[test]
        fn a_vector_grows_and_keeps_its_start(steps in steps(), start in vec(any::<u8>(), 0..9)) {
            let mut output = start.clone();
            write(&mut Store::vec(&mut output), &steps).unwrap();
            assert_eq!(output, [start, plain(&steps)].concat());
        }
    }
}
