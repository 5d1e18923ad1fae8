use super::{Decoder, Mark, Source};
use crate::Result;
use crate::layout::{Layout, Size};
use crate::raw::Filled;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// A type that can be decoded from input that lives for `'de`. Derive it, or read the parts with
/// [`Decoder::read`].
///
/// ```
/// use packline::{Decoder, Deserialize, Error, Result, Source};
///
/// struct Percent(u8);
///
/// impl<'de> Deserialize<'de> for Percent {
///     fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
///         match decoder.read()? {
///             value @ 0..=100 => Ok(Self(value)),
///             value => Err(Error::custom(format_args!("{value} is over 100"))),
///         }
///     }
/// }
/// let error = packline::decode::<Vec<Percent>>(&[2, 50, 101]).err().unwrap();
/// assert_eq!(error.to_string(), "101 is over 100 at byte 2, in [1]");
/// ```
#[diagnostic::on_unimplemented(
    message = "packline cannot decode `{Self}`",
    label = "does not implement `packline::Deserialize`",
    note = "for a type of your own, add `#[derive(packline::Deserialize)]`",
    note = "for another crate's, turn on packline's feature for that crate, if there is one, such as `uuid` or `chrono`",
    note = "for any other, mark the field `#[packline(with = \"module\")]`, or `#[packline(serde)]` if it has serde impls",
    note = "if it is only a marker, as the `M` of `Id<M>`, put `#[packline(bound = \"\")]` on the type that derives",
    note = "a `schema::Unknown` field needs `#[packline(unknown)]`, and a `schema::UnknownVariant` variant `#[packline(other)]`",
    note = "of references, `&str` and `&[u8]` borrow from the input; for other slices use `packline::Seq<T>` or `Vec<T>`"
)]
pub trait Deserialize<'de>: Sized {
    /// Reads a value.
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self>;

    /// Makes `self` what [`deserialize`](Self::deserialize) gives. Override it to reuse allocations.
    #[inline]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        self.deserialize_over::<false, S>(decoder)
    }

    /// Checks a value and moves past it. Override it if that can be done without building one.
    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        Self::skip_marking::<false, S>(decoder, &mut ())
    }

    /// Appends exactly `count` values to `output`, which has room for them. A long sequence may
    /// take several calls. Override it only to read the same values faster.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    fn deserialize_many<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        count: usize,
        output: &mut Vec<Self>,
    ) -> Result<()> {
        decoder.read_each::<Self, false>(count, output)
    }

    /// The reader of the type's columns in a batch. `column_reader!` overrides it.
    #[cfg(feature = "columns")]
    #[doc(hidden)]
    fn column_reader<'a>(_: Option<&'de [u8]>, _: bool) -> impl crate::columns::Reader<'a, Self> {
        crate::columns::NoReader
    }

    /// What is known of the encoding at compile time.
    #[doc(hidden)]
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::UNKNOWN);

    // The derives and most of packline's own impls have the next three bodies, and the methods above lead to them.
    // `FIXED` is `#[packline(fixed)]`: integers have their full width.

    /// Builds a value in `place`.
    #[doc(hidden)]
    #[inline(always)]
    fn deserialize_into<'p, const FIXED: bool, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>> {
        Self::deserialize(decoder).map(|value| Filled::new(place, value))
    }

    /// Reads a value over `self`.
    #[doc(hidden)]
    #[inline(always)]
    fn deserialize_over<const FIXED: bool, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
    ) -> Result<()> {
        decoder.replace::<Self, FIXED>(self)
    }

    /// Skips a value. A struct tells `marks` where its fields are.
    #[doc(hidden)]
    #[inline(always)]
    fn skip_marking<const FIXED: bool, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        _marks: &mut impl Mark,
    ) -> Result<()> {
        decoder.discard::<Self, FIXED>()
    }
}

/// How a field under `#[packline(borrow)]` is read.
#[diagnostic::on_unimplemented(
    message = "`borrow` does not apply to `{Self}`",
    label = "not a `Cow<str>` or `Cow<[u8]>`, nor an `Option` or `Vec` of them",
    note = "remove the attribute: `&str`, `&[u8]` and derived types borrow without it"
)]
pub trait DeserializeBorrowed<'de>: Deserialize<'de> {
    /// Reads a value that points into the input.
    fn deserialize_borrowed<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self>;
}

/// Reads a field under `#[packline(borrow)]`.
#[inline]
pub fn read_borrowed<'de, T: DeserializeBorrowed<'de>, S: Source<'de>>(
    decoder: &mut Decoder<S>,
) -> Result<T> {
    T::deserialize_borrowed(decoder)
}

/// Whether a `T` may take no bytes, so that a stream must not be asked for any in advance.
pub const fn may_be_empty<'de, T: Deserialize<'de>>() -> bool {
    T::WIRE_LAYOUT.size.min == 0
}

/// The layout of `T` when it is read.
pub const fn read_layout<'de, T: Deserialize<'de>, const FIXED: bool>() -> Layout<T> {
    T::WIRE_LAYOUT.at(FIXED)
}

/// `Default`, under a name whose absence tells the user what to write.
#[diagnostic::on_unimplemented(
    message = "this field needs a default, and `{Self}` has none",
    label = "not in the bytes of every payload",
    note = "implement `Default`, or name a function with `#[packline(default = \"path\")]`"
)]
pub trait FieldDefault: Sized {
    /// `Default::default`.
    const NEW: fn() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> FieldDefault for T {
    const NEW: fn() -> Self = T::default;
}

/// The value of a field that the bytes do not have.
#[inline]
pub fn default_of<T: FieldDefault>() -> T {
    T::NEW()
}
