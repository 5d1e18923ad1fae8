//! packline's error in the shape that serde asks for.

use core::fmt::{self, Display};
use packline_codec::{Error, fault};
use serde::de::{Expected, Unexpected};

#[derive(Debug)]
pub(crate) struct Failure(pub(crate) Error);

pub(crate) type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    #[inline]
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
    #[inline]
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

/// The error of a visitor that is given an owned string or bytes where it asked for borrowed ones.
/// Only there does a wrong type mean that it cannot do without borrowing.
#[derive(Debug)]
pub(crate) struct OwnedFailure(pub(crate) Failure);

impl Display for OwnedFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl serde::de::StdError for OwnedFailure {}

impl serde::de::Error for OwnedFailure {
    fn custom<T: Display>(message: T) -> Self {
        Self(Failure::custom(message))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self(Failure::invalid_value(found, expected))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self(Failure::invalid_length(len, expected))
    }

    #[cold]
    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let error = fault!(
            Unsupported,
            "a reader or a `Buf` has no bytes to borrow, and the type expects ";
            "read the input into a slice and decode that, or make the type read a `String` or a `Vec<u8>`",
        );
        Self(Failure(error.with_text(&expected)))
    }
}

/// The error of bincode's `with_limit`.
#[cold]
#[inline(never)]
pub(crate) fn over_limit(limit: u64) -> Error {
    fault!(LimitExceeded, "the value is longer than {limit} byte(s)"; "see with_limit", limit = limit)
}

#[cold]
#[inline(never)]
pub(crate) fn not_self_describing() -> Error {
    fault!(
        Unsupported,
        "this format holds no names or types, and the type asks for them";
        "`flatten`, `untagged`, `tag`, `serde_json::Value` and `Decimal` do that: use an ordinary \
         struct or enum, or write that part as a string with `#[serde(with)]`",
    )
}
