//! What is known of a type's encoding at compile time.
//!
//! A layout never looks through a pointer or an unbounded collection, or recursive types would not
//! compile. Sizes only choose between paths and refuse input early; no memory access trusts them.

use crate::raw::Raw;
use crate::stack::Built;
use packline_wire::varint;

/// Bounds on the length of a type's encoding, and other facts that add up over its parts.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// No value takes fewer bytes.
    pub min: usize,
    /// No value takes more, when written by us.
    pub max: Option<usize>,
    /// Every valid encoding takes `min` bytes. A varint never does: readers take padded ones.
    pub exact: bool,
    /// The code that inlining the type brings, in units of one number's.
    pub weight: usize,
    /// It has only numbers, flags and tags.
    pub only_scalars: bool,
    /// It may contain itself, which takes a pointer or a collection.
    pub may_recurse: bool,
    /// Values with the same bytes are the same.
    pub is_lossless: bool,
    /// The longest encoding in which each varint takes one byte.
    pub short_max: usize,
    /// A bit for each of the first 64 bytes that may be a varint in such an encoding.
    pub varint_bytes: u64,
}

impl Size {
    /// Of no bytes.
    pub const EMPTY: Self = Self { weight: 0, ..Self::exactly(0) };
    /// Of a hand-written impl, or of what a pointer leads to.
    pub const UNKNOWN: Self = Self { min: 0, weight: 2, ..Self::COUNTED };
    /// Of a collection.
    pub const COUNTED: Self = Self { may_recurse: true, ..Self::TEXT.lossy() };
    /// Of a string.
    pub const TEXT: Self = Self { max: None, weight: 4, only_scalars: false, ..Self::varint(0) };

    /// Always `len` bytes.
    pub const fn exactly(len: usize) -> Self {
        Self {
            min: len,
            max: Some(len),
            exact: true,
            short_max: len,
            varint_bytes: 0,
            ..Self::varint(0)
        }
    }

    /// A varint of at most `largest`.
    pub const fn varint(largest: u128) -> Self {
        Self {
            min: 1,
            max: Some(varint::max_len((largest | 1).ilog2() + 1)),
            exact: false,
            weight: 1,
            only_scalars: true,
            may_recurse: false,
            is_lossless: true,
            short_max: 1,
            varint_bytes: 1,
        }
    }

    /// For a type that does not write all that it holds.
    pub const fn lossy(self) -> Self {
        Self { is_lossless: false, ..self }
    }

    /// For a type that the user's code converts to or from one of this size.
    pub const fn converted(self) -> Self {
        Self { only_scalars: false, ..self.lossy() }
    }

    /// As a part of another type, where a heavy one is only a call: just too much to be light.
    pub const fn as_part(self) -> Self {
        if self.is_heavy() { Self { weight: 9, only_scalars: false, ..self } } else { self }
    }

    /// This and then `next`.
    pub const fn then(self, next: Self) -> Self {
        let max = match (self.max, next.max) {
            (Some(first), Some(second)) => first.checked_add(second),
            _ => None,
        };
        let (mut varint_bytes, mut start) = (self.varint_bytes, self.min);
        while start <= self.short_max && start < 64 {
            (varint_bytes, start) = (varint_bytes | next.varint_bytes << start, start + 1);
        }
        Self {
            short_max: self.short_max.saturating_add(next.short_max),
            varint_bytes,
            min: self.min.saturating_add(next.min),
            max,
            exact: self.exact && next.exact,
            weight: self.weight.saturating_add(next.weight),
            only_scalars: self.only_scalars && next.only_scalars,
            may_recurse: self.may_recurse || next.may_recurse,
            is_lossless: self.is_lossless && next.is_lossless,
        }
    }

    /// This or `other`.
    pub const fn or(self, other: Self) -> Self {
        let min = if self.min < other.min { self.min } else { other.min };
        let max = match (self.max, other.max) {
            (Some(one), Some(another)) => Some(if one > another { one } else { another }),
            _ => None,
        };
        let exact = self.exact && other.exact && self.min == other.min;
        let short_max =
            if self.short_max > other.short_max { self.short_max } else { other.short_max };
        let varint_bytes = self.varint_bytes | other.varint_bytes;
        Self { min, max, exact, short_max, varint_bytes, ..self.then(other) }
    }

    /// Each of `parts` in turn.
    pub const fn all_of(mut parts: &[Self]) -> Self {
        let mut whole = Self::EMPTY;
        while let [first, rest @ ..] = parts {
            (whole, parts) = (whole.then(first.as_part()), rest);
        }
        whole
    }

    /// One of an enum's `variants`, each a tag and the size of what follows it.
    pub const fn one_of(mut variants: &[(u32, Self)]) -> Self {
        let mut whole: Option<Self> = None;
        while let [(tag, fields), rest @ ..] = variants {
            let variant = Self::varint(*tag as u128).then(*fields);
            whole = Some(match whole {
                Some(whole) => whole.or(Self { weight: fields.weight, ..variant }),
                None => variant,
            });
            variants = rest;
        }
        match whole {
            Some(whole) => whole,
            None => Self::varint(0),
        }
    }

    /// This, `count` times.
    pub const fn times(self, count: usize) -> Self {
        // By doubling, since an array may be long.
        let whole = match count {
            0 => Self::EMPTY,
            _ => {
                let half = self.times(count / 2);
                half.then(half).then(if count % 2 == 1 { self } else { Self::EMPTY })
            }
        };
        Self { weight: self.weight.saturating_add(2), ..whole }
    }

    /// A length and then these fields, of which a reader may find fewer.
    pub const fn in_body(self) -> Self {
        let longest = if let Some(max) = self.max { max } else { usize::MAX };
        Self { min: 1, only_scalars: false, ..Self::varint(longest as u128).then(self) }
    }

    /// A count and then this, up to `capacity` times.
    pub const fn up_to(self, capacity: usize) -> Self {
        let size = Self::varint(capacity as u128).then(self.times(capacity));
        Self { min: 1, only_scalars: false, ..size }
    }

    /// Whether the type has so much code that it gets a function of its own. Inlining it at every
    /// level would multiply the code of nested types.
    pub(crate) const fn is_heavy(self) -> bool {
        self.weight > 32
    }

    /// Whether a loop over such elements is small enough to inline wherever it is used.
    pub(crate) const fn is_light(self) -> bool {
        self.weight <= 8
    }
}

/// How a type is encoded, as far as that is the same for all its values.
pub struct Layout<T: ?Sized> {
    /// Bounds on the length, and the weight.
    pub size: Size,
    /// Present if its memory is its encoding, so that one copy encodes or decodes it.
    pub raw: Option<Raw<T>>,
    /// The same two under `fixed`.
    pub(crate) fixed: (Size, Option<Raw<T>>),
    pub(crate) built: Built,
    /// Present if it is a primitive integer that is written as a varint of up to 64 bits.
    pub(crate) integer: Option<Integer<T>>,
}

/// Views of an integer as 64 bits.
pub(crate) struct Integer<T: ?Sized> {
    /// A number that is in the same order, by which a B-tree's keys are sorted.
    #[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only maps ask"))]
    pub(crate) ordinal: fn(&T) -> u64,
    /// The value of its varint, or 0 for `None`, without a branch.
    pub(crate) varint: fn(Option<&T>) -> u64,
}

impl<T: ?Sized> Clone for Integer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Integer<T> {}

impl<T: ?Sized> Layout<T> {
    /// The layout of a type that `deserialize` returns.
    pub const fn of(size: Size) -> Self {
        Self { size, raw: None, fixed: (size, None), built: Built::Returned, integer: None }
    }

    /// The layout of a type that `deserialize_into` builds in its place.
    pub const fn direct(size: Size) -> Self {
        Self { built: Built::Direct, ..Self::of(size) }
    }

    /// The layout of a type that `deserialize_into` builds from parts on the stack.
    pub const fn staged(size: Size) -> Self {
        Self { built: Built::Staged, ..Self::of(size) }
    }

    /// The layout of a type that is written as the one `inner` value that it holds.
    pub const fn around<U: ?Sized>(inner: Layout<U>) -> Self {
        Self::staged(inner.size.as_part()).with_fixed(inner.fixed.0.as_part(), None)
    }

    /// Sets `raw`, under `fixed` too.
    pub const fn with_raw(self, raw: Option<Raw<T>>) -> Self {
        Self { raw, fixed: (self.fixed.0, raw), ..self }
    }

    /// Sets what holds under `fixed`.
    pub const fn with_fixed(self, size: Size, raw: Option<Raw<T>>) -> Self {
        Self { fixed: (size, raw), ..self }
    }

    pub(crate) const fn with_integer(self, integer: Option<Integer<T>>) -> Self {
        Self { integer, ..self }
    }

    /// The layout under `#[packline(fixed)]` if `fixed` is true, or else this one.
    pub const fn at(self, fixed: bool) -> Self {
        if fixed { Self { size: self.fixed.0, raw: self.fixed.1, ..self } } else { self }
    }

    pub(crate) const fn is_returned(self) -> bool {
        matches!(self.built, Built::Returned)
    }

    /// Whether it has several parts that one copy writes, or reads if the witness allows that.
    pub(crate) const fn is_copied(self) -> bool {
        self.raw.is_some() && self.size.weight > 1 && self.size.min > 0
    }

    /// Whether a loop over such elements calls the impl itself. The loop is a function of its own, so that
    /// spares each element a second call.
    pub(crate) const fn is_fused_with_loop(self) -> bool {
        self.size.is_heavy() && matches!(self.built, Built::Direct) && self.raw.is_none()
    }

    /// The room that the fast path for an element needs, if it is a few scalars. With that much, no
    /// field has to test for the end of the input or the output.
    pub(crate) const fn block_len(self) -> Option<usize> {
        let size = self.size;
        // With one or two fields there is hardly a test to spare.
        let pays = size.weight > 2 && self.raw.is_none() && !packline_wire::SMALL;
        match size.max {
            Some(max @ 1..=256) if pays && size.only_scalars && !size.is_heavy() => {
                Some(max + varint::BLOCK)
            }
            _ => None,
        }
    }
}

impl<T> Layout<T> {
    /// The witness, if a run of elements may be copied whole. Empty ones must be counted instead.
    pub(crate) const fn bulk(self) -> Option<Raw<T>> {
        if size_of::<T>() == 0 { None } else { self.raw }
    }
}

impl<T: ?Sized> Clone for Layout<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Layout<T> {}
