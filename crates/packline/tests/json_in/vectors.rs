//! The spec's vectors, to JSON and back.

use crate::{all_of, encode, json_of};
use packline::Config;
use packline::schema::__backend::Reader;
use packline::schema::{JsonEncoder, Schema};
use serde_json::Value;
use std::fs;

fn groups() -> Vec<Value> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec/vectors")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|it| it == "json"));
    let groups = |path| serde_json::from_slice::<Vec<Value>>(&fs::read(path).unwrap()).unwrap();
    files.flat_map(groups).collect()
}

fn cases<'a>(group: &'a Value, section: &str) -> impl Iterator<Item = &'a Value> {
    group[section].as_array().into_iter().flatten()
}

fn bytes(hex: &Value) -> Vec<u8> {
    let digits = hex.as_str().unwrap().replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

fn payload_groups() -> impl Iterator<Item = (Schema, Value)> {
    let groups = groups().into_iter().filter(|group| group.get("frame").is_none());
    groups.filter_map(|group| {
        Some((Schema::from_json(group.get("schema")?.to_string()).unwrap(), group))
    })
}

#[test]
fn canonical_bytes_come_back_with_big_integers_either_way() {
    let mut count = 0;
    for (schema, group) in payload_groups() {
        for (case, as_strings) in
            cases(&group, "canonical").flat_map(|it| [(it, false), (it, true)])
        {
            let (payload, mut json) = (bytes(&case["bytes"]), Vec::new());
            let reader = Reader::new(&schema, &Config::new()).with_big_ints_as_strings(as_strings);
            drop(reader.write_json(&payload[..], &mut json).unwrap());
            let encoded = encode(&schema, str::from_utf8(&json).unwrap());
            // The name of a zone needs a database that has it.
            if encoded.as_ref().is_err_and(|error| error.to_string().contains(" zone")) {
                assert!(!cfg!(feature = "jiff02") || case["value"].to_string().contains("\\n"));
                continue;
            }
            assert_eq!(
                encoded.map_err(|it| it.to_string()),
                Ok(payload),
                "{}: {case}",
                group["name"]
            );
            count += 1;
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn other_spellings_keep_their_value_unless_a_key_repeats() {
    let (mut kept, mut refused) = (0, 0);
    for (schema, group) in payload_groups() {
        for case in ["lenient", "alternative", "batches"].iter().flat_map(|it| cases(&group, it)) {
            let json = json_of(&schema, &bytes(&case["bytes"]));
            match encode(&schema, &json) {
                Ok(payload) => {
                    // Entries that were out of order are now those of `written`.
                    let written = case.get("written").map(|it| json_of(&schema, &bytes(it)));
                    let again = json_of(&schema, &payload);
                    assert!(again == json || Some(&again) == written.as_ref(), "{case}: {again}");
                    kept += 1;
                }
                Err(error) => {
                    assert!(error.to_string().contains("a key is there twice"), "{case}: {error}");
                    refused += 1;
                }
            }
        }
    }
    assert!(kept > 100 && (1..20).contains(&refused), "{kept} {refused}");
}

#[test]
fn unwritable_values_are_refused_or_the_skipped_upgrade_is_named() {
    let groups = groups();
    let files = groups.iter().flat_map(|group| cases(group, "files"));
    let unwritable: Vec<_> = files.filter(|case| case.get("unwritable").is_some()).collect();
    assert!(unwritable.len() >= 8);
    for case in unwritable {
        let schema = Schema::from_json(case["text"].as_str().unwrap()).unwrap();
        let json = case["unwritable"].to_string();
        let encoder = || JsonEncoder::new(&schema, json.as_bytes());
        let mut raising = encoder().with_upgrade_with_defaults(true);
        let is_refused = all_of(encoder()).is_err() || raising.encode_next().is_err();
        assert!(is_refused || raising.skipped_upgrades().eq(["A"]), "{case}");
    }
}
