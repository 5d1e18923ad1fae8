//! The values that have no parts, and JSON.

use super::Decoder;
use super::input::Input;
use crate::failure::{Failure, Result};
use crate::object::{self, Class, Object};
use crate::types::{Int, Node, Type};
use packline_reflect::__plan::is_json_number;
use packline_wire::Zigzag;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// The `f32` with these bits. The processor's own conversion would make a signalling NaN quiet.
#[inline]
pub fn widen(bits: u32) -> f64 {
    match f32::from_bits(bits) {
        number if number.is_nan() => {
            let (sign, fraction) = (u64::from(bits >> 31), u64::from(bits & 0x7f_ffff));
            f64::from_bits(sign << 63 | 0x7ff << 52 | fraction << 29)
        }
        number => number.into(),
    }
}

pub fn uuid<'py>(class: &Class, is_safe: &Object<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    let number = u128::from_be_bytes(bytes.try_into().map_err(|_| Failure::malformed())?);
    class.make(is_safe.py(), [number.into_bound_py_any(is_safe.py())?, is_safe.clone()].into_iter())
}

pub fn decimal<'py>(
    class: &Object<'py>,
    scale: &Object<'py>,
    mantissa: &Object<'py>,
) -> Result<Object<'py>> {
    let (scale, mantissa): (u8, i128) = (scale.extract()?, mantissa.extract()?);
    // Arithmetic would round to the precision of the current context. Parsing does not.
    Ok(class.call1((format!("{mantissa}e-{scale}"),))?)
}

impl<'py> Decoder<'_, 'py> {
    #[inline(never)]
    pub(super) fn int(&mut self, input: &mut Input<'_>, int: &Int) -> Result<Object<'py>> {
        let (bits, signed) = (int.integer.bits, int.integer.signed);
        let number = match int.width() {
            Some(width) => {
                let mut bytes = [0; 16];
                bytes[..width].copy_from_slice(input.take(width as u64)?);
                let (number, unused) = (i128::from_le_bytes(bytes), 128 - bits);
                if signed { number << unused >> unused } else { number }
            }
            None => {
                let number = match bits {
                    32 => input.varint::<32>()?.into(),
                    64 => input.varint::<64>()?.into(),
                    _ => input.any_varint(bits)?,
                };
                match (int.is_cast, signed) {
                    (true, _) => (number as i64).into(),
                    (_, true) => i128::unzigzag(number),
                    (_, false) => number.cast_signed(),
                }
            }
        };
        self.checked_int(int, number)
    }

    /// `number` has the bits of a `u128`, if `int` is one.
    #[inline]
    pub(super) fn checked_int(&self, int: &Int, number: i128) -> Result<Object<'py>> {
        if number < 0 && int.is_u128() {
            return Ok(number.cast_unsigned().into_bound_py_any(self.py)?);
        }
        if !int.range.contains(&number) || number == 0 && int.integer.nonzero {
            return Err(Failure::malformed());
        }
        match i64::try_from(number) {
            Ok(number) => object::signed(self.py, number),
            Err(_) => Ok(number.into_bound_py_any(self.py)?),
        }
    }

    #[inline(never)]
    pub(super) fn scalar(&mut self, input: &mut Input<'_>, node: &Node) -> Result<Object<'py>> {
        let py = self.py;
        match *node {
            Node::Char => {
                let letter = char::from_u32(input.varint::<32>()? as u32);
                let letter = letter.ok_or_else(Failure::malformed)?;
                object::text(py, letter.encode_utf8(&mut [0; 4]).as_bytes())
            }
            Node::Text { max } => object::text(py, input.counted(max)?),
            Node::Bytes { max } => {
                let bytes = input.counted(max)?;
                self.budget.expect_level().and_then(|()| object::bytes(py, bytes))
            }
            Node::CString => match input.counted(u64::MAX)? {
                bytes if bytes.contains(&0) => Err(Failure::malformed()),
                bytes => self.budget.expect_level().and_then(|()| object::bytes(py, bytes)),
            },
            Node::ByteArray(len) => object::bytes(py, input.take(len)?),
            Node::Uuid(ref class, ref is_safe) => uuid(class, is_safe.bind(py), input.counted(16)?),
            Node::Decimal { ref class, parts: [scale, mantissa] } => {
                decimal(class.bind(py), &self.part(input, scale)?, &self.part(input, mantissa)?)
            }
            _ => unreachable!("the others are leaves, or have parts"),
        }
    }

    #[inline(never)]
    pub(super) fn json(
        &mut self,
        input: &mut Input<'_>,
        array: Type,
        object: Type,
    ) -> Result<Object<'py>> {
        let py = self.py;
        match input.varint::<32>()? {
            0 => Ok(py.None().into_bound(py)),
            1 => Ok(input.flag()?.into_bound_py_any(py)?),
            2 => object::unsigned(py, input.varint::<64>()?),
            3 => match input.signed::<64>()? {
                negative @ ..0 => object::signed(py, negative),
                _ => Err(Failure::malformed()),
            },
            4 => match f64::from_le_bytes(input.array()?) {
                number if number.is_finite() => object::float(py, number),
                _ => Err(Failure::malformed()),
            },
            5 => object::text(py, input.counted(u64::MAX)?),
            6 => self.part(input, array),
            7 => self.part(input, object),
            8 => match str::from_utf8(input.counted(u64::MAX)?) {
                Ok(text) if is_json_number(text) => {
                    Ok(self.table.classes.json_number.bind(py).call1((text,))?)
                }
                _ => Err(Failure::malformed()),
            },
            _ => Err(Failure::malformed()),
        }
    }
}
