//! `cargo xtask cross`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use pico_args::Arguments;

use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask cross [TARGET...] [--test NAME]...
    Runs the library tests under QEMU on aarch64, i686 and s390x, and builds for thumbv6m and wasm32.
    --test NAME  beside packline-wire's tests, run only this test binary of the library
    A target that is not installed is built from rust-src. If the toolchain has none, set
    CROSS_TOOLCHAIN to the directory of one that has; otherwise micromamba makes one under target/.";

/// The test binaries of the library. Those of the derives and the generators run compilers.
const TESTS: &[&str] = &[
    "core",
    "allocation",
    "evolution",
    "schema",
    "fields",
    "streams",
    "serde",
    "columns",
    "ext",
    "json_in",
    "logs",
    "arrow",
    "big_endian",
    "conformance",
];

struct Target {
    triple: &'static str,
    work: Work,
}

enum Work {
    /// Debian's names for the CPU: in its cross compiler, in QEMU, and in its packages.
    Test { gcc: &'static str, qemu: &'static str, debian: &'static str },
    /// Which standard crates the target has, and the sets of features to build.
    Build { std_crates: &'static str, features: &'static [&'static str] },
}

const TARGETS: &[Target] = &[
    Target {
        triple: "aarch64-unknown-linux-gnu",
        work: Work::Test { gcc: "aarch64", qemu: "aarch64", debian: "arm64" },
    },
    Target {
        triple: "i686-unknown-linux-gnu",
        work: Work::Test { gcc: "i686", qemu: "i386", debian: "i386" },
    },
    Target {
        triple: "s390x-unknown-linux-gnu",
        work: Work::Test { gcc: "s390x", qemu: "s390x", debian: "s390x" },
    },
    Target {
        triple: "thumbv6m-none-eabi",
        work: Work::Build {
            std_crates: "core,alloc",
            features: &["", "alloc,derive,schema,columns,embedded-io,embedded-io-async"],
        },
    },
    Target {
        triple: "wasm32-unknown-unknown",
        work: Work::Build {
            std_crates: "std,panic_abort",
            features: &["", "std,derive,schema,columns,bytes,serde"],
        },
    },
];

/// Checks each target, and fails if any could not be checked.
pub fn run(mut arguments: Arguments) -> Result {
    let mut tests: Vec<String> = arguments.values_from_str("--test")?;
    if tests.is_empty() {
        tests.extend(TESTS.iter().map(|&name| name.to_owned()));
    }
    let names = arguments.finish();
    let mut targets: Vec<_> =
        names.iter().map(|name| find(&name.to_string_lossy())).collect::<Result<_>>()?;
    if targets.is_empty() {
        targets.extend(TARGETS);
    }

    let outcomes: Vec<_> = targets.iter().map(|target| target.check(&tests)).collect();
    for (Target { triple, work }, outcome) in targets.iter().zip(&outcomes) {
        match (outcome, work) {
            (Ok(()), Work::Test { .. }) => println!("{triple}: passed wire {}", tests.join(" ")),
            (Ok(()), Work::Build { .. }) => println!("{triple}: built"),
            (Err(error), _) => println!("{triple}: FAILED: {error}"),
        }
    }
    match outcomes.iter().filter(|outcome| outcome.is_err()).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {} targets failed", targets.len()).into()),
    }
}

/// The target with this triple, or this CPU.
fn find(name: &str) -> Result<&'static Target> {
    let is_named = |it: &&Target| it.triple == name || it.triple.split('-').next() == Some(name);
    TARGETS
        .iter()
        .find(is_named)
        .ok_or_else(|| format!("unknown target `{name}`\n\n{USAGE}").into())
}

impl Target {
    fn check(&self, tests: &[String]) -> Result {
        match self.work {
            Work::Test { gcc, qemu, debian } => {
                let (linker, qemu) = (format!("{gcc}-linux-gnu-gcc"), format!("qemu-{qemu}"));
                let libraries = format!("/usr/{gcc}-linux-gnu");
                require_program(&linker, &format!("gcc-{gcc}-linux-gnu"))?;
                require_program(&qemu, "qemu-user")?;
                if !Path::new(&libraries).join("lib/crt1.o").exists() {
                    return Err(missing("its C library", &format!("libc6-dev-{debian}-cross")));
                }
                let prefix =
                    format!("CARGO_TARGET_{}", self.triple.to_uppercase().replace('-', "_"));
                let mut cargo = self.cargo("test", "std")?;
                cargo.env(format!("{prefix}_LINKER"), linker);
                // QEMU is slowest at calls, which inlining removes. Debug assertions stay on.
                cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1");
                // The second is for the tests that start themselves again.
                for name in [&format!("{prefix}_RUNNER"), "TEST_RUNNER"] {
                    cargo.env(name, format!("{qemu} -L {libraries}"));
                }
                cargo.args(["--package", "packline-wire", "--package", "packline-logfile"]);
                cargo.args(["--package", "packline-arrow", "--all-features", "--no-fail-fast"]);
                shell::run(cargo.arg("--lib").args(tests.iter().flat_map(|name| ["--test", name])))
            }
            Work::Build { std_crates, features } => features.iter().try_for_each(|features| {
                let mut cargo = self.cargo("build", std_crates)?;
                shell::run(cargo.args(["--no-default-features", "--features", features]))
            }),
        }
    }

    /// Cargo's `verb` for packline on this target.
    fn cargo(&self, verb: &str, std_crates: &str) -> Result<Command> {
        let mut cargo = cargo_for(self.triple, std_crates)?;
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        cargo.args([verb, "--package", "packline", "--target", self.triple]);
        cargo.arg("--target-dir").arg(shell::target_dir().join("cross"));
        Ok(cargo)
    }
}

/// A cargo that can build for `triple`: it builds `std_crates` too, unless that target is installed.
pub fn cargo_for(triple: &str, std_crates: &str) -> Result<Command> {
    let sysroot = shell::output(shell::command("rustc").args(["--print", "sysroot"]))?;
    let sysroot = Path::new(&sysroot);
    let mut cargo = shell::cargo();
    if !sysroot.join("lib/rustlib").join(triple).exists() {
        let bin = toolchain_with_source(sysroot)?.join("bin");
        cargo = Command::new(shell::program(&bin, "cargo"));
        cargo.current_dir(shell::root()).env("RUSTC", shell::program(&bin, "rustc"));
        // Cargo put its own toolchain's libraries there, and the other `rustc` would load them.
        cargo.env_remove("LD_LIBRARY_PATH");
        cargo.env("RUSTC_BOOTSTRAP", "1").arg(format!("-Zbuild-std={std_crates}"));
    }
    Ok(cargo)
}

/// The directory of a toolchain that has the standard library's source.
fn toolchain_with_source(sysroot: &Path) -> Result<PathBuf> {
    let has_source = |toolchain: &Path| toolchain.join("lib/rustlib/src/rust/library").exists();
    if let Some(given) = env::var_os("CROSS_TOOLCHAIN") {
        let given = std::path::absolute(given)?;
        if !has_source(&given) {
            return Err(format!("CROSS_TOOLCHAIN: {} has no rust-src", given.display()).into());
        }
        return Ok(given);
    }
    if has_source(sysroot) {
        return Ok(sysroot.to_owned());
    }
    let version = shell::output(shell::command("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).ok_or("rustc gave no version")?;
    let made = shell::target_dir().join(format!("cross-rust-{version}"));
    if !has_source(&made) {
        let mut create = shell::command("micromamba");
        create.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(&made);
        create.args([format!("rust={version}"), format!("rust-src={version}")]);
        shell::run(&mut create).map_err(|error| {
            format!("{error}; install the target or rust-src, or set CROSS_TOOLCHAIN")
        })?;
    }
    Ok(made)
}

fn require_program(name: &str, package: &str) -> Result {
    let found = shell::output(shell::command(name).arg("--version"));
    found.map(drop).map_err(|_| missing(name, package))
}

fn missing(what: &str, package: &str) -> Box<dyn std::error::Error> {
    format!("{what} is missing; Debian has it in {package}").into()
}
