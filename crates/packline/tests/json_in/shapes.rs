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
    assert_eq!(error.path(), "states[1].Sent.parcels[1]");
    assert!(error.to_string().starts_with("line 3, column 39: 256 does not fit u8"), "{error}");
}

#[test]
fn a_field_or_variant_that_is_wrong_is_named() {
    for (json, part) in [
        (r#"{"id":1,"states":[]}"#, r#"the field "note" is missing"#),
        (r#"{"Id":1}"#, r#"column 2: unknown field "Id" (known: id, states, note)"#),
        (r#"{"id":1,"i\u0064":1}"#, r#"twice: "id" also has a value at line 1, column 7"#),
        (r#"{"$version":1}"#, "unknown field"),
        (r#"{"\u001b[2J":1}"#, r#"unknown field "\u001b[2J""#),
        (r#"[{"id":1}]"#, "expected an object, found an array of 1; if those are records"),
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
