//! Times two builds against each other.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::compare::is_worse;
use crate::results::Results;
use crate::{Result, shell};

/// Every row has this many turns.
const MIN_TURNS: usize = 3;
/// Noise only ever adds time, so a row whose builds differ has more turns to show its best.
const MAX_TURNS: usize = 20;
const MILLIS_A_TURN: &str = "40";

/// The best time of each row in each of two directories of programs.
pub fn interleave(programs: &[PathBuf; 2], rows: &[String]) -> Result<Vec<[f64; 2]>> {
    let scratch = shell::target_dir().join("bench-check/times");
    let mut best = vec![[f64::INFINITY; 2]; rows.len()];
    for turn in 0..MAX_TURNS {
        let is_open = |[a, b]: [f64; 2]| turn < MIN_TURNS || is_worse(a, b) || is_worse(b, a);
        let open: Vec<_> = rows.iter().zip(&mut best).filter(|(_, it)| is_open(**it)).collect();
        if open.is_empty() {
            break;
        }
        eprintln!("Timing {} rows, turn {} of at most {MAX_TURNS}", open.len(), turn + 1);
        for (row, best) in open {
            for side in [turn % 2, 1 - turn % 2] {
                best[side] = best[side].min(time(&programs[side], row, &scratch)?);
            }
        }
    }
    Ok(best)
}

fn time(programs: &Path, row: &str, scratch: &Path) -> Result<f64> {
    shell::empty_dir(scratch)?;
    let records = scratch.join("records.tsv");
    let mut suite = Command::new(shell::program(programs, "bench-suite"));
    suite.args(["run", &format!("{row}$"), "--ours", "--millis", MILLIS_A_TURN, "--records"]);
    shell::output(suite.arg(&records))?;
    let results = Results::read(&records)?;
    let found = results.rows().find(|it| it.name == row);
    Ok(found.ok_or(format!("{row} was not timed"))?.ours().nanoseconds)
}
