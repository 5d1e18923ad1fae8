//! chrono, time and jiff. Each extreme is the one that its crate documents.

use std::time::{Duration, UNIX_EPOCH};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use jiff02::tz::{Offset, TimeZone};
use jiff02::{SignedDuration, Timestamp, Zoned, civil};
use packline::ErrorKind::{Invalid, NonCanonical, Unsupported};
use packline::schema::Schema;
use packline::{Describe, DeserializeOwned, Serialize, encode};
use proptest::prelude::*;
use time::{OffsetDateTime, PrimitiveDateTime, UtcDateTime, UtcOffset};

use crate::common::{CANONICAL, assert_fails, assert_refused, assert_wire, seeded};
use crate::{assert_survive, read_as};

const LAST_NANO: u32 = 999_999_999;

/// Asserts that three values have one schema, and `bytes`.
#[track_caller]
fn assert_alike<A, B, C>(a: A, b: B, c: C, bytes: &str)
where
    A: Serialize + DeserializeOwned + Describe + PartialEq + std::fmt::Debug,
    B: Serialize + DeserializeOwned + Describe + PartialEq + std::fmt::Debug,
    C: Serialize + DeserializeOwned + Describe + PartialEq + std::fmt::Debug,
{
    assert_eq!(Schema::of::<A>(), Schema::of::<B>());
    assert_eq!(Schema::of::<A>(), Schema::of::<C>());
    assert_wire(a, bytes);
    assert_wire(b, bytes);
    assert_wire(c, bytes);
}

#[test]
fn the_three_crates_have_the_same_bytes() {
    let before_1970 = "fe ff*8 01 80 ca b5 ee 01";
    assert_wire(UNIX_EPOCH - Duration::from_millis(1500), before_1970);
    assert_alike(
        DateTime::from_timestamp_millis(-1500).unwrap(),
        UtcDateTime::from_unix_timestamp_nanos(-1_500_000_000).unwrap(),
        Timestamp::from_millisecond(-1500).unwrap(),
        before_1970,
    );
    assert_eq!(Schema::of::<Timestamp>(), Schema::of::<std::time::SystemTime>());

    let (chrono_date, chrono_time) =
        (NaiveDate::from_ymd_opt(1969, 12, 31).unwrap(), NaiveTime::from_hms_opt(0, 0, 1).unwrap());
    let (time_date, time_time) =
        (time::Date::from_ordinal_date(1969, 365).unwrap(), time::Time::from_hms(0, 0, 1).unwrap());
    let (jiff_date, jiff_time) = (civil::date(1969, 12, 31), civil::time(0, 0, 1, 0));
    assert_alike(chrono_date, time_date, jiff_date, "01");
    assert_alike(chrono_time, time_time, jiff_time, "80 94 eb dc 03");
    assert_alike(
        chrono_date.and_time(chrono_time),
        time_date.with_time(time_time),
        jiff_date.to_datetime(jiff_time),
        "01 80 94 eb dc 03",
    );
    assert_alike(
        TimeDelta::milliseconds(-1500),
        time::Duration::milliseconds(-1500),
        SignedDuration::from_millis(-1500),
        "03 80 ca b5 ee 01",
    );
    let hour = UtcOffset::from_whole_seconds(3600).unwrap();
    assert_alike(FixedOffset::east_opt(3600).unwrap(), hour, Offset::constant(1), "a0 38");

    assert_wire(DateTime::parse_from_rfc3339("1970-01-01T01:00:01+01:00").unwrap(), "01 00 a0 38");
    assert_wire(OffsetDateTime::from_unix_timestamp(1).unwrap().to_offset(hour), "01 00 a0 38");
    assert_eq!(Schema::of::<OffsetDateTime>(), Schema::of::<DateTime<FixedOffset>>());
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Each crate works out the calendar by itself, so they check one another.
    #[test]
    fn the_three_crates_show_the_same_clock(
        seconds in -377_000_000_000i64..253_000_000_000,
        nanos in 0..=LAST_NANO,
        offset in -86_399..=86_399,
    ) {
        let zone = TimeZone::fixed(Offset::from_seconds(offset).unwrap());
        let zoned = Timestamp::new(seconds, nanos as i32).unwrap().to_zoned(zone);
        let bytes = encode(&zoned).unwrap();
        let (chrono, _): (DateTime<FixedOffset>, &str) = packline::decode(&bytes).unwrap();
        let (time, _): (OffsetDateTime, &str) = packline::decode(&bytes).unwrap();

        let clock = encode(&zoned.datetime()).unwrap();
        prop_assert_eq!(&encode(&chrono.naive_local()).unwrap(), &clock);
        prop_assert_eq!(&encode(&time.date().with_time(time.time())).unwrap(), &clock);
        prop_assert_eq!(time.to_ordinal_date(), (zoned.year().into(), zoned.day_of_year() as u16));
        prop_assert_eq!(packline::decode::<civil::DateTime>(&clock).unwrap(), zoned.datetime());
    }
}

#[test]
fn chrono_keeps_its_extremes() {
    let (east, west) =
        (FixedOffset::east_opt(86_399).unwrap(), FixedOffset::west_opt(86_399).unwrap());
    let (first, last) = (DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC);
    assert_survive([first, last]);
    assert_survive([first.with_timezone(&east), last.with_timezone(&west)]);
    assert_survive([NaiveDate::MIN, NaiveDate::MAX]);
    assert_survive([NaiveDateTime::MIN, NaiveDateTime::MAX]);
    assert_survive([NaiveTime::MIN, NaiveDateTime::MAX.time()]);
    assert_survive([TimeDelta::MIN, TimeDelta::MAX, TimeDelta::nanoseconds(-1)]);

    let range = "outside the range of chrono";
    assert_fails(read_as::<NaiveDate>(&(NaiveDate::MAX.to_epoch_days() + 1)), Unsupported, range);
    assert_fails(read_as::<NaiveDate>(&i32::MAX), Unsupported, range);
    // These have no local time, so `naive_local` would panic.
    let past_the_end = crate::common::hex("ff d6 a9 d0 f9 ee 01 00 a0 38");
    assert_fails(packline::decode::<DateTime<FixedOffset>>(&past_the_end), Unsupported, range);
    for (time, offset) in [(first, west), (last, east)] {
        assert_fails(read_as::<DateTime<FixedOffset>>(&(time, offset)), Unsupported, range);
        assert_fails(encode(&time.with_timezone(&offset)), Unsupported, range);
        let batch = packline::columns::encode(&[(time, offset)]).unwrap();
        assert_fails(
            packline::columns::decode::<DateTime<FixedOffset>>(&batch),
            Unsupported,
            range,
        );
    }
    assert_fails(
        read_as::<DateTime<Utc>>(&(last.timestamp() as u64 + 1, 0u32)),
        Unsupported,
        range,
    );
    assert_fails(read_as::<DateTime<Utc>>(&(i64::MIN as u64, 0u32)), Unsupported, range);
    assert_fails(read_as::<TimeDelta>(&SignedDuration::MAX), Unsupported, range);
    assert_fails(read_as::<FixedOffset>(&86_400), Unsupported, range);
}

#[test]
fn a_leap_second_is_refused() {
    let leap = DateTime::parse_from_rfc3339("2016-12-31T23:59:60.5Z").unwrap();
    assert_fails(encode(&leap), Unsupported, "leap second");
    assert_fails(encode(&leap.to_utc()), Unsupported, "leap second");
    assert_fails(encode(&leap.naive_utc()), Unsupported, "leap second");
    assert_fails(encode(&leap.time()), Unsupported, "leap second");
    // chrono would take these nanoseconds at second 59 for one.
    assert_refused::<DateTime<Utc>>("3b 80 94 eb dc 03", Invalid);
}

#[test]
fn time_keeps_its_extremes() {
    let (east, west) =
        (UtcOffset::from_hms(25, 59, 59).unwrap(), UtcOffset::from_hms(-25, -59, -59).unwrap());
    let ends = [PrimitiveDateTime::MIN, PrimitiveDateTime::MAX];
    assert_survive(ends);
    assert_survive(ends.map(|end| end.assume_offset(east)));
    assert_survive(ends.map(|end| end.assume_offset(west)));
    assert_survive([UtcDateTime::MIN, UtcDateTime::MAX]);
    assert_survive([time::Date::MIN, time::Date::MAX]);
    assert_survive([time::Time::MIDNIGHT, time::Time::MAX]);
    assert_survive([
        time::Duration::MAX,
        time::Duration::seconds(i64::MIN),
        -time::Duration::NANOSECOND,
    ]);

    let range = "outside the range of time";
    assert_fails(encode(&time::Duration::MIN), Unsupported, "below i64::MIN seconds");
    assert_fails(read_as::<time::Date>(&NaiveDate::MAX), Unsupported, range);
    assert_fails(read_as::<time::Date>(&i32::MAX), Unsupported, range);
    assert_fails(read_as::<UtcDateTime>(&DateTime::<Utc>::MIN_UTC), Unsupported, range);
    assert_fails(read_as::<OffsetDateTime>(&(i64::MAX as u64, 0u32, 1)), Unsupported, range);
}

#[test]
fn jiff_keeps_its_extremes() {
    let ends = [Timestamp::MIN, Timestamp::MAX];
    assert_survive(ends);
    for offset in [Offset::MIN, Offset::UTC, Offset::MAX] {
        assert_survive(ends.map(|end| end.to_zoned(TimeZone::fixed(offset))));
    }
    assert_survive([civil::Date::MIN, civil::Date::MAX]);
    assert_survive([civil::Time::MIN, civil::Time::MAX]);
    assert_survive([civil::DateTime::MIN, civil::DateTime::MAX]);
    assert_survive([
        SignedDuration::MAX,
        SignedDuration::from_secs(i64::MIN),
        SignedDuration::from_nanos(-1),
    ]);

    let range = "outside the range of jiff";
    assert_fails(encode(&SignedDuration::MIN), Unsupported, "below i64::MIN seconds");
    assert_fails(read_as::<civil::Date>(&i32::MIN), Unsupported, range);
    assert_fails(read_as::<Timestamp>(&UtcDateTime::MAX), Unsupported, range);
    assert_fails(read_as::<Timestamp>(&(i64::MIN as u64, LAST_NANO)), Unsupported, range);
}

#[test]
fn bytes_that_are_no_time_are_invalid() {
    let (second, day, wide) = ("00 80 94 eb dc 03", "80 80 bc 8a c9 d2 13", "c0 b6 0b");
    macro_rules! refuse {
        ($bytes:expr => $($type:ty),*) => {$(
            let error = assert_refused::<$type>($bytes, Invalid);
            assert_eq!((error.offset(), error.path().is_empty()), (Some(0), true));
        )*};
    }
    refuse!(second => DateTime<Utc>, UtcDateTime, Timestamp);
    refuse!(second => TimeDelta, time::Duration, SignedDuration);
    refuse!(day => NaiveTime, time::Time, civil::Time);
    refuse!(&format!("00 {day}") => NaiveDateTime, PrimitiveDateTime, civil::DateTime);
    refuse!(&format!("00 00 {wide}") => DateTime<FixedOffset>, OffsetDateTime);
    refuse!(&format!("00 00 {wide} 00") => Zoned);
}

#[test]
fn a_zoned_time_keeps_its_zone() {
    let paris: Zoned = "1970-01-01T01:00:01+01:00[Europe/Paris]".parse().unwrap();
    assert_wire(paris, "01 00 a0 38 0c 45 75 72 6f 70 65 2f 50 61 72 69 73");

    // The clock shows the first two alike, an hour apart.
    for text in [
        "2024-11-03T01:30:00-04:00[America/New_York]",
        "2024-11-03T01:30:00-05:00[America/New_York]",
        "2024-01-01T00:00:00+05:30[+05:30]",
        "2024-01-01T00:00:00+00:00[UTC]",
        "2024-01-01T00:00:00Z[Etc/Unknown]",
    ] {
        let zoned: Zoned = text.parse().unwrap();
        assert_eq!(read_as::<Zoned>(&zoned).unwrap().to_string(), text);
        assert_survive([zoned]);
    }
}

#[test]
fn a_zone_that_cannot_be_kept_is_refused() {
    let posix = Timestamp::UNIX_EPOCH.to_zoned(TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
    assert_fails(encode(&posix), Unsupported, "no IANA name");

    let stored = |offset: i32, name| encode(&(Timestamp::UNIX_EPOCH, offset, name)).unwrap();
    let read = |bytes: &[u8]| packline::decode::<Zoned>(bytes);
    assert_fails(read(&stored(0, "Mars/\u{1b}Base")), Unsupported, r#"no zone "Mars/\u{1b}Base""#);
    assert_fails(read(&stored(3600, "+02:00")), Unsupported, "another offset");
    let moved = stored(7200, "Europe/Paris");
    assert_fails(read(&moved), Unsupported, "read the bytes as (Timestamp, Offset, String)");
    packline::decode::<(Timestamp, Offset, String)>(&moved).unwrap();

    for respelt in [stored(3600, "europe/paris"), stored(0, ""), stored(7200, "+02:00")] {
        read(&respelt).unwrap();
        assert_fails(CANONICAL.decode::<Zoned>(&respelt), NonCanonical, "another spelling");
    }
}

#[test]
fn a_time_that_is_read_near_the_end_of_its_range_has_a_local_time() {
    let ends = [DateTime::<Utc>::MIN_UTC.timestamp(), DateTime::<Utc>::MAX_UTC.timestamp()];
    let ends = [ends, [Timestamp::MIN, Timestamp::MAX].map(Timestamp::as_second)].concat();
    let steps = [-187_200, -93_599, -3600, -1, 0, 1, 3600, 93_599, 187_200];
    let mut read = 0;
    for seconds in ends.iter().flat_map(|end| steps.map(|step| end + step)) {
        for offset in [-93_599, -3600, 0, 3600, 93_599] {
            let (time, local) = ((seconds as u64, LAST_NANO, offset), seconds + i64::from(offset));
            let shown = [
                read_as::<DateTime<FixedOffset>>(&time)
                    .map(|it| it.naive_local().and_utc().timestamp()),
                read_as::<OffsetDateTime>(&time)
                    .map(|it| it.replace_offset(UtcOffset::UTC).unix_timestamp()),
                read_as::<Zoned>(&(time, "")).map(|it| {
                    let since = it.datetime().duration_since(civil::date(1970, 1, 1).into());
                    since.as_nanos().div_euclid(1_000_000_000) as i64
                }),
            ];
            for shown in shown.into_iter().flatten() {
                assert_eq!(shown, local);
                read += 1;
            }
        }
    }
    assert!(read > 100, "{read}");
}
