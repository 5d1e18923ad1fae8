//! Tuples, `()` and `PhantomData`.

use super::prelude::*;
use crate::raw::Raw;
use core::marker::PhantomData;

/// Calls a macro with the type names and indices of each tuple of up to 16 members.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!();
        $crate::impls::for_each_tuple!(
            $each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15
        );
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $member:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $member $index);
        $crate::impls::for_each_tuple!($each [$($done)* $member $index] $($rest)*);
    };
}
pub(crate) use for_each_tuple;

macro_rules! tuple {
    ($($member:ident $index:tt)*) => {
        #[allow(unused_variables, reason = "`()` has no member to use them")]
        impl<$($member: Serialize),*> Serialize for ($($member,)*) {
            const WIRE_LAYOUT: Layout<Self> = Layout {
                size: Size::EMPTY$(.then($member::WIRE_LAYOUT.size))*,
                raw: Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)),
            };

            #[inline(always)]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                if encoder.write_raw::<Self, false>(self) {
                    return Ok(());
                }
                $($member::write_field::<false, S>(encoder, stringify!($index), &self.$index)?;)*
                Ok(())
            }

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                0usize$(.wrapping_add(self.$index.estimate_len::<false>(samples)))*
            }
        }

        #[allow(unused_variables, reason = "`()` has no member to use them")]
        impl<'de, $($member: Deserialize<'de>),*> Deserialize<'de> for ($($member,)*) {
            const WIRE_LAYOUT: Layout<Self> = Layout {
                size: Size::EMPTY$(.then($member::WIRE_LAYOUT.size))*,
                raw: Raw::<Self>::tuple(($($member::WIRE_LAYOUT.raw,)*)),
            };

            #[inline(always)]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                if let Some(tuple) = decoder.read_raw::<Self, false>() {
                    return Ok(tuple);
                }
                decoder.refuse_raw::<Self, false>()?;
                Ok(($($member::read_field::<false, S>(decoder, stringify!($index))?,)*))
            }

            #[inline(always)]
            fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
                if decoder.read_raw_in_place(self) {
                    return Ok(());
                }
                $($member::read_field_in_place::<false, S>(decoder, stringify!($index), &mut self.$index)?;)*
                Ok(())
            }

            #[inline(always)]
            fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                if decoder.skip_raw::<Self, false>(1) {
                    return Ok(());
                }
                $($member::skip_field::<false, S>(decoder, stringify!($index))?;)*
                Ok(())
            }
        }
    };
}

for_each_tuple!(tuple);

impl<T: ?Sized> Serialize for PhantomData<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout { size: Size::EMPTY, raw: Some(Raw::PHANTOM) };

    #[inline(always)]
    fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
        Ok(())
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for PhantomData<T> {
    const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

    #[inline(always)]
    fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
        Ok(Self)
    }
}
