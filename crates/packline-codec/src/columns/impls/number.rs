//! Integers, floats, `bool` and `char`.

use super::prelude::*;
use crate::columns::read::{NumberReader, Numeric};
use crate::raw::Raw;
use core::num::NonZero;
use packline_wire::columns::{Class, Form, Number, append_numbers};

macro_rules! number {
    ($type:ty: $form:ident $class:ident, $raw:expr, $to_bytes:expr, $from_bytes:expr) => {
        const _: () = {
            const WIDTH: usize = size_of::<$type>();
            const NUMBER: Number = Number { form: Form::$form, width: WIDTH as u8, class: Class::$class };

            impl Columnar for $type {
                const PLAN: Plan<Self> = Plan {
                    splits: true,
                    number: if let Some(raw) = $raw { Some((NUMBER, raw)) } else { None },
                };

                #[inline(never)]
                fn gather(rows: Rows<'_, Self>, columns: &mut Gather<'_>, fixed: bool) -> Result<()> {
                    append_numbers(columns.numbers(NUMBER.at(fixed)), rows, |&value| $to_bytes(value)).ok_or_else(crate::Error::out_of_memory)
                }
            }

            impl Numeric<WIDTH> for $type {
                const RAW: Option<Raw<Self>> = $raw;

                #[inline]
                fn from_bytes(bytes: [u8; WIDTH]) -> Self {
                    $from_bytes(bytes)
                }
            }

            readable!([] $type, |_, fixed| NumberReader::<WIDTH>::new(NUMBER.at(fixed)));
        };
    };
    ($($type:ty: $form:ident $class:ident),*) => {$(
        number!($type: $form $class, Raw::<$type>::NUMBER, <$type>::to_le_bytes, <$type>::from_le_bytes);
    )*};
}

number!(u8: Fixed Byte, i8: Fixed Signed, f32: Fixed Float, f64: Fixed Float);
number!(u16: Unsigned Unsigned, u32: Unsigned Unsigned, u64: Unsigned Unsigned);
number!(i16: Signed Signed, i32: Signed Signed, i64: Signed Signed);
number!(bool: Fixed Bool, Some(Raw::BOOL), |flag| [u8::from(flag)], |[byte]: [u8; 1]| byte != 0);

core::cfg_select! {
    target_pointer_width = "64" => {
        number!(usize: Unsigned Unsigned, isize: Signed Signed);
    }
    _ => {
        columnar_as!([] usize => u64: fixed, |&this| Ok(this as u64), |wide| wide.try_into().ok());
        columnar_as!([] isize => i64: fixed, |&this| Ok(this as i64), |wide| wide.try_into().ok());
    }
}

columnar_rows!(u128, i128);
columnar_as!([] char => u32, |&this| Ok(this.into()), |code| char::from_u32(code));

macro_rules! non_zero {
    ($($integer:ty)*) => {$(
        columnar_as!([] NonZero<$integer> => $integer: fixed, |this| Ok(this.get()), |it| NonZero::new(it));
    )*};
}

non_zero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
