//! The cases of `spec/vectors/logs`.

use crate::support::compressions;
use packline::logfile::__backend::{Block, BlockReader, Entry};
use packline::{Config, ErrorKind};
use serde_json::{Value, json};
use std::io::Cursor;
use std::ops::Range;

fn pair(range: Range<u64>) -> Value {
    json!([range.start, range.end])
}

fn records(block: &mut Block<'_>) -> packline::Result<Vec<Value>> {
    let schema = match block.schema() {
        Err(error) if error.kind() == ErrorKind::Absent => None,
        schema => Some(schema?),
    };
    let each = |(number, row): (u64, &[u8])| {
        let mut text = Vec::new();
        match schema.map(|schema| schema.write_json(row, &mut text, &Config::new())) {
            Some(Ok(())) => {
                json!({"record": number, "value": serde_json::from_slice::<Value>(&text).unwrap()})
            }
            Some(Err(_)) => json!({"refused": [number, number + 1]}),
            None => {
                let bytes: Vec<_> = row.iter().map(|byte| format!("{byte:02x}")).collect();
                json!({"record": number, "bytes": bytes.join(" ")})
            }
        }
    };
    Ok(block.records().zip(block.rows()?).map(each).collect())
}

/// What a reader finds, in the form of a case, and the errors of its refused blocks.
fn read(bytes: Vec<u8>) -> (Value, Vec<String>) {
    let mut log = match BlockReader::new(Cursor::new(bytes), &Config::new()) {
        Ok(log) => log,
        Err(error) => {
            let is_format = error.kind() == ErrorKind::Unsupported;
            return (json!({"refused": if is_format { "format" } else { "no_log" }}), vec![]);
        }
    };
    let (length, mut entries, mut errors) = (log.len(), Vec::new(), Vec::new());
    while let Some(entry) = log.read().unwrap() {
        match entry {
            Entry::Block(mut block) => entries.extend(records(&mut block).unwrap_or_else(|error| {
                errors.push(error.to_string());
                vec![json!({"refused": pair(block.records())})]
            })),
            Entry::Gap(gap) => entries.push(json!({"gap": pair(gap)})),
            Entry::Damage(it) => entries.push(
                json!({"damage": pair(it.range), "lost": pair(it.lost), "open_ended": it.is_open_ended}),
            ),
        }
    }
    (json!({"entries": entries, "torn": log.torn_tail().map(pair), "length": length}), errors)
}

#[test]
fn every_vector() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec/vectors/logs/log-files.json");
    let cases: Vec<serde_json::Map<_, _>> =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(cases.len() > 60);
    for mut case in cases {
        let [name, file, needs] =
            ["name", "file", "needs"].map(|key| case.remove(key).unwrap_or_default());
        let hex = file.as_str().unwrap().split_whitespace();
        let (found, errors) = read(hex.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect());
        match needs.as_str().filter(|&needs| compressions().all(|it| it.to_string() != needs)) {
            Some(feature) => assert!(errors[0].contains(&format!("`{feature}` feature")), "{name}"),
            None => assert_eq!(found, Value::Object(case), "{name}"),
        }
    }
}
