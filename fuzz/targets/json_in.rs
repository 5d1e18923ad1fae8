//! JSON gives an error or a payload that decodes, and the JSON of a payload gives that value again.
//!
//! The input is a schema file, a zero byte, and what is tried both as JSON and as a payload.

#![no_main]

use packline::ErrorKind;
use packline::schema::__backend::Reader;
use packline::schema::{JsonEncoder, Schema};
use packline_fuzz::LIMITS;
use packline_fuzz::pieces::Pieces;

fn json_of(schema: &Schema, payload: &[u8], big_ints_as_strings: bool) -> Option<Vec<u8>> {
    let reader = Reader::new(schema, &LIMITS).with_big_ints_as_strings(big_ints_as_strings);
    let mut json = Vec::new();
    reader.write_json(payload, &mut json).ok().map(|_| json)
}

fn encode(schema: &Schema, json: &[u8]) -> packline::Result<Vec<u8>> {
    let mut encoder = JsonEncoder::new(schema, json).with_config(LIMITS);
    Ok(encoder.encode_next()?.expect("there is one value").to_vec())
}

/// Checks that what the encoder wrote decodes, and comes back from its JSON.
fn check_written(schema: &Schema, payload: &[u8]) {
    let json = json_of(schema, payload, false).expect("what encodes must decode");
    let with_strings = json_of(schema, payload, true).unwrap();
    if let Some(again) = unless_refusable(encode(schema, &with_strings)) {
        assert_eq!(json_of(schema, &again, false), Some(json));
    }
}

/// Lenient decoding takes a repeated key and any time zone, and the walker cannot see all of a value's depth.
fn unless_refusable(outcome: packline::Result<Vec<u8>>) -> Option<Vec<u8>> {
    let check = |error: &packline::Error| {
        let is_expected = matches!(error.kind(), ErrorKind::LimitExceeded | ErrorKind::Unsupported);
        let causes = ["a key is there twice", "is no time in a zone"];
        assert!(is_expected || causes.iter().any(|it| error.to_string().contains(it)), "{error}");
    };
    outcome.inspect_err(check).ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let [file, data] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let Ok(schema) = Schema::from_json(file) else { return };
    for upgrades in [false, true] {
        let mut encoder = JsonEncoder::new(&schema, Pieces::new(data, [1, 80]))
            .with_config(LIMITS)
            .with_upgrade_with_defaults(upgrades);
        while let Some(outcome) = encoder.encode_next().transpose() {
            outcome.iter().for_each(|payload| check_written(&schema, payload));
        }
    }
    let json = json_of(&schema, data, false);
    if let Some(payload) = json.and_then(|json| unless_refusable(encode(&schema, &json))) {
        check_written(&schema, &payload);
    }
});
