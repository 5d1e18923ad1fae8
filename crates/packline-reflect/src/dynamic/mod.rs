//! Reading a payload by its schema instead of its Rust type.

mod inspection;
mod json;
mod scalars;
pub(crate) mod text;
mod walk;

pub use inspection::{Inspection, Span, inspect};
pub(crate) use text::{Quoted, needs_escape};

use packline_codec::Result;
use std::{fmt, ops::Range};

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Index(u64),
}

struct Steps<'a>(&'a [Step<'a>]);

impl fmt::Display for Steps<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Field(name) if position == 0 => formatter.write_str(name),
            Step::Field(name) => write!(formatter, ".{name}"),
            Step::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}

/// Is told of a payload in two ways at once, and listens to one: as ranges of bytes, and as JSON.
trait Observer {
    /// These bytes mean `meaning`.
    fn span(
        &mut self,
        _range: Range<usize>,
        _path: &[Step<'_>],
        _meaning: &dyn fmt::Display,
    ) -> Result<()> {
        Ok(())
    }

    /// The next piece of JSON.
    fn json(&mut self, _text: &dyn fmt::Display) -> Result<()> {
        Ok(())
    }
}
