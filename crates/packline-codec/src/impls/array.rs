//! Arrays and slices.

use super::prelude::*;
use crate::FixedWidth;
use crate::encode::estimate;
use crate::raw::{Raw, fill_array};

fixed_width!([T: FixedWidth] [T], [T: FixedWidth, const N: usize] [T; N]);

impl<T: Serialize> Serialize for [T] {
    const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);
    const NESTS_BEHIND_POINTER: bool = false;
    const IS_LOSSLESS: bool = T::IS_LOSSLESS;

    write_methods!(|this, encoder| encoder.write_slice::<T, FIXED>(this));

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        estimate::slice::<T, FIXED>(self, samples)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for &'a [u8] {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::TEXT);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (start, len) = (decoder.position(), decoder.read_len()?);
        decoder.nested(start, |decoder| decoder.borrow_bytes(len, start))
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_sequence::<u8, false>(None)
    }
}

const fn array_layout<T, const N: usize>(element: Layout<T>) -> Layout<[T; N]> {
    let fixed = element.at(true);
    Layout::direct(element.size.times(N))
        .with_raw(Raw::array(element.bulk()))
        .with_fixed(fixed.size.times(N), Raw::array(fixed.bulk()))
}

impl<T: Serialize, const N: usize> Serialize for [T; N] {
    const WIRE_LAYOUT: Layout<Self> = array_layout(T::WIRE_LAYOUT);

    write_methods!(|this, encoder| encoder.write_run::<T, FIXED>(this));

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        estimate::slice::<T, FIXED>(self, samples)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for [T; N] {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = array_layout(T::WIRE_LAYOUT);

    read_methods! {
        into: |decoder, place| {
            fill_array(place, #[inline(always)] |index, place| decoder.read_element::<T, FIXED>(index, place))
        },
        over: |this, decoder| decoder.overwrite_each::<T, FIXED>(this),
        skip: |decoder| decoder.skip_each::<T, FIXED>(N),
    }
}

impl<'de: 'a, 'a, const N: usize> Deserialize<'de> for &'a [u8; N] {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size { only_scalars: false, ..Size::exactly(N) });

    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let start = decoder.position();
        decoder.borrow_bytes(N, start)?.first_chunk().ok_or_else(|| crate::Error::truncated(start))
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_each::<u8, false>(N)
    }
}
