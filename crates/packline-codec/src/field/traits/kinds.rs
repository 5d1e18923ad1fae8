//! What paths and updates need to know about the types that they meet.

use crate::Sealed;
use crate::{Decoder, Deserialize, Result, Seq, Serialize, Source};
#[cfg(feature = "alloc")]
use alloc::borrow::{Cow, ToOwned};
#[cfg(feature = "alloc")]
use alloc::collections::{LinkedList, VecDeque};
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use alloc::sync::Arc;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

/// A type that a path can go on from: a struct with `#[derive(Fields)]` or a [`Sequence`], alone or
/// inside `Option`s and pointers. Only the derive and `impl_vector!` implement it.
#[diagnostic::on_unimplemented(
    message = "a path cannot go into `{Self}`",
    note = "paths go into sequences and into structs with `#[derive(packline::Fields)]`, but not into maps, sets or enums"
)]
pub trait Container {
    /// The struct or the sequence.
    type Inner: Container + ?Sized;
    #[doc(hidden)]
    const IS_SIZED: bool = true;
    #[doc(hidden)]
    const OPTIONS: usize = 0;
    #[doc(hidden)]
    const IS_STRUCT: bool = false;
    #[doc(hidden)]
    const SEALED: Sealed;

    /// Moves through the `Option`s and pointers, to the struct or the sequence.
    #[doc(hidden)]
    #[inline]
    fn open<'de, S: Source<'de>>(_decoder: &mut Decoder<S>) -> Result<()> {
        Ok(())
    }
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
    /// What is written for it.
    #[doc(hidden)]
    type Written: Serialize + ?Sized;
    #[doc(hidden)]
    const SEALED: Sealed;

    #[doc(hidden)]
    fn as_written(&self) -> &Self::Written;
}

impl<T: Serialize> StandsFor<T> for T {
    type Written = T;
    const SEALED: Sealed = Sealed;

    #[inline]
    fn as_written(&self) -> &T {
        self
    }
}

impl<T> Container for [T] {
    type Inner = Self;
    const IS_SIZED: bool = false;
    const SEALED: Sealed = Sealed;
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

    #[inline]
    fn open<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        open_option(decoder)?;
        T::open(decoder)
    }
}

/// Moves to the value in an `Option`.
#[inline]
pub(crate) fn open_option<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
    match (decoder.position(), decoder.read_flag(&"Option tag")?) {
        (_, true) => Ok(()),
        (start, false) => Err(fault!(Absent, "the path leads into a None").at(start)),
    }
}

impl<'de, T: Viewable<'de>> Viewable<'de> for Option<T> {
    type View = Option<T::View>;
    const SEALED: Sealed = Sealed;
}

/// Lets a field of type `$field` be given a `$value`, which is written as `$written`.
#[doc(hidden)]
#[macro_export]
macro_rules! stands_for {
    ([$($generics:tt)*] $value:ty as $written:ty => $field:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::field::StandsFor<$field> for $value
        where
            $written: $crate::Serialize,
        {
            type Written = $written;
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;

            #[inline]
            fn as_written(&self) -> &$written {
                self
            }
        }
    };
}

/// Lets `get_view` borrow a field of type `$field` as a `&$view`.
#[doc(hidden)]
#[macro_export]
macro_rules! viewable {
    ([$($generics:tt)*] $field:ty => $view:ty $(, where $($bounds:tt)*)?) => {
        impl<'de, $($generics)*> $crate::field::Viewable<'de> for $field $(where $($bounds)*)? {
            type View = &'de $view;
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }
    };
}

/// For a type of any length with the bytes of `[$item]`. Paths go into it, and it takes a slice or an
/// array as its new value.
#[doc(hidden)]
#[macro_export]
macro_rules! like_a_slice {
    ([$($($generics:tt)+)?] $list:ty => $item:ty) => {
        impl<$($($generics)+)?> $crate::field::Container for $list {
            type Inner = [$item];
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        $crate::stands_for!([$($($generics)+)?] [$item] as [$item] => $list);
        $crate::stands_for!([$($($generics)+,)? const __LEN: usize] [$item; __LEN] as [$item] => $list);
    };
}

/// `$is_level` says whether the pointer counts towards `max_depth`, as it does in decoding.
macro_rules! pointers {
    ($($(#[$when:meta])* [$($bound:path)?] [$($item:path)?] $pointer:ident $(<$lifetime:lifetime>)?, $is_level:literal;)*) => {$(
        $(#[$when])*
        const _: () = {
            impl<T: Container + ?Sized $(+ $bound)?> Container for $pointer<$($lifetime,)? T> {
                type Inner = T::Inner;
                const SEALED: Sealed = Sealed;
                const OPTIONS: usize = T::OPTIONS;

                #[inline]
                fn open<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                    // A pointer to a slice is one level with it, which the sequence enters.
                    if $is_level && T::IS_SIZED {
                        decoder.enter(decoder.position())?;
                    }
                    T::open(decoder)
                }
            }
            viewable!([] $pointer<$($lifetime,)? str> => str);
            viewable!([] $pointer<$($lifetime,)? [u8]> => [u8]);
            stands_for!([] str as str => $pointer<$($lifetime,)? str>);
            stands_for!([T: $($item)?] [T] as [T] => $pointer<$($lifetime,)? [T]>);
            stands_for!([T: $($item)?, const LEN: usize] [T; LEN] as [T] => $pointer<$($lifetime,)? [T]>);
        };
    )*};
}

type Ref<'a, T> = &'a T;

pointers! {
    [] [] Ref<'_>, true;
    #[cfg(feature = "alloc")] [] [] Box, true;
    #[cfg(feature = "alloc")] [] [] Rc, true;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] [] [] Arc, true;
    #[cfg(feature = "alloc")] [ToOwned] [Clone] Cow<'_>, false;
}

like_a_slice!([T] Seq<'_, T> => T);

#[cfg(feature = "alloc")]
const _: () = {
    like_a_slice!([T] Vec<T> => T);
    like_a_slice!([T] VecDeque<T> => T);
    like_a_slice!([T] LinkedList<T> => T);
    viewable!([] String => str);
    viewable!([] Vec<u8> => [u8]);
    stands_for!([] str as str => String);
};
