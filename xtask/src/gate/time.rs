//! Times one row in two builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::results::Results;
use crate::{Result, shell};

const MILLIS_A_TURN: &str = "20";

/// The time of `row` in the second directory of programs over that in the first. They take turns
/// at going first.
pub fn ratio(builds: &[PathBuf; 2], row: &str, turn: usize) -> Result<f64> {
    let mut times = [0.0; 2];
    for side in [turn % 2, 1 - turn % 2] {
        times[side] = time(&builds[side], row)?;
    }
    Ok(times[1] / times[0])
}

fn time(build: &Path, row: &str) -> Result<f64> {
    let scratch = shell::target_dir().join("bench-check/times");
    shell::empty_dir(&scratch)?;
    // A new copy under one name: otherwise each build would keep its path's effect on the stack's
    // alignment, and its pages' place in the cache, in every turn.
    let (program, records) = (shell::program(&scratch, "bench-suite"), scratch.join("records.tsv"));
    fs::copy(shell::program(build, "bench-suite"), &program)?;
    let mut suite = Command::new(program);
    suite.args(["run", &format!("{row}$"), "--ours", "--millis", MILLIS_A_TURN, "--records"]);
    shell::output(suite.arg(&records))?;
    let results = Results::read(&records)?;
    let found = results.rows().find(|it| it.name == row);
    Ok(found.ok_or(format!("{row} was not timed"))?.ours().nanoseconds)
}
