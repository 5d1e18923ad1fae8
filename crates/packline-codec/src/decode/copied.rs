//! Reading values whose memory is their wire form.

use super::{Decoder, Deserialize, Mode, NonBorrowingSource, SliceSource, Source, read_layout};
use crate::raw::Filled;
use crate::stack::is_large;
use crate::{Config, Error, Result};
use core::mem::MaybeUninit;

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// `read_into` for a type that `is_copied`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        let (raw, start) = (const { read_layout::<T, FIXED>().raw }, self.position());
        match raw.and_then(|raw| raw.take_one(self.source.window())) {
            Some(value) => Ok(value.fill(place)),
            None if const { is_large(size_of::<T>()) }
                && let Some(raw) = raw.filter(|raw| raw.accepts_any_bits()) =>
            {
                raw.fill_in_pieces(place, self, |decoder, most| decoder.read_piece(most, start))
            }
            None if const { !matches!(S::MODE, Mode::Plain) } => Err(Error::truncated(start)),
            // The bytes are bad, so the code for each field is needed only to find the error.
            None if S::HOLDS_ALL_INPUT => {
                Err(explain(self.source.window().rest(), start, |decoder| {
                    decoder.skip_as::<T, FIXED>()
                }))
            }
            None => T::deserialize_into::<FIXED, S>(self, place),
        }
    }

    /// `read_over` for a type that `is_copied`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_over<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        value: &mut T,
    ) -> Result<()> {
        if const { !is_large(size_of::<T>()) } {
            return self
                .copy_into::<T, FIXED>(&mut MaybeUninit::uninit())
                .map(|new| new.assign_to(value));
        }
        if self.overwrite_raw::<T, FIXED>(core::slice::from_mut(value)) {
            return Ok(());
        }
        value.deserialize_over::<FIXED, S>(self)
    }

    /// Overwrites `items` with one copy, if they are raw, all there and valid. Says whether it could.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn overwrite_raw<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        items: &mut [T],
    ) -> bool {
        if const { !core::mem::needs_drop::<T>() }
            && let Some(raw) = const { read_layout::<T, FIXED>().bulk() }
            && let Some(run) = raw.take_run(self.source.window(), items.len())
        {
            run.overwrite(items);
            return true;
        }
        false
    }

    /// As `overwrite_raw`, but only moves past `count` values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_raw<T: Deserialize<'de>, const FIXED: bool>(&mut self, count: usize) -> bool {
        let Some(raw) = (const { read_layout::<T, FIXED>().bulk() }) else { return false };
        raw.take_run(self.source.window(), count).is_some()
    }
}

/// What `skip` finds wrong with the `rest` of the input, which lies at `start`. It gets a decoder of its
/// own, so that the caller's stays in registers.
#[cold]
#[inline(never)]
pub(super) fn explain(
    rest: &[u8],
    start: usize,
    skip: impl FnOnce(&mut Decoder<NonBorrowingSource<'_>>) -> Result<()>,
) -> Error {
    let config = &Config::new();
    let error =
        skip(&mut Decoder::new(NonBorrowingSource(SliceSource::new(rest, config)), config)).err();
    error.unwrap_or_else(|| Error::truncated(0)).shifted(start as u64)
}
