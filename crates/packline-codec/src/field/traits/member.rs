//! The handle of one field, and what `#[derive(Fields)]` supplies for it.

use super::kinds::StandsFor;
use super::path::{FieldPath, Locate};
use super::visit::Visit;
use crate::Sealed;
use crate::decode::Body;
use crate::{Decoder, Deserialize, Encoder, Error, Result, Sink, Source};
use core::marker::PhantomData;

/// The field of type `T` in the struct `O`. The other parameters say which it is and how it is encoded.
/// They may change in any release, so leave this type to inference.
pub struct Field<O, T, const N: usize, const FIXED: bool, C>(
    PhantomData<fn() -> (O, T)>,
    PhantomData<C>,
);

impl<O, T, const N: usize, const FIXED: bool, C> Field<O, T, N, FIXED, C> {
    #[doc(hidden)]
    pub const HANDLE: Self = Self(PhantomData, PhantomData);
}

/// What a struct has at one of its fields.
pub struct Slot {
    /// The body around it, if the struct is versioned.
    pub body: Option<Body>,
    /// False if the payload's version gives the field its default.
    pub has_value: bool,
}

/// A struct whose fields can be found.
pub trait Seek<'de> {
    /// Moves from the start of the struct to its field at `index`.
    fn seek<S: Source<'de>>(decoder: &mut Decoder<S>, index: usize) -> Result<Slot>;
}

/// A struct whose field at `N` has the type `T`.
pub trait Member<'de, T, const N: usize>: Seek<'de> {
    /// The field's step in an error's path.
    const NAME: &'static str;
    /// Gives the field's default, if a payload can lack it.
    const DEFAULT: Option<fn() -> T> = None;

    /// Writes that default.
    fn write_default<S: Sink>(_encoder: &mut Encoder<S>) -> Result<()> {
        Ok(())
    }
}

/// A struct whose field at `N` is encoded by functions of the user's.
pub trait CustomCodec<'de, T, const N: usize> {
    /// Reads the field.
    fn read<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T>;
    /// Writes the field.
    fn write<S: Sink>(value: &T, encoder: &mut Encoder<S>) -> Result<()>;
}

/// A value is encoded by its type's impls.
pub struct Own;
/// A value is encoded by the [`CustomCodec`] of the field at `N` in `O`.
pub struct Custom<O, const N: usize>(PhantomData<fn() -> O>);

/// How the value at the end of a path is read.
pub trait Reads<'de, T> {
    /// Reads it.
    fn read<S: Source<'de>>(decoder: &mut Decoder<S>, fixed: bool) -> Result<T>;
    /// Moves past it.
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>, fixed: bool) -> Result<()>;
}

/// How a `V` is written in the place of a `T`.
pub trait Writes<'de, T, V: ?Sized>: Reads<'de, T> {
    /// Writes it.
    fn write<S: Sink>(value: &V, encoder: &mut Encoder<S>, fixed: bool) -> Result<()>;

    /// Its encoding, if that is its memory.
    #[inline(always)]
    fn raw_bytes(_value: &V, _fixed: bool) -> Option<&[u8]> {
        None
    }
}

impl<'de, T: Deserialize<'de>> Reads<'de, T> for Own {
    #[inline(always)]
    fn read<S: Source<'de>>(decoder: &mut Decoder<S>, fixed: bool) -> Result<T> {
        if fixed { decoder.read_as::<T, true>() } else { decoder.read_as::<T, false>() }
    }

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>, fixed: bool) -> Result<()> {
        if fixed { decoder.skip_as::<T, true>() } else { decoder.skip_as::<T, false>() }
    }
}

impl<'de, T: Deserialize<'de>, V: StandsFor<T> + ?Sized> Writes<'de, T, V> for Own {
    #[inline(always)]
    fn write<S: Sink>(value: &V, encoder: &mut Encoder<S>, fixed: bool) -> Result<()> {
        if fixed {
            value.write_as_field::<true, S>(encoder)
        } else {
            value.write_as_field::<false, S>(encoder)
        }
    }

    #[inline(always)]
    fn raw_bytes(value: &V, fixed: bool) -> Option<&[u8]> {
        value.raw_bytes(fixed)
    }
}

impl<'de, T, O: CustomCodec<'de, T, N>, const N: usize> Reads<'de, T> for Custom<O, N> {
    #[inline]
    fn read<S: Source<'de>>(decoder: &mut Decoder<S>, _: bool) -> Result<T> {
        let start = decoder.position();
        O::read(decoder).map_err(|error| error.at(start))
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>, fixed: bool) -> Result<()> {
        Self::read(decoder, fixed).map(drop)
    }
}

impl<'de, T, O: CustomCodec<'de, T, N>, const N: usize> Writes<'de, T, T> for Custom<O, N> {
    #[inline]
    fn write<S: Sink>(value: &T, encoder: &mut Encoder<S>, _: bool) -> Result<()> {
        O::write(value, encoder)
    }
}

impl<O, T, const N: usize, const FIXED: bool, C> FieldPath for Field<O, T, N, FIXED, C> {
    type Root = O;
    type Target = T;
    type Codec = C;
    const FIXED: bool = FIXED;
    const FIRST_FIELD: Option<usize> = Some(N);
    const SEALED: Sealed = Sealed;
}

impl<'de, O: Member<'de, T, N>, T, const N: usize, const FIXED: bool, C> Locate<'de>
    for Field<O, T, N, FIXED, C>
{
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, T>>(
        self,
        decoder: &mut Decoder<S>,
        mut visitor: V,
    ) -> Result<V::Output> {
        let start = decoder.position();
        let Slot { body, has_value } =
            if FOUND { Slot { body: None, has_value: true } } else { O::seek(decoder, N)? };
        if const { O::DEFAULT.is_some() } && !has_value {
            let outcome = if V::WRITES { Err(no_slot(start)) } else { visitor.absent::<O, N>() };
            return outcome.map_err(|error| error.moved_to(start).in_field(O::NAME));
        }
        let Some(body) = body else {
            return visitor.present(decoder).map_err(|error| error.in_field(O::NAME));
        };
        visitor.enter(body);
        body.field(
            decoder,
            O::NAME,
            #[inline(always)]
            |decoder| visitor.present(decoder).map_err(|error| error.in_field(O::NAME)),
        )
    }

    fn describe(self, error: Error) -> Error {
        error.in_field(O::NAME)
    }
}

#[cold]
#[inline(never)]
fn no_slot(start: usize) -> Error {
    fault!(
        Absent,
        "the field is absent or retired at this payload's version";
        "decode the value and encode it again to bring it up to date",
    )
    .at(start)
}

/// The error for an older payload of a type with `upgrade`.
#[cold]
#[inline(never)]
pub fn needs_upgrade(version: u32, start: usize) -> Error {
    fault!(
        Unsupported,
        "the fields of version {version} are not final until `upgrade` has run";
        "decode the value and encode it again to bring it up to date",
        version = version,
    )
    .at(start)
}
