//! `cargo xtask bench`.

use std::path::PathBuf;
use std::process::Command;

use pico_args::Arguments;

use crate::results::Results;
use crate::{Result, report, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask bench [FILTER...] [--lto] [--report]
    Times packline against its peers. A filter is the start of a row's name or operation: log, view.
    --lto      build with fat LTO and one codegen unit
    --report   measure everything, and the charted rows with LTO too; then rewrite docs/performance.md and its charts
    --all      print every contestant
    --scale N  use N times the data";

const LTO: &str = "release-lto";

/// Builds the suite and runs it.
pub fn run(mut arguments: Arguments) -> Result {
    let (lto, report) = (arguments.contains("--lto"), arguments.contains("--report"));
    let rest = arguments.finish();
    if !report {
        let suite = build(if lto { LTO } else { "release" })?;
        return shell::run(Command::new(suite).arg("run").args(rest));
    }
    if lto || !rest.is_empty() {
        return Err("--report measures every row in both profiles, so it takes no option".into());
    }

    let (suite, suite_with_lto) = (build("release")?, build(LTO)?);
    let scratch = shell::target_dir().join("bench-report");
    shell::empty_dir(&scratch)?;
    let (records, lto_records) = (scratch.join("records.tsv"), scratch.join("lto.tsv"));
    for stage in ["run", "sizes", "latency", "growth"] {
        shell::run(Command::new(&suite).args([stage, "--records"]).arg(&records))?;
    }
    let results = Results::read(&records)?;
    let charted = results.sections.iter().filter(|it| it.charted).flat_map(|it| &it.rows);
    let mut again = Command::new(suite_with_lto);
    again.args(["run", "--records"]).arg(&lto_records);
    shell::run(again.args(charted.map(|row| format!("{}$", row.name))))?;
    let footprints = report::footprint::measure(&scratch)?;
    report::write(&results, &Results::read(&lto_records)?, &footprints)
}

/// Gives the path of the suite's program.
fn build(profile: &str) -> Result<PathBuf> {
    let mut build = shell::cargo();
    build.args(["build", "--package", "bench-suite", "--bin", "bench-suite", "--profile", profile]);
    shell::run(build.arg("--target-dir").arg(shell::target_dir()))?;
    Ok(shell::program(&shell::target_dir().join(profile), "bench-suite"))
}
