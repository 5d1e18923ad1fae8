//! The fixed-capacity vectors and strings of arrayvec and heapless.

use super::prelude::*;
use crate::{Error, FixedWidth};

macro_rules! bounded_vec {
    ([$($generics:tt)*] $vec:ty, $push:ident) => {
        fixed_width!([T: FixedWidth, $($generics)*] $vec);
        serialize_through!(
            [T: Serialize, $($generics)*] $vec => [T],
            T::WIRE_LAYOUT.size.up_to(N),
            T::FIXED_LAYOUT.size.up_to(N),
            |this| this
        );

        impl<'de, T: Deserialize<'de>, $($generics)*> Deserialize<'de> for $vec {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(T::WIRE_LAYOUT.size.up_to(N));
            const FIXED_LAYOUT: Layout<Self> = Layout::of(T::FIXED_LAYOUT.size.up_to(N));

            deserialize_at_either_width!(refilling);

            #[inline]
            fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
                &mut self,
                decoder: &mut Decoder<S>,
            ) -> Result<()> {
                decoder.counted::<T, FIXED, ()>(N, |decoder, count| {
                    self.truncate(count);
                    decoder.overwrite_each::<T, FIXED>(self)?;
                    // No push can fail: `count` is within the capacity.
                    decoder.push_each::<T, FIXED>(self.len()..count, |item| drop(self.$push(item)))
                })
            }

            #[inline]
            fn skip_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                decoder.counted::<T, FIXED, ()>(N, Decoder::skip_each::<T, FIXED>)
            }
        }
    };
}

macro_rules! bounded_string {
    ([$($generics:tt)*] $string:ty) => {
        serialize_through!(
            [$($generics)*] $string => str,
            Size::exactly(1).up_to(N),
            Size::exactly(1).up_to(N),
            |this| this
        );

        impl<'de, $($generics)*> Deserialize<'de> for $string {
            const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

            #[inline]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                let start = decoder.position();
                decoder.inspect_str(|text| {
                    text.try_into().map_err(|_| Error::over_capacity(text.len(), N, start))
                })?
            }
        }
    };
}

#[cfg(feature = "arrayvec")]
bounded_vec!([const N: usize] arrayvec::ArrayVec<T, N>, try_push);
#[cfg(feature = "arrayvec")]
bounded_string!([const N: usize] arrayvec::ArrayString<N>);

#[cfg(feature = "heapless")]
bounded_vec!([const N: usize, L: heapless::LenType] heapless::Vec<T, N, L>, push);
#[cfg(feature = "heapless")]
bounded_string!([const N: usize, L: heapless::LenType] heapless::String<N, L>);
