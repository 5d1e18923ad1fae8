//! Reading and writing schema files.
#![allow(dead_code, reason = "these types are only described")]

use crate::{common::hex, file, json};
use packline::schema::{Schema, Unknown, UnknownVariant, compare};
use packline::{Config, Describe};
use std::collections::{BTreeMap, BinaryHeap, HashSet};
use std::time::{Duration, SystemTime};

/// Users have committed files like this one. Never edit it: a new format gets a file of its own.
const FORMAT_1: &str = include_str!("format-1.json");

#[derive(Describe)]
#[packline(version = 3)]
struct Order {
    r#type: (Id<u64>, Id<uuid::Uuid>),
    #[packline(retired = 2, removed = 4)]
    price: Result<f32, f64>,
    events: Vec<Event>,
    #[packline(skip)]
    cache: std::fs::File,
    next: Option<Box<Order>>,
    #[packline(since = 2)]
    sorted: BTreeMap<char, HashSet<i8>>,
    #[packline(since = 2)]
    ordered: indexmap::IndexMap<std::ffi::CString, indexmap::IndexSet<bool>>,
    #[packline(since = 2)]
    heaps: [BinaryHeap<u128>; 2],
    #[packline(since = 3)]
    code: arrayvec::ArrayString<4>,
    #[packline(since = 3, with = "big_endian")]
    port: Option<u16>,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Describe)]
struct Id<T>(T);

#[derive(Describe)]
#[packline(open)]
enum Event {
    Placed,
    #[packline(index = 5)]
    Paid(#[packline(fixed)] std::num::NonZeroI64),
    Sent {
        at: SystemTime,
        within: Duration,
    },
    #[packline(other)]
    Other(UnknownVariant),
}

#[test]
fn format_1_is_read_and_written_exactly() {
    let stored = Schema::from_json(FORMAT_1).unwrap();
    assert_eq!(stored.to_json(), FORMAT_1.replace('\r', ""));
    assert_eq!(packline::schema::compare(&stored, &Schema::of::<Order>()).findings(), []);
}

#[test]
fn the_example_in_the_spec_holds() {
    let spec = include_str!("../../../../spec/schema-files.md").replace('\r', "");
    let (text, rest) = spec.split_once("```json\n").unwrap().1.split_once("```").unwrap();
    let quoted: Vec<_> = rest.split('`').collect();
    let schema = Schema::from_json(text).unwrap();
    assert_eq!(schema.to_json(), text);
    assert_eq!(json(&schema, &hex(quoted[1]), &Config::new()).unwrap(), quoted[3]);
}

#[test]
fn encoding_line_ends_and_key_order_mean_nothing() {
    let marked = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    let mut value: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    value.sort_all_objects();
    assert!(value.to_string().contains(r#""since":2,"type""#), "the order should differ");
    let forms: [Vec<u8>; 4] = [
        marked.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        value.to_string().into(),
    ];
    for form in forms {
        assert_eq!(Schema::from_json(form).unwrap(), Schema::from_json(FORMAT_1).unwrap());
    }
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, cause: &str) {
    let message = Schema::from_json(contents).unwrap_err().to_string();
    assert!(message.contains(cause), "`{message}` should say `{cause}`");
    assert!(!message.contains(char::is_control), "{message:?}");
}

#[test]
fn other_files_are_refused() {
    assert_refused("", "not JSON");
    assert_refused("<<<<<<< HEAD", "line 1");
    assert_refused("[".repeat(100_000), "not JSON");
    assert_refused("[]", "expected an object");
    assert_refused("{}", "not a schema file");
    assert_refused(r#"{"packline_schema":3,"new":0}"#, "has format 3");
    assert_refused(r#"{"packline_schema":1}"#, "`root` is missing");
    assert_refused(b"{\xff}", "not UTF-8");
    assert_refused(b"\xff\xfe{", "not UTF-8");
    assert_refused(b"\xff\xfe\x00\xd8", "not UTF-8");
}

#[test]
fn malformed_types_are_refused() {
    for (root, cause) in [
        (r#""u24""#, r#"in root: unknown type "u24""#),
        (r#""\u001b[2J""#, r#"unknown type "\u001b[2J""#),
        (r#"{"list":"u8"}"#, r#"unknown kind of type "list""#),
        (r#"{"array":"u8"}"#, "`len` is missing"),
        (r#"{"array":"u8","len":-1}"#, "in root.len: expected an unsigned 64-bit integer"),
        (r#"{"seq":"u8","len":1}"#, r#"unexpected key "len""#),
        (r#"{"seq":"u8","s\u0065q":"u16"}"#, r#"in line 1: the key "seq" is there twice"#),
        (r#"{"map":["u8"]}"#, "expected two types"),
        (r#"{"bounded":"u8","max":1}"#, "only a string or a seq"),
        (r#"{"opaque":"a\nb"}"#, "expected a name"),
        (r#"{"seq":{"ref":"Gone"}}"#, "in root: dangling reference: `Gone`"),
    ] {
        assert_refused(file(root, ""), cause);
    }
    assert_refused(file(&format!(r#"{{"opaque":"{}"}}"#, "a".repeat(4097)), ""), "longer than");
    crate::schema(r#"{"opaque":"}\":{\\"}"#, "");
}

#[test]
fn malformed_definitions_are_refused() {
    let field = |version: &str, rest: &str| {
        format!(r#"{{{version}"struct":[{{"name":"a","type":{rest}}}]}}"#)
    };
    let variants = |second: &str| format!(r#"{{"enum":[{{"tag":0,"name":"X"}},{second}]}}"#);
    for (definition, cause) in [
        ("{}".into(), "in A: expected the key `struct` or `enum`"),
        (r#"{"struct":[]},"A":{"enum":[]}"#.into(), r#"the key "A" is there twice"#),
        (r#"{"version":0,"struct":[]}"#.into(), "versions start at 1"),
        (field("", r#""u8","sinse":2"#), r#"in A.struct[0]: unexpected key "sinse""#),
        (field("", r#""u8","since":2"#), "need a struct with a `version`"),
        (field(r#""version":3,"#, r#""u8","since":2,"retired":2"#), "must rise"),
        (field(r#""version":1,"#, r#""u8","since":3"#), "ahead of its struct's"),
        (field("", r#""u8"},{"name":"a","type":"u8""#), "the field `a` is there twice"),
        (field("", r#""u8"},{"name":"$version","type":"u8""#), "reserved"),
        (field("", r#"{"ref":"B"}"#), "in A.a: dangling reference: `B`"),
        (field("", r#"{"ref":"A"}"#), "in A: cyclic definition"),
        (
            field("", r#"{"tuple":[{"ref":"B"}]}"#)
                + r#","B":"#
                + &field("", r#"{"array":{"ref":"A"},"len":1}"#),
            "cyclic definition",
        ),
        (variants(r#"{"tag":0,"name":"Y"}"#), "the tag `0` is there twice"),
        (variants(r#"{"tag":1,"name":"X"}"#), "the variant `X` is there twice"),
        (variants(r#"{"tag":4294967296,"name":"Y"}"#), "unsigned 32-bit"),
    ] {
        assert_refused(file(r#"{"ref":"A"}"#, &format!(r#""A":{definition}"#)), cause);
    }
}

#[test]
fn a_file_with_one_character_changed_is_refused_or_usable() {
    let (golden, mut loaded) = (Schema::of::<Order>(), 0);
    for (at, _) in FORMAT_1.match_indices(|letter: char| letter.is_ascii_alphanumeric()) {
        let mut text = FORMAT_1.as_bytes().to_vec();
        text[at] ^= 1;
        let Ok(schema) = Schema::from_json(text) else { continue };
        loaded += 1;
        assert_ne!(schema, golden, "the change at {at} is lost");
        assert_eq!(Schema::from_json(schema.to_json()).unwrap(), schema);
        let report = compare(&golden, &schema);
        assert_eq!(report.is_compatible(), !report.to_string().contains("BREAK"));
    }
    assert!(loaded > 50, "{loaded}");
}
