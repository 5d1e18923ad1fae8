//! Writes the pages and pictures under `docs/performance/`. Each page is of one run, and says which.

pub mod footprint;
pub mod log_files;
mod markdown;
pub mod public;
pub mod tables;

use std::path::PathBuf;

use self::markdown::{file_stem, folded, table};
use crate::results::Results;
use crate::{Result, machine, shell};

const INDEX_INTRODUCTION: &str = "\
# Benchmark results

`cargo xtask bench --report` writes these pages. [Performance](../performance.md) has the method.
A ratio is packline's time over the other's: below 1 is a win, and **bold is a loss**.

[The public benchmark](public.md) has `log`, `mesh`, `save` and `game`: rows and batches among all the peers.

Beside the data sets: [ten times the data](growth.md), [log files](log-files.md), [Arrow](arrow.md),
[binary size and build time](footprint.md), [firmware size](firmware.md), and [TypeScript and Python](languages.md).

The other data sets are in this table, against whichever validating peer is fastest in each row.

";

/// Writes the page of each section in `results`, and their lines of the index.
pub fn write_sections(results: &Results) -> Result {
    for section in &results.sections {
        let page = if section.title == public::TITLE {
            let tables = public::tables(section)?;
            shell::write(&path("best.svg"), &public::best_modes(&tables))?;
            shell::write(&path("public.svg"), &public::all_modes(&tables))?;
            public::page(&tables, section)
        } else {
            tables::section(section)
        };
        write_page(&file_stem(&section.title), &page)?;
    }
    let path = path("README.md");
    shell::write(&path, &index(&shell::read(&path)?, results))
}

/// Writes `tables`, and what they were measured with, as the page `stem`.
pub fn write_page(stem: &str, tables: &str) -> Result {
    write_page_of(&["--package", "bench-suite"], stem, tables)
}

/// The same, for the package that these arguments of Cargo select.
fn write_page_of(package: &[&str], stem: &str, tables: &str) -> Result {
    let path = path(&format!("{stem}.md"));
    let page = format!("{tables}{}", folded("This run", &facts_of_run(package)?));
    shell::write(&path, &format!("{}\n", page.trim_end()))?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// The index page `old`, with the lines of the sections in `results` replaced or added.
pub fn index(old: &str, results: &Results) -> String {
    let cells = |line: &str| line.trim_matches(['|', ' ']).split(" | ").map(Into::into).collect();
    let mut lines: Vec<Vec<String>> =
        old.lines().filter(|line| line.starts_with("| [")).map(cells).collect();
    let others = results.sections.iter().filter(|it| it.title != public::TITLE);
    for new in others.filter_map(tables::summary) {
        match lines.iter_mut().find(|line| line[0] == new[0]) {
            Some(line) => *line = new,
            None => lines.push(new),
        }
    }
    format!("{INDEX_INTRODUCTION}{}\n", table(&tables::SUMMARY, lines).trim_end())
}

fn path(name: &str) -> PathBuf {
    shell::root().join("docs/performance").join(name)
}

fn facts_of_run(package: &[&str]) -> Result<String> {
    let (cpu, toolchain, crates) =
        (machine::cpu(), machine::toolchain()?, crate_versions(package)?);
    Ok(format!("- CPU: {cpu}\n- Toolchain: {toolchain}\n- Crates: {crates}\n\n"))
}

/// The package's direct dependencies.
fn crate_versions(package: &[&str]) -> Result<String> {
    let arguments = "tree --edges normal --depth 1 --prefix none";
    let tree = shell::output(shell::cargo().args(arguments.split(' ')).args(package))?;
    let crates = tree.lines().skip(1).filter_map(|line| {
        let (name, rest) = line.split_once(" v")?;
        Some(format!("{name} {}", rest.split(' ').next()?))
    });
    Ok(crates.collect::<Vec<_>>().join(", "))
}
