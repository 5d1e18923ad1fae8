//! `cargo xtask bench`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use pico_args::Arguments;

use crate::report::{self, public, tables};
use crate::results::Results;
use crate::size::Sizes;
use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask bench [FILTER...] [--lto] [--report] [--compile-time] [--log-files] [--languages]
    Times packline against its peers. A filter is the start of a row's name or operation (log, view), or a
    page's name. `public` takes only the public benchmark, whose tables end every run that has all its rows.
    --lto      build with fat LTO and one codegen unit
    --report   rewrite the pages of docs/performance/: all, or those that have a matching row, each measured
               whole. The filters growth, footprint and firmware name those pages
    --compile-time  instead, time the compiler on wide and on nested types, beside serde with postcard
    --languages     instead, time generated TypeScript and Python, and rewrite their page
    --log-files     instead, time log files against Avro, Parquet and bincode, and rewrite their page
    --all      print every contestant
    --scale N  use N times the data";

/// The pages of the report that are not a section of the catalog.
const PAGES: [&str; 3] = ["growth", "footprint", "firmware"];

/// Builds the suite and runs it.
pub fn run(mut arguments: Arguments) -> Result {
    if arguments.contains("--compile-time") {
        shell::refuse_rest(arguments, USAGE)?;
        return crate::compile_time::run();
    }
    if arguments.contains("--languages") {
        shell::refuse_rest(arguments, USAGE)?;
        return crate::languages::run();
    }
    if arguments.contains("--log-files") {
        shell::refuse_rest(arguments, USAGE)?;
        return report::log_files::run();
    }
    let (lto, report) = (arguments.contains("--lto"), arguments.contains("--report"));
    let rest = arguments.finish();
    if !report {
        return print_rows(&build(if lto { "release-lto" } else { "release" })?, rest);
    }
    let words: Option<Vec<_>> = rest.iter().map(|word| word.to_str()).collect();
    match words {
        Some(words) if !lto && !words.iter().any(|it| it.starts_with('-')) => write_report(&words),
        _ => Err(format!("--report takes no other option\n\n{USAGE}").into()),
    }
}

/// Prints each row as it is timed, and then the public benchmark's tables if all its rows ran.
fn print_rows(suite: &Path, arguments: Vec<OsString>) -> Result {
    let mut run = Command::new(suite);
    run.arg("run").args(&arguments);
    if arguments.iter().any(|it| it == "--ours" || it == "--records") {
        return shell::run(&mut run);
    }
    let scratch = shell::target_dir().join("bench-run");
    shell::empty_dir(&scratch)?;
    let records = scratch.join("records.tsv");
    shell::run(run.arg("--records").arg(&records))?;
    if !Results::read(&records)?.section(public::TITLE).is_some_and(public::is_whole) {
        return Ok(());
    }

    eprintln!("Compressing the public benchmark's bytes");
    let scale = arguments.windows(2).find(|pair| pair[0] == "--scale").unwrap_or_default();
    let mut sizes = Command::new(suite);
    shell::output(sizes.args(["sizes", public::TITLE, "--records"]).arg(&records).args(scale))?;
    print_public(&Results::read(&records)?)
}

fn print_public(results: &Results) -> Result {
    if let Some(section) = results.section(public::TITLE) {
        write!(io::stdout(), "{}", public::text(&public::tables(section)?))?;
    }
    Ok(())
}

/// Measures and rewrites the pages that `words` select, or all of them.
fn write_report(words: &[&str]) -> Result {
    let scratch = shell::target_dir().join("bench-report");
    shell::empty_dir(&scratch)?;
    let measure = |name: &str, commands: &[&[&str]]| -> Result<Results> {
        let (suite, records) = (build("release")?, scratch.join(format!("{name}.tsv")));
        for arguments in commands {
            shell::run(Command::new(&suite).args(*arguments).arg("--records").arg(&records))?;
        }
        Results::read(&records)
    };

    let (pages, filters): (Vec<&str>, Vec<&str>) = words.iter().partition(|it| PAGES.contains(it));
    if words.is_empty() || !filters.is_empty() {
        let [run, sizes] = ["run", "sizes"].map(|it| [&[it, "--sections"], &filters[..]].concat());
        let results = measure("sections", &[&run, &sizes])?;
        print_public(&results)?;
        report::write_sections(&results)?;
    }
    for &page in if words.is_empty() { &PAGES[..] } else { &pages } {
        let tables = match page {
            "growth" => tables::growth(&measure(page, &[&[page]])?.growth),
            "firmware" => tables::firmware(&Sizes::measure()?),
            _ => report::footprint::page(&scratch)?,
        };
        report::write_page(page, &tables)?;
    }
    Ok(())
}

/// Gives the path of the suite's program.
fn build(profile: &str) -> Result<PathBuf> {
    let mut build = shell::cargo();
    build.args(["build", "--package", "bench-suite", "--bin", "bench-suite", "--profile", profile]);
    shell::run(build.arg("--target-dir").arg(shell::target_dir()))?;
    Ok(shell::program(&shell::target_dir().join(profile), "bench-suite"))
}
