//! `Fixed`, which writes what it holds at full width.

use super::prelude::*;
use crate::raw::Raw;
use crate::{Fixed, FixedWidth};

const fn fixed_layout<T>(inner: Layout<T>) -> Layout<Fixed<T>> {
    Layout::around(inner.at(true)).with_raw(Raw::fixed(inner.at(true).raw))
}

impl<T: Serialize + FixedWidth> Serialize for Fixed<T> {
    const WIRE_LAYOUT: Layout<Self> = fixed_layout(T::WIRE_LAYOUT);

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<T, true>(&self.0)
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        self.0.estimate_len::<true>(samples)
    }
}

impl<'de, T: Deserialize<'de> + FixedWidth> Deserialize<'de> for Fixed<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = fixed_layout(T::WIRE_LAYOUT);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_as::<T, true>().map(Self)
    }

    #[inline(always)]
    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        decoder.read_in_place_as::<T, true>(&mut self.0)
    }

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_as::<T, true>()
    }

    deserialize_into!(|decoder, place| {
        decoder.read_staged::<T, true, Self>(place, |inner| Self(inner.take()))
    });
}
