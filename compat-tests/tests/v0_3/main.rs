//! A program written against release 0.3.

mod arrow;
mod batches;
mod layout;
mod logs;
mod rows;
mod serde_bridge;
mod values;

use packline::Result;
use std::{env, fs, io::Write, path::Path, path::PathBuf};
use tempfile::TempDir;

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data/0.3").join(name)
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

/// A copy of the log that the release made with `write`.
fn stored_log(name: &str, write: impl FnOnce(&Path) -> Result<()>) -> (PathBuf, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    write(&path).unwrap();
    fs::write(&path, stored(name, &fs::read(&path).unwrap())).unwrap();
    (path, directory)
}
