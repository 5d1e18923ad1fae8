use super::{Deserialize, SliceSource, Source};
use crate::limits::Limits;
use crate::stack::{StackGuard, is_large};
use crate::{Config, Error, Result};

/// What [`Deserialize`] impls read from. It keeps the position and the limits.
pub struct Decoder<S> {
    #[doc(hidden)]
    pub source: S,
    pub(crate) limits: Limits,
    #[cfg(feature = "alloc")]
    pub(super) memory: super::memory::Memory,
    pub(super) stack: StackGuard<1>,
    /// Where the innermost open body ends.
    pub(crate) body_end: usize,
    pub(super) canonical: bool,
    /// Whether skipping only has to find the end of a value, and so may leave text unchecked.
    pub(crate) is_seeking: bool,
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
        self.read_in_place_as::<T, false>(value)
    }

    /// Checks a value and moves past it, without building it where its type allows.
    #[inline]
    pub fn skip<T: Deserialize<'de>>(&mut self) -> Result<()> {
        self.check_stack(0)?;
        self.skip_as::<T, false>()
    }

    /// The bytes read so far.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.source.position()
    }

    /// Whether only canonical bytes may be accepted. An impl that reads one value from several byte
    /// strings should then refuse all but one.
    #[inline(always)]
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
    /// Reads a part of a value, with integers at full width if `FIXED`.
    ///
    /// Impls are `inline(always)`, so this is where inlining is limited. It is not forced in debug
    /// builds, whose frames would be huge, or for heavy types, which have much code.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_as<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        if const { is_large(size_of::<T>()) } {
            self.read_large::<T, FIXED>()
        } else {
            self.read_small::<T, FIXED>()
        }
    }

    /// `read_as` for a value that is not `is_large`, and so can be returned on the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_small<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        let start = self.position();
        let outcome = if const { T::WIRE_LAYOUT.size.is_heavy() } {
            self.read_heavy::<T, FIXED>()
        } else {
            self.read_inline::<T, FIXED>()
        };
        if const { may_omit_offset::<T>() } {
            outcome.map_err(|error| error.at(start))
        } else {
            outcome
        }
    }

    /// As `read_as`, into `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_in_place_as<T, const FIXED: bool>(&mut self, value: &mut T) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        let start = self.position();
        let outcome = if const { T::WIRE_LAYOUT.size.is_heavy() } {
            self.read_heavy_in_place::<T, FIXED>(value)
        } else {
            self.read_inline_in_place::<T, FIXED>(value)
        };
        if const { may_omit_offset::<T>() } {
            outcome.map_err(|error| error.at(start))
        } else {
            outcome
        }
    }

    /// As `read_as`, but only checks the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_as<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        let start = self.position();
        let outcome = if const { T::WIRE_LAYOUT.size.is_heavy() } {
            self.skip_heavy::<T, FIXED>()
        } else {
            self.skip_inline::<T, FIXED>()
        };
        if const { may_omit_offset::<T>() } {
            outcome.map_err(|error| error.at(start))
        } else {
            outcome
        }
    }

    /// Calls the impl.
    #[inline(always)]
    pub(super) fn read_inline<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        if FIXED { T::deserialize_fixed(self) } else { T::deserialize(self) }
    }

    #[inline(always)]
    pub(super) fn read_inline_in_place<T, const FIXED: bool>(&mut self, value: &mut T) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        if FIXED {
            value.deserialize_fixed_in_place(self)
        } else {
            value.deserialize_in_place(self)
        }
    }

    #[inline(always)]
    pub(super) fn skip_inline<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        if FIXED { T::skip_fixed(self) } else { T::skip(self) }
    }

    /// `read_inline` without forced inlining, so that callers can share a heavy type's code.
    #[inline]
    fn read_heavy<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<T> {
        self.read_inline::<T, FIXED>()
    }

    #[inline]
    fn read_heavy_in_place<T, const FIXED: bool>(&mut self, value: &mut T) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        self.read_inline_in_place::<T, FIXED>(value)
    }

    #[inline]
    fn skip_heavy<T: Deserialize<'de>, const FIXED: bool>(&mut self) -> Result<()> {
        self.skip_inline::<T, FIXED>()
    }

    /// Reads a field with a function of the user's.
    #[inline]
    pub fn read_field_with<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.position();
        read(self).map_err(|error| error.at(start).in_field(name))
    }

    /// Reads one value, and fails if the source's window has bytes after it.
    #[inline(always)]
    pub fn read_exactly_one<T: Deserialize<'de>>(&mut self) -> Result<T> {
        if const { is_large(size_of::<T>()) } {
            self.read_large_then::<T, false, T>(|decoder, value| {
                decoder.expect_end()?;
                Ok(value.take())
            })
        } else {
            self.read_all_small()
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_all_small<T: Deserialize<'de>>(&mut self) -> Result<T> {
        let value = self.read_small::<T, false>()?;
        self.expect_end()?;
        Ok(value)
    }

    /// Fails unless all the bytes at hand are read.
    #[inline(always)]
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

/// Whether `T` may be a hand-written impl, which leaves the offset of its errors to the caller.
/// Such an impl declares no layout, so its minimum size is 0.
const fn may_omit_offset<'de, T: Deserialize<'de>>() -> bool {
    T::WIRE_LAYOUT.size.min == 0
}

#[cold]
#[inline(never)]
fn trailing_bytes(left: usize, offset: usize) -> Error {
    fault!(TrailingBytes, "{left} trailing byte(s) after the value", left = left).at(offset)
}
