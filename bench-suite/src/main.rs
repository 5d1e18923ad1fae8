//! Runs the benchmark rows from the command line.

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bench_suite::records::Records;
use bench_suite::row::Row;
use bench_suite::scale::Scale;
use bench_suite::streams::replay;
use bench_suite::{catalog, growth, heap, measure, memory, table};

#[global_allocator]
static ALLOCATOR: memory::Counting<false> = memory::Counting;

const USAGE: &str = "\
Usage: bench-suite run [FILTER...]           time rows, with the contestants interleaved
       bench-suite sizes [FILTER...]         compare encoded sizes, plain and compressed
       bench-suite growth [FILTER...]        compare the cost of a byte at --scale with that at 1
       bench-suite limits                    go just past each limit; print the refusal's time and peak heap
       bench-suite list [FILTER...]          name rows and their contestants
       bench-suite replay [GB]               read GB [default: 10] of checked frames; print rates and peak heap
       bench-suite repeat ROW CONTESTANT N   run N iterations inside bench_suite::measure::repeat

A filter is the start of a row's name or operation (log, log/encode, view); end it with $ for the whole.
A section's title (public, maps) is a filter too.
Ratios are packline's time over the other's.

Options: --all            print every contestant, with its peak heap and size
         --ours           take packline alone, in the rows that the gate has
         --sections       also take the other rows of each matching row's section; a public row gets 3 s
         --scale N        use N times the data [default: 1; for growth, 10]
         --millis N       time to spend on each row [default: 1000, for growth 3000; less if there are many]
         --records FILE   append the results to FILE, for `cargo xtask`";

/// What the rows of one run share, so that more rows do not make it longer.
const RUN_TIME: Duration = Duration::from_secs(80);
const GROWTH_TIME: Duration = Duration::from_secs(24);
const ROW_TIME: Duration = Duration::from_secs(1);
/// For the public rows of a report. `mesh` needs that long to set its contestants up at many addresses.
const REPORTED_ROW_TIME: Duration = Duration::from_secs(3);

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

struct Options {
    all: bool,
    row_time: Option<Duration>,
    /// The public rows have the most contestants, so theirs does not shrink in a long run.
    public_row_time: Duration,
    records: Option<Records>,
}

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
    let factor: Option<NonZeroU16> = arguments.opt_value_from_str("--scale")?;
    let scale = |default| Scale::times(factor.map_or(default, NonZeroU16::get).into());
    let records: Option<PathBuf> = arguments.opt_value_from_str("--records")?;
    let sections = arguments.contains("--sections");
    let options = Options {
        all: arguments.contains("--all"),
        row_time: arguments.opt_value_from_str("--millis")?.map(Duration::from_millis),
        public_row_time: if sections { REPORTED_ROW_TIME } else { ROW_TIME },
        records: records.as_deref().map(Records::append_to).transpose()?,
    };
    let all_rows = if arguments.contains("--ours") { catalog::ours } else { catalog::rows };
    let select = |filters: &[&str]| -> Result<Vec<Row>> {
        let mut rows = catalog::select(all_rows(scale(1)), filters)?;
        if sections {
            let titles: Vec<_> = rows.iter().map(|row| row.section.title).collect();
            rows = all_rows(scale(1));
            rows.retain(|row| titles.contains(&row.section.title));
        }
        Ok(rows)
    };
    let words = arguments.finish();
    let words: Option<Vec<_>> = words.iter().map(|word| word.to_str()).collect();
    let words = words.ok_or("an argument is not UTF-8")?;
    if let Some(option) = words.iter().find(|word| word.starts_with('-')) {
        return Err(format!("unknown option `{option}`\n\n{USAGE}").into());
    }

    match words[..] {
        ["run", ref filters @ ..] => run(select(filters)?, options),
        #[cfg(feature = "peers")]
        ["sizes", ref filters @ ..] => sizes(select(filters)?, options),
        ["growth", ref filters @ ..] => grow(scale(10), filters, options),
        ["limits"] => bench_suite::refusals::run(&mut io::stdout()),
        ["list", ref filters @ ..] => list(&select(filters)?),
        ["replay"] => replay::run("10", &mut io::stdout()),
        ["replay", gigabytes] => replay::run(gigabytes, &mut io::stdout()),
        ["repeat", row, contestant, count] => {
            let count =
                count.parse().map_err(|_| format!("`{count}` is not a number of iterations"))?;
            repeat(&all_rows(scale(1)), row, contestant, count)
        }
        _ => Err(format!("expected one of these commands\n\n{USAGE}").into()),
    }
}

fn run(rows: Vec<Row>, mut options: Options) -> Result {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; use --release for times that mean something");
    }
    let mut out = io::stdout();
    writeln!(out, "{}", table::header())?;
    let (mut end, count) = (Instant::now() + RUN_TIME, rows.len());
    // Taking the rows by value frees each data set after its last row.
    for (done, row) in rows.into_iter().enumerate() {
        let share = end.saturating_duration_since(Instant::now()) / (count - done) as u32;
        let share = share.min(ROW_TIME);
        let is_public = row.section.title == catalog::PUBLIC;
        let usual = if is_public { options.public_row_time } else { share };
        // The other rows keep their shares.
        end += usual - share;
        let budget = options.row_time.unwrap_or(usual);
        let progress = format!("[{}/{count}] {}", done + 1, row.name);
        let timings = with_progress(&progress, || measure::measure(&row, budget));
        writeln!(out, "{}", table::summary(&row, &timings))?;
        if options.all || options.records.is_some() {
            let peaks = measure::peaks(&row);
            if options.all {
                writeln!(out, "{}", table::details(&timings, &peaks))?;
            }
            if let Some(records) = &mut options.records {
                records.timings(&row, &timings, &peaks)?;
            }
        }
    }
    Ok(())
}

#[cfg(feature = "peers")]
fn sizes(mut rows: Vec<Row>, mut options: Options) -> Result {
    rows.retain(|row| row.contestants.iter().any(|it| it.encoded.is_some()));
    // A report asks for the sizes of any section.
    if rows.is_empty() && options.records.is_none() {
        return Err("none of these rows compares sizes; the encode-new rows do".into());
    }
    let mut out = io::stdout();
    writeln!(out, "{:<30}{:>11}{:>11}{:>11}{:>11}", "size", "bytes", "zlib", "zstd", "zstd time")?;
    for row in rows {
        let (names, forms): (Vec<_>, Vec<_>) =
            row.contestants.iter().filter_map(|it| Some((it.name, it.encoded.as_ref()?()))).unzip();
        for (name, sizes) in names.into_iter().zip(bench_suite::sizes::measure(&forms)) {
            let label = format!("{} {name}", row.workload());
            let bench_suite::sizes::Sizes { plain, zlib, zstd, zstd_nanoseconds } = sizes;
            let time = table::duration(zstd_nanoseconds);
            writeln!(out, "{label:<30}{plain:>11}{zlib:>11}{zstd:>11}{time:>11}")?;
            if let Some(records) = &mut options.records {
                records.sizes(&row, name, &sizes)?;
            }
        }
    }
    Ok(())
}

/// With no filter, takes the rows that the catalog marks.
fn grow(scale: Scale, filters: &[&str], mut options: Options) -> Result {
    let select = |scale| catalog::select(catalog::rows(scale), filters);
    let (small, large) = (select(Scale::STANDARD)?, select(scale)?);
    let mut out = io::stdout();
    writeln!(out, "{:<46}{:>11}{:>11}", "growth per byte", "time", "peak heap")?;
    let mut pairs: Vec<_> = small.into_iter().zip(large).collect();
    pairs.retain(|(small, _)| small.grows || !filters.is_empty());
    let share = (GROWTH_TIME / pairs.len().max(1) as u32).min(3 * ROW_TIME);
    for (small, large) in pairs {
        let (row, budget) = (small.name.clone(), options.row_time.unwrap_or(share));
        for growth in with_progress(&row, || growth::measure(small, large, budget)) {
            let memory = growth.memory.map_or("-".into(), |ratio| format!("{ratio:.2}"));
            writeln!(out, "{row:<30}{:<16}{:>11.2}{memory:>11}", growth.name, growth.time)?;
            if let Some(records) = &mut options.records {
                records.growth(&row, &growth)?;
            }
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
        writeln!(io::stdout(), "{:<30}{}", row.name, contestant_names(row))?;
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
