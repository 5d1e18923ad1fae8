//! Reading runs of elements, as far as that needs no heap.

use super::{Decoder, Deserialize, Source, read_layout};
use crate::layout::Size;
use crate::{Error, Result};
use packline_wire::stack::with_local;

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

    /// Runs `read` as the element at `index`, and counts it if it took no bytes.
    #[inline(always)]
    pub(crate) fn element<R>(
        &mut self,
        size: Size,
        index: usize,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let start = self.position();
        let locate = |error: Error| if size.min == 0 { error.at(start) } else { error };
        let value = read(self).map_err(|error| locate(error).in_element(index))?;
        if size.min == 0 {
            self.count_if_empty(start)?;
        }
        Ok(value)
    }

    /// Counts the element that began at `start`, if it took no bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count_if_empty(&mut self, start: usize) -> Result<()> {
        if self.position() == start {
            self.limits.count_empty(1).map_err(|error| error.at(start))
        } else {
            Ok(())
        }
    }

    /// Runs `run`, a loop over elements of type `T`: inline if they are light, else in a function
    /// of its own that keeps the cursor in registers.
    #[inline(always)]
    pub(crate) fn element_loop<T: Deserialize<'de>>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        #[inline]
        fn on_local<D>(decoder: &mut D, run: impl FnOnce(&mut D) -> Result<()>) -> Result<()> {
            with_local(
                decoder,
                #[inline(always)]
                |local| run(local),
            )
        }
        if const { T::WIRE_LAYOUT.size.may_recurse() } {
            self.check_stack(0)?;
        }
        if const { T::WIRE_LAYOUT.size.is_light() } { run(self) } else { on_local(self, run) }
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
        self.overwrite_all::<T, FIXED>(items)
    }

    #[inline(always)]
    pub(crate) fn overwrite_all<'a, T: Deserialize<'de> + 'a, const FIXED: bool>(
        &mut self,
        items: impl IntoIterator<Item = &'a mut T>,
    ) -> Result<()> {
        self.element_loop::<T>(
            #[inline(always)]
            |decoder| {
                for (index, item) in items.into_iter().enumerate() {
                    decoder.element(
                        T::WIRE_LAYOUT.size,
                        index,
                        #[inline(always)]
                        |decoder| decoder.read_inline_in_place::<T, FIXED>(item),
                    )?;
                }
                Ok(())
            },
        )
    }

    /// Gives `push` an element for each of `indices`.
    #[inline]
    pub(crate) fn push_each<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        indices: core::ops::Range<usize>,
        mut push: impl FnMut(crate::raw::Filled<'_, T>),
    ) -> Result<()> {
        use {crate::stack::Copies, core::mem::MaybeUninit};

        self.element_loop::<T>(|decoder| {
            for index in indices {
                decoder.element(T::WIRE_LAYOUT.size, index, |decoder| {
                    decoder.copying::<T, ()>(Copies::INSERTED, |decoder| {
                        let mut stage = MaybeUninit::uninit();
                        push(decoder.read_into::<T, FIXED>(&mut stage)?);
                        Ok(())
                    })
                })?;
            }
            Ok(())
        })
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
        self.element_loop::<T>(
            #[inline(always)]
            |decoder| {
                for index in 0..count {
                    decoder.element(
                        T::WIRE_LAYOUT.size,
                        index,
                        #[inline(always)]
                        |decoder| decoder.skip_inline::<T, FIXED>(),
                    )?;
                }
                Ok(())
            },
        )
    }

    /// Reads a count of at most `capacity`, and gives it to `read` one level deeper.
    #[inline(always)]
    pub(crate) fn counted<T: Deserialize<'de>, const FIXED: bool, R>(
        &mut self,
        capacity: usize,
        read: impl FnOnce(&mut Self, usize) -> Result<R>,
    ) -> Result<R> {
        let (start, count) = (self.position(), self.read_len()?);
        if count > capacity {
            return Err(Error::over_capacity(count, capacity, start));
        }
        self.expect_elements(count, const { read_layout::<T, FIXED>().size }, start)?;
        self.nested(
            size_of::<T>(),
            start,
            #[inline(always)]
            |decoder| read(decoder, count),
        )
    }

    /// Skips a count and that many elements.
    #[inline(always)]
    pub(crate) fn skip_sequence<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        self.counted::<T, FIXED, ()>(
            usize::MAX,
            #[inline(always)]
            |decoder, count| decoder.skip_each::<T, FIXED>(count),
        )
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
