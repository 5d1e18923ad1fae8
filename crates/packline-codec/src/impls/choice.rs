//! `Option` and `Result`.

use super::prelude::*;
use crate::decode::{DeserializeBorrowed, ReadField, ReadVariant};
use crate::stack::is_large;
use core::mem::MaybeUninit;

/// The layout of a flag and then one of two values.
const fn either<T>(one: Size, other: Size) -> Layout<T> {
    Layout::of(Size::exactly(1).then(one.or(other))).with_copies(Copies::STAGED)
}

impl<T: Serialize> Serialize for Option<T> {
    const WIRE_LAYOUT: Layout<Self> = either(Size::EMPTY, T::WIRE_LAYOUT.size);

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_some())]);
        match self {
            Some(value) => encoder.write_as::<_, false>(value),
            None => Ok(()),
        }
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        self.as_ref().map_or(0, |value| value.estimate_len::<false>(samples)).wrapping_add(1)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Option<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = either(Size::EMPTY, T::WIRE_LAYOUT.size);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let is_some = decoder.read_flag(&"Option tag")?;
        Self::read_variant(decoder, is_some.into(), 0)
    }

    #[inline(always)]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        if const { !core::mem::needs_drop::<T>() && !is_large(size_of::<T>()) } {
            return decoder.replace::<Self, false>(self);
        }
        match (decoder.read_flag(&"Option tag")?, self) {
            (true, Some(value)) => decoder.read_in_place_as::<T, false>(value),
            (is_some, this) => decoder.replace_variant(this, is_some.into(), 0),
        }
    }

    deserialize_into!(|decoder, place| {
        let is_some = decoder.read_flag(&"Option tag")?;
        Self::read_variant_into(decoder, is_some.into(), 0, place)
    });

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        if decoder.read_flag(&"Option tag")? { decoder.skip_as::<T, false>() } else { Ok(()) }
    }
}

impl<'de, T: Deserialize<'de>> ReadVariant<'de> for Option<T> {
    #[inline(always)]
    fn read_variant<S: Source<'de>>(decoder: &mut Decoder<S>, tag: u32, _: usize) -> Result<Self> {
        if tag == 0 { Ok(None) } else { decoder.read_as::<T, false>().map(Some) }
    }

    fn read_variant_into<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        _: usize,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>> {
        match tag {
            0 => Ok(Filled::build(place, || None)),
            _ => decoder.read_staged::<T, false, Self>(place, |value| Some(value.take())),
        }
    }
}

impl<'de, T: DeserializeBorrowed<'de>> DeserializeBorrowed<'de> for Option<T> {
    #[inline]
    fn deserialize_borrowed<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_flag(&"Option tag")?.then(|| T::deserialize_borrowed(decoder)).transpose()
    }
}

impl<T: Serialize, E: Serialize> Serialize for Result<T, E> {
    const WIRE_LAYOUT: Layout<Self> = either(T::WIRE_LAYOUT.size, E::WIRE_LAYOUT.size);

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_err())]);
        match self {
            Ok(value) => encoder.write_named::<T, false>("Ok", value),
            Err(error) => encoder.write_named::<E, false>("Err", error),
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
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = either(T::WIRE_LAYOUT.size, E::WIRE_LAYOUT.size);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let is_err = decoder.read_flag(&"Result tag")?;
        Self::read_variant(decoder, is_err.into(), 0)
    }

    #[inline]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        match (decoder.read_flag(&"Result tag")?, self) {
            (false, Ok(value)) => <T as ReadField>::overwrite_field(decoder, "Ok", value),
            (true, Err(error)) => <E as ReadField>::overwrite_field(decoder, "Err", error),
            (is_err, this) => decoder.replace_variant(this, is_err.into(), 0),
        }
    }

    deserialize_into!(|decoder, place| {
        let is_err = decoder.read_flag(&"Result tag")?;
        Self::read_variant_into(decoder, is_err.into(), 0, place)
    });

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        match decoder.read_flag(&"Result tag")? {
            false => <T as ReadField>::skip_field(decoder, "Ok"),
            true => <E as ReadField>::skip_field(decoder, "Err"),
        }
    }
}

impl<'de, T: Deserialize<'de>, E: Deserialize<'de>> ReadVariant<'de> for Result<T, E> {
    #[inline(always)]
    fn read_variant<S: Source<'de>>(decoder: &mut Decoder<S>, tag: u32, _: usize) -> Result<Self> {
        match tag {
            0 => <T as ReadField>::read_field(decoder, "Ok").map(Ok),
            _ => <E as ReadField>::read_field(decoder, "Err").map(Err),
        }
    }

    fn read_variant_into<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        _: usize,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>> {
        let outcome = match tag {
            0 => decoder.read_staged::<T, false, Self>(place, |value| Ok(value.take())),
            _ => decoder.read_staged::<E, false, Self>(place, |error| Err(error.take())),
        };
        outcome.map_err(|error| error.in_field(if tag == 0 { "Ok" } else { "Err" }))
    }
}
