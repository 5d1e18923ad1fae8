//! What a stored schema file of format 2 is used for.

use crate::rows::{Event, OldEvent, Trade, unnamed};
use crate::stored_schema;
use packline::codegen::{GenerateError, Language, generate};
use packline::schema::{JsonEncoder, Schema, compare};
use packline::{Config, columns::Columns};

#[test]
fn formats_1_and_2_compare() {
    let (old, new) = (stored_schema::<OldEvent>("old-event"), stored_schema::<Event>("event"));
    assert!(old.to_json().contains(r#""packline_schema": 1"#));
    assert!(new.to_json().contains(r#""packline_schema": 2"#));
    assert!(compare(&old, &new).is_compatible());
    let batch = stored_schema::<Columns<Trade>>("trades");
    assert!(!compare(&batch, &Schema::of::<Vec<Trade>>()).is_compatible());
}

#[test]
fn json_becomes_payloads() {
    let (schema, json) = (stored_schema::<Event>("event"), &b"\n{\"$version\": 1, \"id\": 7}"[..]);
    let mut encoder = JsonEncoder::new(&schema, json).with_config(Config::new());
    assert_eq!(encoder.encode_next().unwrap().unwrap(), [1, 1, 7]);
    assert_eq!(encoder.line(), 2);
    assert_eq!(encoder.encode_next().unwrap(), None);

    let mut encoder = JsonEncoder::new(&schema, json).with_upgrade_with_defaults(true);
    let upgraded = packline::encode(&Event { id: 7, name: unnamed() }).unwrap();
    assert_eq!(encoder.encode_next().unwrap().unwrap(), upgraded);
}

#[test]
fn generated_modules_keep_their_names() {
    let schema = stored_schema::<Event>("event");
    let typescript =
        ["interface Event", "const Event", "class FrameReader", "function encodeFrame"];
    let python = ["class Event", "\"FrameReader\"", "\"encode_frame\"", "\"LogReader\""];
    for (language, names) in [(Language::TypeScript, typescript), (Language::Python, python)] {
        let module: Result<String, GenerateError> = generate(&schema, language);
        let module = module.unwrap();
        names.iter().for_each(|name| assert!(module.contains(name), "{name}"));
    }
}
