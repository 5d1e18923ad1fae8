//! `cargo xtask python`: building the Python package, and its tests.

use std::path::{Path, PathBuf};
use std::process::Command;

use pico_args::Arguments;

use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask python [PYTEST ARGUMENTS]
    Builds a debug wheel of crates/packline-python, installs it in target/python-tools, and runs its
    tests. That needs Python's venv.";

/// Where the package lies.
pub const PACKAGE: &str = "crates/packline-python";

/// Runs the tests, which generate their modules with the command.
pub fn run(arguments: Arguments) -> Result {
    let python = install_debug_build()?;
    // An example brings in the dev-dependencies, so this reuses the build of `.ci/run tests`.
    let mut build = shell::cargo();
    build.args(["build", "--locked", "--workspace", "--all-features"]);
    shell::run(build.args(["--bin", "packline", "--example", "trades"]))?;

    let mut pytest = module(&python, "pytest");
    pytest.current_dir(shell::root().join(PACKAGE));
    // Python then notices an object that is overrun, or used after it is freed.
    pytest.env("PYTHONMALLOC", "debug");
    pytest.env("PACKLINE", shell::program(&shell::target_dir().join("debug"), "packline"));
    shell::run(pytest.args(["--quiet", "-p", "no:cacheprovider"]).args(arguments.finish()))
}

/// Gives the Python of a virtual environment that has the package, and the tools that test it.
pub fn install_debug_build() -> Result<PathBuf> {
    install("python-tools", &format!("{PACKAGE}/requirements.txt"), "dev")
}

/// Makes the virtual environment `name` under `target`, with `requirements` and a wheel of the package
/// that is built with Cargo's `profile`. Gives its Python.
pub fn install(name: &str, requirements: &str, profile: &str) -> Result<PathBuf> {
    let dir = shell::target_dir().join(name);
    let python = environment(&dir)?;
    let pip = || {
        let mut pip = module(&python, "pip");
        pip.args(["install", "--quiet", "--disable-pip-version-check"]);
        pip
    };
    shell::run(pip().args(["-r", requirements]))?;

    let (mut maturin, wheels) =
        (Command::new(python.with_file_name("maturin")), dir.join("wheels"));
    shell::empty_dir(&wheels)?;
    maturin.current_dir(shell::root().join(PACKAGE)).env("CARGO_TARGET_DIR", shell::target_dir());
    maturin.args(["build", "--quiet", "--locked", "--profile", profile, "--interpreter"]);
    shell::run(maturin.arg(&python).arg("--out").arg(&wheels))?;
    let from_wheels = ["--force-reinstall", "--no-index", "packline", "--find-links"];
    shell::run(pip().args(from_wheels).arg(wheels)).map(|()| python)
}

/// The Python of the virtual environment in `dir`, which is made unless it is there.
pub fn environment(dir: &Path) -> Result<PathBuf> {
    let python = shell::program(&dir.join(if cfg!(windows) { "Scripts" } else { "bin" }), "python");
    if !python.exists() {
        shell::run(shell::command("python3").args(["-m", "venv"]).arg(dir))?;
    }
    Ok(python)
}

fn module(python: &Path, name: &str) -> Command {
    let mut command = Command::new(python);
    command.current_dir(shell::root()).args(["-m", name]);
    command
}
