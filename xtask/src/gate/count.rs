//! Runs `bench-count` for the figures that repeat.

use std::path::Path;
use std::process::Command;

use super::compare::{Figures, Metric};
use crate::{Result, programs, shell};

/// Each call of this function is one row.
const MEASURED: &str = "bench_suite::measure::repeat";
/// What `malloc` runs depends on the rows before, so allocations are counted instead.
const ALLOCATOR: &str = "bench_suite::memory::counted_*";
/// Keeps `memcpy` and `memset` on one loop whatever the caches' sizes, and off `rep movsb`, which
/// valgrind counts once a byte.
const TUNABLES: &str = "glibc.cpu.x86_rep_movsb_threshold=0x40000000:\
    glibc.cpu.x86_rep_stosb_threshold=0x40000000:glibc.cpu.x86_non_temporal_threshold=0x40000000";

/// Instructions, allocations and sizes, from one process. `scratch` is emptied for callgrind's files.
pub fn with_instructions(program: &Path, arguments: &[&str], scratch: &Path) -> Result<Figures> {
    shell::empty_dir(scratch)?;
    // A fixed name and an empty environment keep the checkout's path out of the process.
    std::fs::copy(program, scratch.join("bench-count"))?;
    let mut command = Command::new(programs::find("valgrind").ok_or("valgrind is not installed")?);
    command.current_dir(scratch).env_clear().env("GLIBC_TUNABLES", TUNABLES);
    command.args(["--tool=callgrind", "--quiet", "--callgrind-out-file=counts"]);
    command.args([format!("--zero-before={MEASURED}"), format!("--dump-after={MEASURED}")]);
    command.args([&format!("--toggle-collect={ALLOCATOR}"), "--collect-atstart=yes"]);
    let output = shell::output(command.arg("./bench-count").args(arguments))?;

    parse(&output, |index| {
        let dump = shell::read(&scratch.join(format!("counts.{}", index + 1)))?;
        let total = dump.lines().find_map(|line| line.strip_prefix("totals: "));
        let total: f64 = total.ok_or("callgrind wrote no total")?.parse()?;
        if total > 0.0 { Ok(Some(total)) } else { Err("callgrind counted nothing".into()) }
    })
}

/// Allocations and sizes.
pub fn without_instructions(program: &Path, filters: &[String]) -> Result<Figures> {
    parse(&shell::output(Command::new(program).args(filters))?, |_| Ok(None))
}

fn parse(output: &str, instructions: impl Fn(usize) -> Result<Option<f64>>) -> Result<Figures> {
    let mut figures = Figures::new();
    for (index, line) in output.lines().enumerate() {
        let [row, iterations, allocations, bytes] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("bench-count printed `{line}`").into());
        };
        let iterations: f64 = iterations.parse()?;
        let of_row = figures.entry(row.into()).or_default();
        of_row.insert(Metric::Allocations, allocations.parse::<f64>()? / iterations);
        of_row.insert(Metric::Bytes, bytes.parse()?);
        of_row.extend(instructions(index)?.map(|total| (Metric::Instructions, total / iterations)));
    }
    if figures.is_empty() { Err("bench-count measured no row".into()) } else { Ok(figures) }
}
