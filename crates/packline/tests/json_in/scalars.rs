//! Numbers, times and the other values that have no parts.

use crate::{assert_encodes, assert_inverse, assert_refused, encode, json_of, schema};
use packline::Config;
use packline::schema::__backend::Reader;
use packline::schema::Schema;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::time::Duration;

/// Checks that `json` is taken as the value that prints as `printed`.
#[track_caller]
fn assert_means(root: &str, json: &str, printed: &str) {
    let schema = schema(&format!("\"{root}\""));
    assert_eq!(json_of(&schema, &encode(&schema, json).unwrap()), printed, "{json}");
}

#[track_caller]
fn assert_all_refused(root: &str, values: &[&str], part: &str) {
    values.iter().for_each(|json| assert_refused(&schema(&format!("\"{root}\"")), json, part));
}

#[test]
fn integers_are_exact_in_every_spelling() {
    assert_encodes("18446744073709551615", u64::MAX);
    assert_encodes("9007199254740993.000", 9_007_199_254_740_993u64);
    assert_encodes(r#""-9223372036854775808""#, i64::MIN);
    assert_encodes("340282366920938463463374607431768211455", u128::MAX);
    assert_encodes("-170141183460469231731687303715884105728", i128::MIN);
    assert_encodes("[1e2, 2.50E+1, 1200e-2, -0, 0e999999999999999999999]", [100u16, 25, 12, 0, 0]);
    assert_encodes("[-128, -2]", (i8::MIN, packline::Fixed(-2i32)));
}

#[test]
fn an_integer_that_does_not_fit_is_refused() {
    assert_all_refused("u8", &["256", "-1", "1e3", "1e99999999999999999999"], "does not fit u8");
    assert_all_refused("i8", &["128", "-129"], "does not fit i8");
    assert_all_refused("u128", &["340282366920938463463374607431768211456", "1e39"], "not fit");
    assert_all_refused("i128", &["170141183460469231731687303715884105728"], "does not fit");
    assert_all_refused("nonzero_i16", &["0", "-0.0"], "does not fit nonzero_i16");
    let others = ["1.5", "1e-1", "1.0000000000000000000001", "null", "true", "[1]"];
    assert_all_refused("u64", &others, "expected an integer");
    let strings =
        [r#""""#, r#""1.000""#, r#""1,000""#, r#"" 1""#, r#""+1""#, r#""0x10""#, r#""-""#];
    assert_all_refused("i64", &strings, "expected an integer");
}

#[test]
fn big_integers_as_strings_go_by_the_type() {
    type Row = (u32, u64, i64, u128, Duration, Vec<usize>);
    let row: Row = (1, 2, i64::MIN, 4, Duration::new(5, 6), vec![7]);
    let (schema, mut json) = (Schema::of::<Row>(), Vec::new());
    let reader = Reader::new(&schema, &Config::new()).with_big_ints_as_strings(true);
    drop(reader.write_json(&packline::encode(&row).unwrap()[..], &mut json).unwrap());
    let text = r#"[1,"2","-9223372036854775808","4",{"secs":"5","nanos":6},["7"]]"#;
    assert_eq!(json, text.as_bytes());
    assert_encodes(text, row);
}

#[test]
fn floats_are_rounded_once_and_keep_their_bits() {
    // As an f64 this is half way between two f32, and would then be rounded down to the even one.
    assert_encodes("1.00000005960464477539062500001", 1.000_000_1f32);
    assert_encodes("[16777217, -0, 3.4028235e38, 1e-45]", [16_777_216f32, -0.0, f32::MAX, 1e-45]);
    assert_encodes(
        r#"["NaN:0x7f800001","-Infinity"]"#,
        (f32::from_bits(0x7f80_0001), -f64::INFINITY),
    );
    assert_all_refused("f32", &["3.5e38", "-1e39"], "does not fit f32");
    assert_all_refused("f64", &["1e309"], "does not fit f64");
    let not_nan = [r#""NaN:0x3f800000""#, r#""NaN:0x7ff8000000000000""#, r#""NaN:0x""#];
    assert_all_refused("f32", &not_nan, "the bits of a NaN of f32");
    assert_all_refused("f64", &["null", r#""1,5""#, r#""""#, r#""n/a""#], "expected a number");
}

#[test]
fn a_float_may_be_in_quotes_or_as_python_writes_it() {
    assert_encodes(
        r#"["1.5", "-2e3", "7", "inf", "nan"]"#,
        [1.5, -2e3, 7.0, f64::INFINITY, f64::NAN],
    );
    assert_encodes("[NaN,Infinity ,\n-Infinity]", [f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    assert_encodes("NaN", f64::NAN);
    assert_encodes(r#"{"NaN":NaN}"#, std::collections::BTreeMap::from([("NaN", f64::NAN)]));
    assert_all_refused("f32", &[r#""1e39""#], "does not fit f32");
    assert_all_refused("f64", &["NaNa", "Infinity1", "[1 NaN]", "{NaN:1}"], "not JSON");
    assert_all_refused("u8", &["NaN", "Infinity"], "expected an integer");
    assert_all_refused("decimal", &["NaN"], "expected a decimal");
    assert_all_refused("json", &["NaN", "[-Infinity]"], "a finite number");
}

#[test]
fn random_numbers_and_text_come_back() {
    let values = any::<(u32, u64, i128, u128, i16, char, Vec<char>)>();
    let check =
        |(single, double, signed, unsigned, short, letter, text): (_, _, _, _, _, _, Vec<_>)| {
            let floats = (f32::from_bits(single), f64::from_bits(double));
            assert_inverse((floats, signed, unsigned, short, letter, String::from_iter(text)));
            Ok(())
        };
    TestRunner::deterministic().run(&values, check).unwrap();
}

#[test]
fn times_come_back_over_their_whole_range() {
    let schema = schema(r#"{"tuple":["date","date_time","offset_time","zoned_time"]}"#);
    let instant = (any::<u64>(), 0..1_000_000_000u32, -93_599..93_600);
    let values = (any::<i32>(), -800_000..800_000, 0..86_400_000_000_000u64, instant);
    let check = |(far, near, nanos, instant): (i32, i32, u64, (u64, u32, i32))| {
        let payload = packline::encode(&(far, near, nanos, instant, instant, "")).unwrap();
        assert_eq!(encode(&schema, &json_of(&schema, &payload)).unwrap(), payload);
        Ok(())
    };
    TestRunner::deterministic().run(&values, check).unwrap();
}

#[test]
fn times_take_the_usual_spellings_and_no_ambiguous_one() {
    assert_means(
        "offset_time",
        r#""2024-02-29 23:59:59.500Z""#,
        r#""2024-02-29T23:59:59.5+00:00""#,
    );
    assert_means(
        "system_time",
        r#""1970-01-01T00:59:59.5+01:00""#,
        r#"{"secs":-1,"nanos":500000000}"#,
    );
    for (offset, printed) in [("+0530", "+05:30"), ("-08", "-08:00")] {
        let time = |offset| format!(r#""2024-02-11T10:30:00{offset}""#);
        assert_means("offset_time", &time(offset), &time(printed));
    }
    assert_means("time_of_day", r#""07:30""#, r#""07:30:00""#);
    for date in ["2026/03/04", "2026/3/4", "2026.03.04", "2026-3-04"] {
        assert_means("date", &format!("{date:?}"), r#""2026-03-04""#);
        assert_means("date_time", &format!(r#""{date} 07:30""#), r#""2026-03-04T07:30:00""#);
        let (given, printed) = (format!(r#""{date} 07:30-01""#), r#""2026-03-04T07:30:00-01:00""#);
        assert_means("offset_time", &given, printed);
    }
    let ambiguous = ["01/02/2024", "1.2.2024", "24-01-02", "2024/01-02", "2024//2", "2024/001/2"];
    let dates = ["2023-02-29", "1900-02-29", "2024-13-01", "+9999999-01-01"];
    let dates = [&dates[..], &ambiguous].concat();
    dates
        .iter()
        .for_each(|it| assert_all_refused("date", &[&format!("{it:?}")], "a date that exists"));
    let times =
        ["24:00:00", "23:59:60", "12:00:00.1234567891", "12:00.5", "12:00:00.", "7:30", "é"];
    times
        .iter()
        .for_each(|it| assert_all_refused("time_of_day", &[&format!("{it:?}")], "a time of"));
    assert_all_refused("date_time", &[r#""2024-01-01T00:00:00Z""#], "with no offset");
    let offsets = [r#""2024-01-01T00:00:00""#, r#""2024-01-01T00:00:00+26:00""#, "1700000000"];
    assert_all_refused("offset_time", &offsets, "a date, time and offset");
    assert_all_refused("duration", &[r#"{"secs":1,"nanos":1000000000}"#], "less than a second");
    assert_all_refused("duration", &[r#"{"secs":-1,"nanos":0}"#], "-1 does not fit u64, in secs");
    assert_all_refused("system_time", &["1700000000"], "an object such as");
}

#[test]
fn a_decimal_keeps_its_places() {
    for (json, printed) in
        [("1.50", "1.50"), (r#""-0.00""#, "0.00"), ("1.5e2", "150"), ("5e-3", "0.005")]
    {
        assert_means("decimal", json, &format!("{printed:?}"));
    }
    let too_much = ["1e-29", "79228162514264337593543950336", "1e40"];
    assert_all_refused("decimal", &too_much, "does not fit a decimal");
    assert_all_refused("decimal", &[r#""1,50""#, r#""1.""#, r#""$1""#], "expected a decimal");
}

#[test]
fn a_number_in_a_json_value_stays_text_only_if_nothing_else_holds_it() {
    let schema = schema(r#""json""#);
    for (json, tag) in [
        ("18446744073709551615", 2),
        ("-9223372036854775808", 3),
        ("-0", 4),
        ("1.50", 4),
        ("1e2", 4),
        ("0.10000000000000001", 4),
        ("0.10000000000000000001", 8),
        ("100000000000000000000", 8),
        ("1e400", 8),
        ("1e-400", 8),
    ] {
        assert_eq!(encode(&schema, json).unwrap()[0], tag, "{json}");
    }
    assert_means("json", r#"{"aa":[1,-1],"b":null}"#, r#"{"b":null,"aa":[1,-1]}"#);
    assert_refused(&schema, r#"[{"a":1,"a":2}]"#, "a key is there twice");
}

#[test]
fn text_and_bytes_are_checked() {
    assert_encodes(r#"["\ud83d\ude00", "AbFf", [1, 2]]"#, ('😀', vec![0xabu8, 0xff], [1u8, 2]));
    assert_all_refused("char", &[r#""""#, r#""ab""#, "97"], "one character");
    assert_all_refused("string", &[r#""\ud800""#, r#""\udc00a""#], "surrogate");
    assert_all_refused("c_string", &[r#""6100""#], "no zero byte");
    assert_all_refused("c_string", &[r#""616""#, r#""+1""#, r#""hi""#], "hex");
    let id = r#""67e55044-10b1-426f-9247-bb680e5fe0c8""#;
    assert_means("uuid", &id.to_uppercase().replace('-', ""), id);
    assert_all_refused("uuid", &[&id.replace("4-1", "41-"), &id.replace("c8", "")], "a UUID");
    assert_refused(
        &schema(r#"{"bounded":"string","max":1}"#),
        r#""é""#,
        "2 byte(s) of UTF-8 exceed",
    );
    assert_refused(&schema(r#"{"bounded":{"seq":"bool"},"max":0}"#), "[true]", "capacity of 0");
    assert_refused(&Schema::of::<[u8; 2]>(), r#""01""#, "the hex of 2 byte(s)");
}
