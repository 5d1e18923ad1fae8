//! The size and clean build time of `bench-suite/footprint`, with each library in turn.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::markdown::{count, table};
use crate::compile_time::clean::Builds;
use crate::{Result, shell};

/// Each library, and the feature that selects it.
const LIBRARIES: [(&str, &str); 3] =
    [("none", ""), ("packline", "packline"), ("serde and postcard", "postcard")];

/// One build.
struct Footprint {
    /// What the program serializes with.
    library: &'static str,
    /// The size of the stripped binary.
    bytes: u64,
    /// From an empty target directory, with the sources already downloaded.
    build_time: Duration,
}

/// The small program's table, and then that of a crate of many types. Builds under `scratch`.
pub fn page(scratch: &Path) -> Result<String> {
    Ok(format!("{}{}", to_table(&measure(scratch)?), Builds::measure()?))
}

/// What each library adds to a small program.
fn to_table(footprints: &[Footprint]) -> String {
    let line = |it: &Footprint| {
        vec![it.library.into(), count(it.bytes), format!("{:.1} s", it.build_time.as_secs_f64())]
    };
    format!(
        "# Binary size and build time\n\n[A small program](../../bench-suite/footprint/src/main.rs) \
         that decodes and encodes one derived type: one clean\nrelease build, stripped, without LTO.\n\n{}",
        table(&["Library", "Binary, in bytes", "Clean build"], footprints.iter().map(line))
    )
}

fn measure(scratch: &Path) -> Result<Vec<Footprint>> {
    let package = shell::root().join("bench-suite/footprint");
    let target_dir = scratch.join("footprint");
    let cargo = |subcommand| {
        let mut cargo = shell::cargo();
        // An empty wrapper turns off any compiler cache.
        cargo.current_dir(&package).env("RUSTC_WRAPPER", "").arg(subcommand);
        cargo
    };
    // The same versions as the benchmarks.
    fs::copy(shell::root().join("Cargo.lock"), package.join("Cargo.lock"))?;
    shell::output(&mut cargo("fetch"))?;

    let build = |(library, feature)| {
        eprintln!("Building a small program with {library}");
        shell::empty_dir(&target_dir)?;
        let start = Instant::now();
        let arguments = ["--release", "--features", feature, "--target-dir"];
        shell::output(cargo("build").args(arguments).arg(&target_dir))?;
        let build_time = start.elapsed();
        let program = shell::program(&target_dir.join("release"), "footprint");
        shell::output(&mut Command::new(&program))?;
        Ok(Footprint { library, bytes: fs::metadata(program)?.len(), build_time })
    };
    LIBRARIES.into_iter().map(build).collect()
}
