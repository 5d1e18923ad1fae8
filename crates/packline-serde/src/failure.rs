//! packline's error in the shape that serde asks for.

use core::fmt::{self, Display};
use packline_codec::{Error, fault};
use serde::de::{Expected, Unexpected};

#[derive(Debug)]
pub(crate) struct Failure(pub(crate) Error);

pub(crate) type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    #[inline(always)]
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl serde::de::StdError for Failure {}

impl serde::ser::Error for Failure {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self(Error::custom(message))
    }
}

impl serde::de::Error for Failure {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self(Error::custom(message))
    }

    #[cold]
    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self(
            fault!(Invalid, "invalid value: ")
                .with_text(&format_args!("{found}, expected {expected}")),
        )
    }

    #[cold]
    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self(fault!(Invalid, "invalid length {len}, expected ", len = len).with_text(&expected))
    }
}

/// The one way in which naming a variant fails. Having no size, it lets the `match` on a tag become
/// arithmetic, where a `Failure` would leave a jump that mispredicts.
#[derive(Debug)]
pub(crate) struct UnknownTag;

impl Display for UnknownTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("unknown tag")
    }
}

impl serde::de::StdError for UnknownTag {}

impl serde::de::Error for UnknownTag {
    #[inline(always)]
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

/// Adds a member, and the variant that it is in if that has a name, to the path.
#[cold]
#[inline(never)]
pub(crate) fn in_member(
    error: Error,
    variant: &'static str,
    name: Option<&'static str>,
    index: usize,
) -> Error {
    let error = match name {
        Some(name) => error.in_field(name),
        None => error.in_element(index),
    };
    if variant.is_empty() { error } else { error.in_field(variant) }
}
