//! What is known of a type's encoding at compile time.
//!
//! A layout never looks through a pointer or an unbounded collection, or recursive types would not
//! compile. Sizes only choose between paths and refuse input early; no memory access trusts them.

use crate::raw::Raw;
use crate::stack::Copies;
use packline_wire::varint;

/// Bounds on the length of a type's encoding.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// No value takes fewer bytes.
    pub min: usize,
    /// No value takes more, when written by us.
    pub max: Option<usize>,
    /// Every valid encoding takes `min` bytes. A varint never does: readers take padded ones.
    pub exact: bool,
    /// Roughly how many scalars' worth of code inlining the type brings.
    pub weight: usize,
    /// It is a fixed number of varints, and so takes `min` bytes if each is below 128.
    pub only_varints: bool,
}

impl Size {
    /// Of no bytes.
    pub const EMPTY: Self =
        Self { min: 0, max: Some(0), exact: true, weight: 0, only_varints: true };
    /// Of a hand-written impl, or of what a pointer leads to.
    pub const UNKNOWN: Self =
        Self { min: 0, max: None, exact: false, weight: 2, only_varints: false };
    /// Of a string or a collection.
    pub const COUNTED: Self =
        Self { min: 1, max: None, exact: false, weight: 4, only_varints: false };

    /// Always `len` bytes.
    pub const fn exactly(len: usize) -> Self {
        Self { min: len, max: Some(len), exact: true, weight: 1, only_varints: false }
    }

    /// A varint of at most `largest`.
    pub const fn varint(largest: u128) -> Self {
        let max = Some(varint::max_len((largest | 1).ilog2() + 1));
        Self { min: 1, max, exact: false, weight: 1, only_varints: true }
    }

    /// This and then `next`.
    pub const fn then(self, next: Self) -> Self {
        let max = match (self.max, next.max) {
            (Some(first), Some(second)) => first.checked_add(second),
            _ => None,
        };
        let weight = self.weight.saturating_add(next.weight);
        Self {
            min: self.min.saturating_add(next.min),
            max,
            exact: self.exact && next.exact,
            weight,
            only_varints: self.only_varints && next.only_varints,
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
        Self {
            min,
            max,
            exact,
            weight: self.weight.saturating_add(other.weight),
            only_varints: false,
        }
    }

    /// Each of `parts` in turn.
    pub const fn all_of(mut parts: &[Self]) -> Self {
        let mut whole = Self::EMPTY;
        while let [first, rest @ ..] = parts {
            (whole, parts) = (whole.then(*first), rest);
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
        let max = match self.max {
            Some(max) => max.checked_mul(count),
            None if count == 0 => Some(0),
            None => None,
        };
        Self {
            min: self.min.saturating_mul(count),
            max,
            weight: self.weight.saturating_add(2),
            ..self
        }
    }

    /// A length and then these fields, of which a reader may find fewer.
    pub const fn in_body(self) -> Self {
        let longest = if let Some(max) = self.max { max } else { usize::MAX };
        Self { min: 1, only_varints: false, ..Self::varint(longest as u128).then(self) }
    }

    /// A count and then this, up to `capacity` times.
    pub const fn up_to(self, capacity: usize) -> Self {
        Self {
            min: 1,
            only_varints: false,
            ..Self::varint(capacity as u128).then(self.times(capacity))
        }
    }

    /// Whether it is enough varints that one test for all being single bytes pays, and few enough for that
    /// to be one test.
    pub(crate) const fn is_varint_group(self) -> bool {
        self.only_varints && 5 <= self.min && self.min <= 16 && !self.is_heavy()
    }

    /// Whether the type may contain itself. That takes a pointer or a collection, and so no `max`.
    pub(crate) const fn may_recurse(self) -> bool {
        self.max.is_none()
    }

    /// Whether inlining should be left to the compiler's judgement. Forcing it at every level
    /// would multiply the code of nested types.
    pub(crate) const fn is_heavy(self) -> bool {
        self.weight > 32
    }

    /// Whether a loop over such elements is small enough to inline wherever it is used.
    pub(crate) const fn is_light(self) -> bool {
        self.weight <= Self::COUNTED.weight
    }
}

/// How a type is encoded, as far as that is the same for all its values.
pub struct Layout<T: ?Sized> {
    /// Bounds on the length.
    pub size: Size,
    /// Present if its memory is its encoding, so that one copy encodes or decodes it.
    pub raw: Option<Raw<T>>,
    /// The same two under `fixed`.
    pub(crate) fixed: (Size, Option<Raw<T>>),
    /// What decoding it takes from the stack, if it is large.
    pub(crate) copies: Copies,
    /// Whether values that are not equal are known to have different bytes.
    #[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only maps ask"))]
    pub(crate) is_injective: bool,
    /// Whether its `deserialize_into` reads each field straight to its place.
    pub(crate) is_built_in_place: bool,
    /// For an integer: a number that is in the same order, by which a B-tree's keys are sorted.
    #[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only maps ask"))]
    pub(crate) ordinal: Option<fn(&T) -> u64>,
}

impl<T: ?Sized> Layout<T> {
    /// The layout of a type of which only the size is known.
    pub const fn of(size: Size) -> Self {
        Self {
            size,
            raw: None,
            fixed: (size, None),
            copies: Copies::RETURNED,
            is_injective: false,
            is_built_in_place: false,
            ordinal: None,
        }
    }

    /// The layout of a type that is written as the one `inner` value that it holds.
    pub const fn around<U: ?Sized>(inner: Layout<U>) -> Self {
        Self::of(inner.size).with_fixed(inner.fixed.0, None).with_copies(Copies::STAGED)
    }

    /// Sets `raw`, under `fixed` too.
    pub const fn with_raw(self, raw: Option<Raw<T>>) -> Self {
        Self { raw, fixed: (self.fixed.0, raw), ..self }
    }

    /// Sets what holds under `fixed`.
    pub const fn with_fixed(self, size: Size, raw: Option<Raw<T>>) -> Self {
        Self { fixed: (size, raw), ..self }
    }

    /// Sets how many copies of a large value its decoding puts on the stack. For a type that
    /// overrides `Deserialize::deserialize_into`.
    pub const fn with_copies(self, copies: Copies) -> Self {
        Self { copies, ..self }
    }

    /// For a struct whose `deserialize_into` reads each field straight to its place.
    pub const fn built_in_place(self) -> Self {
        Self { copies: Copies::NONE, is_built_in_place: true, ..self }
    }

    /// For a type whose unequal values never have the same bytes.
    pub(crate) const fn injective(self) -> Self {
        Self { is_injective: true, ..self }
    }

    /// For an integer, whose order is that of a number of 64 bits.
    pub(crate) const fn with_ordinal(self, ordinal: Option<fn(&T) -> u64>) -> Self {
        Self { ordinal, ..self }
    }

    /// The layout under `#[packline(fixed)]` if `fixed` is true, or else this one.
    pub const fn at(self, fixed: bool) -> Self {
        if fixed { Self { size: self.fixed.0, raw: self.fixed.1, ..self } } else { self }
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
