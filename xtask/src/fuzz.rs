//! `cargo xtask fuzz`.

use std::fs::{self, File};
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use pico_args::Arguments;

use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask fuzz [SECONDS] [TARGET...] [--jobs N]
    Runs each fuzz target, or those named, for SECONDS (default 300) under AddressSanitizer.
    Needs the nightly toolchain, cargo-fuzz and a C++ compiler.
    --jobs N   run N targets at once (default: one for each CPU)";

/// An input that passes a cap is a finding. Inputs are long from the start, to reach the wide loads.
const LIBFUZZER_FLAGS: &[&str] = &[
    "-rss_limit_mb=1024",
    "-malloc_limit_mb=64",
    "-timeout=60",
    "-max_len=1024",
    "-len_control=0",
    "-print_funcs=0",
    "-print_final_stats=1",
];

/// Builds the targets and runs them.
pub fn run(mut arguments: Arguments) -> Result {
    let jobs = match arguments.opt_value_from_str("--jobs")? {
        Some(jobs) => jobs,
        None => thread::available_parallelism()?,
    };
    let mut chosen = Vec::new();
    while let Some(word) = arguments.opt_free_from_str::<String>()? {
        chosen.push(word);
    }
    let seconds = chosen.first().and_then(|word| word.parse::<u32>().ok());
    chosen.drain(..usize::from(seconds.is_some()));
    if seconds == Some(0) {
        return Err("SECONDS must be at least 1".into());
    }

    let host = require_tools()?;
    let all: Vec<_> = shell::output(cargo_fuzz().arg("list"))?.lines().map(String::from).collect();
    if let Some(unknown) = chosen.iter().find(|name| !all.contains(name)) {
        return Err(format!("no target '{unknown}'; the targets are: {}", all.join(" ")).into());
    }
    if chosen.is_empty() {
        shell::run(&mut build(&host))?;
        chosen = all;
    } else {
        chosen.iter().try_for_each(|name| shell::run(build(&host).arg(name)))?;
    }

    let (waiting, failed) = (Mutex::new(chosen.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no worker panics").next();
    let work = || {
        while let Some(name) = next() {
            match fuzz(name, &host, seconds.unwrap_or(300)) {
                Ok(figures) => println!("{name:<16}{figures}"),
                Err(error) => {
                    println!("{name:<16}FAILED: {error}");
                    failed.lock().expect("no worker panics").push(name.as_str());
                }
            }
        }
    };
    thread::scope(|scope| (0..jobs.get()).for_each(|_| drop(scope.spawn(work))));
    let failed = failed.into_inner().expect("no worker panics");
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(" ")).into()) }
}

fn nightly(program: &str) -> Command {
    let mut command = shell::command("rustup");
    command.args(["run", "nightly", program]);
    command
}

fn cargo_fuzz() -> Command {
    let mut command = nightly("cargo");
    command.arg("fuzz");
    command
}

/// Names everything that is missing, or gives this machine's target triple.
fn require_tools() -> Result<String> {
    let host = shell::output(nightly("rustc").args(["--print", "host-tuple"]));
    let runs = |program: &str| shell::output(shell::command(program).arg("--version")).is_ok();
    let needs = [
        (host.is_ok(), "the nightly toolchain: rustup toolchain install nightly"),
        (runs("cargo-fuzz"), "cargo-fuzz: cargo install cargo-fuzz"),
        (runs(&std::env::var("CXX").unwrap_or("c++".into())), "a C++ compiler, such as g++"),
    ];
    let missing: Vec<_> = needs.iter().filter(|need| !need.0).map(|need| need.1).collect();
    if missing.is_empty() {
        return host;
    }
    Err(format!("fuzzing needs\n  {}", missing.join("\n  ")).into())
}

fn build(host: &str) -> Command {
    let mut command = cargo_fuzz();
    command.args(["build", "--sanitizer", "address", "--debug-assertions", "--target", host]);
    command.args(["--codegen-units", "16"]).env("CARGO_TARGET_DIR", "fuzz/target");
    // The `cc` crate would pass the sanitizer on to libFuzzer's own C++.
    command.env("CXXFLAGS", "-fno-sanitize=address");
    command
}

/// Runs one target, and gives its figures.
fn fuzz(name: &str, host: &str, seconds: u32) -> Result<String> {
    let dir = shell::root().join("fuzz");
    let [corpus, artifacts] = ["corpus", "artifacts"].map(|kind| dir.join(kind).join(name));
    fs::create_dir_all(&corpus)?;
    fs::create_dir_all(&artifacts)?;
    let log_path = artifacts.join("log.txt");
    let status = Command::new(shell::program(&dir.join("target").join(host).join("release"), name))
        .args(LIBFUZZER_FLAGS)
        .arg(format!("-max_total_time={seconds}"))
        .arg(format!("-artifact_prefix={}/", artifacts.display()))
        .args([corpus, dir.join("seeds")])
        .stderr(File::create(&log_path)?)
        .status()?;
    let log = fs::read(&log_path)?;
    let figures = figures(&String::from_utf8_lossy(&log)).filter(|_| status.success());
    Ok(figures.ok_or(format!("{status}; see {}", log_path.display()))?)
}

/// The last figures of a run that libFuzzer brought to its end.
fn figures(log: &str) -> Option<String> {
    let after = |label: &str| log.rsplit_once(label)?.1.split_whitespace().next();
    Some(format!(
        "{:>5} s {:>10} runs {:>6} edges {:>5} MiB",
        after(" runs in ")?,
        after("stat::number_of_executed_units:")?,
        after(" cov: ")?,
        after("stat::peak_rss_mb:")?,
    ))
}
