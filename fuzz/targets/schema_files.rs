//! A schema file that is read is written back without loss, and payloads are read by it as by its type.
//!
//! The input is a schema file, a zero byte and a payload. It is also taken whole as a `Value`.

#![no_main]

use std::sync::LazyLock;

use packline::schema::{Schema, compare};
use packline_fuzz::pieces::Pieces;
use packline_fuzz::value::{self, Value};
use packline_fuzz::{LIMITS, exact};

static VALUE_SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::of::<Value>);

/// Says whether `payload` is one value of `schema`.
fn check_payload(schema: &Schema, payload: &[u8]) -> bool {
    let mut end = 0;
    let inspected = schema.inspect_each(payload, &LIMITS, |span| {
        assert!(end <= span.range.start && span.range.end <= payload.len(), "{span}");
        end = span.range.end;
        Ok(())
    });
    let mut json = Vec::new();
    let written = schema.write_json(Pieces::new(payload, [1, 80]), &mut json, &LIMITS);
    assert_eq!(inspected.is_ok(), written.is_ok(), "{inspected:?} {written:?}");
    if written.is_ok() {
        serde_json::from_slice::<serde::de::IgnoredAny>(&json).unwrap();
    }
    written.is_ok()
}

fn check_schema(schema: &Schema) {
    assert_eq!(&Schema::from_json(schema.to_json()).unwrap(), schema);
    let unchanged = compare(schema, schema);
    assert!(unchanged.is_compatible(), "{unchanged}");
    for report in [compare(schema, &VALUE_SCHEMA), compare(&VALUE_SCHEMA, schema)] {
        assert!(report.is_compatible() || !report.to_string().is_empty());
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let [file, payload] = [(); 2].map(|()| exact(parts.next().unwrap_or_default()));
    if let Ok(schema) = Schema::from_json(file) {
        check_schema(&schema);
        check_payload(&schema, &payload);
    }
    match value::leading(input) {
        Some((_, bytes)) => assert!(check_payload(&VALUE_SCHEMA, &exact(bytes))),
        None => assert!(!check_payload(&VALUE_SCHEMA, input)),
    }
});
