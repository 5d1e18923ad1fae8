//! Conversions to and from `std::io::Error`.

use super::{Error, ErrorKind};
use std::io;

impl From<io::Error> for Error {
    #[cold]
    fn from(source: io::Error) -> Self {
        let mut error = fault!(Io, "I/O error: ").with_text(&source);
        error.0.source = Some(source);
        error
    }
}

/// The result has the kind of the original I/O error, if there is one, and holds the [`Error`].
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match (&error.0.source, error.kind()) {
            (Some(source), _) => source.kind(),
            (_, ErrorKind::Truncated) => io::ErrorKind::UnexpectedEof,
            (_, ErrorKind::BufferTooSmall) => io::ErrorKind::WriteZero,
            (_, ErrorKind::OutOfMemory) => io::ErrorKind::OutOfMemory,
            (_, ErrorKind::Unsupported) => io::ErrorKind::Unsupported,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
