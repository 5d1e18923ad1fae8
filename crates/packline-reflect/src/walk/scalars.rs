//! Reading the values that have no parts, with the codec's own impls.

use super::event::{Event, Value, Visitor};
use super::walker::{Input, Walker};
use crate::bounds::{MAX_MANTISSA, MAX_NANOS, MAX_OFFSET, MAX_SCALE, MAX_TIME_OF_DAY};
use packline_codec::__backend::{Integer, Scalar, number_text::is_json_number};
use packline_codec::{Decoder, DeserializeOwned, Error, Result, fault};
use std::{ffi::CString, time::Duration};

/// The most bytes in one event, which `inspect` shows as one line.
const PIECE: usize = 32;

impl<V: Visitor> Walker<'_, V> {
    pub fn integer<S: Input>(&mut self, input: &mut Decoder<S>, integer: Integer) -> Result<()> {
        fn read<T, S: Input>(input: &mut Decoder<S>, integer: Integer) -> Result<T>
        where
            T: DeserializeOwned + Default + PartialEq,
        {
            let start = input.position();
            let value = match integer.fixed {
                true => input.read_as::<T, true>()?,
                false => input.read_as::<T, false>()?,
            };
            if integer.nonzero && value == T::default() {
                Err(Error::zero(start))
            } else {
                Ok(value)
            }
        }

        let start = input.position();
        let value = match (integer.bits, integer.signed) {
            (8, false) => Value::Unsigned(read::<u8, S>(input, integer)?.into()),
            (16, false) => Value::Unsigned(read::<u16, S>(input, integer)?.into()),
            (32, false) => Value::Unsigned(read::<u32, S>(input, integer)?.into()),
            (64, false) => Value::U64(read(input, integer)?),
            (_, false) => Value::U128(read(input, integer)?),
            (8, true) => Value::Signed(read::<i8, S>(input, integer)?.into()),
            (16, true) => Value::Signed(read::<i16, S>(input, integer)?.into()),
            (32, true) => Value::Signed(read::<i32, S>(input, integer)?.into()),
            (64, true) => Value::I64(read(input, integer)?),
            (_, true) => Value::I128(read(input, integer)?),
        };
        self.emit(input, start, Event::Value(value))
    }

    pub fn scalar<S: Input>(&mut self, input: &mut Decoder<S>, scalar: Scalar) -> Result<()> {
        let (start, mut utf8) = (input.position(), [0; 4]);
        let (c_string, zone): (CString, String);
        let value = match scalar {
            Scalar::String | Scalar::Json => unreachable!("the walk has other steps for these"),
            Scalar::Bool => Value::Bool(input.read()?),
            Scalar::F32 => Value::F32(input.read::<f32>()?.to_bits()),
            Scalar::F64 => Value::F64(input.read::<f64>()?.to_bits()),
            Scalar::Char => Value::Text(input.read::<char>()?.encode_utf8(&mut utf8)),
            Scalar::CString => {
                c_string = input.without_charge(|input| input.read())?;
                Value::CString(c_string.as_bytes())
            }
            Scalar::Uuid => Value::Uuid(input.read_uuid()?),
            Scalar::Duration => {
                let time = input.read::<Duration>()?;
                Value::Seconds { secs: time.as_secs().into(), nanos: time.subsec_nanos() }
            }
            Scalar::SystemTime => {
                let (secs, nanos) = instant(input)?;
                Value::Seconds { secs: secs.into(), nanos }
            }
            Scalar::SignedDuration => match input.read::<(i64, u32)>()? {
                (secs, nanos @ ..=MAX_NANOS) => Value::Seconds { secs: secs.into(), nanos },
                (_, nanos) => {
                    let error = fault!(Invalid, "{n} nanoseconds are a second or more", n = nanos);
                    return Err(error.at(start));
                }
            },
            Scalar::OffsetTime | Scalar::ZonedTime => {
                let ((secs, nanos), offset) = (instant(input)?, input.read::<i32>()?);
                if !(-MAX_OFFSET..=MAX_OFFSET).contains(&offset) {
                    return Err(fault!(Invalid, "an offset from UTC of 26 hours or more").at(start));
                }
                zone = match scalar {
                    Scalar::ZonedTime => input.without_charge(|input| input.read())?,
                    _ => String::new(),
                };
                Value::OffsetTime { secs, nanos, offset, zone: &zone }
            }
            Scalar::Date => Value::Date { days: input.read()? },
            Scalar::TimeOfDay => Value::TimeOfDay { nanos: time_of_day(input, start)? },
            Scalar::DateTime => {
                Value::DateTime { days: input.read()?, nanos: time_of_day(input, start)? }
            }
            Scalar::Decimal => match input.read::<(u8, i128)>()? {
                (scale @ ..=MAX_SCALE, mantissa)
                    if mantissa.unsigned_abs() <= MAX_MANTISSA as u128 =>
                {
                    Value::Decimal { scale, mantissa }
                }
                _ => {
                    let error = fault!(Invalid, "a decimal has over 28 places or over 96 bits");
                    return Err(error.at(start));
                }
            },
        };
        self.emit(input, start, Event::Value(value))
    }

    /// A string of at most `max` bytes.
    pub fn text<S: Input>(&mut self, input: &mut Decoder<S>, max: Option<u64>) -> Result<()> {
        let start = input.position();
        self.string(input, start, |text| {
            check_len(text.len(), max, start).map(|_| Value::Text(text))
        })
    }

    pub fn json_number<S: Input>(&mut self, input: &mut Decoder<S>, start: usize) -> Result<()> {
        self.string(input, start, |text| {
            // The text goes into the output as it is, so it must be one number and nothing else.
            match is_json_number(text) {
                true => Ok(Value::Number(text)),
                false => Err(fault!(Invalid, "the text of a JSON number is malformed").at(start)),
            }
        })
    }

    /// Reads a string, and emits what `convert` makes of it for the bytes from `start` on.
    pub fn string<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        start: usize,
        convert: impl FnOnce(&str) -> Result<Value<'_>>,
    ) -> Result<()> {
        let mut text = std::mem::take(&mut self.text);
        input.without_charge(|input| input.read_string_in_place(&mut text))?;
        self.emit(input, start, Event::Value(convert(&text)?))?;
        self.text = text;
        Ok(())
    }

    /// Emits `len` bytes of an item that began at `start`. If they are cut, it emits those there are.
    pub fn bytes<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        mut len: u64,
        start: usize,
    ) -> Result<()> {
        while len > 0 {
            let (from, wanted) = (input.position(), len.min(PIECE as u64) as usize);
            let (mut piece, mut filled, mut outcome) = ([0; PIECE], 0, Ok(()));
            while filled < wanted && outcome.is_ok() {
                outcome = input.read_piece(wanted - filled, start).map(|bytes| {
                    piece[filled..][..bytes.len()].copy_from_slice(bytes);
                    filled += bytes.len();
                });
            }
            if filled > 0 {
                self.emit(input, from, Event::Bytes(&piece[..filled]))?;
            }
            outcome?;
            len -= filled as u64;
        }
        Ok(())
    }
}

/// Seconds since 1970, and nanoseconds. `SystemTime` itself has a narrower range on some systems.
fn instant<S: Input>(input: &mut Decoder<S>) -> Result<(i64, u32)> {
    input.read::<Duration>().map(|time| (time.as_secs() as i64, time.subsec_nanos()))
}

fn time_of_day<S: Input>(input: &mut Decoder<S>, start: usize) -> Result<u64> {
    match input.read()? {
        nanos @ ..=MAX_TIME_OF_DAY => Ok(nanos),
        _ => Err(fault!(Invalid, "a time of day of 24 hours or more").at(start)),
    }
}

pub fn check_len(len: usize, max: Option<u64>, start: usize) -> Result<u64> {
    match max {
        Some(max) if len as u64 > max => Err(Error::over_capacity(len, max as usize, start)),
        _ => Ok(len as u64),
    }
}
