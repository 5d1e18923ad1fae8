//! From JSON to payloads, by a schema.

mod batches;
mod limits;
mod scalars;
mod shapes;
mod text;
mod vectors;
mod versions;
#[cfg(feature = "jiff02")]
mod zones;

use packline::schema::{JsonEncoder, Schema};
use packline::{Config, Describe, Serialize};

/// The schema of a type that a schema file spells as `root`.
fn schema(root: &str) -> Schema {
    Schema::from_json(format!(r#"{{"packline_schema":2,"root":{root}}}"#)).unwrap()
}

/// The payloads of all values, or the first error.
fn all_of(mut encoder: JsonEncoder<'_, &[u8]>) -> packline::Result<Vec<Vec<u8>>> {
    std::iter::from_fn(|| encoder.encode_next().map(|it| it.map(Vec::from)).transpose()).collect()
}

fn encode(schema: &Schema, json: &str) -> packline::Result<Vec<u8>> {
    all_of(JsonEncoder::new(schema, json.as_bytes())).map(|mut all| all.pop().unwrap())
}

fn json_of(schema: &Schema, payload: &[u8]) -> String {
    let mut json = Vec::new();
    schema.write_json(payload, &mut json, &Config::new()).unwrap();
    String::from_utf8(json).unwrap()
}

#[track_caller]
fn assert_encodes<T: Describe + Serialize>(json: &str, value: T) {
    let bytes = encode(&Schema::of::<T>(), json).unwrap();
    assert_eq!(bytes, packline::encode(&value).unwrap(), "{json}");
}

/// Checks that the JSON of `value` gives the very bytes that its type writes.
#[track_caller]
fn assert_inverse<T: Describe + Serialize>(value: T) {
    assert_encodes(&json_of(&Schema::of::<T>(), &packline::encode(&value).unwrap()), value);
}

#[track_caller]
fn assert_refused(schema: &Schema, json: &str, part: &str) {
    let message = encode(schema, json).expect_err(json).to_string();
    assert!(message.contains(part), "{json}: {message}");
}
