//! Reading elements into vectors and boxes.

use super::copied::explain;
use super::memory::{FREE_RESERVE, is_backed_by_input};
use super::{Decoder, Deserialize, Source, read_layout};
use crate::raw::{self, Filled};
use crate::stack::{is_large, outlined_with_copy};
use crate::{Error, Result};
use alloc::{boxed::Box, vec::Vec};
use core::{hint::cold_path, mem::MaybeUninit};
use packline_wire::heap;

impl<'de, S: Source<'de>> Decoder<S> {
    /// Builds the next sequence in `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_vec<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<Vec<T>>,
    ) -> Result<Filled<'p, Vec<T>>> {
        let (start, count) = (self.position(), self.read_len()?);
        Ok(Filled::new(place, self.read_elements::<T, FIXED>(count, start)?))
    }

    /// Reads `count` elements one level deeper, of a sequence that began at `start`.
    #[inline(always)]
    #[doc(hidden)]
    pub fn read_elements<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        count: usize,
        start: usize,
    ) -> Result<Vec<T>> {
        self.check_count::<T, FIXED>(count, start)?;
        let mut items = Vec::new();
        self.enter(start)?;
        let outcome = self.extend_vec::<T, FIXED>(&mut items, count, start);
        self.leave(outcome).map(|()| items)
    }

    /// Makes `target` the next sequence, reusing its buffer and its elements' own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_vec_over<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        target: &mut Vec<T>,
    ) -> Result<()> {
        let (start, count) = (self.position(), self.read_len()?);
        self.check_count::<T, FIXED>(count, start)?;
        self.enter(start)?;
        let outcome = if const { core::mem::needs_drop::<T>() } {
            target.truncate(count);
            match self.overwrite_each::<T, FIXED>(target) {
                // A reused vector seldom grows.
                Ok(()) if target.len() < count => {
                    cold_path();
                    outlined_with_copy(self, |decoder| {
                        decoder.extend_vec::<T, FIXED>(target, count, start)
                    })
                }
                outcome => outcome,
            }
        } else {
            target.clear();
            self.extend_vec::<T, FIXED>(target, count, start)
        };
        self.leave(outcome)
    }

    /// Charges a count to `max_alloc` and compares it with the input, in the same order for every source.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_count<T, const FIXED: bool>(
        &mut self,
        count: usize,
        start: usize,
    ) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        self.charge(count, size_of::<T>(), start)?;
        self.expect_elements(count, const { read_layout::<T, FIXED>().size }, start)
    }

    /// Appends elements until `target` has `count`, which `check_count` has accepted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn extend_vec<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        target: &mut Vec<T>,
        count: usize,
        start: usize,
    ) -> Result<()> {
        if let Some(raw) = const { read_layout::<T, FIXED>().bulk() } {
            let missing = count - target.len();
            if let Some(run) = raw.take_run(self.source.window(), missing) {
                reserve(target, missing)?;
                run.append_to(target);
                return Ok(());
            }
            if S::HOLDS_ALL_INPUT {
                // Skipping finds the bad element, and keeps a large `T` off the stack.
                return Err(self.explain_run::<T, FIXED>(missing, start));
            }
            if raw.accepts_any_bits() {
                return self.fill_portions(target, count, |decoder, portion, target| {
                    raw.extend_in_pieces(target, portion, decoder, |decoder, most| {
                        decoder.read_piece(most, start)
                    })
                });
            }
        }
        if const { S::HOLDS_ALL_INPUT && is_backed_by_input::<T>(read_layout::<T, FIXED>().size) } {
            let missing = count - target.len();
            reserve(target, missing)?;
            self.read_portion::<T, FIXED>(missing, target)?;
            return if target.len() == count { Ok(()) } else { Err(miscounted()) };
        }
        self.fill_portions(
            target,
            count,
            #[inline(always)]
            |decoder, portion, target| decoder.read_portion::<T, FIXED>(portion, target),
        )
    }

    #[inline(always)]
    fn read_portion<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        count: usize,
        target: &mut Vec<T>,
    ) -> Result<()> {
        if FIXED {
            self.read_each::<T, true>(count, target)
        } else if const { is_large(size_of::<T>()) && T::WIRE_LAYOUT.is_returned() } {
            // A hand-written `deserialize_many` may keep an element on the stack.
            self.check_stack(0)?;
            crate::stack::own_frame(|| T::deserialize_many(self, count, target))
        } else {
            T::deserialize_many(self, count, target)
        }
    }

    #[inline]
    fn explain_run<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        count: usize,
        start: usize,
    ) -> Error {
        if const { matches!(read_layout::<T, FIXED>().raw, Some(raw) if raw.accepts_any_bits()) } {
            return Error::truncated(start);
        }
        let first = self.position();
        explain(self.source.window().rest(), first, move |decoder| {
            decoder.skip_each::<T, FIXED>(count)
        })
    }

    /// Grows `target` to `count` in portions, so that a false count allocates little. `read` appends one.
    #[inline(always)]
    pub(crate) fn fill_portions<T>(
        &mut self,
        target: &mut Vec<T>,
        count: usize,
        mut read: impl FnMut(&mut Self, usize, &mut Vec<T>) -> Result<()>,
    ) -> Result<()> {
        // The first portion is nearly always the only one, so it is made room for outside the loop.
        let mut portion = self.next_portion(target, count)?;
        while portion > 0 {
            let expected = target.len() + portion;
            self.reserving(
                portion * size_of::<T>(),
                #[inline(always)]
                |decoder| read(decoder, portion, target),
            )?;
            if target.len() != expected {
                return Err(miscounted());
            }
            if expected == count {
                break;
            }
            cold_path();
            portion = self.next_portion(target, count)?;
        }
        Ok(())
    }

    /// Makes room for the next portion on the way to `count`, and gives its length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_portion<T>(&mut self, target: &mut Vec<T>, count: usize) -> Result<usize> {
        let mut portion = count.saturating_sub(target.len());
        if count > target.capacity() {
            portion = self.portion_len(portion, size_of::<T>(), target.len());
            reserve(target, portion)?;
        }
        Ok(portion)
    }

    /// What `deserialize_many` does unless it is overridden.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_each<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        count: usize,
        target: &mut Vec<T>,
    ) -> Result<()> {
        raw::Spare::new(target, count).fill(
            #[inline(always)]
            |index, place| self.read_element::<T, FIXED>(index, place),
        )
    }

    /// Appends up to `count` integers from the bytes at hand, and says how many. What is near their
    /// end or malformed is left for `read_each`.
    #[inline(always)]
    pub(crate) fn read_varint_run<T, const BITS: u32>(
        &mut self,
        count: usize,
        target: &mut Vec<T>,
        convert: impl Fn(u64) -> T,
    ) -> usize {
        #[inline(never)]
        fn run<T, const BITS: u32>(
            bytes: &[u8],
            count: usize,
            mut target: Vec<T>,
            convert: impl Fn(u64) -> T,
        ) -> (Vec<T>, usize) {
            let mut reader = packline_wire::Reader::new(bytes, true);
            let mut spare = raw::Spare::new(&mut target, count);
            reader.window().varints::<BITS>(
                spare.room(),
                #[inline(always)]
                |values| spare.extend(values, &convert),
            );
            drop(spare);
            (target, reader.position())
        }
        if self.is_canonical() {
            return 0;
        }
        // All by value, so that neither the cursor nor the vector is pinned to memory.
        let (before, mut window) = (target.len(), self.source.window());
        let used;
        (*target, used) = run::<T, BITS>(window.rest(), count, core::mem::take(target), convert);
        window.take(used);
        target.len() - before
    }

    /// Reads a value into a new box, one level deeper.
    #[inline]
    pub(crate) fn read_box<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<Box<T>> {
        let (start, mut single) = (self.position(), Vec::new());
        self.charge(1, size_of::<T>(), start)?;
        if size_of::<T>() > FREE_RESERVE {
            self.expect_elements(1, const { read_layout::<T, FIXED>().size }, start)?;
        }
        self.behind_pointer(|decoder| {
            reserve(&mut single, 1)?;
            raw::Spare::new(&mut single, 1).fill(|_, place| decoder.read_into::<T, FIXED>(place))
        })?;
        raw::unwrap_single(single).ok_or_else(miscounted)
    }
}

/// Makes room for exactly `more` elements, if there is less.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn reserve<T>(target: &mut Vec<T>, more: usize) -> Result<()> {
    /// Takes the vector by value, so that the caller's can stay in registers.
    #[cold]
    #[inline(never)]
    fn regrow<T>(mut vec: Vec<T>, more: usize) -> Option<Vec<T>> {
        vec.try_reserve_exact(more).ok().map(|()| vec)
    }

    if more > target.capacity() - target.len() {
        if target.capacity() == 0 {
            let new = heap::vec(more).ok_or_else(Error::out_of_memory)?;
            // The old one has nothing to drop.
            core::mem::forget(core::mem::replace(target, new));
        } else {
            *target = regrow(core::mem::take(target), more).ok_or_else(Error::out_of_memory)?;
        }
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn miscounted() -> Error {
    fault!(Custom, "deserialize_many gave another number of elements than it was asked for")
}
