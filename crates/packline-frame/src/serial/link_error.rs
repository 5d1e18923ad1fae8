//! An error that keeps a driver's own.

use core::fmt;
use packline_codec::Error;

/// Why a message was not sent or received over a link whose driver fails with `E`.
#[derive(Debug)]
pub enum LinkError<E> {
    /// The driver failed.
    Link(E),
    /// The message cannot be encoded, or came damaged. The link can be used on.
    Message(Error),
}

impl<E> From<Error> for LinkError<E> {
    fn from(error: Error) -> Self {
        Self::Message(error)
    }
}

#[cfg(feature = "std")]
impl From<LinkError<std::io::Error>> for Error {
    fn from(error: LinkError<std::io::Error>) -> Self {
        match error {
            LinkError::Link(error) => error.into(),
            LinkError::Message(error) => error,
        }
    }
}

/// Many drivers' errors have only `Debug`.
impl<E: fmt::Debug> fmt::Display for LinkError<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(error) => write!(formatter, "the link failed: {error:?}"),
            Self::Message(error) => error.fmt(formatter),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for LinkError<E> {}
