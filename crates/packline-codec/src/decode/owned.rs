//! Types that borrow nothing from their input.
//!
//! The compiler calls `P: Deserialize<'de>` ambiguous (E0283) beside `P: DeserializeOwned`, and a
//! derive cannot see whether a bound on `P` has that as a supertrait. So it bounds
//! `<P as UnlessOwned>::__Bounded`. That is `P`, except where `P: DeserializeOwned` is assumed:
//! there the supertraits below make it another name, which is known to be readable already.

use super::Deserialize;

/// A type that borrows nothing from its input, as streams need. Every such [`Deserialize`] type
/// has it.
pub trait DeserializeOwned:
    for<'de> Deserialize<'de> + Owned + UnlessOwned<__Bounded = <Self as Owned>::__Readable>
{
}

impl<T: for<'de> Deserialize<'de>> DeserializeOwned for T {}

/// Gives the type that a derive bounds in the place of `Self`.
pub trait UnlessOwned {
    /// `Self`.
    type __Bounded: ?Sized;
}

impl<T: ?Sized> UnlessOwned for T {
    type __Bounded = T;
}

/// Gives a second name to an owned type.
pub trait Owned {
    /// `Self`.
    type __Readable: for<'de> Deserialize<'de>;
}

impl<T: for<'de> Deserialize<'de>> Owned for T {
    type __Readable = T;
}
