//! Where in a value an error lies.

use core::fmt::{self, Write};

#[derive(Clone, Copy)]
pub(super) enum Segment {
    Field(&'static str),
    Index(usize),
}

impl Default for Segment {
    fn default() -> Self {
        Self::Index(0)
    }
}

/// The way from the outermost value to an error, shown as `orders[37].items[3].gift`.
///
/// It compares equal to that text. Without `alloc` it keeps the innermost three steps.
#[derive(Clone, Copy)]
pub struct ErrorPath<'a> {
    /// Steps that are already text.
    pub(super) outer: &'a str,
    pub(super) innermost_first: &'a [Segment],
    pub(super) lacks_outer: bool,
}

impl ErrorPath<'_> {
    /// Whether the error lies in the outermost value itself.
    pub fn is_empty(&self) -> bool {
        self.outer.is_empty() && self.innermost_first.is_empty()
    }

    /// Leaves out the middle of a long path, which would bury the message.
    pub(super) fn write_briefly(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const EACH_END: usize = 10;
        let all = self.innermost_first;
        let steps = || self.outer.match_indices(['.', '[']).map(|(at, _)| at);
        if all.is_empty()
            && steps().nth(3 * EACH_END).is_some()
            && let (Some(first), Some(last)) =
                (steps().nth(EACH_END), steps().nth_back(EACH_END - 1))
        {
            let inner = self.outer[last..].trim_start_matches('.');
            return write!(formatter, "{}...{inner}", &self.outer[..first]);
        }
        if all.len() <= 3 * EACH_END {
            return write!(formatter, "{self}");
        }
        let outer = ErrorPath { innermost_first: &all[all.len() - EACH_END..], ..*self };
        let inner = ErrorPath { outer: "", innermost_first: &all[..EACH_END], lacks_outer: true };
        write!(formatter, "{outer}{inner}")
    }
}

impl fmt::Display for ErrorPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lacks_outer {
            formatter.write_str("...")?;
        }
        formatter.write_str(self.outer)?;
        for (step, segment) in self.innermost_first.iter().rev().enumerate() {
            match segment {
                Segment::Field(name) if step == 0 && self.outer.is_empty() => {
                    formatter.write_str(name)?
                }
                Segment::Field(name) => write!(formatter, ".{name}")?,
                Segment::Index(index) => write!(formatter, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for ErrorPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{self}\"")
    }
}

impl PartialEq<str> for ErrorPath<'_> {
    fn eq(&self, text: &str) -> bool {
        struct Expect<'a>(&'a str);

        impl Write for Expect<'_> {
            fn write_str(&mut self, piece: &str) -> fmt::Result {
                self.0 = self.0.strip_prefix(piece).ok_or(fmt::Error)?;
                Ok(())
            }
        }

        let mut rest = Expect(text);
        write!(rest, "{self}").is_ok() && rest.0.is_empty()
    }
}

impl PartialEq<&str> for ErrorPath<'_> {
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}
