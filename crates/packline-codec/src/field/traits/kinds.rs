//! What paths and updates need to know about the types that they meet.

use crate::Sealed;
use crate::{Deserialize, Encoder, Result, Seq, Serialize, Sink};
#[cfg(feature = "alloc")]
use alloc::borrow::{Cow, ToOwned};
#[cfg(feature = "alloc")]
use alloc::collections::{LinkedList, VecDeque};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use alloc::sync::Arc;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

/// A type that a path can go on from: a struct with `#[derive(Fields)]` or a [`Sequence`], alone or
/// inside `Option`s and pointers. Only the derive implements it.
#[diagnostic::on_unimplemented(
    message = "a path cannot go into `{Self}`",
    note = "paths go into sequences and into structs with `#[derive(packline::Fields)]`, but not into maps, sets or enums"
)]
pub trait Container {
    /// The struct or the sequence.
    type Inner: Container + ?Sized;
    #[doc(hidden)]
    const OPTIONS: usize = 0;
    #[doc(hidden)]
    const POINTERS: usize = 0;
    #[doc(hidden)]
    const IS_SLICE: bool = false;
    #[doc(hidden)]
    const IS_STRUCT: bool = false;
    #[doc(hidden)]
    const SEALED: Sealed;
}

/// An array or a slice, which stands for every type with the same bytes.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a sequence or an array")]
pub trait Sequence {
    /// The type of the elements.
    type Item;
    /// An array's length, which is not in the bytes.
    #[doc(hidden)]
    const LEN: Option<usize> = None;
    #[doc(hidden)]
    const CAPACITY: usize = usize::MAX;
    #[doc(hidden)]
    const SEALED: Sealed;
}

/// A string or a byte string, or an `Option` of one: what [`get_view`](crate::field::get_view) borrows.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a string or a byte string",
    note = "read it with `get`, or with `get_seq` if it is a sequence"
)]
pub trait Viewable<'de> {
    /// The borrowed form.
    type View: Deserialize<'de>;
    #[doc(hidden)]
    const SEALED: Sealed;
}

/// A value that can be stored in a field of type `T`: a `T`, or the `str` or slice that it holds.
#[diagnostic::on_unimplemented(message = "a field of type `{T}` cannot be given a `{Self}`")]
pub trait StandsFor<T> {
    #[doc(hidden)]
    const SEALED: Sealed;

    #[doc(hidden)]
    fn write_as_field<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()>;

    #[doc(hidden)]
    #[inline(always)]
    fn raw_bytes(&self, _fixed: bool) -> Option<&[u8]> {
        None
    }
}

impl<T: Serialize> StandsFor<T> for T {
    const SEALED: Sealed = Sealed;

    #[inline(always)]
    fn write_as_field<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<T, FIXED>(self)
    }

    #[inline(always)]
    fn raw_bytes(&self, fixed: bool) -> Option<&[u8]> {
        let raw = if fixed { T::WIRE_LAYOUT.at(true).raw } else { T::WIRE_LAYOUT.raw };
        Some(raw?.bytes(core::slice::from_ref(self)))
    }
}

impl<T> Container for [T] {
    type Inner = Self;
    const SEALED: Sealed = Sealed;
    const IS_SLICE: bool = true;
}

impl<T> Sequence for [T] {
    type Item = T;
    const SEALED: Sealed = Sealed;
}

impl<T, const N: usize> Container for [T; N] {
    type Inner = Self;
    const SEALED: Sealed = Sealed;
}

impl<T, const N: usize> Sequence for [T; N] {
    type Item = T;
    const LEN: Option<usize> = Some(N);
    const SEALED: Sealed = Sealed;
}

impl<T: Container> Container for Option<T> {
    type Inner = T::Inner;
    const SEALED: Sealed = Sealed;
    const OPTIONS: usize = T::OPTIONS + 1;
    const POINTERS: usize = T::POINTERS;
}

impl<'de, T: Viewable<'de>> Viewable<'de> for Option<T> {
    type View = Option<T::View>;
    const SEALED: Sealed = Sealed;
}

/// `$value` can be stored in a `$field`, by writing it as `$written`.
macro_rules! stands_for {
    ([$($generics:tt)*] $value:ty as $written:ty => $field:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> StandsFor<$field> for $value {
            const SEALED: Sealed = Sealed;

            #[inline(always)]
            fn write_as_field<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.write_as::<$written, FIXED>(self)
            }
        }
    };
}

macro_rules! viewable {
    ([$($generics:tt)*] $field:ty => $view:ty) => {
        impl<'de, $($generics)*> Viewable<'de> for $field {
            type View = &'de $view;
            const SEALED: Sealed = Sealed;
        }
    };
}

/// Types of any length with the bytes of `[T]`.
macro_rules! holds_slice {
    ([$($generics:tt)*] $field:ty) => {
        stands_for!([T: Serialize + $($generics)*] [T] as [T] => $field);
        stands_for!([const LEN: usize, T: Serialize + $($generics)*] [T; LEN] as [T] => $field);
    };
}

macro_rules! pointers {
    ($($(#[$when:meta])* [$($bound:path)?] [$($item:path)?] $pointer:ident $(<$lifetime:lifetime>)?;)*) => {$(
        $(#[$when])*
        const _: () = {
            impl<T: Container + ?Sized $(+ $bound)?> Container for $pointer<$($lifetime,)? T> {
                type Inner = T::Inner;
                const SEALED: Sealed = Sealed;
                const OPTIONS: usize = T::OPTIONS;
                const POINTERS: usize = T::POINTERS + !T::IS_SLICE as usize;
            }
            viewable!([] $pointer<$($lifetime,)? str> => str);
            viewable!([] $pointer<$($lifetime,)? [u8]> => [u8]);
            stands_for!([] str as str => $pointer<$($lifetime,)? str>);
            holds_slice!([$($item)?] $pointer<$($lifetime,)? [T]>);
        };
    )*};
}

type Ref<'a, T> = &'a T;

pointers! {
    [] [] Ref<'_>;
    #[cfg(feature = "alloc")] [] [] Box;
    #[cfg(feature = "alloc")] [] [] Rc;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] [] [] Arc;
    #[cfg(feature = "alloc")] [ToOwned] [Clone] Cow<'_>;
}

macro_rules! lists {
    ($($(#[$when:meta])* [$($generics:tt)*] $list:ty;)*) => {$(
        $(#[$when])*
        const _: () = {
            impl<T: $($generics)*> Container for $list {
                type Inner = [T];
                const SEALED: Sealed = Sealed;
            }
            holds_slice!([$($generics)*] $list);
        };
    )*};
}

lists! {
    [] Seq<'_, T>;
    #[cfg(feature = "alloc")] [] Vec<T>;
    #[cfg(feature = "alloc")] [] VecDeque<T>;
    #[cfg(feature = "alloc")] [] LinkedList<T>;
    #[cfg(feature = "smallvec")] [, A: smallvec::Array<Item = T>] smallvec::SmallVec<A>;
}

#[cfg(feature = "alloc")]
const _: () = {
    viewable!([] String => str);
    viewable!([] Vec<u8> => [u8]);
    stands_for!([] str as str => String);
};

#[cfg(feature = "smallvec")]
viewable!([A: smallvec::Array<Item = u8>] smallvec::SmallVec<A> => [u8]);

#[cfg(feature = "bytes")]
const _: () = {
    macro_rules! byte_strings {
        ($($field:ty),*) => {$(
            impl Container for $field {
                type Inner = [u8];
                const SEALED: Sealed = Sealed;
            }
            viewable!([] $field => [u8]);
            stands_for!([] [u8] as [u8] => $field);
            stands_for!([const LEN: usize] [u8; LEN] as [u8] => $field);
        )*};
    }
    byte_strings!(bytes::Bytes, bytes::BytesMut);
};

/// These take only their own type as a new value, which keeps it within their capacity.
#[cfg(any(feature = "arrayvec", feature = "heapless"))]
macro_rules! bounded {
    ([$($generics:tt)*] $list:ty, $bytes:ty, $text:ty) => {
        impl<T, $($generics)*> Container for $list {
            type Inner = Self;
            const SEALED: Sealed = Sealed;
        }
        impl<T, $($generics)*> Sequence for $list {
            type Item = T;
            const CAPACITY: usize = N;
            const SEALED: Sealed = Sealed;
        }
        viewable!([$($generics)*] $bytes => [u8]);
        viewable!([$($generics)*] $text => str);
    };
}

#[cfg(feature = "arrayvec")]
bounded!([const N: usize] arrayvec::ArrayVec<T, N>, arrayvec::ArrayVec<u8, N>, arrayvec::ArrayString<N>);
#[cfg(feature = "heapless")]
bounded!([const N: usize, L: heapless::LenType] heapless::Vec<T, N, L>, heapless::Vec<u8, N, L>, heapless::String<N, L>);
