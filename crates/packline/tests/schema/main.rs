//! Schemas, their files, their comparison, and reading payloads by them.

#[path = "../common/mod.rs"]
mod common;

mod batches;
mod defaults;
mod files;
mod findings;
mod limits;
mod snapshots;
mod types;
mod values;
mod verdicts;
mod widenings;

use packline::Config;
use packline::schema::Schema;

/// The schema with this root and these members of `types`, both as JSON.
#[track_caller]
fn schema(root: &str, types: &str) -> Schema {
    Schema::from_json(file(root, types)).unwrap()
}

fn file(root: &str, types: &str) -> String {
    format!(r#"{{"packline_schema":1,"root":{root},"types":{{{types}}}}}"#)
}

fn json(schema: &Schema, bytes: &[u8], config: &Config) -> packline::Result<String> {
    let mut text = Vec::new();
    schema.write_json(bytes, &mut text, config)?;
    Ok(String::from_utf8(text).unwrap())
}
