//! `packline inspect`.

use crate::args::Values;
use crate::failure::{Failure, Status, require_whole};
use crate::frames::{Frame, print_each};
use crate::input::read_schema;
use crate::output::Output;
use crate::text::open_payloads;
use packline::schema::{Coverage, Reader};
use std::io::{BufRead, Write};

pub fn run(values: &Values, output: &mut Output) -> Result<Status, Failure> {
    let schema = read_schema(&values.schema, &values.file)?;
    let reader = Reader::new(&schema, &values.limits.config());
    let mut input = open_payloads(values)?.with_progress_unless_output_shows();
    match values.frames {
        None => print_spans(&reader, input.buffered(), 0, output)
            .and_then(require_whole)
            .map(|()| Status::Fine)
            .map_err(|error| Failure::at(&input.name, &error)),
        Some(framing) => print_each(input, framing, values, &reader, output, |frame, output| {
            let Frame { noun, number, start, end, payload_start, payload } = *frame;
            writeln!(output, "{noun} {number}, bytes {start}..{end}")?;
            print_spans(&reader, payload, payload_start, output)
        }),
    }
}

/// Prints the spans of a value that starts at `base` in the file.
fn print_spans(
    reader: &Reader<'_>,
    value: impl BufRead,
    base: u64,
    output: &mut Output,
) -> packline::Result<Coverage> {
    let shift = |offset: usize| usize::try_from(base + offset as u64).unwrap_or(usize::MAX);
    reader.inspect_each(value, |mut span| {
        span.range = shift(span.range.start)..shift(span.range.end);
        Ok(writeln!(output, "{span}")?)
    })
}
