use super::{Budget, Deserialize, SliceSource, Source};
use crate::limits::Limits;
use crate::{Config, Error, Result};

/// What [`Deserialize`] impls read from. It keeps the position and the limits.
pub struct Decoder<S> {
    #[doc(hidden)]
    pub source: S,
    pub(crate) limits: Limits,
    #[cfg(feature = "alloc")]
    pub(super) memory: super::memory::Memory,
    pub(super) stack_floor: usize,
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
        self.guard_recursion::<T>()?;
        self.read_as::<T, false>()
    }

    /// Reads a value into `value`, reusing its allocations.
    #[inline]
    pub fn read_in_place<T: Deserialize<'de>>(&mut self, value: &mut T) -> Result<()> {
        self.guard_recursion::<T>()?;
        self.read_in_place_as::<T, false>(value)
    }

    /// Checks a value and moves past it, without building it where its type allows.
    #[inline]
    pub fn skip<T: Deserialize<'de>>(&mut self) -> Result<()> {
        self.guard_recursion::<T>()?;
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

    /// A hand-written impl can recurse without reading a pointer or a collection.
    #[inline(always)]
    fn guard_recursion<T: Deserialize<'de>>(&self) -> Result<()> {
        if const { T::WIRE_LAYOUT.size.max.is_none() } { self.check_stack(0) } else { Ok(()) }
    }
}

/// Defines a way to reach a part of a value. Impls force inlining
/// and go through these, which stop it where it would hurt: in debug builds, whose frames would be
/// huge, and at heavy types.
macro_rules! part_methods {
    ($part:ident, $heavy:ident, $method:ident($($value:ident)?) -> $output:ty) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $part<T, const FIXED: bool>(&mut self $(, $value: &mut T)?) -> Result<$output>
        where
            T: Deserialize<'de>,
        {
            let start = self.position();
            let outcome = if const { T::WIRE_LAYOUT.size.is_heavy() } {
                self.$heavy::<T, FIXED>($($value)?)
            } else {
                T::$method::<FIXED, S>($($value,)? self)
            };
            // Hand-written impls, which claim no size, leave the offset to us.
            if const { T::WIRE_LAYOUT.size.min == 0 } {
                return outcome.map_err(|error| error.at(start));
            }
            outcome
        }

        #[inline]
        fn $heavy<T, const FIXED: bool>(&mut self $(, $value: &mut T)?) -> Result<$output>
        where
            T: Deserialize<'de>,
        {
            T::$method::<FIXED, S>($($value,)? self)
        }
    };
}

impl<S> core::fmt::Debug for Decoder<S> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Decoder").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    #[inline(always)]
    pub fn new(source: S, config: &Config) -> Self {
        Self { canonical: config.is_canonical(), ..Budget::of(config).decoder(source) }
    }

    part_methods!(read_as, read_heavy, deserialize_as() -> T);
    part_methods!(skip_as, skip_heavy, skip_as() -> ());
    part_methods!(
        read_in_place_as,
        read_heavy_in_place,
        deserialize_in_place_as(value) -> ()
    );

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

    /// Reads a value that takes up all the bytes at hand.
    #[inline(always)]
    pub fn read_all<T: Deserialize<'de>>(&mut self) -> Result<T> {
        let value = self.read_as::<T, false>()?;
        self.expect_end()?;
        Ok(value)
    }

    /// Fails unless all the bytes at hand are read.
    #[inline(always)]
    pub(crate) fn expect_end(&mut self) -> Result<()> {
        match self.source.window().rest().len() {
            0 => Ok(()),
            left => Err(trailing_bytes(left, self.position())),
        }
    }
}

#[doc(hidden)]
impl<'de> Decoder<SliceSource<'de>> {
    #[inline(always)]
    pub fn over(input: &'de [u8], config: &Config) -> Self {
        Self::new(SliceSource::new(input, config), config)
    }
}

#[cold]
#[inline(never)]
fn trailing_bytes(left: usize, offset: usize) -> Error {
    fault!(TrailingBytes, "{left} trailing byte(s) after the value", left = left).at(offset)
}
