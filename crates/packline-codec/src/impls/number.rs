//! Integers, floats, `bool` and `char`.

use super::prelude::*;
use crate::decode::Mode;
use crate::layout::Integer;
use crate::raw::Raw;
use core::{borrow::Borrow, hint::select_unpredictable, num::NonZero};
use packline_wire::{Zigzag, varint};

/// Defines `serialize_items`. The iterator of a slice is written as that slice, and any other by `$body`.
macro_rules! serialize_numbers {
    (|$numbers:ident, $encoder:ident| $body:expr) => {
        #[inline(always)]
        fn serialize_items<I: ExactSizeIterator, B: Borrow<Self>, S: Sink>(
            items: I,
            get: impl Fn(I::Item) -> B,
            $encoder: &mut Encoder<S>,
        ) -> Result<usize> {
            #[cfg(feature = "std")]
            if let Some(slice) = packline_wire::downcast::as_slice::<Self, I>(&items) {
                return Self::serialize_slice(slice, $encoder).map(|()| slice.len());
            }
            let $numbers = items.map(|item| *get(item).borrow());
            $body
        }
    };
}

/// Types that always take their full width.
macro_rules! full_width {
    ($($number:ty)*) => {$(
        impl Serialize for $number {
            const WIRE_LAYOUT: Layout<Self> =
                Layout::of(Size::exactly(size_of::<Self>())).with_raw(Raw::<Self>::NUMBER);

            #[inline(always)]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.sink.put_array(self.to_le_bytes());
                Ok(())
            }

            serialize_numbers!(|numbers, encoder| encoder.write_items::<Self>(numbers));
        }

        impl<'de> Deserialize<'de> for $number {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

            #[inline(always)]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                decoder.read_array(Self::from_le_bytes)
            }
        }
    )*};
}

full_width!(u8 i8 f32 f64);

/// From this many integers on, the routines for runs earn the cost of their call.
const LONG_RUN: usize = 16;

/// The width at which the block routines treat a type of `bits` bits.
const fn varint_bits(bits: u32) -> u32 {
    if bits < 64 { bits } else { 64 }
}

/// Integers that are varints unless they are `fixed`. `$wire` is the type on the wire, and
/// `$unsigned` that of its varint.
macro_rules! varint_integers {
    ($($integer:ty: $wire:ty, $unsigned:ty;)*) => {$(
        impl Serialize for $integer {
            const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::varint(<$unsigned>::MAX as u128))
                .with_fixed(
                    Size::exactly(size_of::<$wire>()),
                    if Self::BITS == <$wire>::BITS { Raw::<Self>::NUMBER } else { None },
                )
                .with_integer(match Self::BITS {
                    ..=64 => Some(Integer {
                        ordinal: |value| value.abs_diff(Self::MIN) as u64,
                        varint: |value| {
                            let value = select_unpredictable(value.is_some(), value, Some(&0));
                            (*value.unwrap_or(&0) as $wire).zigzag() as u64
                        },
                    }),
                    _ => None,
                });

            write_methods!(|this, encoder| {
                let value = *this as $wire;
                if FIXED {
                    encoder.sink.put_array(value.to_le_bytes());
                } else if const { <$wire>::BITS == 128 } {
                    encoder.sink.put_u128(value.zigzag());
                } else {
                    encoder.sink.put_varint::<{ varint_bits(<$wire>::BITS) }>(value.zigzag() as u64);
                }
                Ok(())
            });

            #[inline(always)]
            fn serialize_slice<S: Sink>(items: &[Self], encoder: &mut Encoder<S>) -> Result<()> {
                if Self::BITS > 64 || items.len() < LONG_RUN {
                    return encoder.write_each::<Self, false>(items);
                }
                encoder.write_varint_run::<_, { varint_bits(<$wire>::BITS) }>(items, |item| {
                    (item as $wire).zigzag() as u64
                });
                Ok(())
            }

            serialize_numbers!(|numbers, encoder| {
                if Self::BITS > 64 {
                    return encoder.write_items::<Self>(numbers);
                }
                let varints = numbers.map(|number| (number as $wire).zigzag() as u64);
                Ok(encoder.write_varints::<{ varint_bits(<$wire>::BITS) }>(varints))
            });

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
                let value = (*self as $wire).zigzag();
                match FIXED {
                    true => size_of::<$wire>(),
                    false => u64::try_from(value).map_or(varint::max_len(128), varint::len),
                }
            }
        }

        impl<'de> Deserialize<'de> for $integer {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

            read_methods!(into: |decoder, place| {
                let start = decoder.position();
                let value = if FIXED {
                    decoder.read_array(<$wire>::from_le_bytes)?
                } else if const { matches!(__S::MODE, Mode::ShortBlock) } {
                    <$wire>::unzigzag_byte(decoder.read_varint::<16>()? as u8)
                } else if const { <$wire>::BITS == 128 } {
                    <$wire>::unzigzag(decoder.read_varint_u128()?)
                } else {
                    <$wire>::unzigzag(decoder.read_varint::<{ varint_bits(<$wire>::BITS) }>()?.into())
                };
                Ok(Filled::new(place, Self::try_from(value).map_err(|_| wider_than_pointer(start))?))
            });

            #[cfg(feature = "alloc")]
            #[inline(always)]
            fn deserialize_many<S: Source<'de>>(
                decoder: &mut Decoder<S>,
                mut count: usize,
                output: &mut alloc::vec::Vec<Self>,
            ) -> Result<()> {
                if Self::BITS <= 64 && Self::BITS == <$wire>::BITS && count >= LONG_RUN {
                    count -= decoder.read_varint_run::<_, { varint_bits(<$wire>::BITS) }>(count, output, |value| {
                        <$wire>::unzigzag(value.into()) as Self
                    });
                }
                decoder.read_each::<Self, false>(count, output)
            }
        }
    )*};
}

varint_integers! {
    u16: u16, u16;
    u32: u32, u32;
    u64: u64, u64;
    u128: u128, u128;
    usize: u64, u64;
    i16: i16, u16;
    i32: i32, u32;
    i64: i64, u64;
    i128: i128, u128;
    isize: i64, u64;
}

#[cold]
fn wider_than_pointer(start: usize) -> crate::Error {
    fault!(Invalid, "integer overflows this target's {bits}-bit size type", bits = usize::BITS)
        .at(start)
}

macro_rules! non_zero {
    ($($integer:ty)*) => {$(
        fixed_width!([] $integer, [] NonZero<$integer>);
        serialize_through!([] NonZero<$integer> => $integer, |this| &this.get());

        impl<'de> Deserialize<'de> for NonZero<$integer> {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

            read_methods!(into: |decoder, place| {
                let (start, value) = (decoder.position(), decoder.read_as::<$integer, FIXED>()?);
                Ok(Filled::new(place, Self::new(value).ok_or_else(|| crate::Error::zero(start))?))
            });
        }
    )*};
}

non_zero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Serialize for bool {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::exactly(1)).with_raw(Some(Raw::BOOL));

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_array([u8::from(*self)]);
        Ok(())
    }
}

impl<'de> Deserialize<'de> for bool {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_flag(&"bool")
    }
}

converted!(
    char => u32,
    Size::varint(char::MAX as u128),
    |this| Ok((*this).into()),
    |code| char::from_u32(code).ok_or_else(|| fault!(Invalid, "invalid char {code:#x}", code = code))
);
