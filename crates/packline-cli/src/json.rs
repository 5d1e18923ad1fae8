//! `packline json`.

use crate::args::Json;
use crate::failure::{Failure, Status, require_whole};
use crate::frames::print_each;
use crate::input::{Input, read_schema};
use crate::output::Output;
use crate::text::open_payloads;
use packline::schema::{Coverage, Reader};
use std::io::{self, BufWriter, Write};

/// The most text that is held back until its value proves whole.
const HELD_TEXT: usize = 1 << 20;

pub fn run(json: &Json, output: &mut Output) -> Result<Status, Failure> {
    let values = &json.values;
    let schema = read_schema(&values.schema, &values.file)?;
    let reader = Reader::new(&schema, &values.limits.config())
        .with_big_ints_as_strings(json.big_ints_as_strings);
    let mut input = open_payloads(values)?.with_progress_unless_output_shows();
    let Some(framing) = values.frames else {
        return print_value(&reader, &mut input, output)
            .and_then(require_whole)
            .map(|()| Status::Fine)
            .map_err(|error| Failure::at(&input.name, &error));
    };
    let mut line = Line::default();
    print_each(input, framing, values, &reader, output, |frame, output| {
        line.clear();
        let coverage = reader.write_json(frame.payload, &mut line)?;
        match line.whole() {
            Some(text) => output.write_all(text)?,
            // The payload has proved valid, so a second pass can stream it.
            None => drop(reader.write_json(frame.payload, &mut *output)?),
        }
        output.write_all(b"\n")?;
        Ok(coverage)
    })
}

/// A value without a frame can be read only once, so a long one streams before it proves whole.
fn print_value(
    reader: &Reader<'_>,
    input: &mut Input,
    output: &mut Output,
) -> packline::Result<Coverage> {
    let mut held = BufWriter::with_capacity(HELD_TEXT, output);
    let outcome = reader.write_json(input.buffered(), &mut held);
    let outcome = outcome.and_then(|coverage| {
        held.write_all(b"\n")?;
        held.flush()?;
        Ok(coverage)
    });
    // Dropping it whole would print what it holds of a bad value.
    drop(held.into_parts());
    outcome
}

/// Keeps a line, unless that is longer than [`HELD_TEXT`].
#[derive(Default)]
struct Line {
    text: Vec<u8>,
    is_too_long: bool,
}

impl Line {
    fn clear(&mut self) {
        self.text.clear();
        self.is_too_long = false;
    }

    fn whole(&self) -> Option<&[u8]> {
        (!self.is_too_long).then_some(&self.text)
    }
}

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() <= HELD_TEXT - self.text.len() {
            self.text.extend_from_slice(bytes);
        } else {
            self.is_too_long = true;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
