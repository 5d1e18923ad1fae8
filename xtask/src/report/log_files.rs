//! `cargo xtask bench --log-files`: log files beside Avro, Parquet and bincode.

use std::process::Command;

use crate::{Result, python, shell};

const MANIFEST: &str = "bench-suite/log-files/Cargo.toml";
const INTRODUCTION: &str = "\
# Log files

`cargo xtask bench --log-files` writes this page, from [a package of its own](../../bench-suite/log-files/src).
[Log files](../logs.md) are given one record at a time. Parquet has one row group and no statistics, and is used through
its column writers and readers; only packline checksums its data.

";

/// Builds and runs that package, and rewrites its page.
pub fn run() -> Result {
    let target_dir = shell::target_dir().join("log-files");
    let mut build = shell::cargo();
    build.args(["build", "--locked", "--release", "--manifest-path", MANIFEST, "--target-dir"]);
    shell::run(build.arg(&target_dir))?;

    let scratch = target_dir.join("files");
    shell::empty_dir(&scratch)?;
    let python = python::environment(&target_dir.join("python"))?;
    let install =
        ["-m", "pip", "install", "--quiet", "-r", "bench-suite/log-files/requirements.txt"];
    shell::run(Command::new(&python).current_dir(shell::root()).args(install))?;
    shell::run(
        Command::new(&python)
            .arg(shell::root().join("bench-suite/log-files/tables.py"))
            .arg(&scratch),
    )?;
    let mut page = INTRODUCTION.to_owned();
    for arguments in [&["tables", "9"][..], &["whole", "5"], &["queries", "5"], &["growth"]] {
        let mut program = Command::new(shell::program(&target_dir.join("release"), "log-files"));
        let tables = shell::output(program.arg(&scratch).args(arguments))? + "\n\n";
        print!("{tables}");
        page += &tables;
    }
    super::write_page_of(&["--manifest-path", MANIFEST], "log-files", &page)
}
