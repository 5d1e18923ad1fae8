//! The stack that a value will take to decode, so that encoding can refuse what decoding would.
//!
//! serde shows no pointers, and of a type's size only that of each field. So each method of the
//! serializer returns an estimate for what it wrote, and the outermost one is checked.
//!
//! Only a debug build does this. A release build decodes about three times as deep, and passing the
//! estimate on cost it about 7% more instructions on the `save` data.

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
    pub(super) const STRUCT: Self = Self { copies: 7, bytes: 1000 };
    /// A struct with one unnamed field.
    pub(super) const NEWTYPE: Self = Self { copies: 4, bytes: 500 };
    /// An array or a tuple, which serde does not tell apart.
    pub(super) const ARRAY: Self = Self { copies: 5, bytes: 1000 };
    /// The fields of a variant, and their enum.
    pub(super) const VARIANT: Self = Self { copies: 11, bytes: 2000 };
    /// An `Option`, which may hold a `Box`, with copies of its content.
    pub(super) const OPTION: Self = Self { copies: 2, bytes: 500 };
    /// A collection, with copies of an element.
    pub(super) const COLLECTION: Self = Self { copies: 6, bytes: 2000 };
    /// A function of this crate that starts decoding, with a copy of the whole value.
    pub(crate) const ENTRY: Self = Self { copies: 1, bytes: 0 };
    /// The same through packline's traits, as for a `Serde` or a `#[packline(serde)]` field.
    pub(crate) const TRAIT_ENTRY: Self = Self { copies: 5, bytes: 0 };
}

#[derive(Clone, Copy)]
struct Estimate {
    /// The stack at the deepest point of the value.
    bytes: u32,
    /// The size of the value, if it is a struct.
    size: u32,
}

impl Estimate {
    /// With `frame` above it, which holds copies of `size` bytes.
    fn below(self, frame: Frame, size: u32) -> u32 {
        size.saturating_mul(frame.copies).saturating_add(frame.bytes).saturating_add(self.bytes)
    }
}

/// The stack that decoding a value takes. In a release build it holds nothing.
#[derive(Clone, Copy)]
pub(super) struct StackUse([Estimate; cfg!(debug_assertions) as usize]);

impl StackUse {
    pub(super) const NONE: Self = Self([Estimate { bytes: 0, size: 0 }; _]);

    /// What `field` adds to the size of its struct. A slice is decoded on the heap.
    #[inline]
    pub(super) fn size_of_field<T: ?Sized>(field: &T) -> usize {
        if size_of::<&T>() == size_of::<usize>() { size_of_val(field) } else { 0 }
    }

    /// The deeper of the two.
    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        match (self.0.as_slice(), other.0.as_slice()) {
            ([this], [that]) if that.bytes > this.bytes => other,
            _ => self,
        }
    }

    /// For a struct of `size` bytes that has this as its deepest field.
    #[inline]
    pub(super) fn in_struct(self, frame: Frame, size: usize) -> Self {
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        Self(self.0.map(|field| Estimate { bytes: field.below(frame, size), size }))
    }

    /// For an `Option` or a collection that has this as its deepest item.
    #[inline]
    pub(super) fn in_container(self, frame: Frame) -> Self {
        Self(self.0.map(|item| Estimate { bytes: item.below(frame, item.size), size: 0 }))
    }

    /// Fails unless it is within `budget` bytes, when decoding starts at `entry`.
    #[inline]
    pub(super) fn check(self, entry: Frame, budget: usize) -> Result<()> {
        let fits = self.in_container(entry).0.iter().all(|all| all.bytes as usize <= budget);
        if fits { Ok(()) } else { Err(too_large()) }
    }
}
