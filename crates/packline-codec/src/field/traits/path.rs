//! What every path implements.

use super::kinds::{Container, Sequence};
use super::visit::Visit;
use crate::{Decoder, Error, Result, Sealed, Source};

/// The way from a payload of type `Root` to a value of type `Target` in it.
pub trait FieldPath: Copy {
    /// The type of the payload.
    type Root: ?Sized;
    /// The type of the value.
    type Target;

    #[doc(hidden)]
    type Codec;
    #[doc(hidden)]
    const FIXED: bool;
    /// The field of `Root` that it starts with.
    #[doc(hidden)]
    const FIRST_FIELD: Option<usize> = None;
    #[doc(hidden)]
    const SEALED: Sealed;
}

/// A path that can be followed in input that lives for `'de`.
pub trait Locate<'de>: FieldPath {
    /// Follows the path, and runs `visitor` at its end.
    /// With `FOUND`, the decoder is at the value of `FIRST_FIELD` and not at the start of `Root`.
    #[doc(hidden)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Self::Target>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output>;

    /// Puts the path in an error that arose after the visit.
    #[doc(hidden)]
    fn add_to_error(self, error: Error) -> Error;

    /// Skips a whole `Root` and gives true. A path that enters no struct or sequence gives false,
    /// and leaves the decoder at its value.
    #[doc(hidden)]
    fn skip_root<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<bool>;
}

/// What is inside any `Option` and pointers at the end of `P`.
pub(crate) type Inner<P> = <<P as FieldPath>::Target as Container>::Inner;
/// The elements of the sequence at the end of `P`.
pub(crate) type Item<P> = <Inner<P> as Sequence>::Item;
