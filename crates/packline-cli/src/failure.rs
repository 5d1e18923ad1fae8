//! Exit codes, and the messages that go with them.

use crate::args::name_flags;
use crate::output::{Output, Safe, WriteFailed};
use crate::progress::Progress;
use packline::schema::__backend::Coverage;
use packline::{Error, ErrorKind};
use std::error::Error as _;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// The exit codes that `--help` lists.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Fine = 0,
    Bad = 1,
    Trouble = 2,
    Torn = 3,
    Undecided = 4,
}

impl Status {
    /// For several bad payloads: one that is surely bad settles it.
    pub fn and(self, later: Self) -> Self {
        if self == Self::Bad || later == Self::Fine { self } else { later }
    }
}

/// Makes an opaque field an error, wherever it lies.
pub fn require_whole(coverage: Coverage) -> packline::Result<()> {
    match coverage {
        Coverage::Whole => Ok(()),
        Coverage::Opaque(error) => Err(error),
    }
}

/// For the findings of `compare`, which have several lines each.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Why a command stopped early.
pub struct Failure {
    pub status: Status,
    /// A closed pipe has none.
    pub message: Option<String>,
}

impl Failure {
    pub fn trouble(message: String) -> Self {
        Self { status: Status::Trouble, message: Some(message) }
    }

    pub fn bad(message: String) -> Self {
        Self { status: Status::Bad, message: Some(message) }
    }

    /// Something to tell that is no failure.
    pub fn note(message: String) -> Self {
        Self { status: Status::Fine, message: Some(message) }
    }

    pub fn of_file(path: &Path, cause: impl Display) -> Self {
        Self::trouble(format!("{}: {cause}", path.display()))
    }

    /// For an error of an [`Output`].
    pub fn of_output(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { status: Status::Fine, message: None },
            _ => Self::trouble(error.to_string()),
        }
    }

    /// For an error met while reading `place` and printing it.
    pub fn at(place: impl Display, error: &Error) -> Self {
        match error.source().and_then(|source| source.downcast_ref::<io::Error>()) {
            Some(cause) if WriteFailed::is(cause) => Self::of_output(cause),
            Some(cause) => Self::trouble(format!("{place}: {cause}")),
            None => Self {
                status: match error.kind() {
                    ErrorKind::LimitExceeded | ErrorKind::Unsupported => Status::Undecided,
                    ErrorKind::OutOfMemory => Status::Trouble,
                    _ => Status::Bad,
                },
                message: Some(format!("{place}: {}", name_flags(error.to_string()))),
            },
        }
    }

    /// Whether the cause lies in the data, so that other data may still be read.
    pub fn is_of_data(&self) -> bool {
        matches!(self.status, Status::Bad | Status::Undecided)
    }

    /// Reports it in its place among the lines of `output`.
    pub fn report_after(&self, output: &mut Output, bar: &Progress) -> Result<Status, Failure> {
        output.flush().map_err(|error| Self::of_output(&error))?;
        Ok(bar.without_bar(|| self.report()))
    }

    pub fn report(&self) -> Status {
        if let Some(message) = &self.message {
            // If standard error fails, only the exit code is left to tell.
            let _ = io::stderr().write_all(format!("packline: {}\n", Safe(message)).as_bytes());
        }
        self.status
    }
}

/// The intact payloads that `verify` could not decode.
#[derive(Default)]
pub struct Undecodable {
    count: u64,
    first: Option<String>,
    pub status: Status,
}

impl Undecodable {
    pub fn add(&mut self, count: u64, failure: Failure) {
        self.count += count;
        self.status = self.status.and(failure.status);
        self.first = self.first.take().or(failure.message);
    }

    pub fn summary(&self, total: u64) -> String {
        match &self.first {
            None => format!("payloads: all {total} decode"),
            Some(first) => {
                format!("payloads: {} of {total} do not decode, first {first}", self.count)
            }
        }
    }
}

impl Output {
    /// Prints a finding. The work goes on if nobody reads it, since the exit code is still wanted.
    pub fn print_now(&mut self, lines: &str) -> Result<(), Failure> {
        self.conclude(&lines, Status::Fine)?;
        match self.flush() {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::of_output(&error))
            }
            _ => Ok(()),
        }
    }

    /// Prints a verdict. Its status stands even if nobody reads the text.
    pub fn conclude(&mut self, verdict: &dyn Display, status: Status) -> Result<Status, Failure> {
        let text = verdict.to_string();
        match text.lines().try_for_each(|line| writeln!(self, "{}", Safe(line))) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::of_output(&error))
            }
            _ => Ok(status),
        }
    }
}
