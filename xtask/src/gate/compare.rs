//! Judges one set of figures against another.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::Result;

/// How much worse a figure may get.
const TOLERANCE_PERCENT: f64 = 5.0;

/// What is measured of one iteration. Less is always better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Metric {
    /// Instructions outside the allocator.
    Instructions,
    /// Blocks allocated or resized.
    Allocations,
    /// The encoded size.
    Bytes,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The figures of each row, by its name.
pub type Figures = BTreeMap<String, BTreeMap<Metric, f64>>;

/// Whether `after` exceeds `before` by more than the tolerance.
fn is_worse(before: f64, after: f64) -> bool {
    after * 100.0 > before * (100.0 + TOLERANCE_PERCENT)
}

fn is_better(before: f64, after: f64) -> bool {
    after * 100.0 < before * (100.0 - TOLERANCE_PERCENT)
}

/// What changed by more than the tolerance, a line each.
#[derive(Default)]
pub struct Comparison {
    /// Figures that got worse, and rows that are gone.
    regressions: Vec<String>,
    /// Rows that the baseline lacks.
    additions: Vec<String>,
    wins: Vec<String>,
    rows: usize,
    /// The largest relative change either way.
    widest: f64,
}

impl Comparison {
    /// Compares every figure of every row on either side.
    pub fn new(before: &Figures, after: &Figures) -> Self {
        let mut this = Self::default();
        for row in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            match (before.get(row), after.get(row)) {
                (Some(before), Some(after)) => {
                    this.rows += 1;
                    for (&metric, &before) in before {
                        this.add(row, metric, before, after.get(&metric).copied());
                    }
                }
                (Some(_), None) => this.regressions.push(format!("{row}: missing from the suite")),
                (None, _) => this.additions.push(format!("{row}: missing from the baseline")),
            }
        }
        this
    }

    fn add(&mut self, row: &str, metric: Metric, before: f64, after: Option<f64>) {
        let Some(after) = after else {
            return self.regressions.push(format!("{row}: {metric} not measured"));
        };
        let change = if after == before { 0.0 } else { after / before - 1.0 };
        self.widest = self.widest.max(change.abs());
        let percent = if before > 0.0 { format!(" ({:+.1}%)", 100.0 * change) } else { "".into() };
        let line = format!("{row}: {metric} {} -> {}{percent}", rounded(before), rounded(after));
        if is_worse(before, after) {
            self.regressions.push(line);
        } else if is_better(before, after) {
            self.wins.push(line);
        }
    }

    /// Passes only if rows were compared, none is worse, and none is missing from either side.
    pub fn verdict(&self) -> Result {
        match self.regressions.len() + self.additions.len() {
            0 if self.rows == 0 => Err("no row was measured".into()),
            0 => Ok(()),
            count => Err(format!(
                "{count} worse or missing; if that is intended, run `cargo xtask bench-check --update`"
            )
            .into()),
        }
    }

    /// Passes if the new figures may become the baseline: none is worse or gone, or that is accepted.
    pub fn may_freeze(&self, accept_worse: bool) -> Result {
        if self.regressions.is_empty() || accept_worse {
            return Ok(());
        }
        Err("refusing to freeze a worse or removed row; if it is intended, add --accept-worse, \
             and say why in the commit message"
            .into())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups =
            [("better", &self.wins), ("NEW", &self.additions), ("WORSE", &self.regressions)];
        for (label, lines) in groups {
            lines.iter().try_for_each(|line| writeln!(f, "{label:<7}{line}"))?;
        }
        writeln!(
            f,
            "Compared {} rows. The largest change is {:.1}%.",
            self.rows,
            100.0 * self.widest
        )
    }
}

/// Two decimals at most.
pub fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}
