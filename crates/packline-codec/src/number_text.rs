//! Numbers as JSON spells them.

use alloc::{format, string::String};

/// A number that is `digits` times ten to the power of `exponent`.
#[derive(PartialEq)]
pub struct ExactNumber {
    /// Zero may be negative too.
    pub is_negative: bool,
    /// Without leading zeros, so zero has none.
    digits: String,
    /// Negative if there are digits after the point.
    pub exponent: i64,
}

impl ExactNumber {
    /// Takes JSON's grammar, and leading zeros.
    pub fn parse(text: &str) -> Option<Self> {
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
    pub fn shortened(mut self) -> Self {
        let len = self.digits.trim_end_matches('0').len();
        self.exponent = if len == 0 { 0 } else { self.exponent + (self.digits.len() - len) as i64 };
        self.digits.truncate(len);
        self
    }

    /// The digits, with the zeros that a positive exponent stands for.
    pub fn magnitude(&self) -> Option<u128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let zeros = 10u128.checked_pow(self.exponent.max(0).try_into().ok()?)?;
        self.digits.parse::<u128>().ok()?.checked_mul(zeros)
    }
}

/// Whether `text` is one ASCII digit or more.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is one number of RFC 8259, of any size.
pub fn is_json_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    ExactNumber::parse(text).is_some() && !matches!(unsigned, [b'0', b'0'..=b'9', ..])
}

/// The float that loses no digit of `text`: that is its shortest form, or its value rounded to as many
/// digits as `text` has.
pub fn float_spelt(text: &str) -> Option<f64> {
    /// The most significant digits that the exact value of an `f64` has.
    const MOST_DIGITS: usize = 767;
    let exact = |text: &str| ExactNumber::parse(text).map(ExactNumber::shortened);
    let (given, float) = (exact(text)?, text.parse::<f64>().ok()?);
    let places = given.digits.len().clamp(1, MOST_DIGITS) - 1;
    let is_given = |printed: String| exact(&printed).as_ref() == Some(&given);
    (is_given(format!("{float:e}")) || is_given(format!("{float:.places$e}"))).then_some(float)
}
