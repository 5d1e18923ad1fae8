//! `packline json`.

use crate::args::{Json, Records};
use crate::failure::{Failure, Status};
use crate::input::{Input, read_schema};
use crate::output::Output;
use crate::{several, values};
use packline::schema::__backend::{Coverage, Reader};
use std::io::{self, BufWriter, Write};

/// The most text that is held back until its value proves whole.
const HELD_TEXT: usize = 1 << 20;

pub fn run(json: &Json, output: &mut Output) -> Result<Status, Failure> {
    let (mut line, as_strings) = (Line::default(), json.big_ints_as_strings);
    if json.files.len() > 1 && json.records != Records::default() {
        return Err(Failure::trouble("--from, --limit and --follow take one log".into()));
    }
    let schema = json.values.schema.as_deref().map(read_schema).transpose()?;
    several::run_each(&json.files, json.values.keep_going, output, |file, output| {
        values::print(
            (file, schema.clone()),
            &json.values,
            &json.records,
            output,
            |reader, input, output| {
                print_value(&reader.with_big_ints_as_strings(as_strings), input, output)
            },
            |reader, frame, output| {
                print_line(
                    &reader.with_big_ints_as_strings(as_strings),
                    frame.payload,
                    &mut line,
                    output,
                )
            },
        )
    })
}

fn print_line(
    reader: &Reader<'_>,
    payload: &[u8],
    line: &mut Line,
    output: &mut Output,
) -> packline::Result<Coverage> {
    line.clear();
    let coverage = reader.write_json(payload, &mut *line)?;
    match line.whole() {
        Some(text) => output.write_all(text)?,
        // The payload has proved valid, so a second pass can stream it.
        None => drop(reader.write_json(payload, &mut *output)?),
    }
    output.write_all(b"\n")?;
    Ok(coverage)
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
