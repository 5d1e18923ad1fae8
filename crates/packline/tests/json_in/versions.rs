//! Versioned structs, unknown data and opaque fields.

use crate::{assert_refused, encode, json_of};
use packline::schema::{JsonEncoder, Schema};
use packline::{Describe, Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(version = 2, describe_defaults, upgrade = "double")]
struct Job {
    id: u8,
    #[packline(since = 2, default = "three")]
    retries: u8,
}

fn three() -> u8 {
    3
}

fn double(job: &mut Job, _: u32) {
    job.id *= 2;
}

/// A schema whose root is a struct with these keys and fields.
fn versioned(keys: &str, fields: &str) -> Schema {
    let format = if keys.contains("upgrade") { 2 } else { 1 };
    let types = format!(r#"{{"A":{{{keys},"struct":[{fields}]}}}}"#);
    Schema::from_json(format!(
        r#"{{"packline_schema":{format},"root":{{"ref":"A"}},"types":{types}}}"#
    ))
    .unwrap()
}

/// The payload with its version raised, and the types whose `upgrade` was skipped.
fn raised(schema: &Schema, json: &str) -> Result<(Vec<u8>, String), String> {
    let mut encoder = JsonEncoder::new(schema, json.as_bytes()).with_upgrade_with_defaults(true);
    let payload = encoder.encode_next().map_err(|error| error.to_string())?.unwrap().to_vec();
    Ok((payload, encoder.skipped_upgrades().collect()))
}

#[test]
fn an_older_version_is_kept_so_that_its_reader_upgrades_it() {
    let payload = encode(&Schema::of::<Job>(), r#"{"id":5,"$version":1}"#).unwrap();
    assert_eq!(payload, [1, 1, 5]);
    assert_eq!(packline::decode::<Job>(&payload).unwrap(), Job { id: 10, retries: 3 });
    assert_eq!(encode(&Schema::of::<Job>(), r#"{"id":5,"retries":1}"#).unwrap(), [2, 2, 5, 1]);
}

#[test]
fn raising_a_version_must_be_asked_for_and_names_the_skipped_upgrade() {
    let schema = Schema::of::<Job>();
    for (json, retries) in [(r#"{"id":5}"#, 3), (r#"{"$version":1,"id":5,"retries":9}"#, 9)] {
        assert_refused(&schema, json, "with_upgrade_with_defaults");
        assert_eq!(raised(&schema, json), Ok((vec![2, 2, 5, retries], "Job".into())));
    }
    assert_eq!(raised(&schema, r#"{"$version":1,"id":5}"#).unwrap().0, [2, 2, 5, 3]);
    assert_eq!(raised(&schema, r#"{"id":5,"retries":1}"#), Ok((vec![2, 2, 5, 1], "".into())));
    for json in [r#"{"$version":2,"id":5}"#, r#"{"$version":1}"#] {
        assert!(raised(&schema, json).unwrap_err().contains("is missing"), "{json}");
    }
    let unrecorded = versioned(r#""version":2"#, r#"{"name":"a","type":"u8","since":2}"#);
    assert!(raised(&unrecorded, r#"{"$version":1}"#).unwrap_err().contains("describe_defaults"));
}

#[test]
fn retired_and_removed_fields_follow_the_version() {
    let schema = versioned(
        r#""version":3,"upgrade":false"#,
        r#"{"name":"old","type":"u8","retired":2,"removed":3,"default":"00"},
           {"name":"idle","type":"u8","retired":3,"default":"07"}"#,
    );
    let first = r#"{"$version":1,"old":1,"idle":2}"#;
    assert_eq!(encode(&schema, first).unwrap(), [1, 2, 1, 2]);
    assert_eq!(raised(&schema, first), Ok((vec![3, 1, 7], "".into())));
    assert!(raised(&schema, &first.replace(":1,\"idle", ":256,\"idle")).is_err());
    assert_eq!(encode(&schema, "{}").unwrap(), [3, 1, 7]);
    assert_eq!(encode(&schema, r#"{"$version":3,"idle":2}"#).unwrap(), [3, 1, 2]);
    assert_refused(&schema, r#"{"idle":2}"#, "readers would ignore it");
    assert_refused(&schema, r#"{"old":0}"#, "which version 3 removed");
}

#[test]
fn a_newer_version_keeps_its_tail() {
    let (schema, newer) = (Schema::of::<Job>(), [9, 4, 5, 6, 0xee, 0xff]);
    assert_eq!(encode(&schema, &json_of(&schema, &newer)).unwrap(), newer);
    assert_eq!(raised(&schema, &json_of(&schema, &newer)).unwrap().0, newer);
    assert_refused(&schema, r#"{"$version":2,"id":5,"retries":6,"$unknown":"ee"}"#, "above the");
    assert_refused(&schema, r#"{"$version":0,"id":5}"#, "1 or more, found 0, in $version");
    assert_refused(&schema, r#"{"$version":4294967296}"#, "does not fit u32");
}

#[test]
fn an_unknown_variant_cannot_pose_as_a_known_one() {
    let schema = Schema::from_json(
        r#"{"packline_schema":1,"root":{"ref":"E"},
            "types":{"E":{"open":true,"keeps_unknown":true,"enum":[{"tag":1,"name":"A"}]}}}"#,
    )
    .unwrap();
    assert_eq!(encode(&schema, r#"{"$unknown":"0a0b","$tag":9}"#).unwrap(), [9, 2, 10, 11]);
    assert_refused(&schema, r#"{"$tag":1,"$unknown":"09"}"#, r#"the known variant "A""#);
    assert_refused(&schema, r#"{"$tag":9}"#, r#""$unknown" is missing"#);
}

#[test]
fn an_opaque_field_comes_back_only_from_its_hex() {
    let fields =
        r#"{"name":"a","type":"u8"},{"name":"b","type":{"opaque":"X"}},{"name":"c","type":"u8"}"#;
    let (schema, payload) = (versioned(r#""version":2"#, fields), [1, 3, 1, 2, 3]);
    assert_eq!(encode(&schema, &json_of(&schema, &payload)).unwrap(), payload);
    assert!(raised(&schema, &json_of(&schema, &payload)).unwrap_err().contains("cannot be raised"));
    assert_refused(&schema, r#"{"a":1,"c":3,"$unknown":"02"}"#, r#"the opaque field "b""#);
    assert_refused(&crate::schema(r#"{"opaque":"X"}"#), "1", "describe");
}
