//! `cargo xtask package`: what a new user does first, from outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, process};

use pico_args::Arguments;

use crate::{Result, python, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask package
    Packages the crates. Then, in a new crate outside the checkout, runs the README's example, a protocol
    and a store, and installs the command: once from the packages, and once from the last commit by git URL.
    Then installs the Python package from that URL in a new environment, and reads a log with it.";

/// The examples that stand for a small protocol and a small store.
const EXAMPLES: [&str; 2] = ["key_value", "event_log"];
/// With those of the command, they compile every package.
const FEATURES: &str = "['evolve', 'serde', 'tokio']";
/// What the examples need beside packline.
const DEPENDENCIES: &str = r#"
futures-util = { version = "0.3", default-features = false, features = ["sink"] }
tokio = { version = "1", features = ["io-util", "macros", "net", "rt"] }
tokio-util = { version = "0.7", features = ["codec"] }
"#;
/// What every package must hold.
const REQUIRED_FILES: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// Where a user gets packline from.
struct Origin {
    name: &'static str,
    /// The part of a dependency that says so.
    source: String,
    /// The arguments of `cargo install` that say so.
    install: Vec<String>,
    /// Stands in for the registry.
    patches: String,
}

/// Runs the trials, and keeps their directory if one fails.
pub fn run(arguments: Arguments) -> Result {
    shell::refuse_rest(arguments, USAGE)?;
    let home = env::temp_dir().join(format!("packline-trial-{}", process::id()));
    shell::empty_dir(&home)?;
    for origin in [packages(&home)?, git()] {
        println!("-- from {}", origin.name);
        try_out(&origin, &home.join(origin.name))
            .map_err(|error| format!("{error}\nThe trial is in {}", home.display()))?;
    }
    println!("-- the Python package, from git");
    try_out_python(&home)?;
    println!("All trials passed.");
    Ok(fs::remove_dir_all(home)?)
}

fn git() -> Origin {
    let url = format!("file://{}", shell::root().display());
    Origin {
        name: "git",
        source: format!("git = '{url}'"),
        install: vec!["--git".into(), url, "packline-cli".into()],
        patches: String::new(),
    }
}

/// Packages the workspace, and unpacks the library's crates under `home`.
fn packages(home: &Path) -> Result<Origin> {
    let mut package = shell::cargo();
    package.args(["package", "--workspace", "--locked", "--allow-dirty", "--no-verify"]);
    shell::run(package.arg("--target-dir").arg(shell::target_dir()))?;

    let mut patches = String::from("[patch.crates-io]\n");
    for entry in fs::read_dir(shell::root().join("crates"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if python::PACKAGE.ends_with(&format!("/{name}")) {
            continue;
        }
        let unpacked = unpacked(home, &name);
        let archive = shell::target_dir().join(format!("package/{name}-{VERSION}.crate"));
        shell::output(shell::command("tar").arg("-xzf").arg(archive).arg("-C").arg(home))?;
        if let Some(file) = REQUIRED_FILES.iter().find(|file| !unpacked.join(file).is_file()) {
            return Err(format!("the package of {name} has no {file}").into());
        }
        if name != "packline-cli" {
            patches += &format!("{name} = {{ path = '{}' }}\n", unpacked.display());
        }
    }
    Ok(Origin {
        name: "packages",
        source: format!("version = '{VERSION}'"),
        install: vec!["--path".into(), unpacked(home, "packline-cli").display().to_string()],
        patches,
    })
}

/// The whole workspace has one.
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn unpacked(home: &Path, name: &str) -> PathBuf {
    home.join(format!("{name}-{VERSION}"))
}

fn try_out(origin: &Origin, project: &Path) -> Result {
    let programs = project.join("src/bin");
    fs::create_dir_all(&programs)?;
    let manifest = format!(
        "[package]\nname = 'trial'\nedition = '2024'\n\n[dependencies]\n\
         packline = {{ {}, features = {FEATURES} }}{DEPENDENCIES}",
        origin.source
    );
    shell::write(&project.join("Cargo.toml"), &manifest)?;
    shell::write(&project.join("patches.toml"), &origin.patches)?;
    shell::write(&programs.join("readme.rs"), &readme_example()?)?;
    for name in EXAMPLES {
        let source = shell::root().join(format!("crates/packline/examples/{name}.rs"));
        fs::copy(source, programs.join(format!("{name}.rs")))?;
    }

    let cargo = |subcommand| {
        let mut cargo = shell::cargo();
        cargo.current_dir(project).args([subcommand, "--config", "patches.toml"]);
        cargo.arg("--target-dir").arg(shell::target_dir().join("trial"));
        cargo
    };
    for name in ["readme"].into_iter().chain(EXAMPLES) {
        shell::run(cargo("run").args(["--quiet", "--bin", name]))?;
    }
    shell::run(cargo("install").args(["--quiet", "--debug", "--root", "."]).args(&origin.install))?;
    let mut installed = Command::new(shell::program(&project.join("bin"), "packline"));
    let said = shell::output(installed.arg("--version"))?;
    if !said.ends_with(VERSION) {
        return Err(format!("the installed command calls itself `{said}`").into());
    }
    Ok(())
}

fn try_out_python(home: &Path) -> Result {
    let (root, python) = (shell::root(), python::environment(&home.join("python"))?);
    let url = format!("git+file://{}#subdirectory={}", root.display(), python::PACKAGE);
    shell::run(Command::new(&python).current_dir(home).args(["-m", "pip", "install", "-q", &url]))?;
    let script = "import packline, sys; assert list(packline.LogReader(sys.argv[1]))";
    let log = root.join("compat-tests/data/0.2/columns-zstd.plog");
    shell::run(Command::new(python).current_dir(home).args(["-c", script]).arg(log))
}

fn readme_example() -> Result<String> {
    let readme = shell::read(&shell::root().join("README.md"))?;
    let block = readme.split_once("```rust").and_then(|(_, rest)| rest.split_once("```"));
    Ok(block.ok_or("README.md has no Rust block")?.0.to_owned())
}
