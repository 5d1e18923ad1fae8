//! Reading runs of elements, as far as that needs no heap.

use super::{Decoder, Deserialize, Source, read_layout};
use crate::layout::Size;
use crate::raw::Filled;
use crate::stack::outlined_with_copy;
use crate::{Error, Result};
use core::mem::MaybeUninit;

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Refuses at once a `count` of elements that the input or the limits cannot hold.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect_elements(&mut self, count: usize, size: Size, start: usize) -> Result<()> {
        if size.max == Some(0) {
            return self.limits.expect_empty(count).map_err(|error| error.at(start));
        }
        if S::HOLDS_ALL_INPUT && count.saturating_mul(size.min) > self.source.window().rest().len()
        {
            return Err(Error::truncated(start));
        }
        Ok(())
    }

    /// Completes the `outcome` of reading the element at `index` from `start` on, and counts it if it took
    /// no bytes.
    #[inline(always)]
    pub(crate) fn finish_element<R>(
        &mut self,
        size: Size,
        index: usize,
        start: usize,
        outcome: Result<R>,
    ) -> Result<R> {
        let value = outcome.map_err(|error| error.in_element(index))?;
        if size.min == 0 {
            self.count_if_empty(start)?;
        }
        Ok(value)
    }

    /// Counts the element that began at `start`, if it took no bytes.
    #[inline]
    pub fn count_if_empty(&mut self, start: usize) -> Result<()> {
        if self.position() == start {
            self.limits.count_empty(1).map_err(|error| error.at(start))
        } else {
            Ok(())
        }
    }

    /// Builds the element at `index` in `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_element<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        index: usize,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        let place = match const { read_layout::<T, FIXED>().block_len().is_some() } {
            true => match Filled::attempt(
                place,
                #[inline(always)]
                |place| self.read_in_block::<T, FIXED>(place),
            ) {
                Ok(value) => return Ok(value),
                Err(place) => {
                    core::hint::cold_path();
                    place
                }
            },
            false => place,
        };
        let start = self.position();
        let outcome = match const { read_layout::<T, FIXED>().is_fused_with_loop() } {
            true => T::deserialize_into::<FIXED, S>(self, place),
            false => self.read_into::<T, FIXED>(place),
        };
        self.finish_element(T::WIRE_LAYOUT.size, index, start, outcome)
    }

    /// Calls `run`, which has a loop over elements of type `T`. Unless they are light, that is a function
    /// which all its users share.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_loop<T: Deserialize<'de>, R>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        if const { T::WIRE_LAYOUT.size.may_recurse } {
            self.check_stack(0)?;
        }
        if const { T::WIRE_LAYOUT.size.is_light() || read_layout::<T, false>().raw.is_some() } {
            return run(self);
        }
        outlined_with_copy(self, run)
    }

    /// Overwrites each of `items`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn overwrite_each<T, const FIXED: bool>(&mut self, items: &mut [T]) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        if self.overwrite_raw::<T, FIXED>(items) {
            return Ok(());
        }
        self.overwrite_all::<T, FIXED>(items.iter_mut())
    }

    #[inline(always)]
    pub(crate) fn overwrite_all<'a, T: Deserialize<'de> + 'a, const FIXED: bool>(
        &mut self,
        items: impl Iterator<Item = &'a mut T>,
    ) -> Result<()> {
        for (index, item) in items.enumerate() {
            let start = self.position();
            let outcome = match const { read_layout::<T, FIXED>().is_fused_with_loop() } {
                true => item.deserialize_over::<FIXED, S>(self),
                false => self.read_over::<T, FIXED>(item),
            };
            self.finish_element(T::WIRE_LAYOUT.size, index, start, outcome)?;
        }
        Ok(())
    }

    /// Gives `push` an element for each of `indices`.
    #[inline]
    pub(crate) fn push_each<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        indices: core::ops::Range<usize>,
        mut push: impl FnMut(Filled<'_, T>),
    ) -> Result<()> {
        for index in indices {
            self.moving::<T, ()>(|decoder| {
                decoder.read_element::<T, FIXED>(index, &mut MaybeUninit::uninit()).map(&mut push)
            })?;
        }
        Ok(())
    }

    /// Skips `count` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_each<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        count: usize,
    ) -> Result<()> {
        if self.skip_raw::<T, FIXED>(count) {
            return Ok(());
        }
        self.call_loop::<T, ()>(
            #[inline(always)]
            move |decoder| {
                for index in 0..count {
                    let start = decoder.position();
                    let skipped = match const { read_layout::<T, FIXED>().is_fused_with_loop() } {
                        true => T::skip_marking::<FIXED, S>(decoder, &mut ()),
                        false => decoder.skip_as::<T, FIXED>(),
                    };
                    decoder.finish_element(T::WIRE_LAYOUT.size, index, start, skipped)?;
                }
                Ok(())
            },
        )
    }

    /// Reads a count of at most `max`, and goes one level deeper for that many elements. The caller leaves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter_sequence<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        max: Option<usize>,
    ) -> Result<usize> {
        let (start, count) = (self.position(), self.read_len()?);
        if let Some(max) = max.filter(|&max| count > max) {
            return Err(Error::over_capacity(count, max, start));
        }
        self.expect_elements(count, const { read_layout::<T, FIXED>().size }, start)?;
        self.enter(start).map(|()| count)
    }

    /// Skips a count of at most `max`, and that many elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_sequence<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        max: Option<usize>,
    ) -> Result<()> {
        let count = self.enter_sequence::<T, FIXED>(max)?;
        let outcome = self.skip_each::<T, FIXED>(count);
        self.leave(outcome)
    }
}

impl Error {
    #[cold]
    #[inline(never)]
    #[doc(hidden)]
    pub fn over_capacity(len: usize, capacity: usize, start: usize) -> Self {
        fault!(
            Invalid,
            "length {len} exceeds the type's capacity of {capacity}",
            len = len,
            capacity = capacity,
        )
        .at(start)
    }
}
