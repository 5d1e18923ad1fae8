//! Tuples, `()` and `PhantomData`.

use super::prelude::*;
use crate::decode::ReadField;
use crate::encode::WriteField;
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
            const WIRE_LAYOUT: Layout<Self> = Layout::staged(Size::all_of(&[$($member::WIRE_LAYOUT.size),*]))
                .with_raw(Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)));

            #[inline(always)]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                $(attempt!(<$member as WriteField>::write_field(encoder, stringify!($index), &self.$index));)*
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

            const WIRE_LAYOUT: Layout<Self> = Layout::staged(Size::all_of(&[$($member::WIRE_LAYOUT.size),*]))
                .with_raw(Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)));

            read_methods! {
                into: |decoder, place| {
                    $(
                        let mut stage = core::mem::MaybeUninit::<$member>::uninit();
                        #[allow(non_snake_case, reason = "the macro has no other name for a member")]
                        let $member =
                            attempt!(<$member as ReadField>::fill_field(decoder, stringify!($index), &mut stage));
                    )*
                    #[allow(clippy::unused_unit, reason = "`()` is a tuple too")]
                    Ok(Filled::build(place, || ($($member.take(),)*)))
                },
                over: |this, decoder| {
                    $(attempt!(<$member as ReadField>::overwrite_field(decoder, stringify!($index), &mut this.$index));)*
                    Ok(())
                },
                skip: |decoder| {
                    $(attempt!(<$member as ReadField>::skip_field(decoder, stringify!($index)));)*
                    Ok(())
                },
            }
        }
    };
}

for_each_tuple!(tuple);

impl<T: ?Sized> Serialize for PhantomData<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::EMPTY).with_raw(Some(Raw::PHANTOM));

    #[inline]
    fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
        Ok(())
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for PhantomData<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

    #[inline]
    fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
        Ok(Self)
    }
}
