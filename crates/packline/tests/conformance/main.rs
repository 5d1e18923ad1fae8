//! The vectors of `spec/vectors`, on real types. `cargo xtask conformance` sets these variables:
//!
//! - `CONFORMANCE_READ`: another directory of vectors to check
//! - `CONFORMANCE_WRITE`: a file for the random vectors
//! - `CONFORMANCE_SEED`, `CONFORMANCE_COUNT`: their seed, and their number for each type

mod check;
mod frames;
mod json;
mod sample;
mod table;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use packline::schema::Schema;
use serde_json::Value;

use crate::sample::Random;
use crate::table::{Row, rows};

fn check_groups(source: &str, groups: &[Value]) {
    let rows = rows();
    let mut unused: BTreeSet<_> = rows.iter().map(|row| (row.name, row.frame)).collect();
    let (mut counts, mut failures) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for group in groups {
        let name = &group["name"];
        let schema = group.get("schema").map(|it| Schema::from_json(it.to_string()).unwrap());
        let is_of_group = |row: &&Row| {
            let is_same =
                |schema: &Schema| row.schema == *schema || unrecorded(&row.schema) == *schema;
            schema.as_ref().is_some_and(is_same) && row.frame == group["frame"].as_str()
        };
        let typed: Vec<_> = rows.iter().filter(is_of_group).collect();
        // A date, a decimal and the like have a wider range than any Rust type.
        let root = &group["schema"]["root"];
        let is_meaning = group["schema"]["packline_schema"] == 2
            && (root.is_string() || root["option"].is_string());
        for (section, cases) in group.as_object().unwrap() {
            for case in cases.as_array().into_iter().flatten() {
                *counts.entry(section).or_default() += 1;
                let mut outcomes = Vec::new();
                if section == "files" {
                    outcomes.push(("Schema", check::schema_file(case)));
                }
                if let Some(schema) = schema.as_ref().filter(|_| is_meaning) {
                    outcomes.push(("Schema", check::by_schema(schema, section, case)));
                }
                for row in &typed {
                    unused.remove(&(row.name, row.frame));
                    outcomes.push((row.name, check::case(row, section, case)));
                }
                assert!(!outcomes.is_empty(), "no type in the table has the schema of {name}");
                failures.extend(outcomes.into_iter().filter_map(|(tried, outcome)| {
                    Some(format!("{name} as {tried}: {case}\n  {}", outcome.err()?))
                }));
            }
        }
    }
    let total: usize = counts.values().sum();
    println!("Rust, {source}: {total} cases {counts:?}, {} failed", failures.len());
    assert!(failures.is_empty(), "{}", failures[..failures.len().min(30)].join("\n"));
    assert!(unused.is_empty(), "no vectors for {unused:?}");
}

#[test]
fn vectors() {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec/vectors");
    let directory = env::var("CONFORMANCE_READ").unwrap_or(released.into());
    let mut groups = Vec::new();
    for entry in fs::read_dir(Path::new(&directory)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "json") {
            let file = json::parse(&fs::read_to_string(path).unwrap());
            groups.extend_from_slice(file.as_array().unwrap());
        }
    }
    check_groups("vector files", &groups);
}

fn random_group(row: &Row, random: &mut Random, count: u64) -> String {
    let case = |_| {
        let bytes = (row.random)(random).unwrap();
        format!(r#"{{"value":{},"bytes":"{}"}}"#, row.json(&bytes).unwrap(), json::to_hex(&bytes))
    };
    let cases = (0..count).map(case).collect::<Vec<_>>().join(",\n");
    let frame = row.frame.map_or(String::new(), |frame| format!(r#""frame":"{frame}","#));
    let (name, schema) = (row.name, row.schema.to_json());
    let section = if schema.contains(r#""batch":"#) { "batches" } else { "canonical" };
    format!(r#"{{"name":"{name}",{frame}"schema":{schema},"{section}":[{cases}]}}"#)
}

#[test]
fn random_values() {
    let setting = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    let mut random = Random::new(setting("CONFORMANCE_SEED", 1));
    let count = setting("CONFORMANCE_COUNT", 20);
    let groups: Vec<_> = rows().iter().map(|row| random_group(row, &mut random, count)).collect();
    let file = format!("[{}]", groups.join(",\n"));
    check_groups("its own random values", json::parse(&file).as_array().unwrap());
    if let Some(path) = env::var_os("CONFORMANCE_WRITE") {
        fs::write(path, file).unwrap();
    }
}

/// The schema without its defaults, which most vectors leave out.
fn unrecorded(schema: &Schema) -> Schema {
    let mut file: serde_json::Value = serde_json::from_str(&schema.to_json()).unwrap();
    for definition in file["types"].as_object_mut().unwrap().values_mut() {
        let definition = definition.as_object_mut().unwrap();
        definition.remove("upgrade");
        let fields = definition.get_mut("struct").and_then(|fields| fields.as_array_mut());
        for field in fields.into_iter().flatten() {
            field.as_object_mut().unwrap().remove("default");
        }
    }
    Schema::from_json(file.to_string()).unwrap()
}
