//! `describe_defaults`.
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
    #[packline(version = 2)]
    struct Silent(#[packline(since = 2)] u16);
    #[derive(Describe)]
    #[packline(version = 2, describe_defaults)]
    struct Zero(#[packline(since = 2)] u16);
    #[derive(Describe)]
    #[packline(version = 2, describe_defaults, upgrade = "never_called")]
    struct Upgraded(#[packline(since = 2, default = "port")] u16);

    assert!(Schema::of::<Silent>().to_json().contains("\"packline_schema\": 1"));
    assert!(compare(&Schema::of::<Silent>(), &Schema::of::<Upgraded>()).findings().is_empty());
    let report = compare(&Schema::of::<Zero>(), &Schema::of::<Upgraded>());
    let changes: Vec<_> = report.findings().iter().map(|it| (it.path(), it.change())).collect();
    assert_eq!(
        changes,
        [("Upgraded", "`upgrade` is added"), ("Upgraded.0", "the default changes")]
    );
    assert!(report.is_compatible());
}
