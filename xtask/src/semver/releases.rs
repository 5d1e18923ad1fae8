//! The checked-in listings, and the verdict on today's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use super::Listing;
use crate::{Result, shell};

const COMPATIBLE: &str = "compatible.txt";

/// A directory with a `RELEASE.txt` for each release, and the list of compatible changes.
pub struct Releases {
    dir: PathBuf,
    listings: BTreeMap<Vec<u32>, (String, Listing)>,
    /// Changes that break nothing: text in a released line, and the text that now stands there.
    compatible: Vec<(String, String)>,
}

impl Releases {
    /// Reads every file of `dir`.
    pub fn read(dir: &Path) -> Result<Self> {
        let (mut listings, mut compatible) = (BTreeMap::new(), Vec::new());
        for entry in fs::read_dir(dir).map_err(|error| format!("{}: {error}", dir.display()))? {
            let path = entry?.path();
            if path.ends_with(COMPATIBLE) {
                compatible = changes(&shell::read(&path)?)?;
            } else if path.extension().is_some_and(|it| it == "txt") {
                let release = path.file_stem().unwrap_or_default().display().to_string();
                let lines = shell::read(&path)?.lines().map(String::from).collect();
                listings.insert(numbers(&release)?, (release, lines));
            }
        }
        Ok(Self { dir: dir.to_owned(), listings, compatible })
    }

    /// Writes the listing of a release that has none.
    pub fn record(&self, release: &str, today: &Listing) -> Result {
        if self.listings.contains_key(&numbers(release)?) {
            return Err(format!("{release} has a listing, and a listing is never changed").into());
        }
        let text: String = today.iter().flat_map(|line| [line, "\n"]).collect();
        shell::write(&self.dir.join(format!("{release}.txt")), &text)
    }

    /// The lines that the newest listing lacks.
    pub fn added<'a>(&self, today: &'a Listing) -> impl Iterator<Item = &'a String> {
        let newest = self.listings.values().next_back();
        today.iter().filter(move |line| !newest.is_some_and(|(_, lines)| lines.contains(*line)))
    }

    /// Gives a summary, or fails with each line that is gone and the new lines of its path.
    pub fn check(&self, today: &Listing) -> Result<String> {
        if self.listings.is_empty() {
            return Err(format!("{} has no listing", self.dir.display()).into());
        }
        let (mut summary, mut faults) = (Vec::new(), String::new());
        let mut unused: BTreeSet<_> = self.compatible.iter().collect();
        for (release, lines) in self.listings.values() {
            for line in lines.difference(today) {
                let explains =
                    |(old, new): &&(String, String)| today.contains(&line.replace(old, new));
                if let Some(change) = self.compatible.iter().find(explains) {
                    unused.remove(change);
                    continue;
                }
                writeln!(faults, "\n{release} promised\n- {line}")?;
                for new in today.difference(lines).filter(|new| subject(new) == subject(line)) {
                    writeln!(faults, "+ {new}")?;
                }
            }
            let (all, changed) = (lines.len(), lines.difference(today).count());
            summary.push(format!(
                "{release}: all {all} lines hold, {changed} of them by {COMPATIBLE}"
            ));
        }
        for (old, _) in unused {
            writeln!(faults, "\n{COMPATIBLE} has no need of\n- {old}")?;
        }
        if faults.is_empty() {
            return Ok(summary.join("\n"));
        }
        let advice = format!("If no program can break, add the change to {COMPATIBLE}.");
        Err(format!("the public API has changed\n{faults}\n{advice}").into())
    }
}

fn subject(line: &str) -> Option<&str> {
    line.split(": ").next()
}

fn numbers(release: &str) -> Result<Vec<u32>> {
    let numbers: Option<_> = release.split('.').map(|it| it.parse().ok()).collect();
    Ok(numbers.ok_or(format!("`{release}` is not a release's number, such as 0.2"))?)
}

/// Parses paragraphs of a `# reason`, and then pairs of `- old text` and `+ new text`.
fn changes(text: &str) -> Result<Vec<(String, String)>> {
    let (mut changes, mut has_reason) = (Vec::new(), false);
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line.is_empty() || line.starts_with('#') {
            has_reason = !line.is_empty();
            continue;
        }
        let new = lines.next().and_then(|it| it.strip_prefix("+ "));
        let (Some(old), Some(new), true) = (line.strip_prefix("- "), new, has_reason) else {
            let form = "`# reason`, `- old text` and `+ new text`";
            return Err(format!("{COMPATIBLE}: expected {form} at `{line}`").into());
        };
        changes.push((old.to_owned(), new.to_owned()));
    }
    Ok(changes)
}
