//! The integers that times and decimals are made of.

use super::node::Int;
use packline_reflect::__plan::{
    Integer, MAX_MANTISSA, MAX_NANOS, MAX_OFFSET, MAX_SCALE, MAX_TIME_OF_DAY, Scalar,
};
use std::ops::RangeInclusive;

fn varint(bits: u32, signed: bool) -> Int {
    Int::new(Integer { bits, signed, ..Integer::BYTE })
}

fn within(bits: u32, range: RangeInclusive<i128>) -> Int {
    Int { range: range.clone(), ..varint(bits, *range.start() < 0) }
}

/// The package's class for `scalar`, if that is a time, and the integers in its fields.
pub fn time(scalar: Scalar) -> Option<(&'static str, Vec<Int>)> {
    let instant = Int { is_cast: true, ..varint(64, true) };
    let nanos = within(32, 0..=MAX_NANOS.into());
    let offset = within(32, (-MAX_OFFSET).into()..=MAX_OFFSET.into());
    let (days, time_of_day) = (varint(32, true), within(64, 0..=MAX_TIME_OF_DAY.into()));
    Some(match scalar {
        Scalar::Duration => ("Duration", vec![varint(64, false), nanos]),
        Scalar::SignedDuration => ("SignedDuration", vec![varint(64, true), nanos]),
        Scalar::SystemTime => ("SystemTime", vec![instant, nanos]),
        Scalar::OffsetTime => ("OffsetTime", vec![instant, nanos, offset]),
        Scalar::ZonedTime => ("ZonedTime", vec![instant, nanos, offset]),
        Scalar::Date => ("Date", vec![days]),
        Scalar::TimeOfDay => ("TimeOfDay", vec![time_of_day]),
        Scalar::DateTime => ("DateTime", vec![days, time_of_day]),
        _ => return None,
    })
}

/// The scale and the mantissa.
pub fn decimal() -> [Int; 2] {
    [within(8, 0..=MAX_SCALE.into()), within(128, -MAX_MANTISSA..=MAX_MANTISSA)]
}
