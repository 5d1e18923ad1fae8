//! Paths, and the steps that they are made of.

use super::kinds::{Container, Sequence};
use super::member::{Field, Own};
use super::sequence::{item_size, open_sequence, out_of_range, skip_items};
use super::visit::Visit;
use crate::Sealed;
use crate::decode::Body;
use crate::{Decoder, Deserialize, Error, Result, Source};
use core::{fmt, marker::PhantomData};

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
    /// With `FOUND`, the decoder is at the value of `FIRST_FIELD` and not at the start of `Root`.
    #[doc(hidden)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Self::Target>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output>;

    /// Puts the path in an error that arose after the visit.
    #[doc(hidden)]
    fn describe(self, error: Error) -> Error;
}

/// What is inside any `Option` and pointers at the end of `P`.
pub(super) type Inner<P> = <<P as FieldPath>::Target as Container>::Inner;
/// The elements of the sequence at the end of `P`.
pub(super) type Item<P> = <Inner<P> as Sequence>::Item;

/// The path of [`whole`].
pub struct Whole<T>(PhantomData<fn() -> T>);

/// The path to a payload itself, for one that is not a struct.
///
/// ```
/// let bytes = packline::encode(&vec!["a", "b"])?;
/// let second = packline::field::whole::<Vec<String>>().at(1);
/// assert_eq!(packline::get_view(&bytes, second)?, "b");
/// # Ok::<(), packline::Error>(())
/// ```
///
/// It cannot go on inside a `fixed` field, whose integers it would take for varints:
///
/// ```compile_fail,E0080
/// #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
/// struct Grid { #[packline(fixed)] rows: Vec<[u32; 2]> }
///
/// let second = packline::field::whole::<[u32; 2]>().at(1);
/// let _ = packline::for_each(&[0], Grid::FIELDS.rows, |row| row.get(second).map(drop));
/// ```
pub const fn whole<T>() -> Whole<T> {
    Whole(PhantomData)
}

/// The path of `then`.
#[derive(Clone, Copy, Debug)]
pub struct Then<P, Q>(P, Q);

/// The path of `at`.
#[derive(Clone, Copy, Debug)]
pub struct At<P>(P, usize);

/// The path of `some`.
///
/// ```
/// let value = packline::field::whole::<Option<u8>>().some();
/// assert_eq!(packline::get(&[1, 7], value)?, 7);
/// assert_eq!(packline::get(&[0], value).unwrap_err().kind(), packline::ErrorKind::Absent);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InSome<P>(P);

/// The path from an element of the sequence at `P` to that element itself.
#[derive(Clone, Copy, Debug)]
pub struct Each<P>(pub(super) PhantomData<P>);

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

impl<T> FieldPath for Whole<T> {
    type Root = T;
    type Target = T;
    type Codec = Own;
    const FIXED: bool = false;
    const SEALED: Sealed = Sealed;
}

impl<P: FieldPath<Target: Container<Inner: Sequence>>> FieldPath for Each<P> {
    type Root = Item<P>;
    type Target = Item<P>;
    type Codec = Own;
    const FIXED: bool = At::<P>::FIXED;
    const SEALED: Sealed = Sealed;
}

macro_rules! already_there {
    ($($path:ident)*) => {$(
        impl<'de, T> Locate<'de> for $path<T> where Self: FieldPath {
            #[inline(always)]
            fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Self::Target>>(self, decoder: &mut Decoder<S>, visitor: V) -> Result<V::Output> {
                visitor.present(decoder)
            }

            fn describe(self, error: Error) -> Error {
                error
            }
        }
    )*};
}

already_there!(Whole Each);

/// Visits the value at the end of one `step` more.
struct Further<Step, V> {
    step: Step,
    visitor: V,
}

/// Implements `Visit` for `Further`, given how its step is taken.
macro_rules! further {
    ([$($generics:tt)*] $step:ty: $from:ty => $to:ty, |$this:ident, $decoder:ident| $take:expr) => {
        impl<'de, V: Visit<'de, $to>, $($generics)*> Visit<'de, $from> for Further<$step, V> {
            type Output = V::Output;
            const WRITES: bool = V::WRITES;

            #[inline(always)]
            fn enter(&mut self, body: Body) {
                self.visitor.enter(body);
            }

            #[inline(always)]
            fn present<S: Source<'de>>(self, $decoder: &mut Decoder<S>) -> Result<V::Output> {
                let $this = self;
                $take
            }
        }
    };
}

impl<P: FieldPath, Q: FieldPath> FieldPath for Then<P, Q> {
    type Root = P::Root;
    type Target = Q::Target;
    type Codec = Q::Codec;
    const FIXED: bool = Q::FIXED;
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target: Container>, Q: Locate<'de>> Locate<'de> for Then<P, Q> {
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Q::Target>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        // `whole` knows nothing of the `fixed` before it, and would read varints.
        const {
            assert!(
                Inner::<P>::IS_STRUCT || !P::FIXED || P::Target::OPTIONS > 0,
                "`whole` cannot go on inside a `fixed` field; use `at`, or take the element's `value`"
            );
        }
        self.0.visit::<FOUND, S, _>(decoder, Further { step: self, visitor })
    }

    fn describe(self, error: Error) -> Error {
        self.0.describe(self.1.describe(error))
    }
}

further!([P: FieldPath<Target: Container>, Q: Locate<'de>] Then<P, Q>: P::Target => Q::Target, |this, decoder| {
    open::<P::Target, S>(decoder)?;
    this.step.1.visit::<false, S, V>(decoder, this.visitor)
});

impl<P: FieldPath<Target = Option<T>>, T> FieldPath for InSome<P> {
    type Root = P::Root;
    type Target = T;
    type Codec = Own;
    const FIXED: bool = false;
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target = Option<T>>, T> Locate<'de> for InSome<P> {
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, T>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        self.0.visit::<FOUND, S, _>(decoder, Further { step: self, visitor })
    }

    fn describe(self, error: Error) -> Error {
        self.0.describe(error)
    }
}

further!([P, T] InSome<P>: Option<T> => T, |this, decoder| {
    open_option(decoder)?;
    this.visitor.present(decoder)
});

impl<P: FieldPath<Target: Container<Inner: Sequence>>> FieldPath for At<P> {
    type Root = P::Root;
    type Target = Item<P>;
    type Codec = Own;
    // `fixed` does not reach into an `Option`.
    const FIXED: bool = P::FIXED && P::Target::OPTIONS == 0;
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>> Locate<'de>
    for At<P>
{
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Item<P>>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        self.0.visit::<FOUND, S, _>(decoder, Further { step: self, visitor })
    }

    fn describe(self, error: Error) -> Error {
        self.0.describe(error.in_element(self.1))
    }
}

further!(
    [P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>] At<P>: P::Target => Item<P>,
    |this, decoder| {
        let (start, index, count) = (decoder.position(), this.step.1, open_sequence::<P, S>(decoder)?);
        if index >= count {
            return Err(out_of_range(index, count, start));
        }
        let size = item_size::<P>();
        if size.exact && size.min > 0 {
            decoder.source.window().take(index * size.min).ok_or_else(|| Error::truncated(start))?;
        } else {
            skip_items::<P, S>(decoder, index)?;
        }
        this.visitor.present(decoder).map_err(|error| error.in_element(index))
    }
);

/// Goes through the `Option`s and pointers around a `T`'s inner value.
#[inline(always)]
pub(super) fn open<'de, T: Container, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
    for _ in 0..T::POINTERS {
        decoder.limits.enter(0).map_err(|error| error.at(decoder.position()))?;
    }
    (0..T::OPTIONS).try_for_each(|_| open_option(decoder))
}

#[inline(always)]
fn open_option<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
    match (decoder.position(), decoder.read_flag(&"Option tag")?) {
        (_, true) => Ok(()),
        (start, false) => Err(fault!(Absent, "the path leads into a None").at(start)),
    }
}
