//! What `write_json` and `inspect` print.
#![allow(dead_code, reason = "these types are only described")]

use crate::{common::hex, json};
use packline::schema::{Schema, UnknownVariant, describe_as, inspect};
use packline::{Config, Describe, ErrorKind, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

fn of_value<T: Serialize + Describe>(value: T) -> String {
    json(&Schema::of::<T>(), &packline::encode(&value).unwrap(), &Config::new()).unwrap()
}

fn of_bytes<T: Describe>(bytes: &str) -> String {
    json(&Schema::of::<T>(), &hex(bytes), &Config::new()).unwrap()
}

#[test]
fn numbers_lose_nothing() {
    assert_eq!(
        of_value((u64::MAX, i128::MIN)),
        r#"[18446744073709551615,"-170141183460469231731687303715884105728"]"#
    );
    assert_eq!(of_value((0.1f32, -0.0, 1e-7, f64::NEG_INFINITY)), r#"[0.1,-0.0,1e-7,"-Infinity"]"#);
    assert_eq!(
        of_bytes::<(f32, f32, f64)>("00 00 c0 7f 01 00 c0 ff 01 00*5 f0 7f"),
        r#"["NaN","NaN:0xffc00001","NaN:0x7ff0000000000001"]"#
    );
}

#[test]
fn times_ids_and_collections() {
    assert_eq!(
        of_value(UNIX_EPOCH - Duration::from_millis(250)),
        r#"{"secs":-1,"nanos":750000000}"#
    );
    assert_eq!(of_value(uuid::Uuid::from_u128(0xab)), r#""00000000-0000-0000-0000-0000000000ab""#);
    assert_eq!(of_value(vec![0xa5u8; 70]), format!("\"{}\"", "a5".repeat(70)));
    assert_eq!(of_value(BTreeMap::from([((1u8, true), 'x')])), r#"[[[1,true],"x"]]"#);
    assert_eq!(of_bytes::<BTreeMap<String, u8>>("02 01 61 01 01 61 02"), r#"{"a":1,"a":2}"#);
    assert_eq!(of_value([Ok(1u8), Err(())]), r#"[{"Ok":1},{"Err":[]}]"#);
}

#[test]
fn nested_options_stay_apart() {
    #[derive(Describe)]
    struct Maybe(Option<u8>);
    assert_eq!(of_value([None, Some(None), Some(Some(1u8))]), "[null,[null],[1]]");
    assert_eq!(of_bytes::<[Option<Maybe>; 2]>("00 01 00"), "[null,[null]]");
}

#[derive(Describe)]
#[packline(version = 2)]
struct Order {
    events: Vec<Event>,
    #[packline(since = 2)]
    gift: bool,
}

#[derive(Describe)]
#[packline(open)]
enum Event {
    Placed,
    Moved(u8, u8),
    Noted {
        text: String,
    },
    #[packline(other)]
    Other(UnknownVariant),
}

#[test]
fn versions_and_variants() {
    assert_eq!(of_bytes::<Order>("01 01 00"), r#"{"$version":1,"events":[]}"#);
    assert_eq!(
        of_bytes::<Order>("03 03 00 01 ee"),
        r#"{"$version":3,"events":[],"gift":true,"$unknown":"ee"}"#
    );
    assert_eq!(
        of_bytes::<[Event; 4]>("00 00 01 02 05 06 02 01 00 09 02 0a 0b"),
        r#"["Placed",{"Moved":[5,6]},{"Noted":{"text":""}},{"$tag":9,"$unknown":"0a0b"}]"#
    );
}

#[test]
fn an_opaque_field_is_read_only_where_its_end_is_known() {
    struct Bitmap;
    describe_as!(Bitmap => opaque "bitmap");
    #[derive(Describe)]
    #[packline(version = 1)]
    struct Image(u8, Bitmap, u8);
    assert_eq!(of_bytes::<Image>("01 03 07 aa 08"), r#"{"$version":1,"0":7,"$unknown":"aa08"}"#);
    let found = inspect::<(u8, Bitmap)>(&[7, 0xaa]);
    let error = found.error().unwrap();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(1)));
    assert!(error.to_string().contains("bitmap"), "{error}");
}

#[test]
fn inspect_shows_all_before_the_fault() {
    let found = inspect::<Order>(&hex("02 07 01 02 03 02 68 69 07"));
    let expected = [
        "       0..2         . = version 2, 7 byte(s)",
        "       2..3         events = count 1",
        "       3..5         events[0] = Noted (tag 2)",
        "       5..8         events[0].Noted.text = \"hi\"",
        "error: invalid bool 0x07 at byte 8, in gift",
    ];
    assert_eq!(found.to_string().lines().collect::<Vec<_>>(), expected);
    let cut = inspect::<Vec<u8>>(&hex("05 aa bb"));
    assert_eq!(
        (&*cut.spans()[1].value, cut.error().unwrap().kind()),
        ("hex aabb", ErrorKind::Truncated)
    );
}

#[test]
fn text_cannot_act_on_a_terminal() {
    let text = "\"\\\n\t\r\0\x1b[2J\x7f\u{9b}\u{202e}\u{2028}é😀";
    let expected = r#""\"\\\n\t\u000d\u0000\u001b[2J\u007f\u009b\u202e\u2028é😀""#;
    assert_eq!(of_value(text), expected);
    assert_eq!(serde_json::from_str::<String>(expected).unwrap(), text);
    assert_eq!(inspect::<str>(&packline::encode(text).unwrap()).spans()[0].value, expected);
    assert_eq!(of_value(BTreeMap::from([("\x07", '\x1b')])), r#"{"\u0007":"\u001b"}"#);
}

#[test]
fn input_may_come_byte_by_byte_and_output_may_fail() {
    let schema = Schema::of::<(String, Vec<u8>, u16)>();
    let bytes = packline::encode(&("é", vec![1u8; 40], 300u16)).unwrap();
    let mut text = Vec::new();
    schema
        .write_json(std::io::BufReader::with_capacity(1, &bytes[..]), &mut text, &Config::new())
        .unwrap();
    assert_eq!(text, format!(r#"["é","{}",300]"#, "01".repeat(40)).as_bytes());
    let error = schema.write_json(&bytes[..], &mut [0; 9][..], &Config::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
}

#[test]
fn a_member_of_a_tuple_has_the_path_that_the_decoder_gives() {
    type Pairs = Vec<(u8, (bool, u8))>;
    let (schema, bytes) = (Schema::of::<Pairs>(), [1, 0, 7, 0]);
    assert_eq!(packline::decode::<Pairs>(&bytes).unwrap_err().path(), "[0].1.0");
    assert_eq!(json(&schema, &bytes, &Config::new()).unwrap_err().path(), "[0].1.0");
    let mut encoder = packline::schema::JsonEncoder::new(&schema, &b"[[0, [7, 0]]]"[..]);
    assert_eq!(encoder.encode_next().unwrap_err().path(), "[0].1.0");
}

#[test]
fn a_limit_at_the_end_of_a_body_is_not_taken_for_a_short_body() {
    #[derive(Debug, Default, Serialize, packline::Deserialize, Describe)]
    #[packline(version = 1)]
    struct Marks([(); 2]);
    #[derive(Describe)]
    #[packline(version = 2, describe_defaults)]
    struct Holder(#[packline(since = 2)] Marks);

    let config = Config::new().with_max_empty_elements(1);
    assert_eq!(config.decode::<Marks>(&[1, 0]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let error = json(&Schema::of::<Marks>(), &[1, 0], &config).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    // Recorded defaults are checked under such a limit.
    let schema = Schema::of::<Holder>();
    assert_eq!(Schema::from_json(schema.to_json()).unwrap(), schema);
}
