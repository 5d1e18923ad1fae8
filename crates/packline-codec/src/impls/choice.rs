//! `Option` and `Result`.

use super::prelude::*;
use crate::decode::{DeserializeBorrowed, Mode, ReadField, ReadVariant};
use crate::encode::WriteField;
use core::mem::MaybeUninit;

/// The layout of a flag and then one of two values.
const fn either<T>(one: Size, other: Size) -> Layout<T> {
    Layout::staged(Size::exactly(1).then(one.as_part().or(other.as_part())))
}

impl<T: Serialize> Serialize for Option<T> {
    const WIRE_LAYOUT: Layout<Self> = either(Size::EMPTY, T::WIRE_LAYOUT.size);

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_some())]);
        // Whether an integer is present is often hard to predict, and a block needs no branch for it.
        if const { S::IS_BLOCK }
            && let Some(integer) = const { T::WIRE_LAYOUT.integer }
        {
            let value = (integer.varint)(self.as_ref());
            match size_of::<T>() {
                ..=2 => encoder.sink.put_varint_if::<16>(self.is_some(), value),
                3..=4 => encoder.sink.put_varint_if::<32>(self.is_some(), value),
                _ => encoder.sink.put_varint_if::<64>(self.is_some(), value),
            }
            return Ok(());
        }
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

    read_methods! {
        into: |decoder, place| {
            let is_some = decoder.read_flag(&"Option tag")?;
            // To avoid a branch, always read one byte as the integer, and step back for `None`.
            if const { matches!(__S::MODE, Mode::ShortBlock) && T::WIRE_LAYOUT.integer.is_some() } {
                let value = decoder.read_as::<T, false>()?;
                decoder.source.window().give_back(usize::from(!is_some));
                return Ok(Filled::new(place, is_some.then_some(value)));
            }
            Self::fill_variant(decoder, is_some.into(), 0, place)
        },
        over: |this, decoder| {
            if const { !core::mem::needs_drop::<T>() } {
                return decoder.replace::<Self, false>(this);
            }
            match (decoder.read_flag(&"Option tag")?, this) {
                (true, Some(value)) => decoder.read_over::<T, false>(value),
                (is_some, this) => decoder.replace_variant(this, is_some.into(), 0),
            }
        },
        skip: |decoder| {
            if decoder.read_flag(&"Option tag")? { decoder.skip_as::<T, false>() } else { Ok(()) }
        },
    }
}

impl<'de, T: Deserialize<'de>> ReadVariant<'de> for Option<T> {
    #[inline(always)]
    fn fill_variant<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        _: usize,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>> {
        match tag {
            0 => Ok(Filled::build(place, || None)),
            _ => decoder.read_wrapped::<T, false, Self>(place, Some),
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

    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(self.is_err())]);
        match self {
            Ok(value) => <T as WriteField>::write_field(encoder, "Ok", value),
            Err(error) => <E as WriteField>::write_field(encoder, "Err", error),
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

    read_methods! {
        into: |decoder, place| {
            let is_err = decoder.read_flag(&"Result tag")?;
            Self::fill_variant(decoder, is_err.into(), 0, place)
        },
        over: |this, decoder| match (decoder.read_flag(&"Result tag")?, this) {
            (false, Ok(value)) => <T as ReadField>::overwrite_field(decoder, "Ok", value),
            (true, Err(error)) => <E as ReadField>::overwrite_field(decoder, "Err", error),
            (is_err, this) => decoder.replace_variant(this, is_err.into(), 0),
        },
        skip: |decoder| match decoder.read_flag(&"Result tag")? {
            false => <T as ReadField>::skip_field(decoder, "Ok"),
            true => <E as ReadField>::skip_field(decoder, "Err"),
        },
    }
}

impl<'de, T: Deserialize<'de>, E: Deserialize<'de>> ReadVariant<'de> for Result<T, E> {
    #[inline(always)]
    fn fill_variant<'p, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        tag: u32,
        _: usize,
        place: &'p mut MaybeUninit<Self>,
    ) -> Result<Filled<'p, Self>> {
        let outcome = match tag {
            0 => decoder.read_wrapped::<T, false, Self>(place, Ok),
            _ => decoder.read_wrapped::<E, false, Self>(place, Err),
        };
        outcome.map_err(|error| error.in_field(if tag == 0 { "Ok" } else { "Err" }))
    }
}
