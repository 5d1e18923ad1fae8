//! A writer that has only a schema gives random types the columns that the derive does.
//!
//! The types are in `random_types.rs`. Refresh that file with `SNAPSHOTS=overwrite`.

use crate::sample::{Random, Sample};
use packline::columns::{self, Columns};
use packline::schema::{JsonEncoder, Schema};
use packline::{Columnar, Config, Describe, Serialize};
use std::fmt::Write;

const TYPES: u64 = 30;

pub fn assert_same_columns<T: Sample + Columnar + Serialize + Describe>() {
    let (schema, config) = (Schema::of::<Columns<T>>(), Config::new());
    for (seed, count) in [(0, 1), (1, 40), (2, 40), (3, 2), (4, 270)] {
        let derived = columns::encode(&Random::new(seed).rows::<T>(count)).unwrap();
        let mut json = Vec::new();
        schema.write_json(&derived[..], &mut json, &config).unwrap();
        let by_schema =
            JsonEncoder::new(&schema, &json[..]).encode_next().unwrap().unwrap().to_vec();
        assert!(by_schema == derived, "{}, seed {seed}", std::any::type_name::<T>());
    }
}

/// The type of a field of the type numbered `own`, which may hold the last few before it.
fn any_type(random: &mut Random, own: u64, depth: u64) -> String {
    const LEAVES: [&str; 14] = [
        "()",
        "bool",
        "u8",
        "i8",
        "u16",
        "i32",
        "u64",
        "i64",
        "u128",
        "f64",
        "char",
        "String",
        "Duration",
        "Fixed<u32>",
    ];
    let choice = random.below(if depth == 2 { 6 } else { 14 });
    let mut part = || any_type(random, own, depth + 1);
    match choice {
        6 => format!("Option<{}>", part()),
        7 => format!("Vec<{}>", part()),
        8 => format!("({}, {})", part(), part()),
        9 => format!("Result<{}, {}>", part(), part()),
        10 => format!("BTreeMap<String, {}>", part()),
        11 => format!("[{}; {}]", part(), random.below(3)),
        12 => format!("Box<{}>", part()),
        13 => format!("Columns<{}>", part()),
        5 if !own.is_multiple_of(5) => format!("T{}", own - 1 - random.below(own % 5)),
        _ => LEAVES[random.below(LEAVES.len() as u64) as usize].into(),
    }
}

/// Some fields, and the expressions that sample them.
fn any_fields(random: &mut Random, own: u64, is_versioned: bool) -> (String, String) {
    let (mut types, mut values) = (String::new(), String::new());
    let mut add = |field: &str, value: &str| {
        write!(types, "{field}, ").and(write!(values, "{value}, ")).unwrap();
    };
    for _ in 0..=random.below(4) {
        match random.below(12) {
            0 => add("#[packline(skip)] u8", "0"),
            1 => add("#[packline(fixed)] Vec<i16>", "r.next()"),
            2 => add("Option<(u8, Box<Self>)>", "(r.below(9) == 0).then(|| r.next())"),
            3 if is_versioned => add("#[packline(retired = 2)] String", "r.next()"),
            4 if is_versioned => add("#[packline(retired = 2, removed = 3)] u16", "0"),
            _ => add(&any_type(random, own, 0), "r.next()"),
        }
    }
    (types, values)
}

fn any_definition(random: &mut Random, own: u64) -> (String, String) {
    let keeps = random.below(2) == 0;
    match own % 3 {
        0 => {
            let (types, values) = any_fields(random, own, false);
            (format!("struct T{own}({types});"), format!("Self({values})"))
        }
        1 => {
            let (types, values) = any_fields(random, own, true);
            let (field, value) =
                if keeps { ("#[packline(unknown)] Unknown", "Unknown::new()") } else { ("", "") };
            let last = "#[packline(since = 2)] u32";
            let definition =
                format!("#[packline(version = 3)] struct T{own}({types}{last}, {field});");
            (definition, format!("Self({values}r.next(), {value})"))
        }
        _ => {
            let [(one, first), (other, second)] = [(); 2].map(|()| any_fields(random, own, false));
            let (open, tag) = (
                if keeps || own.is_multiple_of(2) { "#[packline(open)] " } else { "" },
                2 + 150 * random.below(3),
            );
            let catch = if keeps { "#[packline(other)] D(UnknownVariant)" } else { "" };
            (
                format!(
                    "{open}enum T{own} {{ A, B({one}), #[packline(index = {tag})] C({other}), {catch} }}"
                ),
                format!(
                    "match r.below(3) {{ 0 => Self::A, 1 => Self::B({first}), _ => Self::C({second}) }}"
                ),
            )
        }
    }
}

#[test]
fn the_random_types_are_those_of_their_seed() {
    let mut source = String::from(
        "//! Written by `schemas.rs`.

#![allow(dead_code, clippy::all, reason = \"the types are random\")]

use crate::sample::samples;
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Describe, Fixed, Serialize, columns::Columns};
use std::{collections::BTreeMap, time::Duration};
",
    );
    let random = &mut Random::new(5);
    for own in 0..TYPES {
        let (definition, value) = any_definition(random, own);
        writeln!(source, "\n#[derive(Serialize, Describe, Columnar)] {definition}").unwrap();
        writeln!(source, "samples!(|r| [] T{own} => {value};);").unwrap();
        writeln!(
            source,
            "#[test] fn t{own}() {{ crate::schemas::assert_same_columns::<T{own}>() }}"
        )
        .unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/columns/random_types.rs");
    if std::env::var_os("SNAPSHOTS").is_some_and(|mode| mode == "overwrite") {
        std::fs::write(path, &source).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(source.lines()),
        "set SNAPSHOTS=overwrite"
    );
}
