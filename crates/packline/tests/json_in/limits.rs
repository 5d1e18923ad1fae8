//! What encodes must decode, and no input exhausts the stack.

use crate::{all_of, encode, schema};
use packline::schema::{JsonEncoder, Schema};
use packline::{Config, Describe, Deserialize, ErrorKind};

#[derive(Deserialize, Describe)]
#[allow(dead_code, reason = "only decoded")]
enum Tree {
    Leaf,
    Boxed(Box<Tree>),
    Many(Vec<Tree>),
}

#[test]
fn depth_is_counted_as_the_rust_type_counts_it() {
    let schema = Schema::of::<Vec<Tree>>();
    for (lists, boxes) in [(0, 127), (0, 128), (127, 0), (128, 0), (60, 67), (60, 68)] {
        let (open, close) = (r#"{"Many":["#.repeat(lists), "]}".repeat(lists));
        let inner = format!(r#"{}"Leaf"{}"#, r#"{"Boxed":"#.repeat(boxes), "}".repeat(boxes));
        let payload = [vec![1], [2, 1].repeat(lists), vec![1; boxes], vec![0]].concat();
        let decoded = packline::decode::<Vec<Tree>>(&payload).map(|_| payload);
        let encoded = encode(&schema, &format!("[{open}{inner}{close}]"));
        assert_eq!(decoded.is_ok(), lists + boxes < 128);
        assert_eq!(encoded.map_err(|it| it.kind()), decoded.map_err(|it| it.kind()));
    }
}

#[test]
fn deep_json_and_long_chains_of_types_are_errors() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_eq!(encode(&schema(r#""json""#), &deep).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let link =
        |n| format!(r#""T{n}":{{"struct":[{{"name":"0","type":{{"ref":"T{}"}}}}]}},"#, n + 1);
    let links: String = (0..20_000).map(link).collect();
    let types = format!(r#"{{{links}"T20000":{{"struct":[]}}}}"#);
    let chain = format!(r#"{{"packline_schema":1,"root":{{"ref":"T0"}},"types":{types}}}"#);
    let error = encode(&Schema::from_json(chain).unwrap(), "{}").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn each_limit_is_named() {
    let config = Config::new().with_max_empty_elements(2).with_max_alloc(400);
    for (root, json, limit) in [
        (r#"{"seq":{"tuple":[]}}"#, "[[],[],[]]".into(), "max_empty_elements"),
        (r#"{"batch":{"tuple":[]}}"#, "[[],[],[]]".into(), "max_empty_elements"),
        (r#""string""#, format!("{:?}", "a".repeat(500)), "max_alloc"),
        (r#"{"seq":"u16"}"#, format!("[{}0]", "0,\n".repeat(500)), "max_alloc"),
    ] {
        let schema = schema(root);
        let error =
            all_of(JsonEncoder::new(&schema, json.as_bytes()).with_config(config)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::LimitExceeded && error.to_string().contains(limit),
            "{error}"
        );
    }
}
