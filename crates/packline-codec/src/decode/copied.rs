//! Reading values whose memory is their wire form.

use super::{Decoder, Deserialize, NonBorrowingSource, SliceSource, Source, read_layout};
use crate::{Config, Error, Result};

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads a value with one copy, if its memory is its wire form and it is all there and valid.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_raw<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Option<T> {
        const { read_layout::<T, FIXED>().bulk() }?.take(self.source.window())
    }

    /// Call this after `read_raw` gave `None`. For a readable raw `T` and whole input, that means
    /// bad bytes: this skips the value to find the error, and returns it. The compiler can then
    /// drop the caller's field-by-field code. In any other case it does nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fail_if_raw<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        if const {
            S::HOLDS_ALL_INPUT
                && matches!(read_layout::<T, FIXED>().bulk(), Some(raw) if raw.is_readable())
        } {
            let start = self.position();
            return Err(explain(self.source.window().rest(), start, |decoder| {
                decoder.skip_as::<T, FIXED>()
            }));
        }
        Ok(())
    }

    /// As `read_raw`, but into `items`. Says whether it could.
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

    /// As `overwrite_raw`, for one value, whose small copy is better left to the compiler.
    #[inline(always)]
    pub fn read_raw_in_place<T: Deserialize<'de>>(&mut self, value: &mut T) -> bool {
        if const { size_of::<T>() > 256 } {
            self.overwrite_raw::<T, false>(core::slice::from_mut(value))
        } else {
            self.read_small_raw_in_place(value)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_small_raw_in_place<T: Deserialize<'de>>(&mut self, value: &mut T) -> bool {
        self.read_raw::<T, false>().map(|read| *value = read).is_some()
    }

    /// As `read_raw`, but only says whether it could.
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
