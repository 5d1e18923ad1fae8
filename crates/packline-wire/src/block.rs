//! Room for one value of bounded length.

use crate::varint;
use core::{hint::cold_path, marker::PhantomData};

/// Writes to room whose length is a constant. Each write claims as much as it could ever take, which is a
/// constant too, so the compiler drops the tests for room.
pub struct Block<'a> {
    /// With `back`, as in a `Writer`.
    end: *mut u8,
    /// A long varint adds its further bytes here, and one to `next` as a short one does. So each field of
    /// a struct lies at a constant offset, and none waits for the one before it.
    back: isize,
    next: usize,
    /// At least this much room is left.
    unclaimed: usize,
    is_whole: bool,
    /// Invariant, so that a block that is lent cannot be exchanged for another.
    lent: PhantomData<fn(&'a ()) -> &'a ()>,
}

impl Block<'_> {
    /// Lends `len` bytes to `write`, and gives the `back` after what that wrote, if it all fit.
    ///
    /// # Safety
    ///
    /// `len` bytes from `back` before `end` on must be valid for writes, and nothing else may use them.
    #[inline(always)]
    pub(crate) unsafe fn lend(
        (end, back): (*mut u8, isize),
        len: usize,
        write: impl FnOnce(Block<'_>) -> Option<Block<'_>>,
    ) -> Option<isize> {
        let block = Block { end, back, next: 0, unclaimed: len, is_whole: true, lent: PhantomData };
        write(block).filter(|block| block.is_whole).map(|block| block.back + block.next as isize)
    }

    /// A number that rises by the length of each write.
    #[inline]
    pub fn position(&self) -> usize {
        self.next.wrapping_add_signed(self.back)
    }

    /// Makes the block count for nothing.
    #[inline]
    pub fn give_up(&mut self) {
        self.is_whole = false;
    }

    /// Writes `bytes`.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        if self.claim(bytes.len(), bytes.len()) {
            // SAFETY: `claim` found the room.
            unsafe { self.store(bytes) };
            self.next += bytes.len();
        }
    }

    /// Writes a varint of a type of up to `BITS` bits, or with no branch nothing, if it is 0 and not `is_present`.
    #[inline(always)]
    pub fn varint<const BITS: u32>(&mut self, is_present: bool, value: u64) {
        let value = value & u64::MAX >> (64 - BITS);
        if !self.claim(varint::max_len(BITS), varint::BLOCK) {
            return;
        }
        // SAFETY: `claim` found room for any of these stores, and none is kept beyond `max_len`.
        unsafe {
            if value < 0x80 {
                self.store(&[value as u8]);
            } else {
                // Only so that the short case falls through.
                cold_path();
                match BITS {
                    ..=16 => self.long_varint(varint::wide_u16(value as u16)),
                    _ if value < 1 << 28 => self.long_varint(varint::wide_u28(value as u32)),
                    17..=32 => self.long_varint(varint::five_bytes(value as u32)),
                    _ => self.long_varint(varint::wide_u64(value)),
                }
            }
        }
        self.next += usize::from(is_present);
    }

    /// Whether a write that stores up to `stored` bytes has room. It may keep `kept` of them.
    #[inline]
    fn claim(&mut self, kept: usize, stored: usize) -> bool {
        let fits = stored.max(kept) <= self.unclaimed;
        self.unclaimed = self.unclaimed.saturating_sub(kept);
        self.is_whole &= fits;
        fits
    }

    /// # Safety
    ///
    /// As for `store`, and `len` must be from 1 to what was claimed.
    #[inline]
    unsafe fn long_varint<const N: usize>(&mut self, (bytes, len): ([u8; N], usize)) {
        // SAFETY: the caller's guarantee.
        unsafe { self.store(&bytes) };
        self.back += len as isize - 1;
    }

    /// # Safety
    ///
    /// There must be room for `bytes`.
    #[inline]
    unsafe fn store(&mut self, bytes: &[u8]) {
        // SAFETY: the caller's guarantee, and `bytes` cannot be in the memory that was lent.
        unsafe {
            self.end
                .offset(self.back)
                .add(self.next)
                .copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
}
