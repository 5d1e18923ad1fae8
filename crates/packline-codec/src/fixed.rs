//! Integers at their full width.

use crate::Sealed;

/// Writes an integer, or an array or sequence of them, at full width instead of as varints.
///
/// It has the bytes of `#[packline(fixed)]`, for places that take no attribute.
///
/// ```
/// use packline::Fixed;
///
/// assert_eq!(packline::encode(&Some(Fixed(1u32)))?, [1, 1, 0, 0, 0]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed<T>(pub T);

/// The types that [`Fixed`] and `#[packline(fixed)]` take: integers, and arrays, sequences,
/// pointers and cells of them.
#[diagnostic::on_unimplemented(
    message = "`fixed` does not apply to `{Self}`",
    label = "not an integer, nor an array or sequence of them",
    note = "inside an `Option`, a tuple or a map, wrap the integer: `Option<packline::Fixed<u32>>`",
    note = "for a struct or an enum, put `#[packline(fixed)]` on its own definition"
)]
pub trait FixedWidth {
    #[doc(hidden)]
    const SEALED: Sealed;
}

/// Compiles only for the types that `fixed` applies to.
pub const fn require_fixed_width<T: FixedWidth + ?Sized>() {}

/// Marks types, each as `[generics] Type`.
macro_rules! fixed_width {
    ($([$($generics:tt)*] $type:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::FixedWidth for $type {
            const SEALED: $crate::Sealed = $crate::Sealed;
        }
    )*};
}
pub(crate) use fixed_width;

impl<T> From<T> for Fixed<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> core::ops::Deref for Fixed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> core::ops::DerefMut for Fixed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
