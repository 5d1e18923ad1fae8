//! The methods that every path has.

use super::at::At;
use super::handle::Field;
use super::root::{Each, Whole};
use super::some::InSome;
use super::then::Then;
use crate::field::traits::{Container, FieldPath, Own, Sequence};
use core::fmt;

/// The ways to go on, as inherent methods so that they need no import and work in constants.
macro_rules! steps {
    ($([$($generics:tt)*] $path:ty;)*) => {$(
        impl<$($generics)*> $path where Self: FieldPath<Codec = Own> {
            /// Goes on to a field of the struct here, through any `Option` and pointers around it.
            pub const fn then<Q>(self, next: Q) -> Then<Self, Q>
            where
                Q: FieldPath,
                <Self as FieldPath>::Target: Container<Inner = Q::Root>,
            {
                Then(self, next)
            }

            /// Goes on to an element of the sequence or array here, through the same.
            pub const fn at(self, index: usize) -> At<Self>
            where
                <Self as FieldPath>::Target: Container<Inner: Sequence>,
            {
                At(self, index)
            }

            /// Goes on to the value of the `Option` here.
            pub const fn some<Value>(self) -> InSome<Self>
            where
                InSome<Self>: FieldPath<Target = Value>,
            {
                InSome(self)
            }
        }
    )*};
}

steps! {
    [O, T, const N: usize, const FIXED: bool, C] Field<O, T, N, FIXED, C>;
    [T] Whole<T>;
    [A, B] Then<A, B>;
    [P] At<P>;
    [P] InSome<P>;
    [P] Each<P>;
}

/// What `derive` would give, without its bounds on the parameters.
macro_rules! marker_impls {
    ($([$($generics:tt)*] $name:ident<$($parameter:tt),*>;)*) => {$(
        impl<$($generics)*> Clone for $name<$($parameter),*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $name<$($parameter),*> {}

        impl<$($generics)*> fmt::Debug for $name<$($parameter),*> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}<{}>", stringify!($name), core::any::type_name::<T>())
            }
        }
    )*};
}

marker_impls! {
    [O, T, const N: usize, const FIXED: bool, C] Field<O, T, N, FIXED, C>;
    [T] Whole<T>;
}
