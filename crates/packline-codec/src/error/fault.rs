//! What went wrong, as a static that costs nothing until it is shown.

use super::ErrorKind;
use core::fmt;

/// One cause of errors. Write it with `fault!`.
pub struct Fault {
    /// The kind of its errors.
    pub kind: ErrorKind,
    /// Writes the message, given the error's numbers.
    pub describe: fn(&mut fmt::Formatter<'_>, [u64; 2]) -> fmt::Result,
    /// What to do about it, or nothing.
    pub help: &'static str,
}

/// Fills up the numbers that a message does not use.
#[inline(always)]
pub fn pad<const N: usize>(numbers: [u64; N]) -> (u64, u64) {
    (numbers.first().copied().unwrap_or(0), numbers.get(1).copied().unwrap_or(0))
}

/// Makes an [`Error`](crate::Error) from a kind, a message, optional help, and up to two numbers:
/// `fault!(Invalid, "bad tag {tag}"; "upgrade the reader", tag = found)`.
#[doc(hidden)]
#[macro_export]
macro_rules! fault {
    ($kind:ident, $message:literal $(; $help:literal)? $(, $name:ident = $number:expr)* $(,)?) => {{
        static FAULT: $crate::__backend::Fault = $crate::__backend::Fault {
            kind: $crate::ErrorKind::$kind,
            describe: |formatter, [$($name,)* ..]| ::core::write!(formatter, $message),
            help: ::core::concat!($($help)?),
        };
        $crate::Error::new(&FAULT, $crate::__backend::pad([$($number as u64),*]))
    }};
}
