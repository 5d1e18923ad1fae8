//! What the serializer tells a dialect that checks its writes.

/// A choice that a `Serialize` impl made: a variant, a number of fields, `Some`, or a collection with items.
#[derive(Clone, Copy)]
pub(crate) struct Form(pub(crate) usize);

impl Form {
    /// Stands for the tag of a struct.
    pub(crate) const NO_TAG: u32 = u32::MAX;
    pub(crate) const SOME: Self = Self::other(0);
    pub(crate) const ROOT: Self = Self::other(1);
    /// A collection that is not empty.
    pub(crate) const ITEMS: Self = Self::other(2);
    /// An item after the first, for a recording. Its start shows where the reader ended the one before.
    pub(crate) const LATER: Self = Self::other(5);

    /// A struct or a variant with `count` fields. The factors are small, to fit in an instruction.
    #[inline]
    pub(crate) const fn fields(tag: u32, count: usize) -> Self {
        Self((tag as i32 as usize).wrapping_add(count.wrapping_mul(0x1_0fa7)))
    }

    /// A field or an item, for a recording. One that is all zeros may be a default that hides a loss.
    pub(crate) const fn content(is_zero: bool) -> Self {
        Self::other(3 + is_zero as usize)
    }

    const fn other(kind: usize) -> Self {
        Self::fields(Self::NO_TAG - 2, kind)
    }
}
