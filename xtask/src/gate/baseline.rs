//! The file of frozen figures.

use std::path::Path;

use super::compare::{Figures, Metric, rounded};
use crate::{Result, shell};

const COLUMNS: [Metric; 3] = [Metric::Instructions, Metric::Allocations, Metric::Bytes];

/// The figures that the gate holds packline to.
#[derive(Debug, Default, PartialEq)]
pub struct Baseline {
    /// Where the figures hold.
    pub platform: String,
    /// Of one iteration of each row.
    pub figures: Figures,
}

impl Baseline {
    /// Reads a baseline file.
    pub fn read(path: &Path) -> Result<Self> {
        let parsed = Self::parse(&shell::read(path)?);
        Ok(parsed.map_err(|error| format!("{}: {error}", path.display()))?)
    }

    /// Reads what [`Self::to_text`] writes.
    pub fn parse(text: &str) -> Result<Self> {
        let mut this = Self::default();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(platform) = line.strip_prefix("platform: ") {
                this.platform = platform.into();
            } else {
                this.add_row(line).ok_or(format!("bad or repeated row `{line}`"))?;
            }
        }
        if this.platform.is_empty() {
            return Err("no `platform:` line".into());
        }
        Ok(this)
    }

    fn add_row(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        let row = words.next()?;
        let figure = |word: &str| word.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
        let figures: [f64; 3] = words.map(figure).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let earlier = self.figures.insert(row.into(), COLUMNS.into_iter().zip(figures).collect());
        earlier.is_none().then_some(())
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        let mut text = String::from("# Written by `cargo xtask bench-check --update`.\n");
        text += &format!("platform: {}\n", self.platform);
        text += &format!("\n{:<32}{}\n", "# row", COLUMNS.map(|it| format!(" {it:>13}")).concat());
        for (row, figures) in &self.figures {
            let figures = COLUMNS.map(|it| format!(" {:>13}", rounded(figures[&it])));
            text += &format!("{row:<32}{}\n", figures.concat());
        }
        text
    }
}
