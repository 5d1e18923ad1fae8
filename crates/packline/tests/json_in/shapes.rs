//! Structs, enums, options and collections.

use crate::{assert_encodes, assert_inverse, assert_refused, encode, schema};
use packline::schema::Schema;
use packline::{Describe, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Describe)]
struct Order {
    id: u64,
    states: Vec<State>,
    note: Option<String>,
}

#[derive(Serialize, Describe)]
enum State {
    New,
    Paid(u32),
    Sent { by: char, parcels: (u8, u8) },
}

#[test]
fn fields_match_by_name() {
    let json =
        r#"{"note":null,"states":["New",{"Paid":3},{"Sent":{"parcels":[1,2],"by":"x"}}],"id":7}"#;
    let states = vec![State::New, State::Paid(3), State::Sent { by: 'x', parcels: (1, 2) }];
    assert_encodes(json, Order { id: 7, states, note: None });
}

#[test]
fn an_error_has_its_line_column_and_path() {
    let json = "{\"id\": 1, \"note\": \"\",\n \"states\": [\"New\",\n  {\"Sent\": {\"by\": \"é\", \"parcels\": [1, 256]}}]}";
    let error = encode(&Schema::of::<Order>(), json).unwrap_err();
    assert_eq!(error.path(), "states[1].Sent.parcels.1");
    assert!(error.to_string().starts_with("line 3, column 39: 256 does not fit u8"), "{error}");
}

#[test]
fn a_field_or_variant_that_is_wrong_is_named() {
    for (json, part) in [
        (r#"{"id":1,"note":""}"#, r#"the field "states" is missing"#),
        (r#"{"Id":1}"#, r#"column 2: unknown field "Id" (known: id, states, note)"#),
        (r#"{"id":1,"i\u0064":1}"#, r#"twice: "id" also has a value at line 1, column 7"#),
        (r#"{"$version":1}"#, "unknown field"),
        (r#"{"\u001b[2J":1}"#, r#"unknown field "\u001b[2J""#),
    ] {
        assert_refused(&Schema::of::<Order>(), json, part);
    }
    for (json, part) in [
        (r#""new""#, r#"unknown variant "new" (known: New, Paid, Sent)"#),
        (r#""Paid""#, r#"expected {"Paid": fields}"#),
        (r#"{"New":[]}"#, "it has no fields"),
        (r#"{"Paid":1,"New":2}"#, "whose only key"),
        ("0", "a variant's name"),
        (r#"{"$tag":9,"$unknown":""}"#, "takes no unknown variants"),
    ] {
        assert_refused(&Schema::of::<State>(), json, part);
    }
    assert_refused(&Schema::of::<(u8, u8)>(), "[1,2,3]", "an array of 2, found an array of 3");
    assert_refused(&Schema::of::<Result<u8, u8>>(), r#"{"ok":1}"#, r#"{"Ok": value}"#);
}

#[test]
fn nested_options_stay_apart() {
    assert_inverse(vec![None, Some(None), Some(Some(vec![Some(()), None]))]);
    assert_refused(&Schema::of::<Option<Option<u8>>>(), "1", "in an array of one");
}

#[test]
fn an_option_that_is_left_out_is_none() {
    #[derive(Serialize, Describe)]
    struct Note(Option<u8>);
    #[derive(Serialize, Describe)]
    #[packline(version = 2)]
    struct Job {
        note: Note,
        #[packline(since = 2)]
        owner: Option<String>,
        #[packline(since = 2, default = "three")]
        retries: Option<u8>,
    }
    #[allow(dead_code, reason = "only a decoder calls it")]
    fn three() -> Option<u8> {
        Some(3)
    }

    assert_encodes(r#"{"id":1,"states":[]}"#, Order { id: 1, states: vec![], note: None });
    assert_encodes(r#"{"retries":1}"#, Job { note: Note(None), owner: None, retries: Some(1) });
    // It could mean `None` or the default.
    assert_refused(&Schema::of::<Job>(), "{}", r#""retries", of version 2 on, is missing"#);
}

#[cfg(feature = "serde_json")]
#[test]
fn an_optional_json_value_is_that_value() {
    use serde_json::{Value, json};

    #[derive(Serialize, Describe)]
    struct Extra(Option<Value>);

    let values = [json!(["red"]), json!([]), json!([null]), json!("red"), json!("null"), json!(7)];
    for value in values.into_iter().chain([json!({"a": "$null"}), json!(["$null"])]) {
        assert_encodes(&value.to_string(), Some(&value));
        assert_encodes(&value.to_string(), Some(Extra(Some(value.clone()))));
        assert_inverse(Some(value));
    }
    assert_encodes(r#"[null, "$null"]"#, [None, Some(Value::Null)]);
    let held = [None, Some(json!(null)), Some(json!("$null")), Some(json!("$$null"))];
    assert_inverse((json!("$null"), held.clone(), None::<Extra>, held.map(|it| Some(Extra(it)))));
}

#[test]
fn keys_are_sorted_by_their_bytes() {
    assert_encodes(r#"{"aa":1,"c":2,"b":3}"#, BTreeMap::from([("aa", 1u8), ("b", 3), ("c", 2)]));
    let numbers = BTreeMap::from([(129u16, true), (256, false)]);
    assert_encodes("[[129,true],[256,false]]", numbers.clone());
    assert_encodes(r#"{"129":true,"256":false}"#, numbers);
    assert_encodes(r#""030102""#, BTreeSet::from([1u8, 2, 3]));
    for (root, json, bytes) in [
        (r#"{"ordered_set":"u16"}"#, "[3,1,2]", [3, 3, 1, 2]),
        (r#"{"ordered_set":"u8"}"#, r#""030102""#, [3, 3, 1, 2]),
        (r#"{"multiset":"u16"}"#, "[2,1,2]", [3, 1, 2, 2]),
        (r#"{"multiset":"u8"}"#, r#""020102""#, [3, 1, 2, 2]),
    ] {
        assert_eq!(encode(&schema(root), json).unwrap(), bytes, "{root}");
    }
}

#[test]
fn a_repeated_key_is_refused_however_it_is_spelt() {
    for (root, json) in [
        (r#"{"map":["string","u8"]}"#, r#"{"a":1,"b":2,"\u0061":1}"#),
        (r#"{"ordered_map":["u64","u8"]}"#, r#"[[10,1],[2,2],["10",3]]"#),
        (r#"{"set":{"set":"u16"}}"#, "[[1,2],[2,1]]"),
        (r#"{"set":"f32"}"#, "[16777216,16777217]"),
        (r#"{"set":{"tuple":[]}}"#, "[[],[]]"),
        (r#"{"ordered_set":"u8"}"#, r#""010201""#),
    ] {
        assert_refused(&schema(root), json, "a key is there twice");
    }
}
