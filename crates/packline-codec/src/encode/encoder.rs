use super::{Serialize, Sink, write_layout};
use crate::limits::Limits;
use crate::{Config, Result};

/// What [`Serialize`] impls write to. It keeps the limits.
pub struct Encoder<S> {
    #[doc(hidden)]
    pub sink: S,
    pub(crate) limits: Limits,
}

impl<S: Sink> Encoder<S> {
    /// Writes `value`.
    #[inline(always)]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.write_as::<T, false>(value)
    }
}

impl<S> core::fmt::Debug for Encoder<S> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Encoder").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl<S: Sink> Encoder<S> {
    #[inline(always)]
    pub fn new(sink: S, config: &Config) -> Self {
        Self { sink, limits: Limits::new(config) }
    }

    // Impls force inlining and reach their parts through here, which stops it where it would hurt:
    // in debug builds, whose frames would be huge, and at heavy types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_as<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        if const { T::WIRE_LAYOUT.size.is_heavy() } {
            self.write_heavy::<T, FIXED>(value)
        } else {
            value.serialize_as::<FIXED, S>(self)
        }
    }

    #[inline]
    fn write_heavy<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        value.serialize_as::<FIXED, S>(self)
    }

    /// Writes a field with a function of the user's.
    #[inline]
    pub fn write_field_with(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        write(self).map_err(|error| error.in_field(name))
    }

    /// Writes `value` with one copy if its memory is its wire form, and says whether it did.
    #[inline(always)]
    pub fn write_raw<T: Serialize, const FIXED: bool>(&mut self, value: &T) -> bool {
        let Some(raw) = (const { write_layout::<T, FIXED>().bulk() }) else { return false };
        self.sink.put_block(raw.bytes_of(value));
        true
    }

    #[inline(always)]
    pub fn write_tag(&mut self, tag: u32) {
        self.sink.put_len(tag as usize);
    }

    #[inline(always)]
    pub fn write_len(&mut self, len: usize) {
        self.sink.put_len(len);
    }

    /// Writes the length of what `write` writes, and then that.
    #[inline(always)]
    pub fn write_body(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.sink.open_body();
        let outcome = write(self);
        self.sink.close_body(start);
        outcome
    }

    /// The levels of `max_depth` that are left.
    #[inline(always)]
    pub fn levels_left(&self) -> usize {
        self.limits.levels
    }

    /// As `nested`, in two calls, for items of no known size.
    #[inline(always)]
    pub fn enter(&mut self) -> Result<()> {
        self.limits.enter(0)
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.limits.leave(0);
    }

    /// An encoder for another output, with what is left of this one's limits.
    #[cfg(feature = "alloc")]
    pub(crate) fn with_sink<O: Sink>(&self, sink: O) -> Encoder<O> {
        Encoder { sink, limits: self.limits }
    }

    /// Runs `write` one level deeper, for items that take `size` bytes of memory.
    #[inline(always)]
    pub fn nested(
        &mut self,
        size: usize,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.limits.enter(size)?;
        let outcome = write(self);
        self.limits.leave(size);
        outcome
    }

    /// Writes what a pointer leads to.
    #[inline(always)]
    pub(crate) fn write_pointee<T, const FIXED: bool>(&mut self, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        if T::NESTS_BEHIND_POINTER {
            self.write_nested::<T, FIXED>(value)
        } else {
            self.write_as::<T, FIXED>(value)
        }
    }

    #[inline]
    fn write_nested<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        self.nested(size_of_val(value), |encoder| encoder.write_as::<T, FIXED>(value))
    }
}
