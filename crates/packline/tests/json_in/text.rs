//! JSON as people and their tools save it.

use crate::all_of;
use packline::schema::{JsonEncoder, Schema};

fn encode(json: &[u8]) -> Result<Vec<Vec<u8>>, String> {
    all_of(JsonEncoder::new(&Schema::of::<(u8, String)>(), json)).map_err(|it| it.to_string())
}

#[test]
fn line_ends_blank_lines_and_byte_order_marks_change_nothing() {
    for json in [
        "[1,\"é\"]\n[2,\"\"]",
        "\u{feff}[1,\"\\u00e9\"]\r\n\u{feff}[2,\"\"]\r\n",
        "[1,\"é\"]\r[2,\"\"]\r",
        "\n  \n\t[1,\"é\"]  \n \n[2,\"\"]\n\n\n",
        "[\n  1.0,\n  \"é\"\n]\n[\n  2e0\n  ,\"\"]",
    ] {
        assert_eq!(
            encode(json.as_bytes()),
            Ok(vec![vec![1, 2, 0xc3, 0xa9], vec![2, 0]]),
            "{json:?}"
        );
    }
    assert_eq!(encode(b" \n"), Ok(vec![]));
}

#[test]
fn what_is_not_json_gets_its_place_and_cause() {
    for (json, message) in [
        (&b"[1,\"a\",]"[..], "line 1, column 8: not JSON, at \"]\": Trailing commas"),
        (b"// exported\n[1,\"a\"]", "line 1, column 1: not JSON, at \"//\": JSON has no comments"),
        (b"```json\n[1,\"a\"]\n```", "remove the code fence"),
        (b"[NaN,\"a\",]", "line 1, column 10: not JSON"),
        (b"[1,'a']", "straight double quotes"),
        ("[1,\u{201c}a\u{201d}]".as_bytes(), "straight double quotes"),
        (
            "[1,\u{a0}\"a\"]".as_bytes(),
            "column 4: not JSON, at \"\u{a0}\\\"a\\\"]\": U+00A0 cannot",
        ),
        (b"[1,\"a\tb\"]", "U+0009 cannot stand here"),
        (b"[1,\"a\nb\"]", "line 1, column 4: not JSON: a string has no closing quote"),
        (b"[1,\"a\"],\n[2,\"b\"]", "line 1, column 8: not JSON: \",\" follows a whole value"),
        (b"[1,\"a\"\n[2,\"b\"]", "in the value that starts on line 1"),
        (b"[1,\"a\"]\n[2,\n", "the input ends inside the value that starts on line 2"),
        (b"[1,\"a\"]\n[2,\"\xe9\"]", "line 2: not UTF-8 text"),
        (b"\xff\xfe[\x001\x00", "line 1: not UTF-8 text"),
        (b"[\x001\x00", "line 1: not UTF-8 text"),
    ] {
        let found = encode(json).unwrap_err();
        assert!(found.contains(message), "{}: {found}", json.escape_ascii());
    }
}

#[test]
fn a_number_is_never_read_as_several() {
    for json in ["007", "1 000", "1,000", "1-2", "1.000.000"] {
        assert!(all_of(JsonEncoder::new(&Schema::of::<i32>(), json.as_bytes())).is_err(), "{json}");
    }
}

#[test]
fn the_next_line_is_read_after_an_error() {
    let schema = Schema::of::<u8>();
    let mut encoder = JsonEncoder::new(&schema, &b"256\n1 2\nx 3\n\n4"[..]);
    (0..3).for_each(|_| assert!(encoder.encode_next().is_err()));
    assert_eq!(encoder.encode_next().unwrap(), Some(&[4][..]));
    assert_eq!(encoder.line(), 5);
}

#[derive(packline::Describe)]
#[allow(dead_code, reason = "it is only described")]
struct Item {
    id: u8,
}

fn items(json: &str) -> Result<Vec<u8>, String> {
    let all = all_of(JsonEncoder::new(&Schema::of::<Item>(), json.as_bytes()));
    all.map(|payloads| payloads.concat()).map_err(|error| error.to_string())
}

#[test]
fn records_may_be_in_arrays() {
    for json in [
        r#"[{"id":1},{"id":2}]"#,
        "\u{feff}[\r\n  {\"id\": 1}\r\n  ,\r\n  {\r\n\"id\": 2}\r\n]\r\n",
        "[]\n[{\"id\":1}]\n[ ]\n{\"id\":2}",
    ] {
        assert_eq!(items(json), Ok(vec![1, 2]), "{json:?}");
    }
    for (json, message) in [
        ("[{\"id\":1},\n{\"id\":256}]", "line 2, column 7: 256 does not fit u8, in id"),
        ("[{\"id\":1},\n{\"id\":2}\n", "the input ends inside the value that starts on line 1"),
        (r#"[{"id":1},]"#, r#"a comma comes before "]""#),
        (r#"[{"id":1} {"id":2}]"#, r#"a comma or "]" must follow"#),
        (r#"[{"id":1},,{"id":2}]"#, "not JSON"),
        (r#"[,{"id":1}]"#, "not JSON"),
        (r#"[{"id":1}]]"#, "follows a whole value"),
        (r#"[[{"id":1}]]"#, "expected an object, found an array of 1"),
    ] {
        let found = items(json).expect_err(json);
        assert!(found.contains(message), "{json}: {found}");
    }
}
