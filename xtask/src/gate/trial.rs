//! Decides from noisy timings whether a row got slower.
//!
//! Each turn gives one ratio of the new time to the old. A sign test counts the ratios on each side
//! of a bound, so it assumes nothing about the noise, and an interruption weighs as one turn.

use std::fmt;

use crate::Result;

/// A row passes once it is shown to be below this ratio.
const PASSES_BELOW: f64 = 1.10;
const PASS_SIGNIFICANCE: f64 = 1.0 / 64.0;
/// A row fails once it is shown to be above this ratio, and its median is above [`PASSES_BELOW`].
const FAILS_ABOVE: f64 = 1.05;
/// Strict, because one false failure in any turn of any row fails the gate.
const FAIL_SIGNIFICANCE: f64 = 1e-6;
const MAX_TURNS: usize = 200;
/// The rows share this many turns for each, which bounds a run in which none can be decided.
const MEAN_TURNS: usize = 30;

/// What the timings of a row show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is not slower by more than the margin.
    Passed,
    /// It is.
    Slower,
    /// The ratios scatter too much to say.
    Undecided,
}

/// The timings of one row.
pub struct Trial {
    row: String,
    /// In ascending order.
    ratios: Vec<f64>,
}

impl Trial {
    /// What the turns so far show.
    pub fn outcome(&self) -> Outcome {
        let turns = self.ratios.len();
        let below = |bound| self.ratios.partition_point(|&ratio| ratio < bound);
        if chance_of_heads(below(PASSES_BELOW), turns) <= PASS_SIGNIFICANCE {
            Outcome::Passed
        } else if chance_of_heads(turns - below(FAILS_ABOVE), turns) <= FAIL_SIGNIFICANCE
            && self.quantile(0.5) > PASSES_BELOW
        {
            Outcome::Slower
        } else {
            Outcome::Undecided
        }
    }

    fn quantile(&self, share: f64) -> f64 {
        self.ratios[(self.ratios.len() as f64 * share) as usize]
    }
}

/// The chance of at least `heads` heads in `tosses` tosses of a fair coin.
fn chance_of_heads(heads: usize, tosses: usize) -> f64 {
    let (mut exactly, mut chance) = (0.5f64.powi(tosses as i32), 0.0);
    for tails in 0..=tosses - heads {
        chance += exactly;
        exactly *= (tosses - tails) as f64 / (tails + 1) as f64;
    }
    chance
}

/// The timings of every row.
pub struct Trials(pub Vec<Trial>);

impl Trials {
    /// Calls `ratio(row, turn)` until each row is decided or out of turns. A turn goes over all
    /// open rows, so that a busy moment touches few turns of any one.
    pub fn run(
        rows: impl IntoIterator<Item = String>,
        mut ratio: impl FnMut(&str, usize) -> Result<f64>,
    ) -> Result<Self> {
        let mut trials: Vec<_> =
            rows.into_iter().map(|row| Trial { row, ratios: Vec::new() }).collect();
        let mut turns_left = MAX_TURNS + MEAN_TURNS * trials.len();
        let mut open: Vec<_> = trials.iter_mut().collect();
        for turn in 0..MAX_TURNS {
            eprintln!("Timing {} rows, turn {}", open.len(), turn + 1);
            for trial in &mut open {
                trial.ratios.push(ratio(&trial.row, turn)?);
                trial.ratios.sort_by(f64::total_cmp);
            }
            turns_left -= open.len();
            open.retain(|trial| trial.outcome() == Outcome::Undecided);
            if open.is_empty() || open.len() > turns_left {
                break;
            }
        }
        Ok(Self(trials))
    }

    /// The number of rows with this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.0.iter().filter(|trial| trial.outcome() == outcome).count()
    }

    /// Fails only if a row is shown to be slower.
    pub fn verdict(&self) -> Result {
        match self.count(Outcome::Slower) {
            0 => Ok(()),
            count => Err(format!("{count} row(s) got slower").into()),
        }
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for trial in &self.0 {
            let label = match trial.outcome() {
                Outcome::Passed => continue,
                Outcome::Slower => "WORSE",
                Outcome::Undecided => "NOISY",
            };
            let [low, median, high] = [0.25, 0.5, 0.75].map(|share| trial.quantile(share));
            let (row, turns) = (&trial.row, trial.ratios.len());
            write!(f, "{label:<7}{row}: {median:.2} times as long; ")?;
            writeln!(f, "half of {turns} turns gave {low:.2} to {high:.2}")?;
        }
        writeln!(f, "{} of {} rows passed.", self.count(Outcome::Passed), self.0.len())?;
        match self.count(Outcome::Undecided) {
            0 => Ok(()),
            count => writeln!(f, "This machine is too noisy to judge {count} row(s)."),
        }
    }
}
