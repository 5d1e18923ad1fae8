//! Reading the fields and variants of derived types.

use super::{Decoder, Deserialize, Source};
use crate::Result;
use crate::layout::Layout;
use crate::raw::Filled;
use crate::stack::{Copies, is_large, own_frame};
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

    /// Gives the field.
    fn read_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<Self>;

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

impl<'de, T: Deserialize<'de>, const FIXED: bool> ReadField<'de, FIXED, false> for T {
    const READ_LAYOUT: Layout<T> = T::WIRE_LAYOUT.at(FIXED);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<T> {
        decoder.read_as::<T, FIXED>().map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_field<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        decoder.read_into::<T, FIXED>(place).map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn overwrite_field<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        value: &mut T,
    ) -> Result<()> {
        decoder.read_in_place_as::<T, FIXED>(value).map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<()> {
        decoder.skip_as::<T, FIXED>().map_err(|error| error.in_field(name))
    }
}

impl<'de, T: Deserialize<'de>, const FIXED: bool> ReadField<'de, FIXED, true> for T {
    const READ_LAYOUT: Layout<T> = T::WIRE_LAYOUT.at(FIXED);

    #[inline(never)]
    fn read_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<T> {
        <T as ReadField<FIXED>>::read_field(decoder, name)
    }

    #[inline(never)]
    fn fill_field<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        place: &'p mut MaybeUninit<T>,
    ) -> Result<Filled<'p, T>> {
        <T as ReadField<FIXED>>::fill_field(decoder, name, place)
    }

    #[inline(never)]
    fn overwrite_field<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        value: &mut T,
    ) -> Result<()> {
        <T as ReadField<FIXED>>::overwrite_field(decoder, name, value)
    }

    #[inline(never)]
    fn skip_field<S: Source<'de>>(decoder: &mut Decoder<S>, name: &'static str) -> Result<()> {
        <T as ReadField<FIXED>>::skip_field(decoder, name)
    }
}

/// Builds a variant of a derived enum, once its `tag` has been read at `start`.
pub trait ReadVariant<'de>: Sized {
    /// Gives the variant.
    fn read_variant<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        start: usize,
    ) -> Result<Self>;

    /// Builds the variant of a large enum in `place`.
    fn read_variant_into<'p, S: Source<'de>>(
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
    pub fn replace_variant<T: ReadVariant<'de>>(
        &mut self,
        target: &mut T,
        tag: u32,
        start: usize,
    ) -> Result<()> {
        if const { !is_large(size_of::<T>()) } {
            return self.replace_small_variant(target, tag, start);
        }
        self.copying::<T, ()>(Copies::STAGED.and_one_more(), |decoder| {
            let mut stage = MaybeUninit::uninit();
            own_frame(|| T::read_variant_into(decoder, tag, start, &mut stage))?.assign_to(target);
            Ok(())
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace_small_variant<T: ReadVariant<'de>>(
        &mut self,
        target: &mut T,
        tag: u32,
        start: usize,
    ) -> Result<()> {
        *target = T::read_variant(self, tag, start)?;
        Ok(())
    }

    /// Reads a wide struct, which has only `deserialize_into` for that.
    #[inline]
    pub fn read_wide_struct<T: Deserialize<'de>>(&mut self) -> Result<T> {
        T::deserialize_into::<false, S>(self, &mut MaybeUninit::uninit()).map(Filled::take)
    }
}
