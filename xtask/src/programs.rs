//! Programs that a machine with only Rust may lack.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, thread};

use crate::shell;

/// Set by `.ci/run`, which installs every program and so allows no test to be skipped.
pub const NO_SKIPS: &str = "PACKLINE_NO_SKIPS";

/// Where the program `name` is, if it is installed.
pub fn find(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).map(|dir| shell::program(&dir, name)).find(|it| it.is_file())
}

/// For a test that needs the program `name`, and returns early on `None`. The skip is reported.
///
/// # Panics
///
/// If the program is missing and [`NO_SKIPS`] is set.
#[must_use]
pub fn find_or_skip(name: &str) -> Option<PathBuf> {
    let found = find(name);
    if found.is_none() {
        assert!(env::var_os(NO_SKIPS).is_none(), "{name} is not installed; add it to .ci/run");
        let test = thread::current().name().unwrap_or("a test").to_owned();
        // The test harness hides what `eprintln!` prints, but not this.
        let _ = writeln!(io::stderr(), "SKIPPED {test}: {name} is not installed");
    }
    found
}
