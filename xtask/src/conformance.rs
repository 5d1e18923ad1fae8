//! `cargo xtask conformance`: every implementation on the vectors, and on random values.

use std::process::Command;

use pico_args::Arguments;

use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask conformance [--seed N] [--count N]
    Checks Rust and spec/python against spec/vectors, then each against the other's random values.
    Then checks generated TypeScript and Python against Rust: on the vectors, and on random schemas,
    values and damage. That needs Node and npm, and Python's venv.
    --seed N   of the random values (default 1)
    --count N  values of each type, each way; a tenth as many random schemas (default 200)";

/// Runs the checks, and stops at the first that fails.
pub fn run(mut arguments: Arguments) -> Result {
    let seed = arguments.opt_value_from_str("--seed")?.unwrap_or(1u64).to_string();
    let count = arguments.opt_value_from_str("--count")?.unwrap_or(200u32).to_string();
    shell::refuse_rest(arguments, USAGE)?;
    let exchange = shell::target_dir().join("conformance");
    let (from_rust, from_python) = (exchange.join("from-rust"), exchange.join("from-python"));
    shell::empty_dir(&from_rust)?;
    shell::empty_dir(&from_python)?;

    println!("-- spec/vectors");
    shell::run(&mut python("check"))?;
    shell::run(
        rust()
            .env("CONFORMANCE_WRITE", from_rust.join("random.json"))
            .envs([("CONFORMANCE_SEED", &seed), ("CONFORMANCE_COUNT", &count)]),
    )?;

    println!("-- Rust's values, seed {seed}");
    shell::run(python("check").arg(&from_rust))?;

    println!("-- Python's values and damaged copies of them, seed {seed}");
    let file = from_python.join("random.json");
    shell::run(python("write").arg(file).args(["--seed", &seed, "--count", &count]))?;
    shell::run(rust().arg("vectors").env("CONFORMANCE_READ", &from_python))?;

    println!("-- generated code, seed {seed}");
    shell::install_node_packages("crates/packline-codegen")?;
    let python = crate::python::install_debug_build()?;
    let settings = [("CONFORMANCE_SEED", &seed), ("CONFORMANCE_COUNT", &count)];
    shell::run(test("generated").arg("--ignored").envs(settings).env("PACKLINE_PYTHON", python))
}

fn python(action: &str) -> Command {
    let mut python = shell::command("python3");
    python.args(["spec/python/conformance.py", action]);
    python
}

fn rust() -> Command {
    test("conformance")
}

/// The packages and features are those of `.ci/run tests`, so that its build is reused.
fn test(target: &str) -> Command {
    let mut cargo = shell::cargo();
    cargo.args(["test", "--quiet", "--locked", "--workspace", "--all-features"]);
    cargo.args(["--test", target, "--", "--nocapture"]).env_remove("CONFORMANCE_READ");
    cargo
}
