//! The cases of `spec/vectors`, but for those of links and files, which generated code does not read.

use crate::bytes::from_hex;
use crate::languages::repository;
use crate::sample::Spelling;
use crate::schemas::with_defaults;
use crate::suite::{Case, Suite};
use packline::schema::Schema;
use packline_codegen::{Language, generate};
use serde_json::Value;
use std::fs;

pub fn add(suite: &mut Suite) {
    let files = fs::read_dir(repository().join("spec/vectors")).unwrap();
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "json")) {
        let groups: Vec<Value> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        groups.iter().for_each(|group| add_group(suite, group));
    }
}

fn section<'v>(group: &'v Value, name: &str) -> &'v [Value] {
    group[name].as_array().map_or(&[], Vec::as_slice)
}

fn bytes(value: &Value) -> Option<Vec<u8>> {
    value.as_str().map(from_hex)
}

fn add_group(suite: &mut Suite, group: &Value) {
    section(group, "files").iter().for_each(|vector| add_file(suite, vector));
    let frames = match group["frame"].as_str() {
        None if group["schema"].is_object() => None,
        Some(frame @ ("plain" | "checked")) => Some((frame == "checked", 1)),
        _ => return,
    };
    let module = suite.add_module(with_zero_defaults(group["schema"].clone()), None);
    for name in ["canonical", "lenient", "alternative", "batches", "reject"] {
        for vector in section(group, name) {
            let demanded = match vector["error"].as_str() {
                Some("truncated") => Some(Err("Truncated")),
                Some("trailing") => Some(Err("TrailingBytes")),
                Some("checksum") => Some(Err("Checksum")),
                Some(_) => Some(Err("Invalid")),
                None if name == "batches" => None,
                None => bytes(&vector["written"]).or(bytes(&vector["bytes"])).map(Ok),
            };
            let bytes = bytes(&vector["bytes"]).unwrap();
            suite.cases.push(Case { module, bytes, frames, demanded, ..Case::default() });
        }
    }
}

/// In the vectors, a default that is not recorded is zero or empty.
fn with_zero_defaults(mut file: Value) -> Schema {
    let definitions = file["types"].as_object_mut().into_iter().flat_map(|it| it.values_mut());
    let versioned: Vec<_> = definitions.filter(|it| it["version"].is_number()).collect();
    if versioned.iter().any(|it| it["upgrade"].is_boolean()) {
        return Schema::from_json(file.to_string()).unwrap();
    }
    versioned.into_iter().for_each(|definition| definition["upgrade"] = false.into());
    with_defaults(file, &mut fastrand::Rng::with_seed(0), Spelling::Zero)
}

/// A valid schema file must give a module, unless it has an opaque field.
fn add_file(suite: &mut Suite, vector: &Value) {
    let text = vector["text"].as_str().map(Vec::from).or(bytes(&vector["file"])).unwrap();
    let Ok(schema) = Schema::from_json(text) else { return };
    if let Err(error) = generate(&schema, Language::TypeScript) {
        return assert!(schema.to_json().contains("\"opaque\""), "{error}");
    }
    let module = suite.add_module(schema, None);
    suite.cases.extend(bytes(&vector["bytes"]).map(|bytes| Case {
        module,
        bytes,
        ..Case::default()
    }));
}
