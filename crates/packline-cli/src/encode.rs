//! `packline encode`.

use crate::args::{Encode, Framing};
use crate::destination::{refuse_overwriting, write_to};
use crate::failure::{Failure, Status};
use crate::input::{Input, Pipe, is_dash, read_schema};
use crate::output::Output;
use crate::text::Alphabet;
use packline::frame::FrameWriter;
use packline::schema::{JsonEncoder, Schema};
use packline::{Config, Encoder, Serialize, Sink, serial};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};

pub fn run(encode: &Encode, stdout: &mut Output) -> Result<Status, Failure> {
    let alphabet = match encode.frames {
        Some(Framing::Lines) => Some(Alphabet::for_lines(&encode.text)?),
        _ => Alphabet::of(&encode.text),
    };
    if alphabet.is_none() && is_dash(&encode.output) && io::stdout().is_terminal() {
        let message =
            "the output is binary, and this is a terminal; use --output, --hex or --base64";
        return Err(Failure::trouble(message.into()));
    }
    refuse_overwriting(&encode.output, &[&encode.file, &encode.schema])?;
    let schema = read_schema(&encode.schema, &encode.file)?;
    let input = match (Input::open(&encode.file)?, is_dash(&encode.output)) {
        (input, true) => input.with_progress_unless_output_shows(),
        (input, false) => input.with_progress(),
    };
    let (name, config) = (input.name.clone(), encode.limits.config());
    write_to(&encode.output, stdout, |output| {
        let (pipe, mut frame) = (Pipe::new(input, output), Vec::new());
        let mut values = Values::new(encode, &schema, &name, BufReader::new(&pipe));
        let write = |bytes: &[u8]| match &alphabet {
            Some(alphabet) => writeln!(pipe.output.borrow_mut(), "{}", alphabet.encode(bytes)),
            None => pipe.output.borrow_mut().write_all(bytes),
        };
        match encode.frames {
            None => write(&values.only()?).map_err(|error| Failure::of_output(&error)),
            Some(framing) => values.each(|payload| {
                frame.clear();
                put_in_frame(payload, framing, config, &mut frame)?;
                Ok(write(&frame)?)
            }),
        }?;
        pipe.input.borrow().progress.without_bar(|| values.tell_of_skipped_upgrades());
        Ok(())
    })?;
    Ok(Status::Fine)
}

/// The payloads of the JSON in the file `name`.
struct Values<'a, R> {
    encoder: JsonEncoder<'a, R>,
    name: &'a str,
}

impl<'a, R: BufRead> Values<'a, R> {
    fn new(encode: &Encode, schema: &'a Schema, name: &'a str, input: R) -> Self {
        let encoder = JsonEncoder::new(schema, input)
            .with_config(encode.limits.config())
            .with_upgrade_with_defaults(encode.upgrade_with_defaults);
        Self { encoder, name }
    }

    /// The payload of the one value that the file must have.
    fn only(&mut self) -> Result<Vec<u8>, Failure> {
        let name = self.name;
        let first = self.encoder.encode_next().map_err(|error| Failure::at(name, &error))?;
        let first = first.ok_or_else(|| Failure::bad(format!("{name}: there is no JSON value")))?;
        let first = first.to_vec();
        if self.encoder.encode_next().map_err(|error| Failure::at(name, &error))?.is_none() {
            return Ok(first);
        }
        Err(Failure::bad(format!(
            "{name}: line {}: a second value; several need --frames to keep them apart",
            self.encoder.line()
        )))
    }

    fn each(
        &mut self,
        mut write: impl FnMut(&[u8]) -> packline::Result<()>,
    ) -> Result<(), Failure> {
        let name = self.name;
        while let Some(payload) =
            self.encoder.encode_next().map_err(|error| Failure::at(name, &error))?
        {
            write(payload).map_err(|error| {
                Failure::at(format_args!("{name}: line {}", self.encoder.line()), &error)
            })?;
        }
        Ok(())
    }

    fn tell_of_skipped_upgrades(&self) {
        for name in self.encoder.skipped_upgrades() {
            let note = format!(
                "note: older values of {name} got defaults only; an `upgrade` function did not run, and \
                 readers will not run it"
            );
            Failure::note(note).report();
        }
    }
}

fn put_in_frame(
    payload: &[u8],
    framing: Framing,
    config: Config,
    frame: &mut Vec<u8>,
) -> packline::Result<()> {
    match framing {
        Framing::Plain => FrameWriter::new(frame).with_config(config).write_payload(payload),
        Framing::Checked => FrameWriter::checked(frame).with_config(config).write_payload(payload),
        Framing::Serial => serial::Writer::new(frame).with_config(config).write(&Encoded(payload)),
        Framing::SerialWithoutCrc => {
            serial::Writer::without_crc(frame).with_config(config).write(&Encoded(payload))
        }
        Framing::Lines => Ok(frame.write_all(payload)?),
    }
}

/// A payload as a value, for a writer that takes only values.
struct Encoded<'a>(&'a [u8]);

impl Serialize for Encoded<'_> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> packline::Result<()> {
        self.0.iter().try_for_each(|byte| encoder.write(byte))
    }
}
