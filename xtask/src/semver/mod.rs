//! `cargo xtask semver`: today's public API against the listing of each release.
//!
//! A listing has one line for each promise, so the only rule is that no line may go. What an addition
//! would break is a line too: all variants of an exhaustive enum, all fields of an exhaustive struct,
//! and all required items of a trait that users can implement.

mod docs;
mod listing;
mod manifests;
mod releases;
mod syntax;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pico_args::Arguments;

pub use self::releases::Releases;
use crate::{Result, shell};

/// The subcommand's help.
pub const USAGE: &str = "\
cargo xtask semver [--added | --record RELEASE] [--from DIR]
    Fails if the public API of `packline`, with all features, breaks a release's listing in compat-tests/api/.
    --added           instead, print what the newest listing lacks
    --record RELEASE  instead, write the listing of a new release, such as 0.2
    --from DIR        read the API of another checkout";

/// Lines of the form `path: promise`.
pub type Listing = BTreeSet<String>;

/// Checks, prints or records the API.
pub fn run(mut arguments: Arguments) -> Result {
    let record: Option<String> = arguments.opt_value_from_str("--record")?;
    let added = record.is_none() && arguments.contains("--added");
    let checkout: Option<PathBuf> = arguments.opt_value_from_str("--from")?;
    shell::refuse_rest(arguments, USAGE)?;

    let releases = Releases::read(&shell::root().join("compat-tests/api"))?;
    let checkout = checkout.unwrap_or_else(shell::root);
    let today = list(&checkout, "packline", &shell::target_dir().join("semver"))?;
    if let Some(release) = record {
        releases.record(&release, &today)
    } else if added {
        releases.added(&today).for_each(|line| println!("{line}"));
        Ok(())
    } else {
        println!("{}", releases.check(&today)?);
        Ok(())
    }
}

/// The API of the package `facade` in `workspace`, with all its features.
pub fn list(workspace: &Path, facade: &str, target_dir: &Path) -> Result<Listing> {
    let manifests = manifests::Manifests::read(workspace, facade)?;
    let docs = docs::Docs::build(workspace, &manifests, target_dir)?;
    let mut lines = listing::of(&docs)?;
    lines.extend(manifests.promises(&lines));
    Ok(lines)
}
