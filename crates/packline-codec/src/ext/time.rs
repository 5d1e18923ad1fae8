//! The dates and times of time 0.3.

use crate::Result;
use crate::calendar::{self, SECONDS_PER_DAY, check_nanos, check_offset, out_of_range};
use time::{Date, Duration, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset};

/// The Julian day of 1970-01-01.
const EPOCH_DAY: i32 = 2_440_588;

scalar!(
    UtcDateTime => calendar::Instant, meaning SystemTime,
    |this| calendar::instant(this.unix_timestamp(), this.nanosecond() as i32),
    |form| read_clock(form, 0).map(PrimitiveDateTime::as_utc),
);
scalar!(
    OffsetDateTime => calendar::OffsetTime, meaning OffsetTime,
    |this| {
        let instant = calendar::instant(this.unix_timestamp(), this.nanosecond() as i32)?;
        Ok((instant, this.offset().whole_seconds()))
    },
    |(instant, seconds)| {
        read_offset(seconds).and_then(|offset| Ok(read_clock(instant, seconds)?.assume_offset(offset)))
    },
);
scalar!(UtcOffset => i32, |this| Ok(this.whole_seconds()), |form| read_offset(form));
scalar!(
    Date => calendar::Date, meaning Date,
    |this| Ok(this.to_julian_day() - EPOCH_DAY),
    |form| read_date(form.into()),
);
scalar!(
    Time => calendar::TimeOfDay, meaning TimeOfDay,
    |this| write_time(*this),
    |form| read_time(form),
);
scalar!(
    PrimitiveDateTime => (calendar::Date, calendar::TimeOfDay), meaning DateTime,
    |this| Ok((this.to_julian_day() - EPOCH_DAY, write_time(this.time())?)),
    |(date, time)| read_time(time).and_then(|time| Ok(read_date(date.into())?.with_time(time))),
);
scalar!(
    Duration => calendar::SignedDuration, meaning SignedDuration, zero true,
    |this| calendar::signed_duration(this.whole_seconds(), this.subsec_nanoseconds()),
    |(seconds, nanos)| check_nanos(nanos).map(|nanos| Duration::new(seconds, nanos as i32)),
);

/// What a clock at `offset` shows at an instant. It does not go through UTC, because this crate's
/// range is one of local dates: the last one, west of UTC, has no UTC date.
#[inline]
fn read_clock((seconds, nanos): calendar::Instant, offset: i32) -> Result<PrimitiveDateTime> {
    let (local, nanos) = ((seconds as i64).saturating_add(offset.into()), check_nanos(nanos)?);
    let in_day = local.rem_euclid(SECONDS_PER_DAY) as u32;
    let time = read_time(calendar::time_of_day(0, 0, in_day, nanos)?)?;
    Ok(read_date(local.div_euclid(SECONDS_PER_DAY))?.with_time(time))
}

#[inline]
fn read_offset(seconds: i32) -> Result<UtcOffset> {
    UtcOffset::from_whole_seconds(check_offset(seconds)?)
        .map_err(|_| out_of_range("time::UtcOffset"))
}

#[inline]
fn read_date(days: i64) -> Result<Date> {
    let day = i32::try_from(days + i64::from(EPOCH_DAY)).ok();
    day.and_then(|day| Date::from_julian_day(day).ok()).ok_or_else(|| out_of_range("time::Date"))
}

#[inline]
fn write_time(time: Time) -> Result<calendar::TimeOfDay> {
    let (hour, minute, second, nanos) = time.as_hms_nano();
    calendar::time_of_day(hour.into(), minute.into(), second.into(), nanos)
}

#[inline]
fn read_time(form: calendar::TimeOfDay) -> Result<Time> {
    let ([hour, minute, second], nanos) = calendar::split_time(form)?;
    Time::from_hms_nano(hour, minute, second, nanos).map_err(|_| out_of_range("time::Time"))
}
