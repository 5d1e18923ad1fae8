//! Numbers, times and decimals.

use super::{Read, Reader, Slots, Stop, require};
use crate::error::Unfit;
use crate::options::{NANOS_PER_SECOND, SECONDS_PER_DAY, per_second};
use arrow_array::{ArrayRef, BooleanArray, StructArray, make_array};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, ScalarBuffer};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field, TimeUnit};
use packline_codec::Config;
use packline_reflect::__plan::{
    Integer, MAX_MANTISSA, MAX_NANOS, MAX_OFFSET, MAX_SCALE, MAX_TIME_OF_DAY, Scalar,
};
use packline_wire::columns::{Column, ColumnKind};
use std::sync::Arc;

fn primitive<T: ArrowNativeType>(ty: DataType, values: ScalarBuffer<T>, slots: &Slots) -> Read {
    let data = ArrayData::builder(ty).len(slots.len).add_buffer(values.into_inner());
    Ok(make_array(data.nulls(slots.nulls()).build()?))
}

fn largest<T: Ord + Copy + Default>(values: &[T]) -> T {
    values.iter().fold(T::default(), |most, &value| most.max(value))
}

impl Reader<'_> {
    pub(super) fn integers(
        &mut self,
        integer: Integer,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let ty = match (integer.bits, integer.signed) {
            (8, false) => DataType::UInt8,
            (16, false) => DataType::UInt16,
            (32, false) => DataType::UInt32,
            (_, false) => DataType::UInt64,
            (8, true) => DataType::Int8,
            (16, true) => DataType::Int16,
            (32, true) => DataType::Int32,
            (_, true) => DataType::Int64,
        };
        let read = match integer.bits {
            8 => Self::plain::<u8>,
            16 => Self::plain::<u16>,
            32 => Self::plain::<u32>,
            _ => Self::plain::<u64>,
        };
        read(self, (ty, integer.nonzero), column, slots)
    }

    /// Numbers whose bits are those of Arrow's.
    fn plain<T: ArrowNativeType>(
        &mut self,
        (ty, is_nonzero): (DataType, bool),
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let stored = self.stored::<T>(column)?;
        require(!is_nonzero || !stored.contains(&T::default()))?;
        primitive(ty, self.spread(stored, 1, slots)?, slots)
    }

    pub(super) fn scalars(
        &mut self,
        scalar: Scalar,
        columns: &[Column<'_>],
        slots: &Slots,
    ) -> Read {
        let column = |index: usize| columns.get(index).map(|column| &column.kind);
        let unit = self.options.time_unit;
        match scalar {
            Scalar::F32 => self.plain::<u32>((DataType::Float32, false), column(0), slots),
            Scalar::F64 => self.plain::<u64>((DataType::Float64, false), column(0), slots),
            Scalar::Date => self.plain::<u32>((DataType::Date32, false), column(0), slots),
            Scalar::Bool => {
                let bytes = self.numbers::<u8>(column(0), slots)?;
                require(largest(&bytes) <= 1)?;
                let bits = BooleanBuffer::collect_bool(bytes.len(), |index| bytes[index] != 0);
                Ok(Arc::new(BooleanArray::new(bits, slots.nulls())))
            }
            Scalar::Char => {
                let codes = self.stored::<u32>(column(0))?;
                self.written((&codes, slots), true, |&code, text| {
                    let letter = char::from_u32(code).ok_or(Stop::Mismatch)?;
                    text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
                    Ok(())
                })
            }
            Scalar::Uuid => {
                require(self.stored::<u8>(column(0))?.iter().all(|&len| len == 16))?;
                self.byte_arrays(column(1), 16, slots)
            }
            Scalar::Duration | Scalar::SignedDuration | Scalar::SystemTime => {
                let (seconds, nanos) = (
                    self.numbers::<i64>(column(0), slots)?,
                    self.numbers::<u32>(column(1), slots)?,
                );
                require(largest(&nanos) <= MAX_NANOS)?;
                if let Some(index) =
                    seconds.iter().position(|&it| it < 0).filter(|_| scalar == Scalar::Duration)
                {
                    return Err(Unfit::new(
                        index,
                        "a duration of 2^63 seconds or more fits no `time_unit`",
                    )
                    .into());
                }
                let ty = match scalar {
                    Scalar::SystemTime => DataType::Timestamp(unit, Some("UTC".into())),
                    _ => DataType::Duration(unit),
                };
                primitive(
                    ty,
                    self.ticks(seconds.iter().copied().zip(nanos.iter().copied()))?.into(),
                    slots,
                )
            }
            Scalar::TimeOfDay => {
                let nanos = self.times_of_day(column(0), slots)?;
                let ticks = self.ticks(nanos.iter().map(|&nanos| on_day(0, nanos)))?;
                match unit {
                    TimeUnit::Second | TimeUnit::Millisecond => primitive(
                        DataType::Time32(unit),
                        ticks.iter().map(|&it| it as i32).collect(),
                        slots,
                    ),
                    _ => primitive(DataType::Time64(unit), ticks.into(), slots),
                }
            }
            Scalar::DateTime => {
                let (days, nanos) =
                    (self.numbers::<i32>(column(0), slots)?, self.times_of_day(column(1), slots)?);
                let ticks =
                    self.ticks(days.iter().zip(&nanos).map(|(&days, &nanos)| on_day(days, nanos)))?;
                primitive(DataType::Timestamp(unit, None), ticks.into(), slots)
            }
            Scalar::OffsetTime | Scalar::ZonedTime => {
                let inner = &slots.inner();
                let offsets = self.numbers::<i32>(column(2), inner)?;
                require(offsets.iter().all(|it| (-MAX_OFFSET..=MAX_OFFSET).contains(it)))?;
                let mut children = vec![
                    ("instant", self.scalars(Scalar::SystemTime, columns, inner)?),
                    ("offset", primitive(DataType::Int32, offsets, inner)?),
                ];
                if scalar == Scalar::ZonedTime {
                    children.push(("zone", self.strings(column(3), None, inner)?));
                }
                let child = |(name, array): (&str, ArrayRef)| {
                    (Field::new(name, array.data_type().clone(), false), array)
                };
                let (fields, arrays): (Vec<_>, _) = children.into_iter().map(child).unzip();
                Ok(Arc::new(StructArray::try_new(fields.into(), arrays, slots.nulls())?))
            }
            Scalar::Decimal => self.decimals([column(0), column(1)], slots),
            Scalar::String | Scalar::CString | Scalar::Json => Err(Stop::Mismatch),
        }
    }

    fn times_of_day(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read<ScalarBuffer<u64>> {
        let nanos = self.numbers::<u64>(column, slots)?;
        require(largest(&nanos) <= MAX_TIME_OF_DAY).map(|()| nanos)
    }

    /// Seconds and nanoseconds, in the scan's unit.
    fn ticks(&self, times: impl Iterator<Item = (i64, u32)> + Clone) -> Read<Vec<i64>> {
        let second = per_second(self.options.time_unit);
        let tick = (NANOS_PER_SECOND / second) as u32;
        if tick > 1
            && !self.options.truncates_times
            && let Some(index) = times.clone().position(|(_, nanos)| nanos % tick != 0)
        {
            let advice = "set a finer `time_unit`, or `truncate_times` to round it down";
            return Err(Unfit::new(
                index,
                format_args!("the time has a part of a {:?}; {advice}", self.options.time_unit),
            )
            .into());
        }
        let wide = |(seconds, nanos): (i64, u32)| {
            i128::from(seconds) * i128::from(second)
                + i128::from(if tick == 1 { nanos } else { nanos / tick })
        };
        let mut all_fit = true;
        let ticks = Vec::from_iter(times.clone().map(wide).map(|ticks| {
            all_fit &= i128::from(ticks as i64) == ticks;
            ticks as i64
        }));
        if all_fit {
            return Ok(ticks);
        }
        let index = times.map(wide).position(|it| i64::try_from(it).is_err()).unwrap_or_default();
        let reason = format_args!(
            "the time does not fit 64 bits of {:?}s; set a coarser `time_unit`",
            self.options.time_unit
        );
        Err(Unfit::new(index, reason).into())
    }

    fn decimals(
        &mut self,
        [scales, mantissas]: [Option<&ColumnKind<'_>>; 2],
        slots: &Slots,
    ) -> Read {
        let (scales, mantissas) = (self.stored::<u8>(scales)?, self.pieces(mantissas)?);
        let (wanted, config) = (self.options.decimal_scale, Config::new());
        let powers: [i128; 39] = std::array::from_fn(|exponent| 10i128.pow(exponent as u32));
        self.charge(slots.len, size_of::<i128>())?;
        let mut values = vec![0i128; slots.len];
        for ((&scale, bytes), index) in scales.iter().zip(mantissas).zip(slots.indices()) {
            let mantissa: i128 = config.decode(bytes).map_err(|_| Stop::Mismatch)?;
            require(scale <= MAX_SCALE && mantissa.unsigned_abs() <= MAX_MANTISSA as u128)?;
            let power = powers[usize::from(scale.abs_diff(wanted))];
            values[index] = if scale <= wanted {
                let fitting =
                    mantissa.checked_mul(power).filter(|it| it.unsigned_abs() < powers[38] as u128);
                fitting.ok_or_else(|| {
                    let most = 37 + u32::from(scale) - mantissa.unsigned_abs().ilog10();
                    Unfit::new(
                        index,
                        format_args!(
                            "the decimal has over 38 digits; set `decimal_scale` to {most} or less"
                        ),
                    )
                })?
            } else if mantissa % power == 0 {
                mantissa / power
            } else {
                return Err(Unfit::new(
                    index,
                    format_args!(
                        "the decimal has over {wanted} places; set `decimal_scale` to {scale}"
                    ),
                )
                .into());
            };
        }
        primitive(DataType::Decimal128(38, wanted as i8), values.into(), slots)
    }
}

/// The seconds and the nanoseconds of a time on a day.
fn on_day(days: i32, nanos: u64) -> (i64, u32) {
    let second = NANOS_PER_SECOND as u64;
    (i64::from(days) * SECONDS_PER_DAY + (nanos / second) as i64, (nanos % second) as u32)
}
