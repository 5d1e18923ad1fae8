//! The modules and the logs that the tests in `tests/python` read.

use crate::languages::repository;
use packline::logfile::{Compression, Options, Writer};
use packline::schema::{Schema, Unknown, compare};
use packline::{Columnar, Describe, Serialize};
use packline_codegen::{Language, generate};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

mod first {
    use super::*;

    #[derive(Describe, Serialize)]
    #[packline(version = 1)]
    pub struct Event {
        pub id: u64,
        pub user: String,
        #[packline(unknown)]
        pub rest: Unknown,
    }
}

#[derive(Columnar, Describe, Serialize)]
#[packline(version = 2, describe_defaults)]
struct Event {
    id: u64,
    user: String,
    #[packline(since = 2, default = "default_codes")]
    codes: Vec<u16>,
}

fn default_codes() -> Vec<u16> {
    vec![9]
}

fn event(id: u64) -> Event {
    Event { id, user: format!("user {}", id % 7), codes: vec![(id % 300) as u16; id as usize % 3] }
}

/// Copies the tests to `dir`, and writes what they need beside them.
pub fn prepare(dir: &Path) {
    let tests = repository().join("crates/packline-codegen/tests/python");
    for file in fs::read_dir(tests).unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
        fs::copy(file.path(), dir.join(file.file_name())).unwrap();
    }
    let vectors = repository().join("spec/vectors/logs/log-files.json");
    fs::copy(vectors, dir.join("log-vectors.json")).unwrap();

    let module = |name: &str, schema: Schema| {
        let code = generate(&schema, Language::Python).unwrap();
        assert_eq!(code, generate(&schema, Language::Python).unwrap());
        fs::write(dir.join(name), &code).unwrap();
        code
    };
    let shop = module("shop.py", Schema::from_json(fs::read(dir.join("shop.json")).unwrap()).unwrap());
    module("names.py", schema_of_names(&shop));
    module("event_1.py", Schema::of::<first::Event>());
    module("event_2.py", Schema::of::<Event>());
    write_logs(dir);
    write_verdicts(dir);
}

/// A struct with a field for each word in `code`, whose type has that name too.
fn schema_of_names(code: &str) -> Schema {
    let odd = ["class", "match", "mro", "self", "__x", "__x__", "_x", "Größe", "ﬁ", "fi", "\"\"\"\\"];
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['#', '"']));
    let words = lines.flat_map(|line| line.split(|letter| !is_in_word(letter)));
    // The private names are all alike, and mypy takes a while for each type.
    let is_wanted = |word: &&str| match word.chars().next() {
        Some('_') => word.len() < 8,
        first => first.is_some_and(char::is_alphabetic),
    };
    let names: BTreeSet<_> = words.filter(is_wanted).chain(odd).collect();
    let holder = |name: &str| {
        let field = json!({ "name": name, "type": { "option": "u8" } });
        (name.to_owned(), json!({ "struct": [field] }))
    };
    let mut types: Map<String, Value> = names.iter().map(|name| holder(name)).collect();
    let fields = names.iter().map(|name| json!({ "name": name, "type": { "ref": name } }));
    types.insert("Everything".into(), json!({ "struct": Vec::from_iter(fields) }));
    let file = json!({ "packline_schema": 1, "root": { "ref": "Everything" }, "types": types });
    Schema::from_json(file.to_string()).unwrap()
}

fn write_logs(dir: &Path) {
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd] {
        let options = Options::new().with_compression(compression).with_block_len(4 << 10);
        let path = |layout: &str| dir.join(format!("{layout}-{compression:?}.log"));
        let rows = Writer::open_with(path("rows"), &options);
        let columns = Writer::open_columns_with(path("columns"), &options);
        for mut log in [rows.unwrap(), columns.unwrap()] {
            (0..3000).for_each(|id| assert_eq!(log.append(&event(id)).unwrap(), id));
            log.sync().unwrap();
        }
    }

    // Two records each from version 1, from version 2 and from version 1 again.
    fn append<T: Describe + Serialize>(path: &Path, records: [T; 2]) {
        let mut log = Writer::open(path).unwrap();
        records.iter().for_each(|record| drop(log.append(record).unwrap()));
        log.sync().unwrap();
    }
    let old = |id| first::Event { id, user: event(id).user, rest: Unknown::new() };
    let path = dir.join("small.log");
    append(&path, [0, 1].map(old));
    append(&path, [2, 3].map(event));
    append(&path, [4, 5].map(old));
}

/// For each schema of `edits.jsonl` as the stored one, a line that says which of them read it.
fn write_verdicts(dir: &Path) {
    let texts = fs::read_to_string(dir.join("edits.jsonl")).unwrap();
    let schemas: Vec<_> = texts.lines().map(|text| Schema::from_json(text).unwrap()).collect();
    let verdict = |stored: &Schema, own: &Schema| {
        let as_later = compare(stored, own).findings().iter().all(|it| !it.hurts_new_readers());
        let as_earlier = compare(own, stored).findings().iter().all(|it| !it.hurts_old_readers());
        if as_later || as_earlier { 'y' } else { 'n' }
    };
    let line = |stored| schemas.iter().map(|own| verdict(stored, own)).chain(['\n']).collect();
    fs::write(dir.join("edits.txt"), schemas.iter().map(line).collect::<Vec<String>>().concat()).unwrap();
}
