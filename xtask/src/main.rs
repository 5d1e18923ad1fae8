//! `cargo xtask COMMAND`.

use std::process::ExitCode;

use pico_args::Arguments;
use xtask::{Result, bench, conformance, cross, fuzz, gate, package, python, size};

struct Subcommand {
    name: &'static str,
    usage: &'static str,
    run: fn(Arguments) -> Result,
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand { name: "bench", usage: bench::USAGE, run: bench::run },
    Subcommand { name: "bench-check", usage: gate::USAGE, run: gate::run },
    Subcommand { name: "conformance", usage: conformance::USAGE, run: conformance::run },
    Subcommand { name: "cross", usage: cross::USAGE, run: cross::run },
    Subcommand { name: "fuzz", usage: fuzz::USAGE, run: fuzz::run },
    Subcommand { name: "package", usage: package::USAGE, run: package::run },
    Subcommand { name: "python", usage: python::USAGE, run: python::run },
    Subcommand { name: "size", usage: size::USAGE, run: size::run },
];

fn main() -> ExitCode {
    match dispatch(Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(mut arguments: Arguments) -> Result {
    let name = arguments.subcommand()?;
    let chosen = SUBCOMMANDS.iter().find(|it| Some(it.name) == name.as_deref());
    let all = SUBCOMMANDS.iter().map(|it| it.usage).collect::<Vec<_>>().join("\n\n");
    if arguments.contains(["-h", "--help"]) {
        println!("{}", chosen.map_or(all.as_str(), |it| it.usage));
        return Ok(());
    }
    (chosen.ok_or(format!("expected one of these commands\n\n{all}"))?.run)(arguments)
}
