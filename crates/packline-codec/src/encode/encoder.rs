use super::{Serialize, Sink, write_layout};
use crate::limits::Limits;
use crate::stack::{self, Copies, DEBUG, StackGuard, is_large, own_frame};
use crate::{Config, Result};

/// Decoding takes up to this many times the stack that encoding the same value does. Encoding stops
/// that much earlier, so that what it writes can be read.
const DECODING_STACK: usize = 3;

/// What [`Serialize`] impls write to. It keeps the limits.
pub struct Encoder<S> {
    #[doc(hidden)]
    pub sink: S,
    pub(crate) limits: Limits,
    stack: StackGuard<DECODING_STACK>,
}

impl<S: Sink> Encoder<S> {
    /// Writes `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        // A hand-written impl can recurse without writing a pointer or a collection.
        self.check_stack()?;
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
        Self::with_limits(sink, Limits::new(config))
    }

    #[inline(always)]
    pub(crate) fn with_limits(sink: S, limits: Limits) -> Self {
        Self { sink, limits, stack: StackGuard::for_levels(limits.levels) }
    }

    /// Writes a part of a value, with integers at full width if `FIXED`.
    ///
    /// Impls are `inline(always)`, so this is where inlining is limited. It is not forced in debug
    /// builds, whose frames would be huge, or for heavy types, which have much code.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_as<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        if is_large_and_sized(value) {
            self.write_large::<T, FIXED>(value)
        } else if const { DEBUG && T::WIRE_LAYOUT.size.may_recurse() && is_sized::<T>() } {
            self.write_charging_copies::<T, FIXED>(value)
        } else if const { T::WIRE_LAYOUT.size.is_heavy() } {
            self.write_heavy::<T, FIXED>(value)
        } else {
            self.write_inline::<T, FIXED>(value)
        }
    }

    /// Calls the impl.
    #[inline(always)]
    pub(super) fn write_inline<T, const FIXED: bool>(&mut self, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        if FIXED { value.serialize_fixed(self) } else { value.serialize(self) }
    }

    /// `write_inline` without forced inlining, so that callers can share a heavy type's code.
    #[inline]
    fn write_heavy<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        self.write_inline::<T, FIXED>(value)
    }

    /// Charges the stack for the copies of a small value that a debug build makes when it decodes
    /// one. They add up in a recursive type, and what is written must be readable.
    fn write_charging_copies<T, const FIXED: bool>(&mut self, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        let outer = self.stack;
        self.stack = outer.charge(size_of_val(value) * Copies::RETURNED.held);
        let outcome = self.write_inline::<T, FIXED>(value);
        self.stack = outer;
        outcome
    }

    #[inline]
    fn write_large<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        let layout = const { write_layout::<T, FIXED>() };
        let copies = if layout.raw.is_some() { Copies::NONE } else { layout.copies };
        self.with_room_for(size_of_val(value), copies, |encoder| {
            encoder.write_heavy::<T, FIXED>(value)
        })
    }

    /// Runs `write` for a value of `size` bytes, unless that is large and a decoder's stack would have
    /// no room for its `copies`.
    #[inline]
    pub(crate) fn with_room_for(
        &mut self,
        size: usize,
        copies: Copies,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if !is_large(size) {
            return write(self);
        }
        let outer = self.stack;
        let inner = outer.inside(size, copies.and_one_more().peak, self.limits.levels)?;
        self.stack = inner.charge(size.saturating_mul(copies.held));
        let outcome = own_frame(|| write(self));
        self.stack = outer;
        outcome
    }

    /// Runs `write` with as much stack as a decoder has, and tells it how much that is. It must see
    /// for itself that what it writes can be decoded in that.
    #[inline(always)]
    pub fn with_whole_stack<R>(&mut self, write: impl FnOnce(&mut Self, usize) -> R) -> R {
        let (outer, allowance) = (self.stack, stack::allowance(self.limits.levels));
        self.stack = outer.unweighted(allowance);
        let outcome = write(self, allowance);
        self.stack = outer;
        outcome
    }

    /// Fails once the stack is used up.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_stack(&self) -> Result<()> {
        self.stack.check(0)
    }

    /// Writes `value`, and puts `name` in the path of its errors.
    #[inline(always)]
    pub fn write_named<T, const FIXED: bool>(&mut self, name: &'static str, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        self.write_as::<T, FIXED>(value).map_err(|error| error.in_field(name))
    }

    /// Writes a field with a function of the user's.
    #[inline]
    pub fn write_field_with<T: ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
        write: impl FnOnce(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let size = if is_large_and_sized(value) { size_of_val(value) } else { 0 };
        self.with_room_for(size, Copies::RETURNED, |encoder| write(value, encoder))
            .map_err(|error| error.in_field(name))
    }

    /// Writes `value` with one copy if its memory is its wire form, and says whether it did.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    pub fn write_body(&mut self, mut write: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if const { S::REPEATS_BODIES } {
            return self.write_body_twice(&mut write);
        }
        let start = self.sink.open_body();
        let outcome = write(self);
        self.sink.close_body(start);
        outcome
    }

    fn write_body_twice(&mut self, write: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let (limits, start) = (self.limits, self.sink.open_body());
        let outcome = write(self);
        self.sink.close_body(start);
        outcome?;
        let Some(len) = self.sink.body_to_repeat() else { return Ok(()) };
        let end = self.sink.position().saturating_add(len);
        self.limits = limits;
        write(self)?;
        if self.sink.position() != end {
            return Err(fault!(Unsupported, "the value changed while it was sent"; "use a buffer"));
        }
        Ok(())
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
    #[inline(always)]
    pub fn with_sink<O: Sink>(&self, sink: O) -> Encoder<O> {
        Encoder { sink, limits: self.limits, stack: self.stack }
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
        self.check_stack()?;
        self.nested(size_of_val(value), |encoder| encoder.write_as::<T, FIXED>(value))
    }
}

/// Whether `T` is `Sized`. An unsized value, such as a slice, is never copied to the stack.
pub(super) const fn is_sized<T: ?Sized>() -> bool {
    size_of::<&T>() == size_of::<usize>()
}

#[inline(always)]
fn is_large_and_sized<T: ?Sized>(value: &T) -> bool {
    is_large(size_of_val(value)) && const { is_sized::<T>() }
}
