//! Other crates' types, and their meanings in schema files of format 2.

use crate::{check_stored, stored};
use std::hash::RandomState;

const SECONDS: i64 = -1_234_567_890;

#[test]
fn the_time_crates_read_each_other() {
    let instant = chrono::DateTime::from_timestamp(SECONDS, 5).unwrap();
    let zone = chrono::FixedOffset::west_opt(12_600).unwrap();
    let delta = chrono::TimeDelta::milliseconds(-1500);
    let civil = instant.naive_utc();
    let times = (instant, zone, civil.date(), civil.time(), civil, delta);
    check_stored("times", &times);
    check_stored("offset-time", &instant.with_timezone(&zone));

    let utc = time::UtcDateTime::from_unix_timestamp(SECONDS).unwrap();
    let utc = utc.replace_nanosecond(5).unwrap();
    let zone = time::UtcOffset::from_whole_seconds(-12_600).unwrap();
    let civil = time::PrimitiveDateTime::new(utc.date(), utc.time());
    let delta = time::Duration::milliseconds(-1500);
    check_stored("times", &(utc, zone, utc.date(), utc.time(), civil, delta));
    check_stored("offset-time", &utc.to_offset(zone));

    let stamp = jiff::Timestamp::new(SECONDS, 5).unwrap();
    let zone = jiff::tz::Offset::from_seconds(-12_600).unwrap();
    let civil = jiff::tz::Offset::UTC.to_datetime(stamp);
    let delta = jiff::SignedDuration::from_millis(-1500);
    check_stored("times", &(stamp, zone, civil.date(), civil.time(), civil, delta));
    check_stored("zoned-time", &stamp.to_zoned(zone.to_time_zone()));
}

#[test]
fn decimals_keep_their_scale() {
    use rust_decimal::Decimal;

    let decimals = [Decimal::new(150, 2), Decimal::MIN, Decimal::new(1, 28)];
    check_stored("decimals", &decimals);
    let read: [Decimal; 3] = packline::decode(&stored("decimals.bin", &[])).unwrap();
    assert_eq!(read[0].to_string(), "1.50");
}

#[test]
fn json_values() {
    let value = serde_json::json!({"b": [null, true, u64::MAX, -1, 0.5], "aa": {"é": "text"}});
    check_stored("json", &value);
}

#[test]
fn types_that_resemble_standard_ones() {
    bitflags::bitflags! {
        #[derive(Debug, PartialEq)]
        struct Flags: u16 { const READ = 1; }
    }
    packline::ext::impl_bitflags!(Flags);

    let strings = (
        url::Url::parse("https://example.org/a?b").unwrap(),
        smol_str::SmolStr::new("smol"),
        compact_str::CompactString::new("compact"),
        heapless08::String::<4>::try_from("four").unwrap(),
    );
    let collections = (
        hashbrown::HashMap::<u16, u8, RandomState>::from_iter([(255, 1), (256, 2)]),
        hashbrown::HashSet::<u16, RandomState>::from_iter([255, 256]),
        heapless08::Vec::<u16, 2>::from_slice(&[300]).unwrap(),
    );
    let floats =
        (ordered_float::OrderedFloat(0.5f32), ordered_float::NotNan::new(-2.0f64).unwrap());
    check_stored("lookalikes", &(strings, collections, floats, Flags::from_bits_retain(0x101)));
}
