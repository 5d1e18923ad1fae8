//! The spec's vectors for dates, decimals and JSON, on each Rust type that has their schema.

use packline::schema::Schema;
use packline::{Config, Describe, DeserializeOwned, ErrorKind, Serialize};
use serde_json::Value;

use crate::common::{CANONICAL, failure, hex};

/// Checks `T` against the group `name`, and that `beyond` of its values are outside the range of `T`.
/// `show` gives a value's JSON, where the other crate can say what that is.
#[track_caller]
fn check<T>(name: &str, beyond: usize, show: impl Fn(&T) -> Option<Value>)
where
    T: Serialize + DeserializeOwned + Describe,
{
    let file = include_str!("../../../../spec/vectors/format-2.json");
    let groups: Vec<Value> = serde_json::from_str(file).unwrap();
    let group = groups.iter().find(|group| group["name"] == name).unwrap();
    assert_eq!(Schema::from_json(group["schema"].to_string()).unwrap(), Schema::of::<T>());
    let cases = |section: &str| group[section].as_array().into_iter().flatten();
    let bytes_at = |case: &Value, key: &str| hex(case[key].as_str().unwrap());

    let mut unsupported = Vec::new();
    for case in cases("canonical") {
        let bytes = bytes_at(case, "bytes");
        match CANONICAL.decode::<T>(&bytes) {
            Ok(value) => {
                assert_eq!(packline::encode(&value).unwrap(), bytes, "{case}");
                assert_eq!(show(&value).as_ref().unwrap_or(&case["value"]), &case["value"]);
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => unsupported.push(case),
            Err(error) => panic!("{case}: {error}"),
        }
    }
    assert_eq!(unsupported.len(), beyond, "{unsupported:?}");
    for case in cases("lenient") {
        let value: T = packline::decode(&bytes_at(case, "bytes")).unwrap();
        assert_eq!(packline::encode(&value).unwrap(), bytes_at(case, "written"), "{case}");
    }
    for case in cases("reject") {
        let error = failure(Config::new().decode::<T>(&bytes_at(case, "bytes")));
        let kind = match case["error"].as_str() {
            Some("invalid") => ErrorKind::Invalid,
            Some("truncated") => ErrorKind::Truncated,
            other => panic!("no kind for {other:?}"),
        };
        assert_eq!(error.kind(), kind, "{case}: {error}");
    }
}

fn text(value: &impl ToString) -> Option<Value> {
    Some(value.to_string().into())
}

fn unshown<T>(_: &T) -> Option<Value> {
    None
}

#[test]
fn chrono_types() {
    check::<chrono::NaiveDate>("date", 2, unshown);
    check::<chrono::NaiveTime>("time_of_day", 0, unshown);
    check::<chrono::NaiveDateTime>("date_time", 0, unshown);
    check::<chrono::DateTime<chrono::FixedOffset>>("offset_time", 2, unshown);
    check::<chrono::TimeDelta>("signed_duration", 1, unshown);
}

#[test]
fn time_types() {
    check::<time::Date>("date", 3, unshown);
    check::<time::Time>("time_of_day", 0, unshown);
    check::<time::PrimitiveDateTime>("date_time", 0, unshown);
    check::<time::OffsetDateTime>("offset_time", 1, unshown);
    check::<time::Duration>("signed_duration", 0, unshown);
}

#[test]
fn jiff_types() {
    check::<jiff02::civil::Date>("date", 3, text);
    check::<jiff02::civil::Time>("time_of_day", 0, text);
    check::<jiff02::civil::DateTime>("date_time", 0, text);
    check::<jiff02::Zoned>("zoned_time", 1, unshown);
    check::<jiff02::SignedDuration>("signed_duration", 0, unshown);
}

#[test]
fn decimals_and_json() {
    check::<rust_decimal::Decimal>("decimal", 0, text);
    check::<Value>("json", 1, unshown);
}
