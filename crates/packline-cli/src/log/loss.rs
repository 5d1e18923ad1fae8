//! Counting lost records, of which some may be hidden.

use packline::logfile::__backend::Damage;
use std::fmt;

#[derive(Default, PartialEq)]
pub struct Loss {
    known: u64,
    /// Whether more may be lost.
    pub is_open_ended: bool,
}

impl Loss {
    pub fn add(&mut self, damage: &Damage) {
        self.known = self.known.saturating_add(damage.lost.end - damage.lost.start);
        self.is_open_ended |= damage.is_open_ended;
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.known, self.is_open_ended) {
            (known, false) => write!(formatter, "{known} lost"),
            (0, true) => write!(formatter, "an unknown number lost"),
            (known, true) => write!(formatter, "{known} or more lost"),
        }
    }
}
