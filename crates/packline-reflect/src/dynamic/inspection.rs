//! A payload as ranges of bytes and their meanings.

use super::walk::walk;
use super::{Observer, Step, Steps};
use crate::Schema;
use packline_codec::Describe;
use packline_codec::{Config, Error, Result};
use std::fmt::{self, Display};
use std::io::BufRead;
use std::ops::Range;

/// Shows what each byte of a `T` means, as far as it can be read. Print it in a failing test.
///
/// ```
/// #[derive(packline::Describe)]
/// struct Item { name: String, gift: bool }
///
/// let found = packline::schema::inspect::<Item>(b"\x03tea\x07");
/// assert_eq!(found.spans()[0].to_string(), r#"       0..4         name = "tea""#);
/// assert_eq!(found.error().unwrap().to_string(), "invalid bool 0x07 at byte 4, in gift");
/// ```
pub fn inspect<T: Describe + ?Sized>(input: &[u8]) -> Inspection {
    Schema::of::<T>().inspect(input)
}

impl Schema {
    /// [`inspect`] by this schema.
    pub fn inspect(&self, input: &[u8]) -> Inspection {
        let mut spans = Vec::new();
        let outcome = self.inspect_each(input, &Config::new(), |span| {
            spans.push(span);
            Ok(())
        });
        Inspection { spans, error: outcome.err() }
    }

    /// Gives `show` each span of the one value in `input` as it is read, within these limits.
    ///
    /// ```
    /// let (schema, mut paths) = (packline::schema::Schema::of::<[bool; 2]>(), Vec::new());
    /// schema.inspect_each(&[1, 0][..], &packline::Config::new(), |span| Ok(paths.push(span.path)))?;
    /// assert_eq!(paths, ["[0]", "[1]"]);
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn inspect_each(
        &self,
        input: impl BufRead,
        config: &Config,
        show: impl FnMut(Span) -> Result<()>,
    ) -> Result<()> {
        walk(self, input, config, &mut Spans(show))
    }
}

struct Spans<F>(F);

impl<F: FnMut(Span) -> Result<()>> Observer for Spans<F> {
    fn span(
        &mut self,
        range: Range<usize>,
        path: &[Step<'_>],
        meaning: &dyn Display,
    ) -> Result<()> {
        self.0(Span { range, path: Steps(path).to_string(), value: meaning.to_string() })
    }
}

/// Some bytes of a payload, and what they mean.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Where they are.
    pub range: Range<usize>,
    /// The part of the value that they belong to. Empty for the value itself.
    pub path: String,
    /// A value as in JSON, or a header such as `count 3`. Control characters are escaped.
    pub value: String,
}

impl Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, path, value } = self;
        write!(
            formatter,
            "{:>8}..{:<8}  {} = {value}",
            range.start,
            range.end,
            if path.is_empty() { "." } else { path }
        )
    }
}

/// The result of [`inspect`]. Its `Display` has a line for each span, and one for the error.
#[derive(Debug)]
pub struct Inspection {
    spans: Vec<Span>,
    error: Option<Error>,
}

impl Inspection {
    /// All that could be read, in order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Why it stopped, unless the input is one whole value.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

impl Display for Inspection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans.iter().try_for_each(|span| writeln!(formatter, "{span}"))?;
        self.error.iter().try_for_each(|error| writeln!(formatter, "error: {error}"))
    }
}
