//! The forms that the types of chrono, time and jiff are written in, so that they read each other.

use crate::{Error, Result};

const NANOS_PER_SECOND: u32 = 1_000_000_000;
pub const SECONDS_PER_DAY: i64 = 86_400;
/// 25:59:59, the widest offset that any of the three crates has.
const MAX_OFFSET: u32 = 93_599;

/// As `SystemTime`: the bits of the `i64` seconds since 1970, and nanoseconds.
pub type Instant = (u64, u32);
/// An instant, and the seconds that its clock is ahead of UTC.
pub type OffsetTime = (Instant, i32);
/// Days since 1970.
pub type Date = i32;
/// Nanoseconds since midnight.
pub type TimeOfDay = u64;
/// Seconds, rounded down, and the nanoseconds that add to them.
pub type SignedDuration = (i64, u32);

/// The form of `seconds` plus `nanos`, which may be negative.
#[inline]
pub fn signed_duration(seconds: i64, nanos: i32) -> Result<SignedDuration> {
    match nanos {
        0.. => Ok((seconds, whole_nanos(nanos as u32)?)),
        _ => match seconds.checked_sub(1) {
            Some(floor) => Ok((floor, NANOS_PER_SECOND - nanos.unsigned_abs())),
            None => Err(fault!(Unsupported, "the duration is below i64::MIN seconds")),
        },
    }
}

/// The form of the instant that is `seconds` plus `nanos` after 1970.
#[inline]
pub fn instant(seconds: i64, nanos: i32) -> Result<Instant> {
    signed_duration(seconds, nanos).map(|(seconds, nanos)| (seconds as u64, nanos))
}

#[inline]
pub fn time_of_day(hour: u32, minute: u32, second: u32, nanos: u32) -> Result<TimeOfDay> {
    let seconds = u64::from((hour * 60 + minute) * 60 + second);
    Ok(seconds * u64::from(NANOS_PER_SECOND) + u64::from(whole_nanos(nanos)?))
}

/// chrono counts a leap second as nanoseconds beyond a second.
#[inline]
fn whole_nanos(nanos: u32) -> Result<u32> {
    if nanos < NANOS_PER_SECOND {
        return Ok(nanos);
    }
    Err(fault!(Unsupported, "a leap second cannot be encoded"; "round it to a second beside it"))
}

/// Checks the nanoseconds of an instant or a duration that was read.
#[inline]
pub fn check_nanos(nanos: u32) -> Result<u32> {
    if nanos < NANOS_PER_SECOND {
        return Ok(nanos);
    }
    Err(fault!(Invalid, "{nanos} nanoseconds are a second or more", nanos = nanos))
}

#[inline]
pub fn check_offset(seconds: i32) -> Result<i32> {
    match seconds.unsigned_abs() {
        ..=MAX_OFFSET => Ok(seconds),
        size => Err(fault!(Invalid, "an offset of {size} seconds is beyond 25:59:59", size = size)),
    }
}

/// The hour, minute and second of a time of day that was read, and its nanoseconds.
#[inline]
pub fn split_time(time: TimeOfDay) -> Result<([u8; 3], u32)> {
    let (seconds, nanos) = (time / u64::from(NANOS_PER_SECOND), time % u64::from(NANOS_PER_SECOND));
    if seconds >= SECONDS_PER_DAY as u64 {
        return Err(fault!(Invalid, "{time} nanoseconds are a day or more", time = time));
    }
    Ok(([seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8), nanos as u32))
}

/// For valid bytes that one crate's type cannot hold.
#[cold]
#[inline(never)]
pub fn out_of_range(name: &'static str) -> Error {
    fault!(Unsupported, "the value is outside the range of ").with_text(&name)
}
