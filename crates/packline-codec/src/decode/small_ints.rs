//! A shortcut for a struct of integers that are all below 128, so that each takes one byte.

use super::{Decoder, Deserialize, NonBorrowingSource, SliceSource, Source};
use crate::{Config, Result};

/// How the shortcut fares in one sequence. Each failure costs a mispredicted branch, so it is tried
/// only until more than about one element in four has failed it.
pub(super) struct Shortcut {
    /// Successes, less three for each failure.
    score: isize,
}

impl Shortcut {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { score: 24 }
    }

    #[inline(always)]
    fn attempt<R>(&mut self, shortcut: impl FnOnce() -> Option<R>) -> Option<R> {
        if self.score <= 0 {
            return None;
        }
        let outcome = shortcut();
        self.score = self.score.wrapping_add(if outcome.is_some() { 1 } else { -3 });
        outcome
    }
}

impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads an element of a sequence, with the shortcut if it is a group of varints.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn read_element<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        shortcut: &mut Shortcut,
    ) -> Result<T> {
        if const { !FIXED && T::WIRE_LAYOUT.size.is_varint_group() } {
            self.read_varint_group(shortcut)
        } else {
            self.read_inline::<T, FIXED>()
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_varint_group<T: Deserialize<'de>>(
        &mut self,
        shortcut: &mut Shortcut,
    ) -> Result<T> {
        match shortcut.attempt(
            #[inline(always)]
            || self.read_small_ints(),
        ) {
            Some(value) => Ok(value),
            None => T::deserialize(self),
        }
    }

    /// Reads a `T` if each of its varints takes one byte. Otherwise, and after an error, it consumes
    /// nothing.
    #[inline(always)]
    fn read_small_ints<T: Deserialize<'de>>(&mut self) -> Option<T> {
        let (len, config) = (const { T::WIRE_LAYOUT.size.min }, &Config::new());
        let mut window = self.source.window();
        let block = window.rest().first_chunk::<16>()?;
        let top_bits = u128::from_le_bytes([0x80; 16]) >> (8 * (16 - len));
        if u128::from_le_bytes(*block) & top_bits != 0 {
            return None;
        }
        let source = NonBorrowingSource::<true>(SliceSource::new(&block[..len], config));
        let mut inner = Decoder::new(source, config);
        let value = T::deserialize(&mut inner).ok().filter(|_| inner.position() == len)?;
        window.take(len);
        Some(value)
    }
}
