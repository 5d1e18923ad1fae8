//! Tuples, `()` and `PhantomData`.

use super::prelude::*;
use crate::decode::ReadField;
use crate::raw::Raw;
use crate::tuples::for_each_tuple;
use core::marker::PhantomData;

/// `?` without its traits, which take long to check for each member of each tuple.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! tuple {
    ($($member:ident $index:tt)*) => {
        #[allow(unused_variables, reason = "`()` has no member to use them")]
        impl<$($member: Serialize),*> Serialize for ($($member,)*) {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::all_of(&[$($member::WIRE_LAYOUT.size),*]))
                .with_raw(Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)))
                .with_copies(Copies::STAGED);

            #[inline(always)]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                if encoder.write_raw::<Self, false>(self) {
                    return Ok(());
                }
                $(attempt!(encoder.write_named::<$member, false>(stringify!($index), &self.$index));)*
                Ok(())
            }

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                0usize$(.wrapping_add(self.$index.estimate_len::<false>(samples)))*
            }
        }

        #[allow(unused_variables, reason = "`()` has no member to use them")]
        impl<'de, $($member: Deserialize<'de>),*> Deserialize<'de> for ($($member,)*) {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::all_of(&[$($member::WIRE_LAYOUT.size),*]))
                .with_raw(Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)))
                .with_copies(Copies::STAGED);

            #[inline(always)]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                if let Some(tuple) = decoder.read_raw::<Self, false>() {
                    return Ok(tuple);
                }
                attempt!(decoder.fail_if_raw::<Self, false>());
                Ok(($(attempt!(<$member as ReadField>::read_field(decoder, stringify!($index))),)*))
            }

            #[inline(always)]
            fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
                if decoder.read_raw_in_place(self) {
                    return Ok(());
                }
                $(attempt!(<$member as ReadField>::overwrite_field(decoder, stringify!($index), &mut self.$index));)*
                Ok(())
            }

            deserialize_into!(|decoder, place| {
                $(
                    let mut stage = core::mem::MaybeUninit::<$member>::uninit();
                    #[allow(non_snake_case, reason = "the macro has no other name for a member")]
                    let $member =
                        attempt!(<$member as ReadField>::fill_field(decoder, stringify!($index), &mut stage));
                )*
                #[allow(clippy::unused_unit, reason = "`()` is a tuple too")]
                Ok(Filled::build(place, || ($($member.take(),)*)))
            });

            #[inline(always)]
            fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                if decoder.skip_raw::<Self, false>(1) {
                    return Ok(());
                }
                $(attempt!(<$member as ReadField>::skip_field(decoder, stringify!($index)));)*
                Ok(())
            }
        }
    };
}

for_each_tuple!(tuple);

impl<T: ?Sized> Serialize for PhantomData<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::EMPTY).with_raw(Some(Raw::PHANTOM));

    #[inline(always)]
    fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
        Ok(())
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for PhantomData<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

    #[inline(always)]
    fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
        Ok(Self)
    }
}
