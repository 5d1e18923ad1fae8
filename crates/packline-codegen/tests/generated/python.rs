//! Running Python: its driver, and the tests in `tests/python` with the modules and logs they read.

use crate::languages::{output, repository};
use crate::suite::Suite;
use packline::logfile::{Compression, Options, Writer};
use packline::schema::{Schema, Unknown, compare};
use packline::{Columnar, Describe, Serialize};
use packline_codegen::{Language, generate};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// mypy takes a while for each module, so it gets the last few, whose schemas are random.
const CHECKED_MODULES: usize = 6;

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

/// An interpreter that has the packages of `tests/python/requirements.txt`.
fn python() -> Command {
    let mut python = Command::new(env::var_os("PACKLINE_PYTHON").unwrap_or("python3".into()));
    python.args(["-B", "-W", "error"]);
    python
}

fn check_types(files: impl IntoIterator<Item = PathBuf>, dir: &Path) {
    let mut mypy = python();
    mypy.args(["-m", "mypy", "--strict", "--python-version", "3.10", "--cache-dir"]);
    output(mypy.arg(dir.with_extension("mypy")).args(files));
}

/// What the driver prints for the modules in `dir`.
pub fn answer(dir: &Path, suite: &Suite) -> String {
    let last = (0..suite.modules.len()).rev().take(CHECKED_MODULES);
    check_types(last.map(|index| dir.join(format!("m{index}.py"))), dir);
    output(python().arg("crates/packline-codegen/drivers/driver.py").arg(dir))
}

/// The tests are checked by mypy too, which shows that a typed program can use the modules.
pub fn run_tests() {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-tests");
    if dir.exists() {
        fs::remove_dir_all(&dir).unwrap();
    }
    fs::create_dir_all(&dir).unwrap();
    prepare(&dir);
    output(python().args(["-m", "unittest", "discover", "-s"]).arg(&dir));
    check_types([dir.clone()], &dir);
}

/// Copies the tests to `dir`, and writes what they need beside them.
fn prepare(dir: &Path) {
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
    let shop =
        module("shop.py", Schema::from_json(fs::read(dir.join("shop.json")).unwrap()).unwrap());
    module("names.py", schema_of_names(&shop));
    module("event_1.py", Schema::of::<first::Event>());
    module("event_2.py", Schema::of::<Event>());
    write_logs(dir);
    write_verdicts(dir);
}

/// A struct whose fields and their types have the names that Python has taken, those that `code`
/// imports and exports, and the short ones in its generated part.
fn schema_of_names(code: &str) -> Schema {
    let odd = ["Größe", "ﬁ", "fi", "__x", "__x__", "_x", "\"\"\"\\", "match", "mro", "self", "_T"];
    let script = "import builtins, keyword; print(*dir(builtins), *keyword.kwlist)";
    let taken = output(python().args(["-c", script]));
    let (head, generated) =
        (code.split_once("\n]").unwrap().0, code.split_once("_SCHEMA = (").unwrap().1);
    let words = [&taken, head, generated]
        .map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let is_wanted = |word: &&str| word.starts_with(char::is_alphabetic) && !word.contains('_');
    let names: BTreeSet<_> = words.into_iter().flatten().filter(is_wanted).chain(odd).collect();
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
        for record in &records {
            log.append(record).unwrap();
        }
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
    fs::write(dir.join("edits.txt"), schemas.iter().map(line).collect::<Vec<String>>().concat())
        .unwrap();
}
