//! serde_json's `Value`.

use packline::ErrorKind::{Invalid, NonCanonical, Unsupported};
use packline::{Config, encode};
use serde_json::{Map, Number, Value, json};

use crate::common::{
    CANONICAL, assert_fails, assert_limit, assert_refused, assert_wire, failure, on_stack,
};
use crate::{assert_survive, read_as};

#[test]
fn a_value_is_a_tag_and_its_content() {
    assert_wire(json!({"aa": [1, -1], "b": null}), "07 02 01 62 00 02 61 61 06 02 02 01 03 01");
    assert_wire(json!([true, "a", 1.0]), "06 03 01 01 05 01 61 04 00*6 f0 3f");
    assert_wire(Number::from(300), "02 ac 02");
    assert_wire(Map::from_iter([("a".into(), Value::Null)]), "01 01 61 00");
    assert_survive([json!({}), json!([]), json!(""), json!({"": {"\0": [[]]}})]);
}

#[test]
fn numbers_are_exact() {
    let floats = [f64::MAX, f64::MIN_POSITIVE, 5e-324, 0.1 + 0.2, -0.0, 1e15];
    assert_survive(floats.map(Value::from));
    assert_survive([json!(u64::MAX), json!(i64::MIN), json!(0), json!((1u64 << 53) + 1)]);
    assert!(read_as::<Value>(&json!(1.0)).unwrap().is_f64());
}

#[test]
fn bytes_that_are_no_json_are_invalid() {
    for bytes in
        ["09", "01 02", "03 00", "03 02", "04 00*6 f0 7f", "04 00*6 f8 7f", "08 02 30 31", "08 00"]
    {
        assert_refused::<Value>(bytes, Invalid);
    }
    assert_refused::<Number>("05 00", Invalid);
    assert_eq!(assert_refused::<Value>("07 01 00 06 01 09", Invalid).path(), "[0].value[0]");
    let unsorted = [7, 2, 1, b'b', 0, 1, b'a', 0];
    assert_fails(CANONICAL.decode::<Value>(&unsorted), NonCanonical, "not sorted");
}

/// A program with serde_json's `arbitrary_precision` writes these. Either build may run this test.
#[test]
fn a_number_as_text_is_kept_or_refused() {
    let spelt = ["19.90", "1e3", "1E3", "1e+03", "10e-1", "-0", "0.10000000000000001", "1e20"];
    for text in spelt.into_iter().chain(["100000000000000000000", "8.533e+68"]) {
        let (read, wanted) = (read_as::<Value>(&(8u8, text)), text.parse::<f64>().ok());
        assert_eq!(read.unwrap().as_f64(), wanted, "{text}");
    }
    let large = ["18446744073709551617", "1e400", "1E+400", "6e+666666666666", "-6e666666666666"];
    for text in ["0.1234567890123456789012", "6e-666666666666"].into_iter().chain(large) {
        let outcome = read_as::<Value>(&(8u8, text));
        if Number::from_u128(u128::MAX).is_some() {
            assert_eq!(outcome.unwrap(), text.parse::<Value>().unwrap());
        } else {
            assert_fails(outcome, Unsupported, "arbitrary_precision");
        }
    }
    let price: Value = r#"{"price":19.90}"#.parse().unwrap();
    assert_eq!(read_as::<Value>(&price).unwrap(), price);
    for text in ["6e+666666666666x", "1e+400 ", " 1", "1.", "-", "+1", "[1]"] {
        assert_fails(read_as::<Value>(&(8u8, text)), Invalid, "no JSON number");
    }
    assert_eq!(read_as::<Value>(&(8u8, "15")).unwrap(), 15);
    assert_fails(CANONICAL.decode::<Value>(b"\x08\x0215"), NonCanonical, "need not be");
}

#[test]
fn a_value_keeps_to_the_limits() {
    on_stack(2, || {
        let nest = |depth| {
            (0..depth).fold(Value::Null, |inner, level| match level % 2 {
                0 => Value::Array(vec![inner]),
                _ => Value::Object(Map::from_iter([("k".into(), inner)])),
            })
        };
        assert_eq!(read_as::<Value>(&nest(128)).unwrap(), nest(128));
        assert_limit(failure(encode(&nest(129))), "max_depth");
        assert_limit(failure(packline::decode::<Value>(&[6, 1].repeat(100_000))), "max_depth");
    });
    let nulls = encode(&Value::Array(vec![Value::Null; 100])).unwrap();
    assert_limit(failure(Config::new().with_max_alloc(1000).decode::<Value>(&nulls)), "max_alloc");
}
