//! What went wrong, as a static that costs nothing until it is shown.

use super::ErrorKind;
use core::fmt;

/// Whether errors have only a kind and an offset. Their messages and paths, with the code that formats
/// them, would be most of a small program.
pub(super) const TERSE: bool = packline_wire::SMALL && !cfg!(feature = "std");

type Describe = fn(&mut fmt::Formatter<'_>, [u64; 2]) -> fmt::Result;

/// One cause of errors. Write it with `fault!`.
pub struct Fault {
    pub(super) kind: ErrorKind,
    /// What writes the message, given the error's numbers, and what to do about it or nothing.
    pub(super) words: [(Describe, &'static str); !TERSE as usize],
}

impl Fault {
    /// For a `static`, which then refers to no words if errors are terse.
    pub const fn new(kind: ErrorKind, describe: Describe, help: &'static str) -> Self {
        Self { kind, words: [(describe, help); _] }
    }
}

/// Fills up the numbers that a message does not use.
#[inline]
pub fn pad<const N: usize>(numbers: [u64; N]) -> (u64, u64) {
    (numbers.first().copied().unwrap_or(0), numbers.get(1).copied().unwrap_or(0))
}

/// Makes an [`Error`](crate::Error) from a kind, a message, optional help, and up to two numbers:
/// `fault!(Invalid, "bad tag {tag}"; "upgrade the reader", tag = found)`.
#[doc(hidden)]
#[macro_export]
macro_rules! fault {
    ($kind:ident, $message:literal $(; $help:literal)? $(, $name:ident = $number:expr)* $(,)?) => {{
        static FAULT: $crate::__backend::Fault = $crate::__backend::Fault::new(
            $crate::ErrorKind::$kind,
            |formatter, [$($name,)* ..]| ::core::write!(formatter, $message),
            ::core::concat!($($help)?),
        );
        $crate::Error::new(&FAULT, $crate::__backend::pad([$($number as u64),*]))
    }};
}
