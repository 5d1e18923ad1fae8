//! The defaults that a schema records, by itself and with `describe_defaults`.
#![allow(dead_code, reason = "these types are only described")]

use packline::Describe;
use packline::schema::{Schema, compare};

fn port() -> u16 {
    300
}

mod doubled {
    use packline::{Encoder, Result, Sink};

    pub fn serialize<S: Sink>(value: &u8, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&(*value, *value))
    }
}

#[derive(Describe)]
#[packline(version = 2, describe_defaults)]
struct Job<T> {
    id: u8,
    #[packline(retired = 2, fixed, default = "port")]
    old_port: u16,
    #[packline(since = 2, default = "port")]
    port: u16,
    #[packline(since = 2)]
    extra: (T, ()),
    #[packline(since = 2, with = "doubled")]
    twice: u8,
    #[packline(since = 2, columns)]
    rows: Vec<u8>,
}

#[test]
fn each_default_is_recorded_as_its_field_would_write_it() {
    let schema = Schema::of::<Job<f32>>();
    let file: serde_json::Value = serde_json::from_str(&schema.to_json()).unwrap();
    let job = &file["types"]["Job"];
    let fields = job["struct"].as_array().unwrap();
    let defaults: Vec<_> = fields.iter().map(|field| field["default"].as_str()).collect();
    assert_eq!(defaults[0], None);
    assert_eq!(defaults[1..], ["2c01", "ac02", "00000000", "0000", "0100"].map(Some));
    assert_eq!((&file["packline_schema"], &job["upgrade"]), (&2.into(), &false.into()));
    assert_eq!(Schema::from_json(schema.to_json()).unwrap(), schema);
}

#[test]
fn a_changed_default_or_upgrade_is_a_notice() {
    #[derive(Describe)]
    #[packline(version = 2, describe_defaults)]
    struct Zero(#[packline(since = 2)] u16);
    #[derive(Describe)]
    #[packline(version = 2, describe_defaults, upgrade = "never_called")]
    struct Upgraded(#[packline(since = 2, default = "port")] u16);

    let silent = r#""Silent":{"version":2,"struct":[{"name":"0","type":"u16","since":2}]}"#;
    let silent = crate::schema(r#"{"ref":"Silent"}"#, silent);
    assert!(compare(&silent, &Schema::of::<Upgraded>()).findings().is_empty());
    let report = compare(&Schema::of::<Zero>(), &Schema::of::<Upgraded>());
    let changes: Vec<_> = report.findings().iter().map(|it| (it.path(), it.change())).collect();
    assert_eq!(
        changes,
        [("Upgraded", "`upgrade` is added"), ("Upgraded.0", "the default changes")]
    );
    assert!(report.is_compatible());
}

#[test]
fn without_the_attribute_only_constant_defaults_are_recorded() {
    /// Has neither `Default` nor `Serialize`.
    #[derive(Describe)]
    struct Own(u8);
    #[derive(Describe)]
    #[packline(version = 2, upgrade = "never_called")]
    struct Job<T> {
        id: u8,
        #[packline(since = 2)]
        note: Option<T>,
        #[packline(since = 2, fixed)]
        hash: u16,
        #[packline(since = 2, columns)]
        rows: Vec<T>,
        #[packline(since = 2)]
        own: (u8, Box<T>),
        #[packline(since = 2, default = "port")]
        port: u16,
        #[packline(since = 2, with = "doubled", describe = "(u8, u8)")]
        twice: u8,
        #[packline(since = 2, columns)]
        two_rows: [u8; 2],
    }

    let schema = Schema::of::<Job<Own>>();
    let file: serde_json::Value = serde_json::from_str(&schema.to_json()).unwrap();
    let job = &file["types"]["Job"];
    let fields = job["struct"].as_array().unwrap();
    let defaults: Vec<_> = fields.iter().map(|field| field["default"].as_str()).collect();
    assert_eq!(defaults, [None, Some("00"), Some("0000"), Some("0100"), None, None, None, None]);
    assert_eq!(job["upgrade"], true);
    assert_eq!(Schema::from_json(schema.to_json()).unwrap(), schema);
}

#[test]
fn a_struct_without_a_history_stays_in_format_1() {
    #[derive(Describe)]
    #[packline(version = 1)]
    struct First(u8);

    assert!(Schema::of::<First>().to_json().contains("\"packline_schema\": 1"));
}

#[test]
fn a_file_may_have_a_higher_format_than_it_needs() {
    let schema = Schema::from_json(r#"{"packline_schema":2,"root":"u32"}"#);
    assert_eq!(schema, Ok(Schema::of::<u32>()));
}
