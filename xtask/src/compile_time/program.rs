//! A program outside the workspace, and the CPU time of its builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, shell};

/// The dependencies of a program that uses serde with postcard.
pub const SERDE: &str = "serde = { version = '1', features = ['derive'] }\n\
    postcard = { version = '1', default-features = false, features = ['use-std'] }\n";

const FIELD_TYPES: [&str; 8] =
    ["u64", "String", "Option<u32>", "Vec<u8>", "i32", "f64", "Vec<String>", "bool"];

/// The type of the `nth` field. Neighbouring variants differ, so that their code cannot be merged.
pub fn field_type(nth: usize) -> &'static str {
    FIELD_TYPES[(nth + nth / 8 + nth * nth / 64) % FIELD_TYPES.len()]
}

/// The dependency on the packline of `checkout`, with default features.
pub fn packline(checkout: &Path) -> String {
    format!("packline.path = {:?}\n", checkout.join("crates/packline"))
}

pub struct Program {
    dir: PathBuf,
}

impl Program {
    /// Writes the package, and downloads what it needs.
    pub fn new(name: &str, dependencies: &str) -> Result<Self> {
        let program = Self { dir: shell::target_dir().join("compile-time").join(name) };
        fs::create_dir_all(program.dir.join("src"))?;
        // Cargo builds a published crate without incremental state, but not one that it has by path.
        let manifest = format!(
            "[package]\nname = 'program'\nedition = '2024'\n[workspace]\n\
             [profile.dev.package.'*']\nincremental = false\n\
             [profile.release]\nstrip = true\n[dependencies]\n{dependencies}"
        );
        shell::write(&program.dir.join("Cargo.toml"), &manifest)?;
        shell::write(&program.dir.join("src/main.rs"), "")?;
        // The same versions as the benchmarks.
        fs::copy(shell::root().join("Cargo.lock"), program.dir.join("Cargo.lock"))?;
        shell::output(program.cargo().arg("fetch"))?;
        Ok(program)
    }

    fn cargo(&self) -> Command {
        let mut cargo = shell::cargo();
        cargo.current_dir(&self.dir);
        cargo
    }

    pub fn clean(&self) -> Result {
        shell::empty_dir(&self.dir.join("target"))
    }

    /// Builds `source` in `profile`. Gives CPU time, which other work disturbs less than wall time.
    pub fn build(&self, profile: &str, source: &str) -> Result<f64> {
        shell::write(&self.dir.join("src/main.rs"), source)?;
        let mut sh = shell::command("sh");
        sh.args(["-c", "\"$0\" build --offline --profile \"$1\" --target-dir target && times"]);
        sh.arg(shell::cargo().get_program()).arg(profile).current_dir(&self.dir);
        // Cargo's own profiles, and no compiler cache.
        sh.env("RUSTC_WRAPPER", "").env_remove("CARGO_INCREMENTAL");
        sh.env_remove("CARGO_PROFILE_DEV_DEBUG");
        Ok(children_seconds(&shell::output(&mut sh)?).ok_or("cannot read `times`")?)
    }

    /// The size of the last release build.
    pub fn bytes(&self) -> Result<u64> {
        Ok(fs::metadata(shell::program(&self.dir.join("target/release"), "program"))?.len())
    }
}

/// The sum of the user and system time on the last line of `times`, such as `0m1.25s 0m0.10s`.
fn children_seconds(times: &str) -> Option<f64> {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
    };
    times.lines().last()?.split_whitespace().map(seconds).sum()
}
