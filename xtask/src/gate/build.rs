//! Builds bench-suite without its peers. Each function gives the directory of the programs.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::BASELINE;
use crate::Result;
use crate::shell::{self, command, output};

/// Builds the code as it is now.
pub fn working_tree() -> Result<PathBuf> {
    build(&shell::root(), &shell::target_dir().join("bench-check/working"))
}

/// Builds the last commit that changed the baseline.
pub fn frozen_commit() -> Result<PathBuf> {
    let commit = find_frozen_commit()?;
    println!("Comparing with commit {commit:.12}, which froze the baseline.");
    let home = shell::target_dir().join("bench-check/frozen");
    let tree = home.join(&commit);
    if !tree.exists() {
        shell::empty_dir(&home)?;
        let (archive, unpacked) = (home.join("tree.tar"), home.join("unpacked"));
        fs::create_dir(&unpacked)?;
        output(command("git").args(["archive", &commit, "--output"]).arg(&archive))?;
        output(command("tar").arg("-xf").arg(&archive).arg("-C").arg(&unpacked))?;
        fs::rename(unpacked, &tree)?;
    }
    build(&tree, &tree.join("target"))
}

fn find_frozen_commit() -> Result<String> {
    let git = |arguments: &[&str]| output(command("git").args(arguments));
    if !git(&["status", "--porcelain", "--", BASELINE])?.is_empty() {
        return Err(format!("no commit froze {BASELINE} as it is now; commit it first").into());
    }
    let found = git(&["log", "-1", "--format=%H %P", "--", BASELINE])?;
    let (commit, parents) = found.split_once(' ').unwrap_or((&found, ""));
    // The oldest commit of a shallow clone seems to have added every file.
    if parents.is_empty() && git(&["rev-parse", "--is-shallow-repository"])? == "true" {
        return Err(
            "the baseline's commit is beyond this clone; run `git fetch --unshallow`".into()
        );
    }
    Ok(commit.to_owned())
}

/// Always with today's toolchain, and with no flags from the environment.
fn build(tree: &Path, target_dir: &Path) -> Result<PathBuf> {
    let mut cargo = shell::cargo();
    cargo.args(["build", "--release", "--package", "bench-suite", "--no-default-features"]);
    cargo.arg("--manifest-path").arg(tree.join("Cargo.toml")).arg("--target-dir").arg(target_dir);
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO_PROFILE_") {
            cargo.env_remove(name);
        }
    }
    cargo.env_remove("CARGO_BUILD_TARGET");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env("CARGO_INCREMENTAL", "0");
    // With several units, a new row moves their borders and so changes how other rows inline.
    shell::run(cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"))?;
    Ok(target_dir.join("release"))
}
