//! A program written against release 0.1.

mod attributes;
mod buffers;
mod evolution;
mod fields;
mod functions;
mod hand_written;
mod schemas;
mod serde_bridge;
mod std_types;
mod streams;
mod traits;

use packline::schema::{Describe, Schema};
use packline::{DeserializeOwned, Serialize};
use std::{env, fmt::Debug, fs, io::Write, path::Path, path::PathBuf};

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data/0.1").join(name)
}

/// The file that the release wrote, where today's code writes `today`.
fn stored(name: &str, today: &[u8]) -> Vec<u8> {
    let path = path_of(name);
    if env::var_os("COMPAT_RECORD").is_some() && !path.exists() {
        fs::File::create_new(&path).unwrap().write_all(today).unwrap();
    }
    fs::read(&path).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The same, for bytes that must not change.
fn unchanged(name: &str, today: &[u8]) -> Vec<u8> {
    let released = stored(name, today);
    assert_eq!(today, released, "{name} is written differently");
    released
}

/// Holds a value against its stored payload and schema. Not every type has `PartialEq`.
fn check_stored<T: Serialize + DeserializeOwned + Describe + Debug>(name: &str, value: &T) {
    let payload = unchanged(&format!("{name}.bin"), &packline::encode(value).unwrap());
    let read: T = packline::decode(&payload).unwrap();
    assert_eq!(format!("{read:?}"), format!("{value:?}"));

    let file = format!("{name}.json");
    let schema = stored(&file, Schema::of::<T>().to_json().as_bytes());
    let report = packline::schema::compare(&Schema::from_json(schema).unwrap(), &Schema::of::<T>());
    assert_eq!(report.findings(), [], "{file}");
    packline::schema::assert_compatible::<T>(path_of(&file));

    // A type with an opaque field has no JSON.
    let mut json = Vec::new();
    let shown = Schema::of::<T>().write_json(&payload[..], &mut json, &packline::Config::new());
    let file = format!("{name}.value.json");
    if shown.is_ok() && env::var_os("COMPAT_RECORD").is_some() || path_of(&file).exists() {
        unchanged(&file, &json);
    }
}

#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    packline::Serialize,
    packline::Deserialize,
    packline::Fields,
    packline::Describe,
    serde::Serialize,
    serde::Deserialize,
)]
struct Order {
    id: u64,
    buyer: String,
    items: Vec<Item>,
    gift: Option<Item>,
}

#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    packline::Serialize,
    packline::Deserialize,
    packline::Fields,
    packline::Describe,
    serde::Serialize,
    serde::Deserialize,
)]
struct Item {
    name: String,
    count: u8,
}

fn order() -> Order {
    let item = |name: &str, count| Item { name: name.into(), count };
    Order {
        id: 300,
        buyer: "Zoë".into(),
        items: vec![item("tea", 2), item("jam", 1)],
        gift: Some(item("cup", 1)),
    }
}

fn order_bytes() -> Vec<u8> {
    packline::encode(&order()).unwrap()
}

#[test]
fn a_plain_struct() {
    check_stored("order", &order());
}
