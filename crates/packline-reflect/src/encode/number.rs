//! Numbers from their text. None passes through a float that its type does not have.

use super::tree::{Json, Value};
use packline_codec::__backend::Integer;
use packline_codec::{Result, encode_append};
use std::str::FromStr;

/// A number that is `digits` times ten to the power of `exponent`.
#[derive(PartialEq)]
struct Exact {
    is_negative: bool,
    /// Without leading zeros, so zero has none.
    digits: String,
    exponent: i64,
}

impl Exact {
    /// Takes JSON's grammar, and leading zeros.
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) =
            number.split_once('.').map_or((number, None), |(a, b)| (a, Some(b)));
        let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if !(is_digits(whole) && fraction.is_none_or(is_digits) && is_digits(power)) {
            return None;
        }
        // No text is long enough to make up for a power that is cut here.
        let power = power.parse().unwrap_or(i64::MAX).min(1 << 60);
        let fraction = fraction.unwrap_or_default();
        Some(Self {
            is_negative: text.starts_with('-'),
            digits: [whole, fraction].concat().trim_start_matches('0').into(),
            exponent: if exponent.starts_with('-') { -power } else { power }
                - fraction.len() as i64,
        })
    }

    /// The same number without zeros at the end of its digits.
    fn shortened(mut self) -> Self {
        let len = self.digits.trim_end_matches('0').len();
        self.exponent = if len == 0 { 0 } else { self.exponent + (self.digits.len() - len) as i64 };
        self.digits.truncate(len);
        self
    }

    /// The digits, with the zeros that a positive exponent stands for.
    fn magnitude(&self) -> Option<u128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let zeros = 10u128.checked_pow(self.exponent.max(0).try_into().ok()?)?;
        self.digits.parse::<u128>().ok()?.checked_mul(zeros)
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The two's complement of an integer of the type `integer`. It is a number whose value is whole, or
/// a string of digits.
pub fn to_integer(integer: Integer, value: Value<'_>) -> Result<u128> {
    let (is_negative, magnitude) = match value.get() {
        Json::Number(text) | Json::String(text)
            if let digits = text.strip_prefix('-').unwrap_or(text)
                && is_digits(digits) =>
        {
            (text.starts_with('-'), digits.parse().ok())
        }
        Json::Number(text)
            if let Some(exact @ Exact { exponent: 0.., .. }) =
                Exact::parse(text).map(Exact::shortened) =>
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
        Json::Number(text) => {
            let (finite, name) =
                (text.parse().ok().filter(|&it: &F| it.into().is_finite()), F::NAME);
            return finite
                .ok_or_else(|| refuse!(Invalid at value.place(), "{value} does not fit {name}"));
        }
        Json::String(text @ ("Infinity" | "-Infinity")) => text.parse().ok(),
        Json::String("NaN") => F::from_bits(F::NAN),
        Json::String(text) if let Some(hex) = text.strip_prefix("NaN:0x") => {
            let bits = u64::from_str_radix(hex, 16).ok().filter(|_| !hex.starts_with('+'));
            let nan = bits.and_then(F::from_bits).filter(|&float| float.into().is_nan());
            return nan
                .ok_or_else(|| value.mismatch(format_args!("the bits of a NaN of {}", F::NAME)));
        }
        _ => None,
    };
    float.ok_or_else(|| value.mismatch(r#"a number, "NaN", "Infinity" or "-Infinity""#))
}

/// The scale and the mantissa of a decimal, with as many places as it is written with.
pub fn to_decimal(value: Value<'_>) -> Result<(u8, i128)> {
    let exact = match value.get() {
        Json::Number(text) | Json::String(text) => Exact::parse(text),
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
    } else if let Some(float) =
        text.parse::<f64>().ok().filter(|&it| !is_integer && spells(text, it))
    {
        encode_append(&(4u8, float), output)
    } else {
        encode_append(&(8u8, text), output)
    }
}

/// Whether `text` is `float` in its shortest form, or rounded to as many digits as `text` has.
fn spells(text: &str, float: f64) -> bool {
    /// The most significant digits that the exact value of an `f64` has.
    const MOST_DIGITS: usize = 767;
    let exact = |text: &str| Exact::parse(text).map(Exact::shortened);
    exact(text).is_some_and(|given| {
        let places = given.digits.len().clamp(1, MOST_DIGITS) - 1;
        let is_given = |printed: String| exact(&printed).as_ref() == Some(&given);
        is_given(format!("{float:e}")) || is_given(format!("{float:.places$e}"))
    })
}
