//! Runs the benchmark rows from the command line.

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use bench_suite::row::Row;
use bench_suite::{catalog, heap, measure, table};

const USAGE: &str = "\
Usage: bench-suite run [FILTER...]           time rows, with the contestants interleaved
       bench-suite list [FILTER...]          name rows and their contestants
       bench-suite repeat ROW CONTESTANT N   run N iterations inside bench_suite::measure::repeat

A filter is the start of a row's name or operation (log, log/encode, view); end it with $ for the whole.
Ratios are packline's time over the other's.

Options: --all        print every contestant
         --scale N    use N times the data [default: 1]
         --millis N   time to spend on each row [default: 1000]";

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    heap::pin_thresholds();
    match dispatch(pico_args::Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(mut arguments: pico_args::Arguments) -> Result {
    if arguments.contains(["-h", "--help"]) {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let all = arguments.contains("--all");
    let scale = arguments.opt_value_from_str("--scale")?.map_or(1, NonZeroUsize::get);
    let budget = Duration::from_millis(arguments.opt_value_from_str("--millis")?.unwrap_or(1000));
    let words = arguments.finish();
    let words: Option<Vec<_>> = words.iter().map(|word| word.to_str()).collect();
    let words = words.ok_or("an argument is not UTF-8")?;
    if let Some(option) = words.iter().find(|word| word.starts_with('-')) {
        return Err(format!("unknown option `{option}`\n\n{USAGE}").into());
    }

    let rows = catalog::rows(scale);
    match words[..] {
        ["run", ref filters @ ..] => run(select(rows, filters)?, budget, all),
        ["list", ref filters @ ..] => list(&select(rows, filters)?),
        ["repeat", row, contestant, count] => {
            let count =
                count.parse().map_err(|_| format!("`{count}` is not a number of iterations"))?;
            repeat(&rows, row, contestant, count)
        }
        _ => Err(format!("expected one of these commands\n\n{USAGE}").into()),
    }
}

fn select(mut rows: Vec<Row>, filters: &[&str]) -> Result<Vec<Row>> {
    if let Some(filter) = filters.iter().find(|filter| !rows.iter().any(|row| row.matches(filter)))
    {
        return Err(format!("no row matches `{filter}`; see `bench-suite list`").into());
    }
    rows.retain(|row| filters.is_empty() || filters.iter().any(|filter| row.matches(filter)));
    Ok(rows)
}

fn run(rows: Vec<Row>, budget: Duration, all: bool) -> Result {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; use --release for times that mean something");
    }
    let mut out = io::stdout();
    writeln!(out, "{}", table::header())?;
    let count = rows.len();
    // Taking the rows by value frees each data set after its last row.
    for (done, row) in rows.into_iter().enumerate() {
        let progress = format!("[{}/{count}] {}", done + 1, row.name);
        let timings = with_progress(&progress, || measure::measure(&row, budget));
        writeln!(out, "{}", table::summary(&row, &timings))?;
        if all {
            writeln!(out, "{}", table::details(&timings))?;
        }
    }
    Ok(())
}

/// Shows `progress` on stderr during `work`. A terminal has the line wiped afterwards.
fn with_progress<T>(progress: &str, work: impl FnOnce() -> T) -> T {
    let (end, wipe) = if io::stderr().is_terminal() { ("", "\r\x1b[K") } else { ("\n", "") };
    eprint!("{progress}{end}");
    let result = work();
    eprint!("{wipe}");
    result
}

fn list(rows: &[Row]) -> Result {
    for row in rows {
        writeln!(io::stdout(), "{:<28}{}", row.name, contestant_names(row))?;
    }
    Ok(())
}

fn repeat(rows: &[Row], row: &str, contestant: &str, iterations: u64) -> Result {
    let Some(row) = rows.iter().find(|it| it.name == row) else {
        return Err(format!("no row is named `{row}`; see `bench-suite list`").into());
    };
    let Some(contestant) = row.contestants.iter().find(|it| it.name == contestant) else {
        let names = contestant_names(row);
        return Err(format!("{} has no `{contestant}`, only: {names}", row.name).into());
    };
    let mut prepared = contestant.prepare();
    measure::warm_up(&mut prepared);
    let elapsed = measure::time(&mut prepared, iterations);
    let size = prepared.size.map_or(String::new(), |size| format!(", {size} bytes"));
    Ok(writeln!(io::stdout(), "{iterations} iterations in {elapsed:.2?}{size}")?)
}

fn contestant_names(row: &Row) -> String {
    row.contestants.iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
}
