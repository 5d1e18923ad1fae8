//! The JSON of a value with no parts.

use crate::text::{UUID_PLACES, hex, hex_digits, write_quoted};
use crate::walk::Value;
use std::io::{self, Write};

const SECOND: u64 = 1_000_000_000;
const SECONDS_PER_DAY: i128 = 86_400;

pub fn write_value(output: &mut impl Write, value: Value<'_>) -> io::Result<()> {
    match value {
        Value::Null => output.write_all(b"null"),
        Value::Bool(true) => output.write_all(b"true"),
        Value::Bool(false) => output.write_all(b"false"),
        Value::Unsigned(number) | Value::U64(number) => {
            output.write_all(itoa::Buffer::new().format(number).as_bytes())
        }
        Value::Signed(number) | Value::I64(number) => {
            output.write_all(itoa::Buffer::new().format(number).as_bytes())
        }
        // Few JSON parsers keep 128 bits in a number.
        Value::U128(number) => write!(output, "\"{number}\""),
        Value::I128(number) => write!(output, "\"{number}\""),
        Value::F32(bits) => match f32::from_bits(bits) {
            float if float.is_finite() => write!(output, "{float:?}"),
            float => write_not_finite(output, float.into(), bits.into(), 0x7fc0_0000),
        },
        Value::F64(bits) => match f64::from_bits(bits) {
            float if float.is_finite() => write!(output, "{float:?}"),
            float => write_not_finite(output, float, bits, 0x7ff8 << 48),
        },
        Value::Number(text) => output.write_all(text.as_bytes()),
        Value::Text(text) => write_quoted(output, text),
        Value::CString(bytes) => write!(output, "\"{}\"", hex(bytes)),
        Value::Uuid(id) => {
            let mut text = *b"\"00000000-0000-0000-0000-000000000000\"";
            for (byte, at) in id.into_iter().zip(UUID_PLACES) {
                text[1 + at..][..2].copy_from_slice(&hex_digits(byte));
            }
            output.write_all(&text)
        }
        Value::Seconds { secs, nanos } => {
            output.write_all(b"{\"secs\":")?;
            output.write_all(itoa::Buffer::new().format(secs).as_bytes())?;
            output.write_all(b",\"nanos\":")?;
            output.write_all(itoa::Buffer::new().format(nanos).as_bytes())?;
            output.write_all(b"}")
        }
        Value::OffsetTime { secs, nanos, offset, zone } => {
            write_quoted(output, &offset_time(secs, nanos, offset, zone))
        }
        Value::Date { days } => write!(output, "\"{}\"", date(days.into())),
        Value::TimeOfDay { nanos } => write!(output, "\"{}\"", time_of_day(nanos)),
        Value::DateTime { days, nanos } => {
            write!(output, "\"{}T{}\"", date(days.into()), time_of_day(nanos))
        }
        Value::Decimal { scale, mantissa } => {
            let (sign, places) = (if mantissa < 0 { "-" } else { "" }, usize::from(scale));
            let digits = format!("{:0width$}", mantissa.unsigned_abs(), width = places + 1);
            let (whole, fraction) = digits.split_at(digits.len() - places);
            write!(output, "\"{sign}{whole}{}{fraction}\"", if scale > 0 { "." } else { "" })
        }
    }
}

/// As [`write_value`], with each integer of 64 bits in a string.
pub fn write_with_big_ints_as_strings(output: &mut impl Write, value: Value<'_>) -> io::Result<()> {
    match value {
        Value::U64(number) => write_value(output, Value::U128(number.into())),
        Value::I64(number) => write_value(output, Value::I128(number.into())),
        Value::Seconds { secs, nanos } => {
            write!(output, "{{\"secs\":\"{secs}\",\"nanos\":{nanos}}}")
        }
        _ => write_value(output, value),
    }
}

fn write_not_finite(output: &mut impl Write, float: f64, bits: u64, nan: u64) -> io::Result<()> {
    match float {
        f64::INFINITY => output.write_all(b"\"Infinity\""),
        f64::NEG_INFINITY => output.write_all(b"\"-Infinity\""),
        _ if bits == nan => output.write_all(b"\"NaN\""),
        _ => write!(output, "\"NaN:{bits:#x}\""),
    }
}

fn offset_time(secs: i64, nanos: u32, offset: i32, zone: &str) -> String {
    let local = i128::from(secs) + i128::from(offset);
    let day = date(local.div_euclid(SECONDS_PER_DAY) as i64);
    let time = time_of_day(local.rem_euclid(SECONDS_PER_DAY) as u64 * SECOND + u64::from(nanos));
    let sign = if offset < 0 { '-' } else { '+' };
    let offset = time_of_day(u64::from(offset.unsigned_abs()) * SECOND);
    let offset = offset.strip_suffix(":00").unwrap_or(&offset);
    let zone = if zone.is_empty() { String::new() } else { format!("[{zone}]") };
    format!("{day}T{time}{sign}{offset}{zone}")
}

fn time_of_day(nanos: u64) -> String {
    let (secs, fraction) = (nanos / SECOND, format!(".{:09}", nanos % SECOND));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{:02}:{:02}:{:02}{fraction}", secs / 3600, secs / 60 % 60, secs % 60)
}

/// The date that is `days` after 1970-01-01. No calendar crate has the range that a payload can.
pub fn date(days: i64) -> String {
    // Years that start on 1 March have their leap day last. 2000-03-01 starts 400 such years, of
    // which the last century, and the last of each four years, is one day longer than the others.
    let days = days - 11_017;
    let (mut year, mut day) = (2000 + 400 * days.div_euclid(146_097), days.rem_euclid(146_097));
    for (years, len, most) in [(100, 36_524, 3), (4, 1461, 24), (1, 365, 3)] {
        let passed = (day / len).min(most);
        (year, day) = (year + years * passed, day - len * passed);
    }
    let mut month = 3;
    for len in [31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31] {
        if day < len {
            break;
        }
        (month, day) = (month + 1, day - len);
    }
    let (year, month) = if month > 12 { (year + 1, month - 12) } else { (year, month) };
    let year =
        if (0..10_000).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{month:02}-{:02}", day + 1)
}
