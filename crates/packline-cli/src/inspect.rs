//! `packline inspect`.

use crate::args::{Inspect, Records};
use crate::failure::{Failure, Status};
use crate::frames::Frame;
use crate::input::read_schema;
use crate::output::Output;
use crate::values;
use packline::schema::__backend::{Coverage, Reader};
use std::io::{BufRead, Write};

pub fn run(Inspect { file, values }: &Inspect, output: &mut Output) -> Result<Status, Failure> {
    values::print(
        (file, values.schema.as_deref().map(read_schema).transpose()?),
        values,
        &Records::default(),
        output,
        |reader, input, output| print_spans(reader, input.buffered(), 0, output),
        |reader, frame, output| {
            let Frame { noun, number, start, end, payload_start, payload } = *frame;
            writeln!(output, "{noun} {number}, bytes {start}..{end}")?;
            print_spans(reader, payload, payload_start, output)
        },
    )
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
