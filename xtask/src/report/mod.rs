//! Rewrites the generated part of `docs/performance.md`, and its charts.

mod chart;
pub mod footprint;
mod markdown;
pub mod tables;

use self::footprint::Footprint;
use crate::results::Results;
use crate::{Result, machine, shell};

const BEGIN: &str = "<!-- begin: written by `cargo xtask bench --report` -->";
const END: &str = "<!-- end: written by `cargo xtask bench --report` -->";
/// Under `docs`. Holds nothing but the charts.
const CHARTS: &str = "performance";

/// Writes the page and the charts.
pub fn write(results: &Results, with_lto: &Results, footprints: &[Footprint]) -> Result {
    let docs = shell::root().join("docs");
    let path = docs.join("performance.md");
    let generated = [
        method()?,
        tables::all(results),
        tables::with_lto(with_lto),
        tables::footprints(footprints),
    ]
    .concat();
    let page = splice(&shell::read(&path)?, &generated)?;

    shell::empty_dir(&docs.join(CHARTS))?;
    for section in results.sections.iter().filter(|it| it.charted) {
        shell::write(&docs.join(chart_path(&section.title)), &chart::draw(section))?;
    }
    shell::write(&path, &page)?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// Replaces what lies between the page's markers.
pub fn splice(page: &str, generated: &str) -> Result<String> {
    let missing = |marker| format!("docs/performance.md has no line `{marker}`");
    let (before, rest) = page.split_once(BEGIN).ok_or(missing(BEGIN))?;
    let (_, after) = rest.split_once(END).ok_or(missing(END))?;
    Ok(format!("{before}{BEGIN}\n\n{generated}{END}{after}"))
}

fn chart_path(title: &str) -> String {
    format!("{CHARTS}/{}.svg", title.replace(|it: char| !it.is_ascii_alphanumeric(), "-"))
}

fn method() -> Result<String> {
    let facts = [
        ("Command", "`cargo xtask bench --report`".into()),
        ("Profile", "Cargo's default release profile, except [with LTO](#with-lto)".into()),
        ("CPU", machine::cpu()),
        ("Toolchain", machine::toolchain()?),
        ("Crates", crate_versions()?),
    ];
    let lines = facts.map(|(name, value)| format!("- {name}: {value}\n"));
    Ok(format!("## This run\n\n{}\n", lines.concat()))
}

/// bench-suite's direct dependencies.
fn crate_versions() -> Result<String> {
    let arguments = "tree --package bench-suite --edges normal --depth 1 --prefix none";
    let tree = shell::output(shell::cargo().args(arguments.split(' ')))?;
    let crates = tree.lines().skip(1).filter_map(|line| {
        let (name, rest) = line.split_once(" v")?;
        Some(format!("{name} {}", rest.split(' ').next()?))
    });
    Ok(crates.collect::<Vec<_>>().join(", "))
}
