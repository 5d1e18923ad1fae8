//! A test that checks a type against its recorded schema.

use crate::compare::compare;
use crate::schema::Schema;
use packline_codec::__backend::{Definition::Struct, Field};
use packline_codec::Describe;
use std::io::{self, Write};
use std::{env, fs, path::Path};

const VARIABLE: &str = "PACKLINE_SCHEMA";

/// What the user allows a test to write, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    CheckOnly,
    Record,
    RecordBreak,
}

/// Panics unless the file at `path` holds the schema of `T`. Call it from a test, and commit the file.
///
/// It never writes unless it is told to. `PACKLINE_SCHEMA=record` records a missing snapshot or a
/// compatible change, and `PACKLINE_SCHEMA=record,break` a breaking one too.
///
/// ```
/// #[derive(packline::Describe)]
/// struct Order { id: u64 }
///
/// # let folder = std::env::temp_dir().join(format!("packline-doc-{}", std::process::id()));
/// # std::fs::create_dir_all(folder.join("schemas"))?;
/// # std::env::set_current_dir(&folder)?;
/// # std::fs::write("schemas/order.json", packline::schema::Schema::of::<Order>().to_json())?;
/// packline::schema::assert_compatible::<Order>("schemas/order.json");
/// # std::env::set_current_dir(std::env::temp_dir())?;
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[track_caller]
pub fn assert_compatible<T: Describe + ?Sized>(path: impl AsRef<Path>) {
    let path = path.as_ref();
    if let Err(problem) = mode().and_then(|mode| check_snapshot(&Schema::of::<T>(), path, mode)) {
        panic!("{}: {problem}", path.display());
    }
}

fn mode() -> Result<Mode, String> {
    match &*env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().replace(' ', "") {
        "" => Ok(Mode::CheckOnly),
        "record" => Ok(Mode::Record),
        "record,break" => Ok(Mode::RecordBreak),
        other => Err(format!("{VARIABLE} is {other:?}; it may be `record` or `record,break`")),
    }
}

fn check_snapshot(current: &Schema, path: &Path, mode: Mode) -> Result<(), String> {
    let (problem, needed) = match fs::read(path).map(Schema::from_json) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            ("there is no snapshot of the schema".into(), Mode::Record)
        }
        Err(error) => return Err(format!("cannot read the snapshot: {error}")),
        Ok(Err(error)) => {
            (format!("{error}\nWithout it, no change can be checked."), Mode::RecordBreak)
        }
        Ok(Ok(recorded)) if recorded == *current => return Ok(()),
        Ok(Ok(recorded)) if mode == Mode::CheckOnly && only_lacks_defaults(&recorded, current) => {
            return Ok(());
        }
        Ok(Ok(recorded)) => match compare(&recorded, current) {
            report if report.is_compatible() => {
                (format!("the snapshot is outdated by a compatible change\n{report}"), Mode::Record)
            }
            report => (format!("the type breaks its recorded schema\n{report}"), Mode::RecordBreak),
        },
    };
    if mode >= needed {
        return record(current, path)
            .map_err(|error| format!("cannot write the snapshot: {error}"));
    }
    let (purpose, words) = match needed {
        Mode::RecordBreak => {
            ("If no stored data and no running program needs the old schema", "record,break")
        }
        _ => ("To record it", "record"),
    };
    Err(format!("{problem}\n{purpose}, run this test with {VARIABLE}={words} and commit the file."))
}

/// Whether `current` adds nothing but what a schema records by itself: defaults of zero, and whether
/// there is an upgrade. Snapshots of releases 0.1 and 0.2 lack those.
fn only_lacks_defaults(recorded: &Schema, current: &Schema) -> bool {
    let mut definitions = current.definitions.clone();
    for pair in recorded.definitions.values().zip(definitions.values_mut()) {
        if let (Struct { has_upgrade: None, .. }, Struct { has_upgrade, fields, .. }) = pair {
            *has_upgrade = None;
            for Field { default, shape, .. } in fields {
                default.take_if(|bytes| shape.zero().as_ref() == Some(bytes));
            }
        }
    }
    (&recorded.root, &recorded.definitions) == (&current.root, &definitions)
}

/// Writes another file and renames it, so that a crash leaves the old snapshot. That keeps its
/// permissions, and a link to it stays a link.
fn record(schema: &Schema, path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = path.with_added_extension(format!(
        "{}-{:?}",
        std::process::id(),
        std::thread::current().id()
    ));
    let mut file = fs::File::create(&draft)?;
    let mut replace = || {
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(schema.to_json().as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, &path)
    };
    replace().inspect_err(|_| _ = fs::remove_file(&draft))
}
