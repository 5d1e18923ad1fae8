//! `cargo xtask bench`.

use std::process::Command;

use pico_args::Arguments;

use crate::results::Results;
use crate::{Result, report, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask bench [FILTER...] [--lto] [--report]
    Times packline against its peers. A filter is the start of a row's name or operation: log, view.
    --lto      build with fat LTO and one codegen unit
    --report   measure everything, then rewrite docs/performance.md and its charts
    --all      print every contestant
    --scale N  use N times the data";

/// Builds the suite and runs it.
pub fn run(mut arguments: Arguments) -> Result {
    let (lto, report) = (arguments.contains("--lto"), arguments.contains("--report"));
    let rest = arguments.finish();
    if report && !rest.is_empty() {
        return Err("--report measures every row, so it takes no option but --lto".into());
    }

    let profile = if lto { "release-lto" } else { "release" };
    let mut build = shell::cargo();
    build.args(["build", "--package", "bench-suite", "--bin", "bench-suite", "--profile", profile]);
    shell::run(build.arg("--target-dir").arg(shell::target_dir()))?;
    let suite = shell::program(&shell::target_dir().join(profile), "bench-suite");
    if !report {
        return shell::run(Command::new(suite).arg("run").args(rest));
    }

    let scratch = shell::target_dir().join("bench-report");
    shell::empty_dir(&scratch)?;
    let records = scratch.join("records.tsv");
    for stage in ["run", "sizes", "latency", "growth"] {
        shell::run(Command::new(&suite).args([stage, "--records"]).arg(&records))?;
    }
    let footprints = report::footprint::measure(&scratch)?;
    report::write(&Results::read(&records)?, &footprints, lto)
}
