//! The stack that a value will take to decode, so that encoding can refuse what decoding would.
//!
//! serde shows no pointers, and of a type's size only that of each field. So each method of the
//! serializer returns an estimate for what it wrote, and the outermost one is checked.
//!
//! A release build counts only large structs, so for other types the estimate is a constant 0.

use core::hint::cold_path;
use packline_codec::{__backend::too_large, Result};

/// What one kind of visitor keeps on the stack while a part is read: copies of a struct, and other
/// bytes. Measured with serde's derive and Rust 1.95, and rounded up.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    copies: u32,
    bytes: u32,
}

impl Frame {
    /// A struct, with copies of itself.
    pub(super) const STRUCT: Self = Self::new(3, 7, 1000);
    /// A struct with one unnamed field.
    pub(super) const NEWTYPE: Self = Self::new(1, 4, 500);
    /// An array or a tuple, which serde does not tell apart.
    pub(super) const ARRAY: Self = Self::new(1, 5, 1000);
    /// The fields of a variant, and their enum.
    pub(super) const VARIANT: Self = Self::new(3, 11, 2000);
    /// A variant with one unnamed field.
    pub(super) const NEWTYPE_VARIANT: Self = Self::new(2, 11, 2000);
    /// An `Option`, which may hold a `Box`, with copies of its content.
    pub(super) const OPTION: Self = Self::new(1, 2, 500);
    /// A collection, with copies of an element.
    pub(super) const COLLECTION: Self = Self::new(3, 6, 2000);
    /// A function of this crate that starts decoding, with a copy of the whole value.
    pub(crate) const ENTRY: Self = Self::new(1, 1, 0);
    /// The same through packline's traits, as for a `Serde` or a `#[packline(serde)]` field.
    pub(crate) const TRAIT_ENTRY: Self = Self::new(2, 5, 0);

    const fn new(release_copies: u32, debug_copies: u32, debug_bytes: u32) -> Self {
        match cfg!(debug_assertions) {
            true => Self { copies: debug_copies, bytes: debug_bytes },
            false => Self { copies: release_copies, bytes: 100 },
        }
    }
}

/// The largest struct whose copies are not counted. Those fit in the allowance for one level.
const SMALL: usize = if cfg!(debug_assertions) { 0 } else { 1 << 10 };

/// The stack that decoding a value takes at its deepest point, in the upper half. The lower half is the
/// size of the value, if that is a struct. As two fields, it would be stored in two and loaded in one.
#[derive(Clone, Copy)]
pub(super) struct StackUse(u64);

impl StackUse {
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn is_none(self) -> bool {
        self.0 == 0
    }

    /// What `field` adds to the size of its struct. A slice is decoded on the heap.
    #[inline]
    pub(super) fn size_of_field<T: ?Sized>(field: &T) -> usize {
        if size_of::<&T>() == size_of::<usize>() { size_of_val(field) } else { 0 }
    }

    /// The deeper of the two.
    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// For a struct of `size` bytes that has this as its deepest field.
    #[inline]
    pub(super) fn in_struct(self, frame: Frame, size: usize) -> Self {
        let size = if size > SMALL { u32::try_from(size).unwrap_or(u32::MAX) } else { 0 };
        self.below(frame, size, size)
    }

    /// For an `Option` or a collection that has this as its deepest item.
    #[inline]
    pub(super) fn in_container(self, frame: Frame) -> Self {
        self.below(frame, self.0 as u32, 0)
    }

    /// For a value of `size` bytes whose `frame` holds copies of `copied` bytes.
    #[inline]
    fn below(self, frame: Frame, copied: u32, size: u32) -> Self {
        if !cfg!(debug_assertions) && self.is_none() && copied == 0 {
            return Self::NONE;
        }
        cold_path();
        let added = copied.saturating_mul(frame.copies).saturating_add(frame.bytes);
        Self(u64::from(self.bytes().saturating_add(added)) << 32 | u64::from(size))
    }

    #[inline]
    fn bytes(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Fails unless it is within `budget` bytes, when decoding starts at `entry`.
    #[inline]
    pub(super) fn check(self, entry: Frame, budget: usize) -> Result<()> {
        if self.in_container(entry).bytes() as usize <= budget { Ok(()) } else { Err(too_large()) }
    }
}
