//! A program written against release 0.2.

mod attributes;
mod batches;
mod containers;
mod frames;
mod logs;
mod other_crates;
mod rows;
mod schemas;
mod serde_bridge;
mod serial;

use packline::schema::{Describe, Schema};
use packline::{DeserializeOwned, Serialize};
use std::{env, fmt::Debug, fs, io::Write, path::Path, path::PathBuf};

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data/0.2").join(name)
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

/// Holds a type against its stored schema file, and gives the schema in that file.
fn stored_schema<T: Describe>(name: &str) -> Schema {
    let file = format!("{name}.json");
    let schema = Schema::from_json(stored(&file, Schema::of::<T>().to_json().as_bytes())).unwrap();
    assert_eq!(packline::schema::compare(&schema, &Schema::of::<T>()).findings(), [], "{file}");
    packline::schema::assert_compatible::<T>(path_of(&file));
    schema
}

fn json_of(schema: &Schema, payload: &[u8]) -> Vec<u8> {
    let mut json = Vec::new();
    schema.write_json(payload, &mut json, &packline::Config::new()).unwrap();
    json
}

/// Holds a value against its stored payload, schema and JSON.
fn check_stored<T>(name: &str, value: &T)
where
    T: Serialize + DeserializeOwned + Describe + Debug + PartialEq,
{
    let payload = unchanged(&format!("{name}.bin"), &packline::encode(value).unwrap());
    assert_eq!(packline::decode::<T>(&payload).unwrap(), *value);
    let schema = stored_schema::<T>(name);
    let json = unchanged(&format!("{name}.value.json"), &json_of(&schema, &payload));
    let mut encoder = packline::schema::JsonEncoder::new(&schema, &json[..]);
    assert_eq!(encoder.encode_next().unwrap(), Some(&payload[..]), "{name} from JSON");
}
