//! `Fixed`, which writes what it holds at full width.

use super::prelude::*;
use crate::raw::Raw;
use crate::{Fixed, FixedWidth};

const fn fixed_layout<T>(inner: Layout<T>) -> Layout<Fixed<T>> {
    Layout::around(inner.at(true)).with_raw(Raw::fixed(inner.at(true).raw))
}

impl<T: Serialize + FixedWidth> Serialize for Fixed<T> {
    const WIRE_LAYOUT: Layout<Self> = fixed_layout(T::WIRE_LAYOUT);

    #[inline]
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

    read_methods! {
        into: |decoder, place| decoder.read_wrapped::<T, true, Self>(place, Self),
        over: |this, decoder| decoder.read_over::<T, true>(&mut this.0),
        skip: |decoder| decoder.skip_as::<T, true>(),
    }
}
