//! Errors that name a file, a record and a column.

use packline_codec::{Error, ErrorKind, fault};
use std::error::Error as _;
use std::fmt::Display;
use std::io;

/// An error of this kind, with this text.
pub fn refuse(kind: ErrorKind, text: impl Display) -> Error {
    let error = match kind {
        ErrorKind::Checksum => fault!(Checksum, ""),
        ErrorKind::Absent => fault!(Absent, ""),
        ErrorKind::LimitExceeded => fault!(LimitExceeded, ""),
        ErrorKind::OutOfMemory => fault!(OutOfMemory, ""),
        ErrorKind::Unsupported => fault!(Unsupported, ""),
        _ => fault!(Invalid, ""),
    };
    error.with_text(&text)
}

pub fn unsupported(text: impl Display) -> Error {
    refuse(ErrorKind::Unsupported, text)
}

/// arrow-rs supports no other CPUs, and its bitmaps are silently wrong there.
pub fn require_little_endian() -> Result<(), Error> {
    if cfg!(target_endian = "big") {
        return Err(unsupported("Arrow needs a little-endian CPU"));
    }
    Ok(())
}

/// Puts `place` in front of the message.
pub fn at(place: impl Display, error: &Error) -> Error {
    match error.source().and_then(|it| it.downcast_ref::<io::Error>()) {
        Some(cause) => io::Error::new(cause.kind(), format!("{place}: {cause}")).into(),
        None => refuse(error.kind(), format_args!("{place}: {error}")),
    }
}

/// A value that its column cannot hold.
pub struct Unfit {
    /// Its place in the array at hand. Each list on the way out makes it that of the list.
    pub index: usize,
    column: String,
    error: Error,
}

impl Unfit {
    #[cold]
    pub fn new(index: usize, reason: impl Display) -> Self {
        Self::of(index, unsupported(reason))
    }

    pub fn of(index: usize, error: Error) -> Self {
        Self { index, column: String::new(), error }
    }

    pub fn inside(mut self, name: &str) -> Self {
        let dot = if self.column.is_empty() { "" } else { "." };
        self.column = format!("{name}{dot}{}", self.column);
        self
    }

    pub fn moved(self, to: impl FnOnce(usize) -> usize) -> Self {
        Self { index: to(self.index), ..self }
    }

    /// The error, for an array that starts with the record `first`.
    pub fn in_records_from(self, first: u64) -> Error {
        let number = first + self.index as u64;
        self.without_record(Some(number))
    }

    pub fn without_record(self, number: Option<u64>) -> Error {
        let record = number.map(|number| format!("record {number}"));
        let column = (!self.column.is_empty()).then(|| format!("column {:?}", self.column));
        match Vec::from_iter(record.into_iter().chain(column)).join(", ") {
            place if place.is_empty() => self.error,
            place => at(place, &self.error),
        }
    }
}
