//! What a comparison found.

use std::fmt;

/// A set of readers: those with the new type, those with the old, both or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Readers {
    pub(super) new: bool,
    pub(super) old: bool,
}

impl Readers {
    pub(super) const NONE: Self = Self { new: false, old: false };
    pub(super) const NEW: Self = Self { new: true, ..Self::NONE };
    pub(super) const OLD: Self = Self { old: true, ..Self::NONE };
    pub(super) const BOTH: Self = Self { new: true, old: true };

    pub(super) fn and(self, other: Self) -> Self {
        Self { new: self.new && other.new, old: self.old && other.old }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self { new: self.new || other.new, old: self.old || other.old }
    }
}

/// One difference between two schemas: a break, or a notice if it hurts nobody.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(super) path: String,
    pub(super) change: String,
    pub(super) advice: &'static str,
    pub(super) hurt: Readers,
    pub(super) only_fails: bool,
}

impl Finding {
    /// Where it is, as in `Order.items[].count`. A type that is used in several places is named once.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What changed.
    pub fn change(&self) -> &str {
        &self.change
    }

    /// The safe way to make the edit, or what to keep in mind.
    pub fn advice(&self) -> &str {
        self.advice
    }

    /// Whether the new type fails on, or misreads, some data of the old.
    pub fn hurts_new_readers(&self) -> bool {
        self.hurt.new
    }

    /// Whether the old type fails on, or misreads, some data of the new.
    pub fn hurts_old_readers(&self) -> bool {
        self.hurt.old
    }

    /// Whether a hurt reader gives an error for each value that it cannot hold, and misreads none.
    #[doc(hidden)]
    pub fn only_fails(&self) -> bool {
        self.only_fails
    }

    /// Whether it hurts anybody.
    pub fn is_break(&self) -> bool {
        self.hurt != Readers::NONE
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, change, advice, hurt, .. } = self;
        let who = match (hurt.new, hurt.old) {
            (false, false) => return write!(formatter, "notice: {path}: {change}\n    {advice}"),
            (true, false) => "new readers of old data",
            (false, true) => "old readers of new data",
            (true, true) => "new readers of old data, and old readers of new data",
        };
        write!(formatter, "BREAK: {path}: {change}\n    hurts: {who}\n    safe way: {advice}")
    }
}

/// The result of [`compare`](crate::compare()). Its `Display` lists each finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report(pub(super) Vec<Finding>);

impl Report {
    /// Whether each type reads the other's data.
    pub fn is_compatible(&self) -> bool {
        !self.0.iter().any(Finding::is_break)
    }

    /// The breaks, and then the notices.
    pub fn findings(&self) -> &[Finding] {
        &self.0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|finding| writeln!(formatter, "{finding}"))?;
        match (self.0.iter().filter(|finding| finding.is_break()).count(), self.0.len()) {
            (_, 0) => formatter.write_str("compatible: no change to the bytes"),
            (0, notices) => write!(formatter, "compatible: {notices} notice(s)"),
            (breaks, all) => {
                write!(formatter, "incompatible: {breaks} break(s), {} notice(s)", all - breaks)
            }
        }
    }
}
