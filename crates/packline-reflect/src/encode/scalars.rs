//! Writing the values that have no parts.

use super::members::all_by_name;
use super::number::{to_decimal, to_float, to_integer, to_u32};
use super::time::{self, OffsetTime};
use super::tree::{Json, Value};
use super::writer::Writer;
use crate::text::{UUID_PLACES, from_hex, hex_byte};
use crate::walk::Step;
use packline_codec::__backend::{Integer, Scalar};
use packline_codec::{Error, Result};

impl Writer<'_> {
    pub fn integer(&mut self, integer: Integer, value: Value<'_>) -> Result<()> {
        let number = to_integer(integer, value)?;
        // A varint is the same at each width that holds its value.
        match integer {
            Integer { fixed: true, bits, .. } | Integer { bits: bits @ 8, .. } => {
                self.put_bytes(&number.to_le_bytes()[..bits as usize / 8])
            }
            Integer { signed: true, bits: ..=64, .. } => self.put(&(number as i64)),
            Integer { signed: false, bits: ..=64, .. } => self.put(&(number as u64)),
            Integer { signed: true, .. } => self.put(&number.cast_signed()),
            Integer { signed: false, .. } => self.put(&number),
        }
    }

    /// A string of at most `max` bytes.
    pub fn text(&mut self, max: Option<u64>, value: Value<'_>) -> Result<()> {
        let text = value.as_str().ok_or_else(|| value.mismatch("a string"))?;
        check_len(text.len(), max, "byte(s) of UTF-8", value)?;
        self.put(text)
    }

    pub fn scalar(&mut self, scalar: Scalar, value: Value<'_>) -> Result<()> {
        match scalar {
            Scalar::String | Scalar::Json => unreachable!("the writer has other steps for these"),
            Scalar::Bool => match value.get() {
                Json::Bool(flag) => self.put(&flag),
                _ => Err(value.mismatch("true or false")),
            },
            Scalar::F32 => self.put(&to_float::<f32>(value)?),
            Scalar::F64 => self.put(&to_float::<f64>(value)?),
            Scalar::Char => self.put(&parse(value, "one character", |it| it.parse::<char>().ok())?),
            Scalar::CString => match hex_of(value)? {
                bytes if bytes.contains(&0) => Err(value.mismatch("hex with no zero byte")),
                bytes => self.put(&bytes),
            },
            Scalar::Uuid => self.put(&parse(value, "a UUID", parse_uuid)?[..]),
            Scalar::Duration => {
                self.seconds(false, value).and_then(|(secs, nanos)| self.put(&(secs as u64, nanos)))
            }
            Scalar::SignedDuration => {
                self.seconds(true, value).and_then(|(secs, nanos)| self.put(&(secs as i64, nanos)))
            }
            Scalar::SystemTime if value.as_str().is_some() => {
                let OffsetTime { secs, nanos, .. } = parse(value, OFFSET_TIME, time::offset_time)?;
                self.put(&(secs.cast_unsigned(), nanos))
            }
            Scalar::SystemTime => {
                self.seconds(true, value).and_then(|(secs, nanos)| self.put(&(secs as u64, nanos)))
            }
            Scalar::OffsetTime => self.offset_time(parse(value, OFFSET_TIME, time::offset_time)?),
            Scalar::ZonedTime if let Some(text) = value.as_str().filter(|it| it.contains('[')) => {
                self.time_in_zone(text, value)
            }
            Scalar::ZonedTime => {
                self.offset_time(parse(value, ZONED_TIME, time::offset_time)?)?;
                self.put("")
            }
            Scalar::Date => {
                self.put(&parse(value, DATE, |text| i32::try_from(time::date(text)?).ok())?)
            }
            Scalar::TimeOfDay => self.put(&parse(value, TIME_OF_DAY, time::time_of_day)?),
            Scalar::DateTime => self.put(&parse(value, DATE_TIME, |text| {
                let (days, nanos) = time::date_time(text)?;
                Some((i32::try_from(days).ok()?, nanos))
            })?),
            Scalar::Decimal => self.put(&to_decimal(value)?),
        }
    }

    /// The two's complement of `secs`, and `nanos`.
    fn seconds(&mut self, signed: bool, value: Value<'_>) -> Result<(u128, u32)> {
        if !matches!(value.get(), Json::Object(_)) {
            return Err(value.mismatch(r#"an object such as {"secs": 1, "nanos": 0}"#));
        }
        let [secs, nanos] = all_by_name(value, ["secs", "nanos"])?;
        let integer = Integer { bits: 64, signed, ..Integer::BYTE };
        let secs = self.at(Step::Field("secs"), |_| to_integer(integer, secs))?;
        self.at(Step::Field("nanos"), |_| match to_u32(nanos)? {
            nanos @ ..1_000_000_000 => Ok((secs, nanos)),
            _ => Err(nanos.mismatch("less than a second")),
        })
    }

    fn offset_time(&mut self, OffsetTime { secs, nanos, offset }: OffsetTime) -> Result<()> {
        self.put(&(secs.cast_unsigned(), nanos, offset))
    }

    /// Only a time zone database knows which offset a zone has, and Rust reads no other.
    #[cfg(feature = "jiff02")]
    fn time_in_zone(&mut self, text: &str, value: Value<'_>) -> Result<()> {
        let text = time::with_standard_date(text).unwrap_or_else(|| text.into());
        let zoned = text.parse::<jiff02::Zoned>().map_err(|error| {
            if jiff02::tz::db().is_definitively_empty() {
                return no_database(value);
            }
            let cause = error.to_string().replace(crate::text::needs_escape, "?");
            refuse!(Invalid at value.place(), "{value} is no time in a zone: {cause:.400}")
        })?;
        self.put(&zoned)
    }

    #[cfg(not(feature = "jiff02"))]
    fn time_in_zone(&mut self, _: &str, value: Value<'_>) -> Result<()> {
        Err(no_database(value))
    }
}

fn no_database(value: Value<'_>) -> Error {
    refuse!(Unsupported at value.place(), "the time zone of {value} cannot be looked up";
        "turn on the feature `jiff02`, and depend on jiff for its database")
}

const DATE: &str = r#"a date that exists, with its year first, such as "2024-02-29""#;
const TIME_OF_DAY: &str = r#"a time of day such as "23:59:59.5""#;
const DATE_TIME: &str = r#"a date and time with no offset, such as "2024-02-29T23:59:59.5""#;
const OFFSET_TIME: &str = r#"a date, time and offset such as "2024-02-29T23:59:59.5+01:00""#;
const ZONED_TIME: &str = r#"a time such as "2024-02-29T23:59:59.5+01:00[Europe/Paris]""#;

/// What `convert` makes of a string.
fn parse<'t, T>(
    value: Value<'t>,
    wanted: &str,
    convert: impl FnOnce(&'t str) -> Option<T>,
) -> Result<T> {
    value.as_str().and_then(convert).ok_or_else(|| value.mismatch(wanted))
}

/// With all its hyphens or with none.
pub fn parse_uuid(text: &str) -> Option<[u8; 16]> {
    let text = text.as_bytes();
    let places: [usize; 16] = match text.len() {
        32 => std::array::from_fn(|index| 2 * index),
        36 if [8, 13, 18, 23].iter().all(|&at| text[at] == b'-') => UUID_PLACES,
        _ => return None,
    };
    let mut id = [0; 16];
    for (byte, at) in id.iter_mut().zip(places) {
        *byte = hex_byte([text[at], text[at + 1]])?;
    }
    Some(id)
}

pub fn hex_of(value: Value<'_>) -> Result<Vec<u8>> {
    parse(value, "a string of hex, two digits for each byte", from_hex)
}

pub fn check_len(len: usize, max: Option<u64>, unit: &str, value: Value<'_>) -> Result<()> {
    match max {
        Some(max) if len as u64 > max => {
            Err(refuse!(Invalid at value.place(), "{len} {unit} exceed the capacity of {max}"))
        }
        _ => Ok(()),
    }
}
