//! Reading the fields and variants of derived types.

use super::{Decoder, Deserialize, Source};
use crate::Result;
use crate::layout::Layout;
use crate::raw::Filled;
use crate::stack::outlined;
use core::mem::MaybeUninit;

/// All that derived code asks of a field's type. As it is one trait, a missing impl gives one error.
/// Each method puts `name` in the path of its errors.
///
/// `FIXED` is `#[packline(fixed)]`. In a `WIDE` type each field is a call, since inlining so many
/// would take long to compile.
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
pub trait ReadField<'de, const FIXED: bool = false, const WIDE: bool = false>: Sized {
    /// The layout at this width.
    const READ_LAYOUT: Layout<Self>;

    /// Keeps other impls out, since derived code trusts `fill_field` to fill the place that it is given.
    const SEALED: Unnameable;

    /// Builds the field in `place`.
    fn fill_field<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>>;

    /// Reads the field over `value`.
    fn overwrite_field<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        value: &mut Self,
    ) -> Result<()>;

    /// Checks the field and moves past it.
    fn skip_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<()>;
}

/// Public, but in no public module.
pub struct Unnameable;

impl<'de, T: Deserialize<'de>, const FIXED: bool, const WIDE: bool> ReadField<'de, FIXED, WIDE>
    for T
{
    const READ_LAYOUT: Layout<T> = T::WIRE_LAYOUT.at(FIXED);
    const SEALED: Unnameable = Unnameable;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_field<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        // Rebuilding a row of a batch takes longer than any calls.
        if const { WIDE || S::IS_COPY } {
            outlined(decoder, name, move |decoder, name| {
                fill_named::<T, FIXED, S>(decoder, name, place)
            })
        } else {
            fill_named::<T, FIXED, S>(decoder, name, place)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn overwrite_field<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        value: &mut T,
    ) -> Result<()> {
        if WIDE {
            let overwrite = <T as ReadField<FIXED>>::overwrite_field;
            return outlined(decoder, name, |decoder, name| overwrite(decoder, name, value));
        }
        decoder.read_over::<T, FIXED>(value).map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<()> {
        if WIDE {
            return outlined(decoder, name, <T as ReadField<FIXED>>::skip_field);
        }
        decoder.skip_as::<T, FIXED>().map_err(|error| error.in_field(name))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn fill_named<'p, 'de, T: Deserialize<'de>, const FIXED: bool, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    name: &'static str,
    place: &'p mut MaybeUninit<T>,
) -> Result<Filled<'p, T>> {
    let address = place.as_ptr();
    match decoder.read_into::<T, FIXED>(place) {
        Ok(value) => Ok(value.expect_at(address)),
        Err(error) => Err(error.in_field(name)),
    }
}

/// An enum whose tag may be read before it is known whether a new value is needed.
pub trait ReadVariant<'de>: Sized {
    /// Builds the variant in `place`, once its `tag` has been read at `start`.
    fn fill_variant<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        start: usize,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>>;
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads the variant with `tag` over `target`, which is another one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn replace_variant<T: ReadVariant<'de> + Deserialize<'de>>(
        &mut self,
        target: &mut T,
        tag: u32,
        start: usize,
    ) -> Result<()> {
        self.replace_with(
            target,
            #[inline(always)]
            move |decoder, place| T::fill_variant(decoder, tag, start, place),
        )
    }

    /// Reads a field with a function of the user's, and gives it to `finish`.
    #[inline]
    pub fn read_field_with<T, R>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Result<T>,
        finish: impl FnOnce(T) -> R,
    ) -> Result<R> {
        let start = self.position();
        let outcome = self.moving::<T, R>(|decoder| read(decoder).map(finish));
        self.locate(start, outcome).map_err(|error| error.in_field(name))
    }
}
