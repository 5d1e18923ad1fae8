//! `cargo xtask bench-check`: fails if any of packline's rows is more than 5% worse than it was.

pub mod baseline;
mod build;
pub mod compare;
pub mod count;
mod time;
pub mod trial;

use std::path::Path;

use pico_args::Arguments;

use self::baseline::Baseline;
use self::compare::{Comparison, Figures};
use crate::{Result, machine, programs, shell, size};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask bench-check [--time [FILTER...]] [--update [--accept-worse]]
    Fails if a row's instructions, allocations or size are over 5% worse than in bench-suite/baseline.txt,
    or if `cargo xtask size` fails.
    --time          compare wall time with the commit that froze the baseline, for all rows or those named
    --update        refreeze the baseline
    --accept-worse  refreeze even if a row is worse or removed; say why in the commit message";

/// Relative to the top of the repository.
const BASELINE: &str = "bench-suite/baseline.txt";

/// Checks or refreezes.
pub fn run(mut arguments: Arguments) -> Result {
    let accept_worse = arguments.contains("--accept-worse");
    let (by_time, updating) = (arguments.contains("--time"), arguments.contains("--update"));
    let mut filters = Vec::new();
    while by_time && let Some(filter) = arguments.subcommand()? {
        filters.push(filter);
    }
    shell::refuse_rest(arguments, USAGE)?;
    match (updating, by_time, accept_worse) {
        (true, true, _) => Err("the baseline holds no times, so --update takes no --time".into()),
        (true, false, _) => update(accept_worse),
        (false, _, true) => Err("--accept-worse goes with --update".into()),
        (false, true, false) => check_times(&filters),
        (false, false, false) => check().and(size::check()),
    }
}

fn check() -> Result {
    if programs::find("valgrind").is_none() {
        println!("valgrind is missing, so wall time stands in for instructions.");
        return check_times(&[]);
    }
    let before = comparable_figures(&Baseline::read(&shell::root().join(BASELINE))?)?;
    let comparison = Comparison::new(&before, &count_instructions(&build::working_tree()?)?);
    print!("{comparison}");
    comparison.verdict()
}

fn update(accept_worse: bool) -> Result {
    let path = shell::root().join(BASELINE);
    programs::find("valgrind").ok_or("freezing a baseline needs valgrind")?;
    let figures = count_instructions(&build::working_tree()?)?;
    if path.exists() {
        let old = Baseline::read(&path)?;
        let comparison = Comparison::new(&comparable_figures(&old)?, &figures);
        print!("{comparison}");
        comparison.may_freeze(accept_worse)?;
    }
    shell::write(&path, &Baseline { platform: machine::platform()?, figures }.to_text())?;
    println!("Froze {BASELINE}. Commit it together with the code that it measures.");
    Ok(())
}

/// The baseline's figures if they hold here, and otherwise those of the commit that froze it.
fn comparable_figures(baseline: &Baseline) -> Result<Figures> {
    let here = machine::platform()?;
    if baseline.platform == here {
        return Ok(baseline.figures.clone());
    }
    println!("The baseline is of {}.\nThis is {here}.", baseline.platform);
    count_instructions(&build::frozen_commit()?)
}

fn count_instructions(programs: &Path) -> Result<Figures> {
    eprintln!("Counting under callgrind");
    let scratch = shell::target_dir().join("bench-check/callgrind");
    count::with_instructions(&shell::program(programs, "bench-count"), &[], &scratch)
}

/// Wall time, and the counts that need no valgrind.
fn check_times(filters: &[String]) -> Result {
    let builds = [build::frozen_commit()?, build::working_tree()?];
    let count = |dir| count::without_instructions(&shell::program(dir, "bench-count"), filters);
    let (before, after) = (count(&builds[0])?, count(&builds[1])?);
    let counts = Comparison::new(&before, &after);
    let shared = before.into_keys().filter(|row| after.contains_key(row));
    let times = trial::Trials::run(shared, |row, turn| time::ratio(&builds, row, turn))?;
    print!("Allocations and sizes:\n{counts}Times:\n{times}");
    counts.verdict().and(times.verdict())
}
