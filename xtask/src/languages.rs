//! `cargo xtask bench --languages`: the benchmarks of generated TypeScript and Python.

use std::process::Stdio;

use crate::{Result, machine, python, shell};

/// Runs the scripts, and rewrites `docs/performance/languages.md`.
pub fn run() -> Result {
    // The command only generates the code, so its debug build will do.
    shell::run(shell::cargo().args(["build", "--locked", "--package", "packline-cli"]))?;
    let packline = shell::program(&shell::target_dir().join("debug"), "packline");
    shell::install_node_packages("bench-suite/typescript")?;
    let python = python::install("python-bench", "bench-suite/python/requirements.txt", "release")?;

    let mut page = format!(
        "# Generated TypeScript and Python\n\n\
         Written by `cargo xtask bench --languages`, on {}. The main data sets are [`log`](public.md#log) and \
         [`game`](public.md#game).\n",
        machine::cpu()
    );
    // Each prints its section of the page.
    let scripts = [
        ("node", "bench-suite/typescript/bench.mjs"),
        (&*python.to_string_lossy(), "bench-suite/python/bench.py"),
    ];
    for (program, script) in scripts {
        let mut command = shell::command(program);
        command.arg(script).env("PACKLINE", &packline).stderr(Stdio::inherit());
        let section = format!("\n{}\n", shell::output(&mut command)?);
        print!("{section}");
        page += &section;
    }
    shell::write(&shell::root().join("docs/performance/languages.md"), &page)
}
