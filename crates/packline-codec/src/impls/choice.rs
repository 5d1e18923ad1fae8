//! `Option` and `Result`.

use super::prelude::*;
use crate::decode::DeserializeBorrowed;

const FLAG: Size = Size::exactly(1);

impl<T: Serialize> Serialize for Option<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(FLAG.then(Size::EMPTY.or(T::WIRE_LAYOUT.size)));

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_some())]);
        match self {
            Some(value) => encoder.write(value),
            None => Ok(()),
        }
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        self.as_ref().map_or(0, |value| value.estimate_len::<false>(samples)).wrapping_add(1)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Option<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(FLAG.then(Size::EMPTY.or(T::WIRE_LAYOUT.size)));

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        if decoder.read_flag(&"Option tag")? {
            decoder.read_as::<T, false>().map(Some)
        } else {
            Ok(None)
        }
    }

    #[inline(always)]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        if const { !core::mem::needs_drop::<T>() } {
            *self = Self::deserialize(decoder)?;
            return Ok(());
        }
        match (decoder.read_flag(&"Option tag")?, self) {
            (true, Some(value)) => decoder.read_in_place_as::<T, false>(value)?,
            (true, this) => *this = Some(decoder.read_as::<T, false>()?),
            (false, this) => *this = None,
        }
        Ok(())
    }

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        if decoder.read_flag(&"Option tag")? { decoder.skip_as::<T, false>() } else { Ok(()) }
    }
}

impl<'de, T: DeserializeBorrowed<'de>> DeserializeBorrowed<'de> for Option<T> {
    #[inline]
    fn deserialize_borrowed<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_flag(&"Option tag")?.then(|| T::deserialize_borrowed(decoder)).transpose()
    }
}

impl<T: Serialize, E: Serialize> Serialize for Result<T, E> {
    const WIRE_LAYOUT: Layout<Self> =
        Layout::of(FLAG.then(T::WIRE_LAYOUT.size.or(E::WIRE_LAYOUT.size)));

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_err())]);
        match self {
            Ok(value) => T::write_field::<false, S>(encoder, "Ok", value),
            Err(error) => E::write_field::<false, S>(encoder, "Err", error),
        }
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        match self {
            Ok(value) => value.estimate_len::<false>(samples).wrapping_add(1),
            Err(error) => error.estimate_len::<false>(samples).wrapping_add(1),
        }
    }
}

impl<'de, T: Deserialize<'de>, E: Deserialize<'de>> Deserialize<'de> for Result<T, E> {
    const WIRE_LAYOUT: Layout<Self> =
        Layout::of(FLAG.then(T::WIRE_LAYOUT.size.or(E::WIRE_LAYOUT.size)));

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        match decoder.read_flag(&"Result tag")? {
            false => T::read_field::<false, S>(decoder, "Ok").map(Ok),
            true => E::read_field::<false, S>(decoder, "Err").map(Err),
        }
    }

    #[inline]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        match (decoder.read_flag(&"Result tag")?, self) {
            (false, Ok(value)) => T::read_field_in_place::<false, S>(decoder, "Ok", value)?,
            (true, Err(error)) => E::read_field_in_place::<false, S>(decoder, "Err", error)?,
            (false, this) => *this = Ok(T::read_field::<false, S>(decoder, "Ok")?),
            (true, this) => *this = Err(E::read_field::<false, S>(decoder, "Err")?),
        }
        Ok(())
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        match decoder.read_flag(&"Result tag")? {
            false => T::skip_field::<false, S>(decoder, "Ok"),
            true => E::skip_field::<false, S>(decoder, "Err"),
        }
    }
}
