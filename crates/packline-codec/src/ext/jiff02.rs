//! The dates and times of jiff 0.2.

use crate::Result;
use crate::calendar::{self, SECONDS_PER_DAY, check_nanos, check_offset, out_of_range};
use jiff02::civil::{Date, DateTime, Time};
use jiff02::{SignedDuration, Timestamp, tz::Offset};

const EPOCH: Date = Date::constant(1970, 1, 1);

scalar!(
    Timestamp => calendar::Instant, meaning SystemTime, zero true,
    |this| write_instant(*this),
    |form| read_instant(form),
);
scalar!(Offset => i32, |this| Ok(this.seconds()), |form| read_offset(form));
scalar!(
    Date => calendar::Date, meaning Date,
    |this| Ok(write_date(*this)),
    |form| read_date(form),
);
scalar!(
    Time => calendar::TimeOfDay, meaning TimeOfDay, zero true,
    |this| write_time(*this),
    |form| read_time(form),
);
scalar!(
    DateTime => (calendar::Date, calendar::TimeOfDay), meaning DateTime,
    |this| Ok((write_date(this.date()), write_time(this.time())?)),
    |(date, time)| read_time(time).and_then(|time| Ok(read_date(date)?.to_datetime(time))),
);
scalar!(
    SignedDuration => calendar::SignedDuration, meaning SignedDuration, zero true,
    |this| calendar::signed_duration(this.as_secs(), this.subsec_nanos()),
    |(seconds, nanos)| check_nanos(nanos).map(|nanos| SignedDuration::new(seconds, nanos as i32)),
);

#[inline]
fn write_instant(time: Timestamp) -> Result<calendar::Instant> {
    calendar::instant(time.as_second(), time.subsec_nanosecond())
}

#[inline]
fn read_instant((seconds, nanos): calendar::Instant) -> Result<Timestamp> {
    Timestamp::new(seconds as i64, check_nanos(nanos)? as i32)
        .map_err(|_| out_of_range("jiff::Timestamp"))
}

#[inline]
fn read_offset(seconds: i32) -> Result<Offset> {
    Offset::from_seconds(check_offset(seconds)?).map_err(|_| out_of_range("jiff::tz::Offset"))
}

#[inline]
fn write_date(date: Date) -> calendar::Date {
    (date.duration_since(EPOCH).as_secs() / SECONDS_PER_DAY) as i32
}

#[inline]
fn read_date(days: calendar::Date) -> Result<Date> {
    let since_epoch = SignedDuration::from_secs(i64::from(days) * SECONDS_PER_DAY);
    EPOCH.checked_add(since_epoch).map_err(|_| out_of_range("jiff::civil::Date"))
}

#[inline]
fn write_time(time: Time) -> Result<calendar::TimeOfDay> {
    let [hour, minute, second] =
        [time.hour(), time.minute(), time.second()].map(|part| part as u32);
    calendar::time_of_day(hour, minute, second, time.subsec_nanosecond() as u32)
}

#[inline]
fn read_time(form: calendar::TimeOfDay) -> Result<Time> {
    let ([hour, minute, second], nanos) = calendar::split_time(form)?;
    Time::new(hour as i8, minute as i8, second as i8, nanos as i32)
        .map_err(|_| out_of_range("jiff::civil::Time"))
}

/// A time with its offset, and then its zone's IANA name. A fixed offset has an empty name.
mod zoned {
    use super::*;
    use crate::Error;
    use crate::impls::prelude::*;
    use jiff02::{Zoned, fmt::temporal::DateTimeParser, tz::TimeZone};

    const SIZE: Size = <(calendar::OffsetTime, &str) as Deserialize>::WIRE_LAYOUT.size;

    impl Serialize for Zoned {
        const WIRE_LAYOUT: Layout<Self> = Layout::of(SIZE);

        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.write(&to_form(self)?)
        }
    }

    impl<'de> Deserialize<'de> for Zoned {
        column_reader!('de);

        const WIRE_LAYOUT: Layout<Self> = Layout::of(SIZE);

        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let (start, is_canonical) = (decoder.position(), decoder.is_canonical());
            let time = decoder.read().map_err(Error::without_path)?;
            let zoned = decoder.inspect_str(|name| match from_form(time, name)? {
                zoned if is_canonical && name_of(zoned.time_zone())? != name => {
                    Err(fault!(NonCanonical, "the time zone's name has another spelling"))
                }
                zoned => Ok(zoned),
            })?;
            zoned.map_err(|error| error.at(start))
        }
    }

    scalar!(@describe Zoned => (), meaning ZonedTime);

    #[cfg(feature = "columns")]
    columnar_as!(
        [] Zoned => (calendar::OffsetTime, alloc::string::String),
        |this| to_form(this).map(|(time, name)| (time, name.into())),
        |(time, name)| from_form(time, &name).ok(),
    );

    fn name_of(zone: &TimeZone) -> Result<&str> {
        Ok(match zone.iana_name() {
            Some(name) => name,
            None if zone.is_unknown() => "Etc/Unknown",
            None if zone.to_fixed_offset().is_ok() => "",
            None => {
                return Err(fault!(
                    Unsupported,
                    "the time zone has no IANA name and no fixed offset";
                    "convert the time to a named zone, or to TimeZone::fixed of its offset",
                ));
            }
        })
    }

    fn to_form(zoned: &Zoned) -> Result<(calendar::OffsetTime, &str)> {
        let name = name_of(zoned.time_zone())?;
        let time = (write_instant(zoned.timestamp())?, zoned.offset().seconds());
        // A zone that was built from a file of its own may not be found by its name.
        from_form(time, name).map(|_| (time, name))
    }

    /// Like jiff's own parser, it refuses an offset that the zone does not have at that instant.
    fn from_form((instant, offset): calendar::OffsetTime, name: &str) -> Result<Zoned> {
        let (offset, instant) = (read_offset(offset)?, read_instant(instant)?);
        let zone = match name {
            "" => TimeZone::fixed(offset),
            "UTC" => TimeZone::UTC,
            "Etc/Unknown" => TimeZone::unknown(),
            // Other writers have put the offset here, as RFC 9557 does.
            _ if name.starts_with(['+', '-']) => DateTimeParser::new()
                .parse_time_zone(name)
                .map_err(|_| fault!(Unsupported, "the time zone is no name and no offset"))?,
            _ => TimeZone::get(name).map_err(|_| {
                let error = match jiff02::tz::db().is_definitively_empty() {
                    true => fault!(Unsupported, "there is no database for the time zone "; "depend on jiff with its default features"),
                    false => fault!(Unsupported, "the time zone database has no zone "),
                };
                error
                    .with_text(&format_args!("{:?}", &name[..name.floor_char_boundary(64)]))
            })?,
        };
        match instant.to_zoned(zone) {
            zoned if zoned.offset() == offset => Ok(zoned),
            _ => Err(fault!(
                Unsupported,
                "the time zone has another offset at that time than the one that was stored";
                "if its rules have changed, read the bytes as (Timestamp, Offset, String)",
            )),
        }
    }
}
