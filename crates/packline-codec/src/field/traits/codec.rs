//! How the value at the end of a path is read and written: by its type's impls, or by `with`.

use super::kinds::StandsFor;
use crate::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
use core::marker::PhantomData;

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
    #[inline]
    fn raw_bytes<'v>(_value: &'v V, _fixed: bool) -> Option<&'v [u8]>
    where
        T: 'v,
    {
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
        let value = value.as_written();
        if fixed { encoder.write_as::<_, true>(value) } else { encoder.write_as::<_, false>(value) }
    }

    #[inline]
    fn raw_bytes<'v>(value: &'v V, fixed: bool) -> Option<&'v [u8]>
    where
        T: 'v,
    {
        let raw = V::Written::WIRE_LAYOUT.at(fixed).raw;
        Some(raw?.bytes_of(value.as_written()))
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
