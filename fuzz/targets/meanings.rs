//! Dates, decimals and JSON: each Rust type agrees with its schema, and writes back what it read.

#![no_main]

use packline::schema::Schema;
use packline::{Describe, DeserializeOwned, ErrorKind, Serialize};
use packline_fuzz::LIMITS;

fn check<T: Serialize + DeserializeOwned + Describe>(input: &[u8]) {
    let by_schema = Schema::of::<T>().write_json(input, std::io::sink(), &LIMITS);
    match LIMITS.decode::<T>(input) {
        Ok(value) => {
            by_schema.unwrap();
            let (written, canonical) =
                (LIMITS.encode(&value).unwrap(), LIMITS.with_canonical(true));
            canonical.decode::<T>(&written).unwrap();
            assert_eq!(canonical.decode::<T>(input).is_ok(), written == input);
        }
        // The spec allows more than any one type can hold.
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::LimitExceeded) => {
        }
        Err(error) => assert!(by_schema.is_err(), "{error}"),
    }
}

const CHECKS: &[fn(&[u8])] = &[
    check::<chrono::DateTime<chrono::Utc>>,
    check::<chrono::DateTime<chrono::FixedOffset>>,
    check::<chrono::NaiveDateTime>,
    check::<chrono::TimeDelta>,
    check::<time::UtcDateTime>,
    check::<time::OffsetDateTime>,
    check::<time::PrimitiveDateTime>,
    check::<time::Duration>,
    check::<jiff::Timestamp>,
    check::<jiff::Zoned>,
    check::<jiff::civil::DateTime>,
    check::<jiff::SignedDuration>,
    check::<rust_decimal::Decimal>,
    check::<serde_json::Value>,
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, input)) = input.split_first() {
        CHECKS[usize::from(choice) % CHECKS.len()](input);
    }
});
