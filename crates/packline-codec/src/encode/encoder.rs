use super::{Serialize, Sink, write_layout};
use crate::keys::Keys;
use crate::limits::Limits;
use crate::stack::{self, Built, Stack, headroom, is_large, outlined_with_copy};
use crate::{Config, Result};

/// Decoding takes up to this many times the stack that encoding the same value does. Encoding stops
/// that much earlier, so that what it writes can be read.
const DECODING_STACK: usize = 3;

/// What [`Serialize`] impls write to. It keeps the limits.
pub struct Encoder<S> {
    #[doc(hidden)]
    pub sink: S,
    pub(crate) limits: Limits,
    pub(super) stack: Stack<DECODING_STACK>,
    pub(super) sorts_maps: bool,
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
        Self { sorts_maps: config.sorts_maps(), ..Self::with_limits(sink, Limits::new(config)) }
    }

    #[inline]
    pub(crate) fn with_limits(sink: S, limits: Limits) -> Self {
        let stack = Stack::new(stack::allowance(limits.levels), limits.levels);
        Self { sink, limits, stack, sorts_maps: true }
    }

    /// Writes a part of a value, with integers at full width if `FIXED`.
    ///
    /// Impls are `inline(always)`, so this is where inlining is decided. A debug build does not force it,
    /// since it would give each inlined variable its own stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_as<T: Serialize + ?Sized, const FIXED: bool>(&mut self, value: &T) -> Result<()> {
        if const { write_layout::<T, FIXED>().is_copied() }
            && let Some(raw) = const { write_layout::<T, FIXED>().raw }
        {
            self.sink.put_const_len(raw.bytes_of(value));
            return Ok(());
        }
        // As `moving`, without a closure for the compiler to inline at every field.
        let outer = match const { matches!(T::WIRE_LAYOUT.built, Built::Direct) } {
            true => None,
            false => self.claim_stack(moved_size(value), T::WIRE_LAYOUT.built)?,
        };
        let outcome = if const { T::WIRE_LAYOUT.size.is_heavy() } {
            outlined_with_copy(
                self,
                #[inline(always)]
                move |encoder| value.serialize_as::<FIXED, S>(encoder),
            )
        } else {
            value.serialize_as::<FIXED, S>(self)
        };
        if let Some(outer) = outer {
            self.stack = outer;
        }
        outcome
    }

    /// Counts what a decoder's stack will hold for a value of `size` bytes, and fails if it has no room.
    /// For a large value it gives the stack as it was, to put back after it.
    #[inline]
    fn claim_stack(&mut self, size: usize, built: Built) -> Result<Option<Stack<DECODING_STACK>>> {
        if !is_large(size) {
            return Ok(None);
        }
        let held = if let Built::Returned = built { headroom(size) } else { size };
        let inner = self.stack.enter_large(size, built, self.limits.levels)?.charge(held);
        Ok(Some(core::mem::replace(&mut self.stack, inner)))
    }

    /// Runs `write` for a value of `size` bytes that a decoder passes through its stack.
    #[inline]
    pub fn moving(
        &mut self,
        size: usize,
        built: Built,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.claim_stack(size, built)?;
        let outcome = write(self);
        self.stack = outer.unwrap_or(self.stack);
        outcome
    }

    /// Runs `write` with as much stack as a decoder has, and tells it how much that is. It must see
    /// for itself that what it writes can be decoded in that.
    #[inline(always)]
    pub fn with_whole_stack<R>(&mut self, write: impl FnOnce(&mut Self, usize) -> R) -> R {
        let (outer, allowance) = (self.stack, stack::allowance(self.limits.levels));
        self.stack = outer.with_full_allowance(allowance);
        let outcome = write(self, allowance);
        self.stack = outer;
        outcome
    }

    /// Fails once the stack is used up.
    #[inline]
    pub fn check_stack(&self) -> Result<()> {
        self.stack.check(0)
    }

    /// Writes a field with a function of the user's.
    #[inline]
    pub fn write_field_with<T: ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
        write: impl FnOnce(&T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.moving(moved_size(value), Built::Returned, |encoder| write(value, encoder))
            .map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
    #[inline]
    pub fn levels_left(&self) -> usize {
        self.limits.levels
    }

    /// As `nested`, in two calls.
    #[inline]
    pub fn enter(&mut self) -> Result<()> {
        self.limits.enter()
    }

    #[inline]
    pub fn leave(&mut self) {
        self.limits.leave();
    }

    /// An encoder for another output, with what is left of this one's limits.
    #[inline]
    pub fn with_sink<O: Sink>(&self, sink: O) -> Encoder<O> {
        Encoder { sink, limits: self.limits, stack: self.stack, sorts_maps: self.sorts_maps }
    }

    /// `keys`, unsorted if the config says so.
    #[allow(dead_code, reason = "only maps ask, which some features lack")]
    pub(crate) fn key_order(&self, keys: Keys) -> Keys {
        Keys { sorted: keys.sorted && self.sorts_maps, ..keys }
    }

    /// Runs `write` one level deeper.
    #[inline(always)]
    pub fn nested(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.limits.enter()?;
        let outcome = write(self);
        self.limits.leave();
        outcome
    }

    /// Writes what a pointer leads to, one level deeper.
    #[inline]
    pub(crate) fn write_pointee<T, const FIXED: bool>(&mut self, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        self.check_stack()?;
        self.nested(|encoder| encoder.write_as::<T, FIXED>(value))
    }
}

/// The size of `value`, or 0 if it is unsized, like a slice, and so never on the stack.
#[inline]
fn moved_size<T: ?Sized>(value: &T) -> usize {
    if size_of::<&T>() == size_of::<usize>() { size_of_val(value) } else { 0 }
}
