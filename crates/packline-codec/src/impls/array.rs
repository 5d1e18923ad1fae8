//! Arrays and slices.

use super::prelude::*;
use crate::FixedWidth;
use crate::encode::estimate;
use crate::raw::{Raw, fill_array, try_array};
#[cfg(feature = "alloc")]
use alloc::boxed::Box;

fixed_width!([T: FixedWidth] [T], [T: FixedWidth, const N: usize] [T; N]);

impl<T: Serialize> Serialize for [T] {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);
    const NESTS_BEHIND_POINTER: bool = false;

    serialize_at_both_widths!(
        #[inline(always)]
        |this, encoder| encoder.write_slice::<T, FIXED>(this)
    );

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        estimate::slice::<T, FIXED>(self, samples)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for &'a [u8] {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (start, len) = (decoder.position(), decoder.read_len()?);
        decoder.nested(1, start, |decoder| decoder.borrow_bytes(len, start))
    }

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_sequence::<u8, false>()
    }
}

const fn array_layout<T, const N: usize>(element: Layout<T>) -> Layout<[T; N]> {
    let fixed = element.at(true);
    Layout::of(element.size.times(N))
        .with_raw(Raw::array(element.bulk()))
        .with_fixed(fixed.size.times(N), Raw::array(fixed.bulk()))
        .with_copies(Copies::NONE)
}

impl<T: Serialize, const N: usize> Serialize for [T; N] {
    const WIRE_LAYOUT: Layout<Self> = array_layout(T::WIRE_LAYOUT);

    serialize_at_both_widths!(
        #[inline(always)]
        |this, encoder| {
            if encoder.write_raw::<Self, FIXED>(this) {
                return Ok(());
            }
            encoder.write_run::<T, FIXED>(this)
        }
    );

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        estimate::slice::<T, FIXED>(self, samples)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for [T; N] {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = array_layout(T::WIRE_LAYOUT);

    deserialize_at_both_widths!(
        #[inline(always)]
        |decoder| {
            if let Some(array) = decoder.read_raw::<Self, FIXED>() {
                return Ok(array);
            }
            decoder.fail_if_raw::<Self, FIXED>()?;
            try_array(
                #[inline(always)]
                |index| {
                    decoder.element(
                        T::WIRE_LAYOUT.size,
                        index,
                        #[inline(always)]
                        |decoder| decoder.read_as::<T, FIXED>(),
                    )
                },
            )
        }
    );

    in_place_at_both_widths!(
        #[inline(always)]
        |this, decoder| decoder.overwrite_each::<T, FIXED>(this)
    );

    skip_at_both_widths!(|decoder| decoder.skip_each::<T, FIXED>(N));

    deserialize_into!(|decoder, place| {
        fill_array(place, |index, place| {
            decoder
                .element(T::WIRE_LAYOUT.size, index, |decoder| decoder.read_into::<T, FIXED>(place))
        })
    });

    #[cfg(feature = "alloc")]
    fn deserialize_boxed<const FIXED: bool, S: Source<'de>>(
        decoder: &mut Decoder<S>,
    ) -> Result<Box<Self>> {
        let items = decoder.read_elements::<T, FIXED>(N, decoder.position(), size_of::<Self>())?;
        items.try_into().map_err(|_| crate::decode::miscounted())
    }
}

impl<'de: 'a, 'a, const N: usize> Deserialize<'de> for &'a [u8; N] {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::exactly(N));

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let start = decoder.position();
        decoder.borrow_bytes(N, start)?.first_chunk().ok_or_else(|| crate::Error::truncated(start))
    }

    #[inline(always)]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_each::<u8, false>(N)
    }
}
