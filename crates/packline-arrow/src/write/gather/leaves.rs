//! From Arrow arrays to the columns of numbers, times, decimals and text.

use super::text::{byte_arrays, counted, each_bytes, pack};
use super::{BYTE, Group, Runs, Written, count, gather, indices, other_type, push_len, raw_bytes};
use crate::error::Unfit;
use crate::options::{NANOS_PER_SECOND, SECONDS_PER_DAY, per_second};
use crate::types::{Packed, Shape, Type};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, IntervalMonthDayNanoType};
use arrow_buffer::{ArrowNativeType, i256};
use arrow_schema::{DataType, IntervalUnit};
use packline_codec::Config;
use packline_reflect::__plan::{
    Column, Integer, MAX_MANTISSA, MAX_OFFSET, MAX_SCALE, MAX_TIME_OF_DAY, Scalar, parse_uuid,
};
use packline_wire::columns::{Node, NodeKind};

/// Adds values that are not null to the columns of a type with no parts.
pub fn leaf(ty: &Type, array: &dyn Array, runs: &Runs, group: &mut Group<'_>) -> Written {
    match ty.shape {
        Shape::Integer(integer, ref column) => {
            integers(integer, array, runs, values(group, column))
        }
        Shape::Scalar(scalar, ref columns) => scalars(scalar, columns, array, runs, group),
        Shape::Text { max } => {
            let Node { values, bytes, .. } = group.next(NodeKind::Text);
            counted((array, true), runs, max, values, bytes)
        }
        Shape::Bytes { max } => {
            let Node { values, children, .. } = group.next(NodeKind::Sequence);
            counted((array, false), runs, max, values, raw_bytes(children))
        }
        Shape::ByteArray(len) => byte_arrays(len, array, runs, group),
        Shape::Packed(ref packed) => {
            let Node { values, bytes, .. } = group.next(NodeKind::Rows);
            each_bytes(array, runs, !matches!(packed, Packed::CString), |index, text| {
                let start = bytes.len();
                pack(packed, text, bytes).map_err(|reason| Unfit::new(index, reason))?;
                push_len(values, (index, bytes.len() - start), None)
            })
        }
        _ => Err(other_type(array, runs)),
    }
}

fn values<'g>(group: &'g mut Group<'_>, column: &Column) -> &'g mut Vec<u8> {
    let number = if let Column::Number(number) = *column { number } else { BYTE };
    &mut group.next(NodeKind::Numbers(number)).values
}

/// Adds the items of lists as bytes.
pub fn bytes_of(items: &dyn Array, runs: &Runs, nodes: &mut Vec<Node>) -> Written {
    let byte = Type { width: 1, shape: Shape::Integer(Integer::BYTE, Column::Number(BYTE)) };
    gather(&byte, items, runs, &mut Group::new(nodes))
}

/// Appends numbers of a fixed width as they are, in little-endian order.
fn copy(array: &dyn Array, runs: &Runs, output: &mut Vec<u8>) -> Written {
    let data = array.to_data();
    let width = array.data_type().primitive_width().ok_or_else(|| other_type(array, runs))?;
    let bytes = &data.buffers()[0][data.offset() * width..];
    runs.iter()
        .for_each(|run| output.extend_from_slice(&bytes[run.start * width..run.end * width]));
    Ok(())
}

/// Shows `visit` each integer, or the one behind each time or decimal. It gives the reason if one does not fit.
fn each_number(
    array: &dyn Array,
    runs: &Runs,
    mut visit: impl FnMut(i128) -> Result<(), &'static str>,
) -> Written {
    fn each<T: ArrowNativeType>(
        array: &dyn Array,
        runs: &Runs,
        mut visit: impl FnMut(T) -> Result<(), &'static str>,
    ) -> Written {
        let data = array.to_data();
        let numbers = data.buffer::<T>(0);
        indices(runs)
            .try_for_each(|index| visit(numbers[index]).map_err(|reason| Unfit::new(index, reason)))
    }
    macro_rules! each_as {
        ($number:ty) => {
            each(array, runs, |number: $number| visit(number.into()))
        };
    }
    match (array.data_type().primitive_width(), array.data_type().is_unsigned_integer()) {
        (Some(1), true) => each_as!(u8),
        (Some(2), true) => each_as!(u16),
        (Some(4), true) => each_as!(u32),
        (Some(8), true) => each_as!(u64),
        (Some(1), false) => each_as!(i8),
        (Some(2), false) => each_as!(i16),
        (Some(4), false) => each_as!(i32),
        (Some(8), false) => each_as!(i64),
        (Some(16), _) => each_as!(i128),
        _ => each(array, runs, |number: i256| visit(number.to_i128().ok_or(TOO_MANY_DIGITS)?)),
    }
}

fn integers(integer: Integer, array: &dyn Array, runs: &Runs, output: &mut Vec<u8>) -> Written {
    let (ty, width) = (array.data_type(), integer.bits as usize / 8);
    if !ty.is_integer() {
        return Err(other_type(array, runs));
    }
    if ty.primitive_width() == Some(width)
        && ty.is_signed_integer() == integer.signed
        && !integer.nonzero
    {
        return copy(array, runs, output);
    }
    let least = if integer.signed { -1 << (integer.bits - 1) } else { 0 };
    each_number(array, runs, |number| {
        if !(least..least + (1 << integer.bits)).contains(&number) || integer.nonzero && number == 0
        {
            return Err("the number is outside the range of the log's type");
        }
        output.extend_from_slice(&number.to_le_bytes()[..width]);
        Ok(())
    })
}

const TOO_MANY_DIGITS: &str =
    "the decimal has over 28 places or over 96 bits, which is the most that packline's has";

fn scalars(
    scalar: Scalar,
    columns: &[Column],
    array: &dyn Array,
    runs: &Runs,
    group: &mut Group<'_>,
) -> Written {
    use DataType::*;
    // The second column of a type that has two.
    let mut later = Vec::new();
    if let (Scalar::OffsetTime | Scalar::ZonedTime, Some(parts)) = (scalar, array.as_struct_opt()) {
        let shapes = [
            ("instant", Shape::Scalar(Scalar::SystemTime, columns[..2].to_vec())),
            (
                "offset",
                Shape::Integer(
                    Integer { bits: 32, signed: true, ..Integer::BYTE },
                    columns[2].clone(),
                ),
            ),
            ("zone", Shape::Text { max: None }),
        ];
        return shapes.into_iter().take(columns.len() - 1).try_for_each(|(name, shape)| {
            let part = parts.column_by_name(name).ok_or_else(|| other_type(array, runs))?;
            gather(&Type { width: 1, shape }, part, runs, group)
                .map_err(|unfit| unfit.inside(name))?;
            let is_valid = |offset: i128| offset.abs() <= MAX_OFFSET.into();
            match name {
                "offset" => each_number(part, runs, |it| {
                    is_valid(it).then_some(()).ok_or("an offset from UTC of 26 hours or more")
                }),
                _ => Ok(()),
            }
        });
    }
    let output = values(group, &columns[0]);
    match (scalar, array.data_type()) {
        (Scalar::F32, Float32) | (Scalar::F64, Float64) | (Scalar::Date, Date32) => {
            copy(array, runs, output)?
        }
        (Scalar::F32, Float16) => {
            let floats = array.as_primitive::<Float16Type>();
            output
                .extend(indices(runs).flat_map(|index| floats.value(index).to_f32().to_le_bytes()));
        }
        (Scalar::F64, Float32) => {
            let floats = array.as_primitive::<Float32Type>();
            output.extend(
                indices(runs).flat_map(|index| f64::from(floats.value(index)).to_le_bytes()),
            );
        }
        (Scalar::Bool, Boolean) => {
            let flags = array.as_boolean();
            output.extend(indices(runs).map(|index| u8::from(flags.value(index))));
        }
        (Scalar::Char, _) => each_bytes(array, runs, true, |index, text| {
            let letter = str::from_utf8(text).ok().and_then(|text| text.parse::<char>().ok());
            output.extend(
                u32::from(
                    letter.ok_or_else(|| Unfit::new(index, "the text is not one character"))?,
                )
                .to_le_bytes(),
            );
            Ok(())
        })?,
        // DuckDB gives a UUID as text, and a duration as an interval.
        (Scalar::Uuid, Utf8 | LargeUtf8 | Utf8View) => {
            output.resize(output.len() + count(runs), 16);
            let bytes = raw_bytes(&mut group.next(NodeKind::Array(16)).children);
            return each_bytes(array, runs, true, |index, text| {
                let uuid = str::from_utf8(text).ok().and_then(parse_uuid);
                bytes.extend(uuid.ok_or_else(|| Unfit::new(index, "the text is no UUID"))?);
                Ok(())
            });
        }
        (Scalar::Duration | Scalar::SignedDuration, Interval(IntervalUnit::MonthDayNano)) => {
            let spans = array.as_primitive::<IntervalMonthDayNanoType>();
            for (index, span) in indices(runs).map(|index| (index, spans.value(index))) {
                let seconds = i64::from(span.days) * SECONDS_PER_DAY
                    + span.nanoseconds.div_euclid(NANOS_PER_SECOND);
                if span.months != 0 {
                    return Err(Unfit::new(index, "the interval has months, whose length varies"));
                }
                if seconds < 0 && scalar == Scalar::Duration {
                    return Err(Unfit::new(index, "the duration is negative"));
                }
                output.extend(seconds.to_le_bytes());
                later.extend((span.nanoseconds.rem_euclid(NANOS_PER_SECOND) as u32).to_le_bytes());
            }
        }
        (Scalar::Uuid, _) => {
            output.resize(output.len() + count(runs), 16);
            return byte_arrays(16, array, runs, group);
        }
        (Scalar::Date, Date64) => each_number(array, runs, |millis| {
            let day = i128::from(SECONDS_PER_DAY) * 1000;
            let days = i32::try_from(millis / day).ok().filter(|_| millis % day == 0);
            output.extend(
                days.ok_or("the date is no whole day, or does not fit 32 bits")?.to_le_bytes(),
            );
            Ok(())
        })?,
        (Scalar::TimeOfDay, &(Time32(unit) | Time64(unit))) => each_number(array, runs, |ticks| {
            let nanos = u64::try_from(ticks * i128::from(NANOS_PER_SECOND / per_second(unit)));
            output.extend(
                nanos
                    .ok()
                    .filter(|&it| it <= MAX_TIME_OF_DAY)
                    .ok_or("the time is not within a day")?
                    .to_le_bytes(),
            );
            Ok(())
        })?,
        (Scalar::SystemTime | Scalar::OffsetTime, &Timestamp(unit, Some(_)))
        | (Scalar::Duration | Scalar::SignedDuration, &Duration(unit)) => {
            let second = per_second(unit);
            let tick = NANOS_PER_SECOND / second;
            each_number(array, runs, |ticks| {
                if ticks < 0 && scalar == Scalar::Duration {
                    return Err("the duration is negative");
                }
                output.extend((ticks as i64).div_euclid(second).to_le_bytes());
                later.extend((((ticks as i64).rem_euclid(second) * tick) as u32).to_le_bytes());
                Ok(())
            })?
        }
        (Scalar::DateTime, &Timestamp(unit, None)) => {
            let (day, tick) =
                (per_second(unit) * SECONDS_PER_DAY, NANOS_PER_SECOND / per_second(unit));
            each_number(array, runs, |ticks| {
                let days = i32::try_from((ticks as i64).div_euclid(day))
                    .map_err(|_| "the date does not fit 32 bits")?;
                output.extend(days.to_le_bytes());
                later.extend(((ticks as i64).rem_euclid(day) * tick).to_le_bytes());
                Ok(())
            })?
        }
        (
            Scalar::Decimal,
            &(Decimal32(_, scale)
            | Decimal64(_, scale)
            | Decimal128(_, scale)
            | Decimal256(_, scale)),
        ) => {
            let (mut lens, config) = (Vec::new(), Config::new());
            each_number(array, runs, |mantissa| {
                let (scale, mantissa) = decimal(scale, mantissa).ok_or(TOO_MANY_DIGITS)?;
                let start = later.len();
                config.encode_append(&mantissa, &mut later).map_err(|_| "out of memory")?;
                lens.extend(((later.len() - start) as u32).to_le_bytes());
                output.push(scale);
                Ok(())
            })?;
            let node = group.next(NodeKind::Rows);
            node.values.append(&mut lens);
            node.bytes.append(&mut later);
            return Ok(());
        }
        _ => return Err(other_type(array, runs)),
    }
    if let Some(second) = columns.get(1) {
        values(group, second).append(&mut later);
    }
    if let Some(offsets) = columns.get(2) {
        values(group, offsets).extend([0; 4].repeat(count(runs)));
    }
    Ok(())
}

/// The same value within packline's bounds. Zeros at its end are dropped only if it needs that.
fn decimal(scale: i8, mantissa: i128) -> Option<(u8, i128)> {
    let (mut scale, mut mantissa) = match u8::try_from(scale) {
        Ok(scale) => (scale, mantissa),
        Err(_) => (0, mantissa.checked_mul(10i128.checked_pow(scale.unsigned_abs().into())?)?),
    };
    while scale > MAX_SCALE || mantissa.unsigned_abs() > MAX_MANTISSA as u128 {
        (scale, mantissa) = (scale.checked_sub(1).filter(|_| mantissa % 10 == 0)?, mantissa / 10);
    }
    Some((scale, mantissa))
}
