//! What each section of a vector file demands.

use std::fmt::Debug;

use packline::frame::{Tail, recover};
use packline::schema::Schema;
use packline::{Config, ErrorKind};
use serde_json::Value;

use crate::json::{self, from_hex};
use crate::table::{Row, json_of};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

fn expect<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Outcome {
    if found == wanted {
        Ok(())
    } else {
        Err(format!("{what}: {found:x?}, not {wanted:x?}").into())
    }
}

fn class<T>(outcome: &packline::Result<T>) -> Option<&'static str> {
    outcome.as_ref().err().map(|error| match error.kind() {
        ErrorKind::Truncated => "truncated",
        ErrorKind::TrailingBytes => "trailing",
        ErrorKind::Invalid => "invalid",
        ErrorKind::NonCanonical => "non_canonical",
        ErrorKind::Checksum => "checksum",
        ErrorKind::LimitExceeded => "limit",
        _ => "another",
    })
}

pub fn case(row: &Row, section: &str, case: &Value) -> Outcome {
    let bytes = from_hex(&case["bytes"]);
    if section == "recovery" {
        return recovery(&bytes, case);
    }
    let leniently = (row.rewrite)(&Config::new(), &bytes);
    let strictly = (row.rewrite)(&Config::new().with_canonical(true), &bytes);
    let by_schema = row.json(&bytes);
    match section {
        "canonical" => {
            expect("encoded", &(row.encode)(&case["value"])?, &bytes)?;
            expect("rewritten", &leniently?, &bytes)?;
            expect("rewritten in canonical mode", &strictly?, &bytes)?;
        }
        "lenient" => {
            expect("rewritten", leniently?, from_hex(&case["written"]))?;
            expect("canonical mode", class(&strictly), Some("non_canonical"))?;
        }
        "alternative" => {
            expect("rewritten", leniently?, from_hex(&case["written"]))?;
            expect("rewritten in canonical mode", strictly?, from_hex(&case["written"]))?;
        }
        "batches" => {
            // Equal values have equal bytes from one writer.
            let wanted = match case.get("written") {
                Some(written) => (row.rewrite)(&Config::new(), &from_hex(written))?,
                None => (row.encode)(&case["value"])?,
            };
            expect("rewritten", leniently?, wanted)?;
            expect("canonical mode", class(&strictly), Some("non_canonical"))?;
        }
        "reject" => {
            if let Some(wanted) = case["error"].as_str() {
                expect("error", class(&leniently), Some(wanted))?;
                // `write_json` is given a bare payload, and cannot know that its frame was whole.
                if row.frame.is_none() {
                    expect("error by the schema", class(&by_schema), Some(wanted))?;
                }
            }
            let refused = [leniently.is_err(), strictly.is_err(), by_schema.is_err()];
            return expect(
                "refused by the type, canonical mode and the schema",
                refused,
                [true; 3],
            );
        }
        _ => return Err("an unknown section".into()),
    }
    expect("JSON", &json::parse(&by_schema?), &case["value"])
}

/// For a type that only its schema reads.
pub fn by_schema(schema: &Schema, section: &str, case: &Value) -> Outcome {
    let json = json_of(schema, &from_hex(&case["bytes"]));
    match (section, case["error"].as_str()) {
        ("reject", None) => expect("refused", json.is_err(), true),
        ("reject", wanted) => expect("error", class(&json), wanted),
        _ => expect("JSON", &json::parse(&json?), &case["value"]),
    }
}

fn recovery(bytes: &[u8], case: &Value) -> Outcome {
    let found = recover(bytes)?;
    let rest = match found.tail {
        Tail::Clean => "clean",
        Tail::Torn => "torn",
        Tail::Corrupt { .. } => "corrupt",
        other => panic!("the vectors have no name for {other:?}"),
    };
    expect("intact", Some(found.valid_len), case["intact"].as_u64())?;
    expect("rest", Some(rest), case["rest"].as_str())
}

pub fn schema_file(case: &Value) -> Outcome {
    let file = case["text"].as_str().map_or_else(|| from_hex(&case["file"]), Vec::from);
    let schema = Schema::from_json(file);
    expect("valid", Some(schema.is_ok()), case["valid"].as_bool())?;
    let Some(bytes) = case.get("bytes") else { return Ok(()) };
    let value = json_of(&schema?, &from_hex(bytes)).ok().map(|text| json::parse(&text));
    expect("JSON", value.as_ref(), case.get("value"))
}
