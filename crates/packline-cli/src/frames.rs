//! Going through frames, knowing where in the file each one lies.

use crate::args::{Framing, Values};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::output::Output;
use packline::frame::FrameReader;
use packline::{Config, Error};
use std::cell::RefCell;
use std::io::{self, Read, Write};

pub struct Frame<'a> {
    /// Counts from 1, as the lines of `json` do.
    pub number: u64,
    pub start: u64,
    pub payload_start: u64,
    pub end: u64,
    pub payload: &'a [u8],
}

/// Makes an error in a payload count from the start of the file.
pub fn in_frame(error: Error, payload_start: u64) -> Error {
    error.in_whole_frame().shifted(payload_start)
}

struct Frames<R> {
    reader: FrameReader<R>,
    /// The frames read so far.
    count: u64,
    /// The bytes that follow each payload.
    trailer_len: u64,
    /// The reader cannot tell its position while it lends a payload, so that is copied.
    payload: Vec<u8>,
}

impl<R: Read> Frames<R> {
    fn new(input: R, framing: Framing, config: Config) -> Self {
        let (reader, trailer_len) = match framing {
            Framing::Plain => (FrameReader::new(input), 0),
            Framing::Checked => (FrameReader::checked(input), size_of::<u32>() as u64),
        };
        Self { reader: reader.with_config(config), count: 0, trailer_len, payload: Vec::new() }
    }

    fn read(&mut self) -> packline::Result<Option<Frame<'_>>> {
        let start = self.reader.position();
        let Some(payload) = self.reader.read_payload()? else { return Ok(None) };
        self.payload.clear();
        self.payload.try_reserve(payload.len()).map_err(|_| Error::out_of_memory())?;
        self.payload.extend_from_slice(payload);
        self.count += 1;
        let end = self.reader.position();
        let payload_start = end - self.trailer_len - self.payload.len() as u64;
        Ok(Some(Frame { number: self.count, start, payload_start, end, payload: &self.payload }))
    }
}

/// Flushes the output before each wait for input, so that `tail -f` shows frames as they come.
struct Prompt<'a, 'o> {
    input: Input,
    output: &'a RefCell<&'o mut Output>,
}

impl Read for Prompt<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.output.borrow_mut().flush()?;
        self.input.read(buffer)
    }
}

/// Has `print` print each frame, and reports its failures as `--keep-going` says.
pub fn print_each(
    input: Input,
    framing: Framing,
    values: &Values,
    output: &mut Output,
    mut print: impl FnMut(&Frame<'_>, &mut Output) -> packline::Result<()>,
) -> Result<Status, Failure> {
    let (name, output, mut status) = (input.name.clone(), RefCell::new(output), Status::Fine);
    let mut frames =
        Frames::new(Prompt { input, output: &output }, framing, values.limits.config());
    loop {
        let number = frames.count + 1;
        let fail = |error| Failure::at(format_args!("{name}: frame {number}"), &error);
        let Some(frame) = frames.read().map_err(fail)? else { return Ok(status) };
        let mut output = output.borrow_mut();
        let Err(error) = print(&frame, &mut output) else { continue };
        let failure = fail(in_frame(error, frame.payload_start));
        if !(values.keep_going && failure.is_of_data()) {
            return Err(failure);
        }
        output.flush().map_err(|error| Failure::of_output(&error))?;
        status = status.and(frames.reader.get_ref().input.without_bar(|| failure.report()));
    }
}
