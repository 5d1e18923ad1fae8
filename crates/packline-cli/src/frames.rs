//! Going through frames, and past damage if the user asks for it.

use crate::args::Framing;
use crate::failure::{Failure, Status};
use crate::input::{Input, Pipe};
use crate::output::Output;
use crate::text::Alphabet;
use packline::frame::{self, Damage, FrameReader, Scanned, Scanner};
use packline::schema::__backend::Coverage;
use packline::{Config, ErrorKind, serial};
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

pub struct Frame<'a> {
    /// What it is called: a frame, a line or a record.
    pub noun: &'static str,
    /// Frames count from 1, as the lines of `json` do.
    pub number: u64,
    pub start: u64,
    pub payload_start: u64,
    pub end: u64,
    pub payload: &'a [u8],
}

/// How to read frames.
pub struct Frames {
    pub framing: Framing,
    pub config: Config,
    pub keep_going: bool,
    /// That of each line, for `Framing::Lines`.
    pub alphabet: Option<Alphabet>,
    /// Whether no bytes are a value of the type. Otherwise a blank line is no payload.
    pub takes_empty_payload: bool,
}

impl Frames {
    pub fn checked(config: Config, keep_going: bool) -> Self {
        Self {
            framing: Framing::Checked,
            config,
            keep_going,
            alphabet: None,
            takes_empty_payload: false,
        }
    }
}

/// Has `print` print each frame, and reports failures as `--keep-going` says.
pub fn print_each(
    input: Input,
    frames: Frames,
    output: &mut Output,
    print: impl FnMut(&Frame<'_>, &mut Output) -> packline::Result<Coverage>,
) -> Result<Status, Failure> {
    let Frames { framing, config, keep_going, alphabet, takes_empty_payload } = frames;
    let name = input.name.clone();
    let pipe = Pipe::new(input, output);
    let mut printer = Printer {
        pipe: &pipe,
        name,
        noun: if framing == Framing::Lines { "line" } else { "frame" },
        print,
        keep_going,
        number: 1,
        status: Status::Fine,
        has_met_opaque: false,
    };
    match framing {
        Framing::Plain => printer.read(FrameReader::new(&pipe).with_config(config)),
        Framing::Checked if keep_going => printer.scan(Scanner::new(&pipe).with_config(config)),
        Framing::Checked => printer.read(FrameReader::checked(&pipe).with_config(config)),
        Framing::Serial => printer.receive(serial::Reader::new(&pipe).with_config(config)),
        Framing::SerialWithoutCrc => {
            printer.receive(serial::Reader::without_crc(&pipe).with_config(config))
        }
        Framing::Lines => {
            let alphabet = alphabet.ok_or_else(Alphabet::missing)?;
            printer.lines(&alphabet, config.max_alloc() as u64, takes_empty_payload)
        }
        Framing::Log => unreachable!("a log is read by its blocks"),
    }?;
    Ok(printer.status)
}

struct Printer<'a, 'o, P> {
    pipe: &'a Pipe<'o>,
    name: String,
    noun: &'static str,
    print: P,
    keep_going: bool,
    /// That of the next frame.
    number: u64,
    status: Status,
    has_met_opaque: bool,
}

impl<P: FnMut(&Frame<'_>, &mut Output) -> packline::Result<Coverage>> Printer<'_, '_, P> {
    fn read(&mut self, mut reader: FrameReader<impl Read>) -> Result<(), Failure> {
        while let Some(frame) = reader.read_frame().map_err(|error| self.failure(&error))? {
            self.frame(&frame)?;
        }
        Ok(())
    }

    fn receive(&mut self, mut reader: serial::Reader<impl Read>) -> Result<(), Failure> {
        while let Some(frame) = reader.read_frame().transpose() {
            match frame {
                Ok(frame) => self.frame(&frame)?,
                Err(error) => self.bad_frame(&error)?,
            }
        }
        Ok(())
    }

    fn scan(&mut self, mut scanner: Scanner<impl Read>) -> Result<(), Failure> {
        let mut follows_damage = false;
        while let Some(scanned) = scanner.read().map_err(|error| self.failure(&error))? {
            match &scanned {
                Scanned::Damage(damage) => self.damage(damage)?,
                Scanned::Frame(frame) => {
                    if follows_damage && frame.may_be_embedded {
                        let note = may_be_embedded(frame.range.start);
                        self.go_on_after(Failure::note(format!("{}: {note}", self.name)))?;
                    }
                    self.frame(frame)?;
                }
            }
            follows_damage = matches!(scanned, Scanned::Damage(_));
        }
        Ok(())
    }

    fn lines(
        &mut self,
        alphabet: &Alphabet,
        longest: u64,
        takes_empty: bool,
    ) -> Result<(), Failure> {
        let (mut input, mut line) = (BufReader::new(self.pipe), Vec::new());
        loop {
            line.clear();
            let read = input.by_ref().take(longest.saturating_add(1)).read_until(b'\n', &mut line);
            match read.map_err(|error| self.failure(&error.into()))? as u64 {
                0 => return Ok(()),
                len if len > longest => return Err(Alphabet::too_long(self.place())),
                _ => {}
            }
            match alphabet.decode(&line) {
                Ok(payload) if payload.is_empty() && !takes_empty => self.number += 1,
                Ok(payload) => self.payload(0..payload.len() as u64, 0, &payload, |error| error)?,
                Err(cause) => self.pass_over(Failure::bad(format!("{}: {cause}", self.place())))?,
            }
        }
    }

    fn frame(&mut self, frame: &frame::Frame<'_>) -> Result<(), Failure> {
        self.payload(frame.range.clone(), frame.payload_start, frame.payload, |it| frame.locate(it))
    }

    /// `locate` makes an offset in the payload one in the input.
    fn payload(
        &mut self,
        range: Range<u64>,
        payload_start: u64,
        payload: &[u8],
        locate: impl Fn(packline::Error) -> packline::Error,
    ) -> Result<(), Failure> {
        let shown = Frame {
            noun: self.noun,
            number: self.number,
            start: range.start,
            payload_start,
            end: range.end,
            payload,
        };
        let printed = (self.print)(&shown, &mut self.pipe.output.borrow_mut());
        match printed {
            Err(error) => return self.bad_frame(&locate(error)),
            // The frame is printed in full. Most frames will have that field, so it is named once.
            Ok(Coverage::Opaque(error)) if !self.has_met_opaque => {
                self.has_met_opaque = true;
                self.go_on_after(self.failure(&locate(error)))?;
            }
            Ok(_) => {}
        }
        self.number += 1;
        Ok(())
    }

    fn bad_frame(&mut self, error: &packline::Error) -> Result<(), Failure> {
        self.pass_over(self.failure(error))
    }

    fn pass_over(&mut self, failure: Failure) -> Result<(), Failure> {
        self.number += 1;
        if self.keep_going && failure.is_of_data() {
            self.go_on_after(failure)
        } else {
            Err(failure)
        }
    }

    fn damage(&mut self, damage: &Damage) -> Result<(), Failure> {
        let mut failure = self.failure(&damage.cause);
        // A frame that is cut off by the end of the file needs no range to say where it ends.
        let is_cut_off =
            damage.cause.kind() == ErrorKind::Truncated && damage.next_header.is_none();
        if let Some(message) = failure.message.as_mut().filter(|_| !is_cut_off) {
            *message += &format!("; skipped bytes {:?}", damage.range);
        }
        self.go_on_after(failure)
    }

    fn go_on_after(&mut self, failure: Failure) -> Result<(), Failure> {
        let (input, output) = (self.pipe.input.borrow(), &mut self.pipe.output.borrow_mut());
        self.status = self.status.and(failure.report_after(output, &input.progress)?);
        Ok(())
    }

    fn failure(&self, error: &packline::Error) -> Failure {
        Failure::at(self.place(), error)
    }

    fn place(&self) -> String {
        format!("{}: {} {}", self.name, self.noun, self.number)
    }
}

/// The warning for frames that are found from `start` on, inside a bad one.
pub fn may_be_embedded(start: u64) -> String {
    format!("frames from byte {start} lie inside an unreadable one, and may be part of its payload")
}
