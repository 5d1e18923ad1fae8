//! Programs and files, with errors that name them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::Result;

/// The top of the repository.
pub fn root() -> PathBuf {
    // Cargo sets this at run time too, which stays right if the checkout has moved since the build.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().expect("xtask lies in the repository").to_owned()
}

/// Where builds go.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// `program`, to be run at the top of the repository.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

/// The Cargo that runs this program.
pub fn cargo() -> Command {
    command(&env::var("CARGO").unwrap_or("cargo".into()))
}

/// The path of the program `name` in `dir`.
pub fn program(dir: &Path, name: &str) -> PathBuf {
    dir.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// Runs a command in view of the user.
pub fn run(command: &mut Command) -> Result {
    output(command.stdout(Stdio::inherit()).stderr(Stdio::inherit())).map(drop)
}

/// Runs a command for its standard output. Its standard error is shown if it fails.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {name}: {error}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name} failed ({})\n{stderr}", output.status).trim_end().into());
    }
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}

/// Reads a text file.
pub fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Writes a text file.
pub fn write(path: &Path, text: &str) -> Result {
    Ok(fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Makes `path` an empty directory.
pub fn empty_dir(path: &Path) -> Result {
    let removed = if path.exists() { fs::remove_dir_all(path) } else { Ok(()) };
    let made = removed.and_then(|()| fs::create_dir_all(path));
    Ok(made.map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Fails if any argument is left, with the command's `usage`.
pub fn refuse_rest(arguments: pico_args::Arguments, usage: &str) -> Result {
    match arguments.finish().first() {
        Some(extra) => Err(format!("unexpected `{}`\n\n{usage}", extra.display()).into()),
        None => Ok(()),
    }
}

/// Installs the locked packages of the `package.json` in `dir`, unless those are there.
pub fn install_node_packages(dir: &str) -> Result {
    let dir = root().join(dir);
    let changed = |file| fs::metadata(dir.join(file)).and_then(|it| it.modified()).ok();
    if changed("node_modules/.package-lock.json") >= changed("package-lock.json") {
        return Ok(());
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(command(npm).current_dir(dir).args(["ci", "--ignore-scripts"]))
}
