//! Numbers from their text. None passes through a float that its type does not have.

use super::tree::{Json, Value};
use packline_codec::__backend::Integer;
use packline_codec::__backend::number_text::{ExactNumber, float_spelt, is_digits};
use packline_codec::{Result, encode_append};
use std::str::FromStr;

/// The two's complement of an integer of the type `integer`. It is a number whose value is whole, or
/// a string of digits.
pub fn to_integer(integer: Integer, value: Value<'_>) -> Result<u128> {
    let (is_negative, magnitude) = match value.get() {
        // The usual case, which needs no arithmetic of 128 bits. JSON has no `+` for `parse` to take.
        Json::Number(text) if let Ok(small) = text.parse::<i64>() => {
            (small < 0, Some(small.unsigned_abs().into()))
        }
        Json::Number(text) | Json::String(text)
            if let digits = text.strip_prefix('-').unwrap_or(text)
                && is_digits(digits) =>
        {
            (text.starts_with('-'), digits.parse().ok())
        }
        Json::Number(text)
            if let Some(exact @ ExactNumber { exponent: 0.., .. }) =
                ExactNumber::parse(text).map(ExactNumber::shortened) =>
        {
            (exact.is_negative, exact.magnitude())
        }
        _ => return Err(value.mismatch("an integer")),
    };
    let largest = u128::MAX >> (128 - integer.bits + u32::from(integer.signed));
    let largest = match (is_negative, integer.signed) {
        (false, _) => largest,
        (true, true) => largest + 1,
        (true, false) => 0,
    };
    match magnitude.filter(|it| (u128::from(integer.nonzero)..=largest).contains(it)) {
        Some(magnitude) => Ok(if is_negative { magnitude.wrapping_neg() } else { magnitude }),
        None => Err(refuse!(Invalid at value.place(), "{value} does not fit {integer}")),
    }
}

pub fn to_u32(value: Value<'_>) -> Result<u32> {
    to_integer(Integer { bits: 32, ..Integer::BYTE }, value).map(|number| number as u32)
}

/// `f32` or `f64`.
pub trait Float: FromStr + Copy + Into<f64> {
    const NAME: &str;
    /// The bits that `"NaN"` stands for.
    const NAN: u64;

    fn from_bits(bits: u64) -> Option<Self>;
}

impl Float for f32 {
    const NAME: &str = "f32";
    const NAN: u64 = 0x7fc0_0000;

    fn from_bits(bits: u64) -> Option<Self> {
        bits.try_into().ok().map(Self::from_bits)
    }
}

impl Float for f64 {
    const NAME: &str = "f64";
    const NAN: u64 = 0x7ff8 << 48;

    fn from_bits(bits: u64) -> Option<Self> {
        Some(Self::from_bits(bits))
    }
}

/// The nearest `F`. Rounding to `f64` first could give another `f32`.
pub fn to_float<F: Float>(value: Value<'_>) -> Result<F> {
    let float = match value.get() {
        Json::Number(text) | Json::String(text) if let Ok(float) = text.parse::<F>() => {
            let (wide, name): (f64, _) = (float.into(), F::NAME);
            if wide.is_infinite() && text.contains(|letter: char| letter.is_ascii_digit()) {
                return Err(refuse!(Invalid at value.place(), "{value} does not fit {name}"));
            }
            if wide.is_nan() { F::from_bits(F::NAN) } else { Some(float) }
        }
        Json::String(text) if let Some(hex) = text.strip_prefix("NaN:0x") => {
            let bits = u64::from_str_radix(hex, 16).ok().filter(|_| !hex.starts_with('+'));
            let nan = bits.and_then(F::from_bits).filter(|&float| float.into().is_nan());
            return nan
                .ok_or_else(|| value.mismatch(format_args!("the bits of a NaN of {}", F::NAME)));
        }
        _ => None,
    };
    float.ok_or_else(|| value.mismatch("a number such as 1234.5"))
}

/// The scale and the mantissa of a decimal, with as many places as it is written with.
pub fn to_decimal(value: Value<'_>) -> Result<(u8, i128)> {
    let exact = match value.get() {
        Json::Number(text) | Json::String(text) => ExactNumber::parse(text),
        _ => None,
    };
    let exact = exact.ok_or_else(|| value.mismatch(r#"a decimal such as "1.50""#))?;
    match (-exact.exponent.min(0), exact.magnitude()) {
        (scale @ ..=28, Some(magnitude)) if magnitude < 1 << 96 => {
            Ok((scale as u8, magnitude as i128 * if exact.is_negative { -1 } else { 1 }))
        }
        _ => Err(refuse!(Invalid at value.place(),
            "{value} does not fit a decimal, which has at most 28 places and 96 bits")),
    }
}

/// Appends a number of the type `json`, with its tag. It stays text only if nothing else holds it.
pub fn json_number(text: &str, output: &mut Vec<u8>) -> Result<()> {
    let is_integer = !text.contains(['.', 'e', 'E']) && text != "-0";
    if let Ok(unsigned) = text.parse::<u64>() {
        encode_append(&(2u8, unsigned), output)
    } else if let Ok(negative @ ..0) = text.parse::<i64>() {
        encode_append(&(3u8, negative), output)
    } else if let Some(float) = float_spelt(text).filter(|_| !is_integer) {
        encode_append(&(4u8, float), output)
    } else {
        encode_append(&(8u8, text), output)
    }
}
