//! The decoder, and the step from it to a type's impl.
//!
//! Impls are `inline(always)`, so `read_into`, `read_over` and `skip_as` are where inlining is
//! decided. A debug build does not force them, since it would give each inlined variable its own stack.

use super::{Deserialize, SliceSource, Source};
use crate::limits::Limits;
use crate::raw::Filled;
use crate::stack::{Built, Stack, is_large, outlined_with_copy};
use crate::{Config, Error, Result};
use core::mem::MaybeUninit;

/// What [`Deserialize`] impls read from. It keeps the position and the limits.
pub struct Decoder<S> {
    #[doc(hidden)]
    pub source: S,
    pub(crate) limits: Limits,
    #[cfg(feature = "alloc")]
    pub(super) memory: super::memory::Memory,
    pub(super) stack: Stack<1>,
    /// Where the innermost open body ends.
    pub(crate) body_end: usize,
    pub(super) canonical: bool,
    /// Whether skipping only has to find the end of a value, and so may leave text unchecked.
    pub(crate) is_seeking: bool,
    /// Whether an `Elements` met a fault when it was dropped, where it could not report one.
    pub(super) has_unreported_fault: bool,
}

impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads a value.
    #[inline]
    pub fn read<T: Deserialize<'de>>(&mut self) -> Result<T> {
        // A hand-written impl can recurse without reading a pointer or a collection.
        self.check_stack(0)?;
        self.read_as::<T, false>()
    }

    /// Reads a value into `value`, reusing its allocations.
    #[inline]
    pub fn read_in_place<T: Deserialize<'de>>(&mut self, value: &mut T) -> Result<()> {
        self.check_stack(0)?;
        self.read_over::<T, false>(value)
    }

    /// Checks a value and moves past it, without building it where its type allows.
    #[inline]
    pub fn skip<T: Deserialize<'de>>(&mut self) -> Result<()> {
        self.check_stack(0)?;
        self.skip_as::<T, false>()
    }

    /// The bytes read so far.
    #[inline]
    pub fn position(&self) -> usize {
        self.source.position()
    }

    /// Whether only canonical bytes may be accepted. An impl that reads one value from several byte
    /// strings should then refuse all but one.
    #[inline]
    pub fn is_canonical(&self) -> bool {
        self.canonical
    }
}

impl<S> core::fmt::Debug for Decoder<S> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Decoder").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Builds a value in `place`, with integers at full width if `FIXED`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        let (start, fill) = (self.position(), T::deserialize_into::<FIXED, S>);
        let outcome = if const { is_copied::<T, FIXED>() } {
            self.copy_into::<T, FIXED>(place)
        } else if const { is_moved::<T>() } {
            self.on_stack(size_of::<T>(), T::WIRE_LAYOUT.built, place, fill)
        } else if const { T::WIRE_LAYOUT.size.is_heavy() } {
            outlined_with_copy(
                self,
                #[inline(always)]
                move |decoder| fill(decoder, place),
            )
        } else {
            fill(self, place)
        };
        if const { is_hand_written::<T>() } { self.locate(start, outcome) } else { outcome }
    }

    /// As `read_into`, over `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_over<T, const FIXED: bool>(&mut self, value: &mut T) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        let (start, overwrite) = (self.position(), overwrite::<T, FIXED, S>);
        let outcome = if const { is_copied::<T, FIXED>() } {
            self.copy_over::<T, FIXED>(value)
        } else if const { is_moved::<T>() } {
            self.on_stack(size_of::<T>(), T::WIRE_LAYOUT.built, value, overwrite)
        } else if const { T::WIRE_LAYOUT.size.is_heavy() } {
            outlined_with_copy(
                self,
                #[inline(always)]
                move |decoder| overwrite(decoder, value),
            )
        } else {
            overwrite(self, value)
        };
        if const { is_hand_written::<T>() } { self.locate(start, outcome) } else { outcome }
    }

    /// As `read_into`, but only checks the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_as<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        let (start, skip) = (self.position(), skip::<T, FIXED, S>);
        let outcome = if const { is_copied::<T, FIXED>() } {
            if self.skip_raw::<T, FIXED>(1) { Ok(()) } else { skip(self, ()) }
        } else if const { is_moved::<T>() } {
            self.on_stack(size_of::<T>(), T::WIRE_LAYOUT.built, (), skip)
        } else if const { T::WIRE_LAYOUT.size.is_heavy() } {
            outlined_with_copy(
                self,
                #[inline(always)]
                move |decoder| skip(decoder, ()),
            )
        } else {
            skip(self, ())
        };
        if const { is_hand_written::<T>() } { self.locate(start, outcome) } else { outcome }
    }

    /// As `read_into`, but returns the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_as<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        self.read_by_value::<T, FIXED, false>()
    }

    /// Reads one value, and fails if the source's window has bytes after it.
    #[inline(always)]
    pub fn read_exactly_one<T: Deserialize<'de>>(&mut self) -> Result<T> {
        self.read_by_value::<T, false, true>()
    }

    #[inline(always)]
    fn read_by_value<T: Deserialize<'de>, const FIXED: bool, const IS_ALL: bool>(
        &mut self,
    ) -> Result<T> {
        if const { is_large(size_of::<T>()) } {
            self.on_stack(size_of::<T>(), Built::Direct, (), take::<T, FIXED, IS_ALL, S>)
        } else {
            take::<T, FIXED, IS_ALL, S>(self, ())
        }
    }

    /// Reads a new value, and puts it in the place of `target`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn replace<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        target: &mut T,
    ) -> Result<()> {
        self.replace_with(
            target,
            #[inline(always)]
            |decoder, place| T::deserialize_into::<FIXED, S>(decoder, place),
        )
    }

    /// Reads a new value, and drops it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn discard<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        T::deserialize_into::<FIXED, S>(self, &mut MaybeUninit::uninit()).map(drop)
    }

    /// Puts what `fill` builds in the place of `target`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn replace_with<T: Deserialize<'de>>(
        &mut self,
        target: &mut T,
        fill: impl for<'p> FnOnce(&mut Self, &'p mut MaybeUninit<T>) -> Result<Filled<'p, T>>,
    ) -> Result<()> {
        if const { is_large(size_of::<T>()) || T::WIRE_LAYOUT.size.is_heavy() } {
            return outlined_with_copy(
                self,
                #[inline(always)]
                move |decoder| assign(decoder, target, fill),
            );
        }
        assign(self, target, fill)
    }

    /// Reads a `T` to the stack, and puts what `wrap` makes of it in `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_wrapped<'p, T: Deserialize<'de>, const FIXED: bool, W>(
        &mut self,
        place: &'p mut MaybeUninit<W>,
        wrap: impl FnOnce(T) -> W,
    ) -> Result<Filled<'p, W>> {
        let mut stage = MaybeUninit::uninit();
        let inner = self.read_into::<T, FIXED>(&mut stage)?;
        Ok(Filled::build(place, || wrap(inner.take())))
    }

    /// Builds a collection in `place`, by reading over an empty one.
    #[inline]
    pub fn read_over_default<'p, T: Deserialize<'de> + Default, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        let mut collection = Filled::build(place, T::default);
        collection.get_mut().deserialize_over::<FIXED, S>(self).map(|()| collection)
    }

    /// Completes the `outcome` of code that was written by hand, and began to read at `start`.
    #[inline]
    pub(super) fn locate<R>(&self, start: usize, outcome: Result<R>) -> Result<R> {
        match outcome {
            Ok(_) if self.has_unreported_fault => Err(bad_unread_element(start)),
            Ok(value) => Ok(value),
            Err(error) => Err(error.at(start)),
        }
    }

    /// Fails unless all the bytes at hand are read.
    #[inline]
    pub fn expect_end(&mut self) -> Result<()> {
        match self.source.window().rest().len() {
            0 => Ok(()),
            left => Err(trailing_bytes(left, self.position())),
        }
    }
}

#[doc(hidden)]
impl<'de> Decoder<SliceSource<'de>> {
    /// A decoder at the start of `input`.
    #[inline(always)]
    pub fn from_slice(input: &'de [u8], config: &Config) -> Self {
        Self::new(SliceSource::new(input, config), config)
    }
}

/// Reads a value to the stack and returns it. With `IS_ALL` it must end the input.
#[cfg_attr(not(debug_assertions), inline(always))]
fn take<'de, T: Deserialize<'de>, const FIXED: bool, const IS_ALL: bool, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    (): (),
) -> Result<T> {
    let mut stage = MaybeUninit::uninit();
    let value = decoder.read_into::<T, FIXED>(&mut stage)?;
    if IS_ALL {
        decoder.expect_end()?;
    }
    Ok(value.take())
}

/// Calls whichever method for reading in place the type has.
#[inline(always)]
fn overwrite<'de, T: Deserialize<'de>, const FIXED: bool, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    value: &mut T,
) -> Result<()> {
    if const { T::WIRE_LAYOUT.is_returned() } {
        value.deserialize_in_place(decoder)
    } else {
        value.deserialize_over::<FIXED, S>(decoder)
    }
}

/// Calls whichever method for skipping the type has.
#[inline(always)]
fn skip<'de, T: Deserialize<'de>, const FIXED: bool, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    mut no_marks: (),
) -> Result<()> {
    if const { T::WIRE_LAYOUT.is_returned() } {
        T::skip(decoder)
    } else {
        T::skip_marking::<FIXED, S>(decoder, &mut no_marks)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn assign<D, T>(
    decoder: &mut D,
    target: &mut T,
    fill: impl for<'p> FnOnce(&mut D, &'p mut MaybeUninit<T>) -> Result<Filled<'p, T>>,
) -> Result<()> {
    fill(decoder, &mut MaybeUninit::uninit()).map(|value| value.assign_to(target))
}

/// Whether one copy reads a `T`.
const fn is_copied<'de, T: Deserialize<'de>, const FIXED: bool>() -> bool {
    let layout = T::WIRE_LAYOUT.at(FIXED);
    layout.is_copied() && matches!(layout.raw, Some(raw) if raw.is_readable())
}

/// Whether a `T` is large and passes through the stack.
const fn is_moved<'de, T: Deserialize<'de>>() -> bool {
    is_large(size_of::<T>()) && !matches!(T::WIRE_LAYOUT.built, Built::Direct)
}

/// Whether `T` may have a hand-written impl. Such an impl declares no layout, so its minimum size is 0.
const fn is_hand_written<'de, T: Deserialize<'de>>() -> bool {
    T::WIRE_LAYOUT.is_returned() && T::WIRE_LAYOUT.size.min == 0
}

#[cold]
#[inline(never)]
fn bad_unread_element(start: usize) -> Error {
    fault!(Invalid, "a sequence is bad or cut after the elements that were read").at(start)
}

#[cold]
#[inline(never)]
fn trailing_bytes(left: usize, offset: usize) -> Error {
    fault!(TrailingBytes, "{left} trailing byte(s) after the value", left = left).at(offset)
}
