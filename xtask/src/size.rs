//! `cargo xtask size`: the code that packline and postcard add to `bench-suite/firmware`.

use std::fmt::{self, Display};
use std::fs;
use std::process::Command;

use pico_args::Arguments;

use crate::{Result, cross, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask size
    Builds a small program for size, with `--cfg packline_small`, and fails if packline adds more than
    twice the code that postcard does. It builds for a Cortex-M4 if `cross` can, and else for this machine.";

const CORTEX_M: &str = "thumbv7em-none-eabi";
const LARGEST_RATIO: f64 = 2.0;
/// What the program does with its messages, and the feature that selects that.
const PROGRAMS: [(&str, &str); 2] = [("in slices", ""), ("in COBS frames", "cobs")];

/// Prints the sizes, and judges them.
pub fn run(arguments: Arguments) -> Result {
    shell::refuse_rest(arguments, USAGE)?;
    check()
}

/// The part of the gate that is about size.
pub fn check() -> Result {
    let sizes = Sizes::measure()?;
    print!("{sizes}");
    match sizes.rows.iter().find(|row| row.ratio() > LARGEST_RATIO) {
        Some(row) => Err(format!(
            "for messages {}, packline adds over {LARGEST_RATIO} times postcard's code",
            row.program
        )
        .into()),
        None => Ok(()),
    }
}

/// Shown as a Markdown table.
pub struct Sizes {
    target: &'static str,
    rows: Vec<Row>,
}

/// Bytes above the program that serializes nothing.
struct Row {
    program: &'static str,
    packline: u64,
    postcard: u64,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.packline as f64 / self.postcard as f64
    }
}

impl Sizes {
    /// Builds each program.
    pub fn measure() -> Result<Self> {
        // The same versions as the benchmarks.
        let lock = shell::root().join("Cargo.lock");
        fs::copy(lock, shell::root().join("bench-suite/firmware/Cargo.lock"))?;
        let lacks_cortex_m = cross::cargo_for(CORTEX_M, "core").err();
        if let Some(error) = &lacks_cortex_m {
            println!("Measuring size on this machine, since there is no {CORTEX_M}: {error}");
        }
        let target = lacks_cortex_m.is_none().then_some(CORTEX_M);
        let bare = program_size(target, "")?;
        let row = |(program, feature)| -> Result<Row> {
            let added = |library| -> Result<u64> {
                Ok(program_size(target, &format!("{library} {feature}"))? - bare)
            };
            Ok(Row { program, packline: added("packline")?, postcard: added("postcard")? })
        };
        let rows = PROGRAMS.into_iter().map(row).collect::<Result<_>>()?;
        Ok(Self { target: target.unwrap_or("this machine"), rows })
    }
}

impl Display for Sizes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "Bytes added to a stripped program for {}:\n", self.target)?;
        writeln!(formatter, "| Three messages | packline | serde and postcard | Ratio |")?;
        writeln!(formatter, "| --- | ---: | ---: | ---: |")?;
        self.rows.iter().try_for_each(|row @ Row { program, packline, postcard }| {
            writeln!(formatter, "| {program} | {packline} | {postcard} | {:.2} |", row.ratio())
        })
    }
}

fn program_size(target: Option<&str>, features: &str) -> Result<u64> {
    let target_dir = shell::target_dir().join("size");
    let mut cargo: Command = match target {
        Some(triple) => cross::cargo_for(triple, "core")?,
        None => shell::cargo(),
    };
    cargo.current_dir(shell::root().join("bench-suite/firmware"));
    cargo.env("RUSTFLAGS", "--cfg packline_small").args(["rustc", "--release", "--target-dir"]);
    cargo.arg(&target_dir).args(["--features", features]);
    match target {
        Some(triple) => cargo.args(["--target", triple]),
        // The program has its own entry point, and needs only `memcpy` and the like from libc.
        None => cargo.args(["--", "-Clink-arg=-nostartfiles", "-Clink-arg=-lc"]),
    };
    shell::output(&mut cargo)?;
    let program = target_dir.join(target.unwrap_or_default()).join("release/firmware");
    Ok(fs::metadata(program)?.len())
}
