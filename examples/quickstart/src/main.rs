//! Stores Cargo's description of a workspace with packline and reads it back, owned and as a view.
//!
//! ```text
//! cargo run --release -p quickstart [METADATA.json]
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::hint::black_box;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: quickstart [METADATA.json]
The file holds the output of `cargo metadata --format-version 1`. Without one, that command is run.";

// `Text` is `String` in the owned form and `&str` in the view. Both have the same bytes.
// The serde derives are here only to read and write JSON.
#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Metadata<Text: Ord> {
    packages: Vec<Package<Text>>,
    workspace_members: Vec<Text>,
    workspace_root: Text,
    resolve: Option<Resolve<Text>>,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Package<Text: Ord> {
    id: Text,
    name: Text,
    version: Text,
    description: Option<Text>,
    license: Option<Text>,
    manifest_path: Text,
    dependencies: Vec<Dependency<Text>>,
    targets: Vec<Target<Text>>,
    features: BTreeMap<Text, Vec<Text>>,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Dependency<Text> {
    name: Text,
    req: Text,
    kind: Option<DependencyKind>,
    optional: bool,
    uses_default_features: bool,
    features: Vec<Text>,
    target: Option<Text>,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
#[serde(rename_all = "lowercase")]
enum DependencyKind {
    Dev,
    Build,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Target<Text> {
    name: Text,
    kind: Vec<Text>,
    src_path: Text,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Resolve<Text> {
    nodes: Vec<Node<Text>>,
}

#[derive(
    packline::Serialize, packline::Deserialize, serde::Serialize, serde::Deserialize, PartialEq,
)]
struct Node<Text> {
    id: Text,
    dependencies: Vec<Text>,
    features: Vec<Text>,
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => cargo_metadata().and_then(|json| run("cargo metadata", &json)),
        [flag] if flag == "--help" || flag == "-h" => {
            writeln!(io::stdout(), "{USAGE}").map_err(Into::into)
        }
        [path] => read(path.as_ref()).and_then(|json| run(&path.to_string_lossy(), &json)),
        _ => Err(format!("expected at most one file\n{USAGE}").into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(origin: &str, input: &[u8]) -> Result<()> {
    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    if input.starts_with(&[0xff, 0xfe]) || input.starts_with(&[0xfe, 0xff]) {
        return Err(format!("{origin} is UTF-16; save it as UTF-8").into());
    }
    let metadata: Metadata<String> = serde_json::from_slice(input).map_err(|error| {
        format!("{origin} is not the output of `cargo metadata --format-version 1`: {error}")
    })?;

    let path = output_path()?;
    fs::write(&path, packline::encode(&metadata)?)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;

    let bytes = read(&path)?;
    let owned: Metadata<String> = packline::decode(&bytes)?;
    let view: Metadata<&str> = packline::decode_view(&bytes)?;

    // The view is of another type, so it is compared through JSON.
    let json = serde_json::to_vec(&metadata)?;
    if owned != metadata || serde_json::to_vec(&view)? != json {
        return Err(format!("{} does not hold what was written", path.display()).into());
    }
    writeln!(io::stdout(), "Loaded {} packages from {origin}.", view.packages.len())?;
    writeln!(io::stdout(), "Wrote {}.", path.display())?;
    writeln!(io::stdout(), "Read it back, owned and as a view: nothing changed.\n")?;
    compare_with_json(owned, &bytes, &json)
}

/// Both columns hold the same fields: `json` is written from the structs, not the input file.
fn compare_with_json(mut metadata: Metadata<String>, bytes: &[u8], json: &[u8]) -> Result<()> {
    let row =
        |name, ours: &str, theirs: &str| writeln!(io::stdout(), "{name:<16}{ours:>14}{theirs:>14}");
    row("", "packline", "JSON")?;
    row("size", &format!("{} B", bytes.len()), &format!("{} B", json.len()))?;
    row(
        "encode",
        &best_time(|| packline::encode(&metadata))?,
        &best_time(|| serde_json::to_vec(&metadata))?,
    )?;
    row(
        "decode",
        &best_time(|| packline::decode::<Metadata<String>>(bytes))?,
        &best_time(|| serde_json::from_slice::<Metadata<String>>(json))?,
    )?;
    row("decode a view", &best_time(|| packline::decode_view::<Metadata<&str>>(bytes))?, "-")?;
    row("decode in place", &best_time(|| packline::decode_in_place(&mut metadata, bytes))?, "-")?;
    if cfg!(debug_assertions) {
        writeln!(
            io::stdout(),
            "\nThis is a debug build; add --release for times that mean something."
        )?;
    }
    Ok(())
}

fn best_time<T, E: Error + 'static>(
    mut work: impl FnMut() -> std::result::Result<T, E>,
) -> Result<String> {
    let mut best = Duration::MAX;
    for _ in 0..25 {
        let start = Instant::now();
        let _result = black_box(work()?);
        best = best.min(start.elapsed());
    }
    Ok(format!("{:.1} µs", best.as_secs_f64() * 1e6))
}

fn cargo_metadata() -> Result<Vec<u8>> {
    // Leaving out other platforms spares downloading their crates.
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["metadata", "--format-version", "1", "--filter-platform", "host-tuple"])
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err(format!("`cargo metadata` failed ({})", output.status).into());
    }
    Ok(output.stdout)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

/// Beside the executable, which keeps the file inside Cargo's target directory.
fn output_path() -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name("metadata.packline"))
}
