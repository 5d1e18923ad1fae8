//! A condition on one column: parsing its ends, ruling out blocks, and testing values.

use crate::error::unsupported;
use crate::options::{Condition, NANOS_PER_SECOND, SECONDS_PER_DAY, ScanOptions, per_second};
use crate::select::{Found, Path, follow, pick};
use crate::types::{Shape, Type};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{ArrowNativeType, BooleanBuffer};
use arrow_schema::{ArrowError, DataType};
use jiff02::civil::{Date, DateTime, Time};
use jiff02::{SignedDuration, Timestamp};
use packline_codec::Result;
use packline_logfile::Outline;
use packline_reflect::__plan::Scalar;
use packline_wire::columns::{Column, ColumnKind};

pub struct Range {
    pub path: Path,
    ends: Ends,
}

enum Ends {
    /// In the unit of the array. One of the first stored number stands for `step` of those.
    Whole {
        ends: [Option<i128>; 2],
        step: Option<i128>,
        is_signed: bool,
    },
    Float([Option<f64>; 2]),
    Text([Option<String>; 2]),
}

impl Range {
    pub fn new(row: &Type, (name, from, to): &Condition, options: &ScanOptions) -> Result<Self> {
        fn both<T>(
            ends: [&Option<String>; 2],
            parse: impl Fn(&str) -> Option<T>,
        ) -> Result<[Option<T>; 2], String> {
            let [from, to] = ends
                .map(|end| end.as_ref().map(|it| parse(it).ok_or_else(|| it.clone())).transpose());
            Ok([from?, to?])
        }

        let ((path, ty), ends) = (row.find(name)?, [from, to]);
        let second = i128::from(per_second(options.time_unit));
        let whole = |parse: &dyn Fn(&str) -> Option<i128>, step, is_signed| {
            both(ends, |text| parse(text.trim())).map(|ends| Ends::Whole { ends, step, is_signed })
        };
        let ticks = |nanos: i128| divide_up(nanos, i128::from(NANOS_PER_SECOND) / second);
        let float = |parse: fn(&str) -> Option<f64>| {
            both(ends, |it| parse(it.trim()).filter(|it| !it.is_nan())).map(Ends::Float)
        };
        let day = i128::from(SECONDS_PER_DAY);
        let unfit = || {
            let reason = "a range needs a number of up to 64 bits, a decimal, a time or a string";
            unsupported(format_args!("column {name:?}: {reason}"))
        };
        let (ends, wanted) = match ty.ok_or_else(unfit)?.required().shape {
            Shape::Integer(integer, _) => {
                (whole(&|it| scaled(it, 0), Some(1), integer.signed), "a number")
            }
            Shape::Text { .. } => (both(ends, |it| Some(it.into())).map(Ends::Text), ""),
            Shape::Scalar(Scalar::F32, _) => {
                (float(|it| it.parse::<f32>().ok().map(f64::from)), "a number")
            }
            Shape::Scalar(Scalar::F64, _) => (float(|it| it.parse().ok()), "a number"),
            Shape::Scalar(Scalar::Decimal, _) => {
                (whole(&|it| scaled(it, options.decimal_scale.into()), None, true), "a number")
            }
            Shape::Scalar(Scalar::SystemTime | Scalar::OffsetTime | Scalar::ZonedTime, _) => (
                whole(&|it| instant(it).map(ticks), Some(second), true),
                "a date, or a time with its offset from UTC, such as 2024-02-29T12:00:00Z",
            ),
            Shape::Scalar(Scalar::DateTime, _) => (
                whole(&|it| civil(it).map(ticks), Some(second * day), true),
                "a date, or a time with no offset, such as 2024-02-29T12:00:00",
            ),
            Shape::Scalar(Scalar::Date, _) => {
                let days = |nanos| divide_up(nanos, day * i128::from(NANOS_PER_SECOND));
                (whole(&|it| civil(it).map(days), Some(1), true), "a date, such as 2024-02-29")
            }
            Shape::Scalar(Scalar::TimeOfDay, _) => {
                let nanos = |it: &str| {
                    Some(it.parse::<Time>().ok()?.duration_since(Time::midnight()).as_nanos())
                };
                (whole(&|it| nanos(it).map(ticks), None, true), "a time of day, such as 12:00:00")
            }
            Shape::Scalar(scalar @ (Scalar::Duration | Scalar::SignedDuration), _) => {
                let nanos = |it: &str| {
                    scaled(it, 9).or_else(|| Some(it.parse::<SignedDuration>().ok()?.as_nanos()))
                };
                (
                    whole(&|it| nanos(it).map(ticks), Some(second), scalar != Scalar::Duration),
                    "a number of seconds",
                )
            }
            _ => return Err(unfit()),
        };
        let ends = ends
            .map_err(|end| unsupported(format_args!("column {name:?}: {end:?} is not {wanted}")))?;
        Ok(Self { path, ends })
    }

    /// Whether the bounds show that no record is in the range. The `columns` must fit `row`.
    pub fn rules_out(&self, row: &Type, columns: &[Column<'_>], outline: &Outline<'_>) -> bool {
        let first = match follow(row, &self.path, columns, &mut |_| {}) {
            Found::Null => return true,
            Found::Columns([first, ..]) => first,
            _ => return false,
        };
        let (ColumnKind::Numbers(_, numbers), Some(bounds)) = (&first.kind, outline.bounds(first))
        else {
            return false;
        };
        let unused = 64 - 8 * numbers.width();
        bounds.iter().all(|bits| match self.ends {
            Ends::Whole { ends: [from, to], step: Some(step), is_signed } => {
                let number = |bits: u64| {
                    if is_signed {
                        i128::from((bits << unused) as i64 >> unused)
                    } else {
                        bits.into()
                    }
                };
                let [least, greatest] = bits.map(number);
                from.is_some_and(|from| (greatest + 1) * step <= from)
                    || to.is_some_and(|to| least * step >= to)
            }
            Ends::Float([from, to]) => {
                let both = bits.map(|bits| {
                    if unused == 0 {
                        f64::from_bits(bits)
                    } else {
                        f32::from_bits(bits as u32).into()
                    }
                });
                both.iter().all(|it| it.is_nan())
                    || from.is_some_and(|from| both.iter().all(|&it| it < from))
                    || to.is_some_and(|to| both.iter().all(|&it| it >= to))
            }
            _ => false,
        })
    }

    /// Which of the `records` are in the range.
    pub fn test(&self, records: &ArrayRef) -> Result<BooleanBuffer, ArrowError> {
        fn is_in<T: PartialOrd + Copy>(value: T, [from, to]: [Option<T>; 2]) -> bool {
            value.partial_cmp(&value).is_some()
                && from.is_none_or(|it| it <= value)
                && to.is_none_or(|it| value < it)
        }
        fn whole<T: ArrowNativeType + Into<i128>>(
            array: &dyn Array,
            ends: [Option<i128>; 2],
        ) -> BooleanBuffer {
            let data = array.to_data();
            let values = data.buffer::<T>(0);
            BooleanBuffer::collect_bool(array.len(), |index| is_in(values[index].into(), ends))
        }

        let (_, column) = pick(records, &self.path)?;
        // A time with an offset is ordered by its instant.
        let array = column.as_struct_opt().map_or(&column, |it| it.column(0));
        let each = |test: &dyn Fn(usize) -> bool| BooleanBuffer::collect_bool(array.len(), test);
        let passed = match (&self.ends, array.data_type()) {
            (Ends::Text(ends), _) => {
                let (strings, ends) =
                    (array.as_string::<i32>(), ends.each_ref().map(Option::as_deref));
                each(&|index| is_in(strings.value(index), ends))
            }
            (&Ends::Float(ends), DataType::Float32) => {
                let floats = array.as_primitive::<Float32Type>();
                each(&|index| is_in(floats.value(index).into(), ends))
            }
            (&Ends::Float(ends), _) => {
                let floats = array.as_primitive::<Float64Type>();
                each(&|index| is_in(floats.value(index), ends))
            }
            (&Ends::Whole { ends, .. }, ty) => {
                match (ty.primitive_width(), ty.is_unsigned_integer()) {
                    (Some(1), true) => whole::<u8>(array, ends),
                    (Some(2), true) => whole::<u16>(array, ends),
                    (Some(4), true) => whole::<u32>(array, ends),
                    (Some(8), true) => whole::<u64>(array, ends),
                    (Some(1), false) => whole::<i8>(array, ends),
                    (Some(2), false) => whole::<i16>(array, ends),
                    (Some(4), false) => whole::<i32>(array, ends),
                    (Some(8), false) => whole::<i64>(array, ends),
                    _ => whole::<i128>(array, ends),
                }
            }
        };
        Ok(column.nulls().map_or(passed.clone(), |nulls| &passed & nulls.inner()))
    }
}

fn divide_up(number: i128, divisor: i128) -> i128 {
    number.div_euclid(divisor) + i128::from(number.rem_euclid(divisor) > 0)
}

/// A decimal number times 10^`scale`, rounded up, as both ends of a range of whole numbers are.
fn scaled(text: &str, scale: i32) -> Option<i128> {
    if let Some(infinity) = text.parse::<f64>().ok().filter(|it| it.is_infinite()) {
        return Some(infinity as i128);
    }
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    fraction.bytes().all(|digit| digit.is_ascii_digit()).then_some(())?;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = i64::from(scale) + i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let power = 10i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
    Some(if shift < 0 { divide_up(digits, power) } else { digits.saturating_mul(power) })
}

/// Nanoseconds since 1970. A date alone is its midnight in UTC.
fn instant(text: &str) -> Option<i128> {
    match text.parse::<Timestamp>() {
        Ok(instant) => Some(instant.as_nanosecond()),
        Err(_) => {
            civil(text).filter(|_| text.parse::<Date>().is_ok_and(|date| date.to_string() == text))
        }
    }
}

/// The same for a time that has no offset.
fn civil(text: &str) -> Option<i128> {
    let time = text.parse::<DateTime>().ok().filter(|_| text.parse::<Timestamp>().is_err())?;
    Some(time.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_nanos())
}
