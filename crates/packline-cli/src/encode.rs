//! `packline encode`.

use crate::args::{Encode, Framing, Layout};
use crate::destination::{refuse_overwriting, write_to};
use crate::failure::{Failure, Status};
use crate::input::{Input, Pipe, is_dash, read_schema};
use crate::log::Log;
use crate::log::write::{Append, Target};
use crate::output::Output;
use crate::text::Alphabet;
use packline::frame::FrameWriter;
use packline::schema::{JsonEncoder, Schema};
use packline::{Config, Encoder, Serialize, Sink, serial};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};

pub fn run(encode: &Encode, stdout: &mut Output) -> Result<Status, Failure> {
    let (alphabet, config) = (Alphabet::of(&encode.text), encode.limits.config());
    let is_log = encode.append || encode.frames == Some(Framing::Log);
    check_usage(encode, is_log, alphabet.is_some())?;
    let schema_file = encode.schema.as_deref();
    refuse_overwriting(&encode.output, &[&encode.file, schema_file.unwrap_or(&encode.file)])?;
    let schema = match schema_file {
        Some(path) => read_schema(path)?,
        None => match Log::open(&encode.output, &config)?.schemas()?.pop() {
            Some(last) => Schema::clone(&last),
            None => {
                return Err(Failure::of_file(&encode.output, "it has no schema; give --schema"));
            }
        },
    };
    let input = match (Input::open(&encode.file)?, is_dash(&encode.output)) {
        (input, true) => input.with_progress_unless_output_shows(),
        (input, false) => input.with_progress(),
    };
    match is_log {
        true => write_log(encode, &schema, input),
        false => write_bytes(encode, &schema, input, alphabet, stdout),
    }?;
    Ok(Status::Fine)
}

fn check_usage(encode: &Encode, is_log: bool, is_text: bool) -> Result<(), Failure> {
    let (is_stdout, Layout { columns, rows, compression, goal }) =
        (is_dash(&encode.output), encode.layout);
    let message = if encode.frames == Some(Framing::Lines) && !is_text {
        return Err(Alphabet::missing());
    } else if encode.append && encode.frames.is_some_and(|kind| kind != Framing::Log) {
        "--append is only for a log"
    } else if is_log && (is_stdout || is_text) {
        "a log is a binary file; name it after --output, without --hex or --base64"
    } else if !is_log && (columns || rows || compression.is_some() || goal.is_some()) {
        "--compression, --columns, --rows and --goal need --frames log"
    } else if is_log && !encode.append && encode.output.exists() {
        return Err(Failure::of_file(&encode.output, "it exists already; --append adds to a log"));
    } else if is_stdout && !is_text && io::stdout().is_terminal() {
        "the output is binary, and this is a terminal; use --output, --hex or --base64"
    } else {
        return Ok(());
    };
    Err(Failure::trouble(message.into()))
}

fn write_log(encode: &Encode, schema: &Schema, mut input: Input) -> Result<(), Failure> {
    let (name, config) = (input.name.clone(), encode.limits.config());
    let target = Target { path: &encode.output, schema, layout: encode.layout, config };
    let fill = |append: Append<'_>| {
        let mut values = Values::new(encode, schema, &name, input.buffered());
        values.each(append)?;
        let notes = values.skipped_upgrades();
        drop(input);
        notes.iter().for_each(|note| _ = note.report());
        Ok(())
    };
    match encode.append && encode.output.exists() {
        true => target.append(encode.accept_rename, fill),
        false => target.create(&encode.file, fill),
    }
}

/// Writes one payload, or frames.
fn write_bytes(
    encode: &Encode,
    schema: &Schema,
    input: Input,
    alphabet: Option<Alphabet>,
    stdout: &mut Output,
) -> Result<(), Failure> {
    let (name, config) = (input.name.clone(), encode.limits.config());
    write_to(&encode.output, Some(&encode.file), stdout, |output| {
        let (pipe, mut frame) = (Pipe::new(input, output), Vec::new());
        let mut values = Values::new(encode, schema, &name, BufReader::new(&pipe));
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
        let notes = values.skipped_upgrades();
        drop(pipe);
        notes.iter().for_each(|note| _ = note.report());
        Ok(())
    })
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

    fn skipped_upgrades(self) -> Vec<Failure> {
        let note = |name| {
            Failure::note(format!(
                "note: older values of {name} got defaults only; no `upgrade` function ran, and \
                 readers will not run one"
            ))
        };
        self.encoder.skipped_upgrades().map(note).collect()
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
        Framing::Lines | Framing::Log => Ok(frame.write_all(payload)?),
    }
}

/// A payload as a value, for a writer that takes only values.
struct Encoded<'a>(&'a [u8]);

impl Serialize for Encoded<'_> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> packline::Result<()> {
        self.0.iter().try_for_each(|byte| encoder.write(byte))
    }
}
