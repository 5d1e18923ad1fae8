//! The fixed-capacity vectors and strings of arrayvec and heapless.

use super::prelude::*;
use crate::{Error, FixedWidth};

/// The layout of up to `capacity` of `element`.
const fn bounded_layout<T, V>(element: Layout<T>, capacity: usize) -> Layout<V> {
    Layout::of(element.size.up_to(capacity))
        .with_fixed(element.at(true).size.up_to(capacity), None)
        .with_copies(Copies::INSERTED)
}

macro_rules! bounded_vec {
    ([$($generics:tt)*] $vec:ty, $push:ident) => {
        fixed_width!([T: FixedWidth, $($generics)*] $vec);
        serialize_through!(
            [T: Serialize, $($generics)*] $vec => [T],
            bounded_layout(T::WIRE_LAYOUT, N),
            |this| this
        );

        impl<'de, T: Deserialize<'de>, $($generics)*> Deserialize<'de> for $vec {
            const WIRE_LAYOUT: Layout<Self> = bounded_layout(T::WIRE_LAYOUT, N);

            deserialize_by_filling!();

            in_place_at_either_width!(#[inline] |this, decoder| {
                decoder.counted::<T, FIXED, ()>(N, |decoder, count| {
                    this.truncate(count);
                    decoder.overwrite_each::<T, FIXED>(this)?;
                    // No push can fail: `count` is within the capacity.
                    decoder.push_each::<T, FIXED>(this.len()..count, |item| {
                        drop(this.$push(item.take()));
                    })
                })
            });

            skip_at_either_width!(|decoder| {
                decoder.counted::<T, FIXED, ()>(N, Decoder::skip_each::<T, FIXED>)
            });
        }
    };
}

macro_rules! bounded_string {
    ([$($generics:tt)*] $string:ty) => {
        serialize_through!(
            [$($generics)*] $string => str,
            Layout::of(Size::exactly(1).up_to(N)),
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
