//! The dates and times of chrono 0.4.

use crate::Result;
use crate::calendar::{self, check_nanos, check_offset, out_of_range};
use chrono::{
    DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc,
};

scalar!(
    DateTime<Utc> => calendar::Instant, meaning SystemTime, zero true,
    |this| write_instant(this),
    |form| read_instant(form),
);
scalar!(
    DateTime<FixedOffset> => calendar::OffsetTime, meaning OffsetTime, zero true,
    |this| with_local_time(*this).and_then(|time| {
        Ok((write_instant(&time.to_utc())?, time.offset().local_minus_utc()))
    }),
    |(instant, offset)| read_offset(offset).and_then(|offset| {
        with_local_time(read_instant(instant)?.with_timezone(&offset))
    }),
);
scalar!(FixedOffset => i32, |this| Ok(this.local_minus_utc()), |form| read_offset(form));
scalar!(
    NaiveDate => calendar::Date, meaning Date, zero true,
    |this| Ok(this.to_epoch_days()),
    |form| read_date(form),
);
scalar!(
    NaiveTime => calendar::TimeOfDay, meaning TimeOfDay, zero true,
    |this| write_time(this),
    |form| read_time(form),
);
scalar!(
    NaiveDateTime => (calendar::Date, calendar::TimeOfDay), meaning DateTime, zero true,
    |this| Ok((this.date().to_epoch_days(), write_time(&this.time())?)),
    |(date, time)| read_time(time).and_then(|time| Ok(read_date(date)?.and_time(time))),
);
scalar!(
    TimeDelta => calendar::SignedDuration, meaning SignedDuration, zero true,
    |this| calendar::signed_duration(this.num_seconds(), this.subsec_nanos()),
    |(seconds, nanos)| check_nanos(nanos).and_then(|nanos| {
        TimeDelta::new(seconds, nanos).ok_or_else(|| out_of_range("chrono::TimeDelta"))
    }),
);

#[inline]
fn write_instant(time: &DateTime<Utc>) -> Result<calendar::Instant> {
    calendar::instant(time.timestamp(), time.timestamp_subsec_nanos() as i32)
}

#[inline]
fn read_instant((seconds, nanos): calendar::Instant) -> Result<DateTime<Utc>> {
    DateTime::from_timestamp(seconds as i64, check_nanos(nanos)?)
        .ok_or_else(|| out_of_range("chrono::DateTime"))
}

/// Refuses a time whose offset takes it beyond chrono's dates, where `naive_local` would panic.
#[inline]
fn with_local_time(time: DateTime<FixedOffset>) -> Result<DateTime<FixedOffset>> {
    let local = time.naive_utc().checked_add_offset(*time.offset());
    local.map(|_| time).ok_or_else(|| out_of_range("chrono::DateTime"))
}

#[inline]
fn read_offset(seconds: i32) -> Result<FixedOffset> {
    FixedOffset::east_opt(check_offset(seconds)?).ok_or_else(|| out_of_range("chrono::FixedOffset"))
}

#[inline]
fn read_date(days: calendar::Date) -> Result<NaiveDate> {
    NaiveDate::from_epoch_days(days).ok_or_else(|| out_of_range("chrono::NaiveDate"))
}

#[inline]
fn write_time(time: &NaiveTime) -> Result<calendar::TimeOfDay> {
    calendar::time_of_day(time.hour(), time.minute(), time.second(), time.nanosecond())
}

#[inline]
fn read_time(form: calendar::TimeOfDay) -> Result<NaiveTime> {
    let ([hour, minute, second], nanos) = calendar::split_time(form)?;
    NaiveTime::from_hms_nano_opt(hour.into(), minute.into(), second.into(), nanos)
        .ok_or_else(|| out_of_range("chrono::NaiveTime"))
}
