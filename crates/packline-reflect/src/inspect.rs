//! The visitor that gives ranges of bytes with their meanings.

use crate::json::write_value;
use crate::text::{hex, text_of};
use crate::walk::{Event, Group, Path, Visitor};
use packline_codec::{Error, Result};
use std::fmt::{self, Display};
use std::ops::Range;

/// Passes a span to its function for each event that stands for bytes.
pub struct Spans<'f>(pub &'f mut dyn FnMut(Span) -> Result<()>);

impl Visitor for Spans<'_> {
    fn visit(&mut self, event: Event<'_>, range: Range<usize>, path: Path<'_>) -> Result<()> {
        let value = match event {
            Event::Value(value) => text_of(|output| write_value(output, value)),
            Event::None => "None".into(),
            Event::Bytes(bytes) => format!("hex {}", hex(bytes)),
            Event::Column { place, count, kind } => {
                let place: Vec<_> = place.iter().map(usize::to_string).collect();
                format!("column {}: {kind}, {count} value(s)", place.join("."))
            }
            Event::Begin(group) => match group {
                Group::List { count: Some(count) }
                | Group::Bytes { count: Some(count) }
                | Group::Map { count, .. } => format!("count {count}"),
                Group::Versioned { version, body_len } => {
                    format!("version {version}, {body_len} byte(s)")
                }
                Group::Batch { rows } => format!("batch of {rows} row(s)"),
                Group::Some { .. } => "Some".into(),
                Group::Result(name) => name.into(),
                Group::Variant(variant) => format!("{} (tag {})", variant.name, variant.tag),
                Group::UnknownVariant { tag } => format!("unknown variant (tag {tag})"),
                _ => return Ok(()),
            },
            Event::End(_) | Event::Field(_) | Event::EntryValue { .. } => return Ok(()),
        };
        self.0(Span { range, path: path.to_string(), value })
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

/// The result of [`inspect`](crate::inspect()). Its `Display` has a line for each span, and one for the error.
#[derive(Debug)]
pub struct Inspection {
    pub(crate) spans: Vec<Span>,
    pub(crate) error: Option<Error>,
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
