//! Borrowing from a batch.
//!
//! `Columnar` has no lifetime, so that `impl Columnar for X {}` can be written. So where a reader
//! builds a `&'a str` from input that lives for `'de`, the compiler cannot see that `'de` outlives
//! `'a`. It did see that at the root, in `T: Deserialize<'de>`, and a `Loan` carries the fact down.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::{boxed::Box, vec::Vec};
use core::marker::PhantomData;

/// If it is valid, proof that `T: Deserialize<'de>`. It is invariant in both.
pub struct Loan<'de, T> {
    is_valid: bool,
    of: PhantomData<Invariant<(&'de (), T)>>,
}

type Invariant<T> = fn(T) -> T;

impl<T> Clone for Loan<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Loan<'_, T> {}

impl<'de, T> Loan<'de, T> {
    /// Proves nothing, so that nothing is borrowed.
    pub const NONE: Self = Self { is_valid: false, of: PhantomData };

    /// The proof.
    #[inline(always)]
    pub fn prove() -> Self
    where
        T: crate::Deserialize<'de>,
    {
        Self { is_valid: true, of: PhantomData }
    }

    /// The loan of a part of a standard type.
    #[inline(always)]
    pub(crate) fn part<P, const N: usize>(self) -> Loan<'de, P>
    where
        T: Contains<P, N>,
    {
        Loan { is_valid: self.is_valid, of: PhantomData }
    }

    /// The loan of a field.
    ///
    /// # Safety
    ///
    /// If `reads_fields`, `T` must implement [`ReadsFields`], and `F` must be the type of a field
    /// that it reads by that type's own impl, or the view of one under `#[packline(borrow)]`.
    #[inline(always)]
    pub unsafe fn field<F>(self, reads_fields: bool) -> Loan<'de, F> {
        Loan { is_valid: self.is_valid && reads_fields, of: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn is_valid(self) -> bool {
        self.is_valid
    }
}

impl<'de, 'a> Loan<'de, &'a str> {
    /// `text`. Panics if the loan is not valid.
    #[inline(always)]
    pub(crate) fn lend(self, text: &'de str) -> &'a str {
        assert!(self.is_valid);
        // SAFETY: `&'a str: Deserialize<'de>` holds only where `'de` outlives `'a`.
        unsafe { &*core::ptr::from_ref(text) }
    }
}

impl<'de, 'a, T> Loan<'de, &'a [T]> {
    /// `bytes`. Panics if the loan is not valid.
    #[inline(always)]
    pub(crate) fn lend(self, bytes: &'de [u8]) -> &'a [T] {
        assert!(self.is_valid);
        // SAFETY: `&'a [T]: Deserialize<'de>` holds only where `T` is `u8` and `'de` outlives `'a`.
        // No other crate can add an impl for a slice.
        unsafe { core::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
    }
}

/// A type whose `Deserialize` is derived, and reads its fields.
///
/// # Safety
///
/// Only that derive may implement it.
pub unsafe trait ReadsFields {}

/// A type that holds a `P`, as its part number `N`.
///
/// # Safety
///
/// `Self: Deserialize<'de>` must imply `P: Deserialize<'de>`.
pub(crate) unsafe trait Contains<P, const N: usize> {}

macro_rules! contains {
    ($($(#[$when:meta])* [$($generics:tt)*] $whole:ty: $number:tt $part:ty;)*) => {$(
        $(#[$when])*
        // SAFETY: its only impl of `Deserialize<'de>` asks that of the part, or of each of the pair.
        unsafe impl<$($generics)*> Contains<$part, $number> for $whole {}
    )*};
}

contains! {
    [T] Option<T>: 0 T;
    [T, E] Result<T, E>: 0 T;
    [T, E] Result<T, E>: 1 E;
    [T, const N: usize] [T; N]: 0 T;
    [T] Vec<T>: 0 T;
    [T] VecDeque<T>: 0 T;
    [T] Box<[T]>: 0 T;
    [K] BTreeSet<K>: 0 K;
    [K, V] BTreeMap<K, V>: 0 (K, V);
    #[cfg(feature = "std")] [K, H] std::collections::HashSet<K, H>: 0 K;
    #[cfg(feature = "std")] [K, V, H] std::collections::HashMap<K, V, H>: 0 (K, V);
}

macro_rules! tuple_contains {
    ($($member:ident $index:tt)*) => {
        tuple_contains!(@each [$($member),*] ($($member,)*); $($member $index)*);
    };
    (@each $generics:tt $whole:ty; $($member:ident $index:tt)*) => {
        contains! { $($generics $whole: $index $member;)* }
    };
}

crate::tuples::for_each_tuple!(tuple_contains);

/// A type that `#[packline(borrow)]` takes.
///
/// # Safety
///
/// `Self: DeserializeBorrowed<'de>` must imply `Self::View: Deserialize<'de>`.
pub unsafe trait HasView {
    /// The same with references for `Cow`s.
    type View;

    /// Wraps the references.
    fn from_view(view: Self::View) -> Self;
}

// SAFETY: its impl of `DeserializeBorrowed<'de>` asks for just that.
unsafe impl<'a, T: alloc::borrow::ToOwned + ?Sized> HasView for Cow<'a, T> {
    type View = &'a T;

    fn from_view(view: &'a T) -> Self {
        Cow::Borrowed(view)
    }
}

// SAFETY: its impl of `DeserializeBorrowed<'de>` asks that of `T`.
unsafe impl<T: HasView> HasView for Option<T> {
    type View = Option<T::View>;

    fn from_view(view: Self::View) -> Self {
        view.map(T::from_view)
    }
}

// SAFETY: as for `Option`.
unsafe impl<T: HasView> HasView for Vec<T> {
    type View = Vec<T::View>;

    fn from_view(view: Self::View) -> Self {
        view.into_iter().map(T::from_view).collect()
    }
}
