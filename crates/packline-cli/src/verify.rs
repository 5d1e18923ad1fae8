//! `packline verify`.

use crate::args::{Framing, Log};
use crate::failure::{Failure, Status};
use crate::frames::Frames;
use crate::input::{Input, read_schema};
use crate::output::Output;
use packline::frame::{Tail, recover_with};
use packline::schema::Schema;
use packline::{Config, ErrorKind};
use std::fmt::{self, Display};
use std::io::{self, Read};

pub fn run(log: &Log, output: &mut Output) -> Result<Status, Failure> {
    let schema = log.schema.as_ref().map(|path| read_schema(path, &log.file)).transpose()?;
    let mut input = Input::open(&log.file)?.with_progress();
    let verdict = match &schema {
        Some(schema) => check_payloads(&mut input, schema, &log.limits.config()),
        None => check_frames(&mut input, &log.limits.config()),
    };
    let verdict = verdict.map_err(|error| Failure::at(&input.name, &error))?;
    drop(input);
    output.conclude(&verdict, verdict.status())
}

struct Verdict {
    /// The intact frames at the start, and their length.
    frames: u64,
    valid_len: u64,
    tail: Tail,
    file_len: Option<u64>,
    payloads: Option<Payloads>,
}

/// How the intact frames' payloads decode.
struct Payloads {
    failures: u64,
    first_failure: Option<String>,
    status: Status,
}

fn check_frames(input: impl Read, config: &Config) -> packline::Result<Verdict> {
    // `Take` counts what is read.
    let mut input = input.take(u64::MAX);
    let found = recover_with(&mut input, config)?;
    // The scan of a corrupt file stops at the next header.
    let file_len = (found.tail == Tail::Torn).then(|| u64::MAX - input.limit());
    Ok(Verdict {
        frames: found.frames,
        valid_len: found.valid_len,
        tail: found.tail,
        file_len,
        payloads: None,
    })
}

/// Makes one pass too, since the input may be a pipe.
fn check_payloads(input: impl Read, schema: &Schema, config: &Config) -> packline::Result<Verdict> {
    let mut frames = Frames::new(input, Framing::Checked, *config);
    let mut payloads = Payloads { failures: 0, first_failure: None, status: Status::Fine };
    loop {
        let frame = match frames.read() {
            Ok(Some(frame)) => frame,
            Ok(None) => break,
            Err(error) => match error.kind() {
                ErrorKind::Truncated | ErrorKind::Invalid | ErrorKind::Checksum => break,
                _ => return Err(error),
            },
        };
        if let Err(error) = schema.write_json(frame.payload, io::sink(), config) {
            let failure = Failure::at(format_args!("frame {}", frame.number), &frame.locate(error));
            payloads.failures += 1;
            payloads.status = payloads.status.and(failure.status);
            payloads.first_failure = payloads.first_failure.or(failure.message);
        }
    }
    let (base, unread) = (frames.reader.position(), frames.reader.buffered().to_vec());
    let rest = check_frames(unread.chain(frames.reader.into_inner()), config);
    let rest = rest.map_err(|error| error.shifted(base))?;
    if rest.frames > 0 {
        return Err(io::Error::other("the file grew while it was read; verify it again").into());
    }
    Ok(Verdict {
        frames: frames.count,
        valid_len: base,
        tail: match rest.tail {
            Tail::Corrupt { next_header } => Tail::Corrupt { next_header: base + next_header },
            other => other,
        },
        file_len: rest.file_len.map(|len| base + len),
        payloads: Some(payloads),
    })
}

impl Verdict {
    fn status(&self) -> Status {
        let payloads = self.payloads.as_ref().map_or(Status::Fine, |payloads| payloads.status);
        match self.tail {
            Tail::Clean => payloads,
            // Any other kind of file looks like this, and a script may truncate on `Torn`.
            Tail::Torn if self.frames == 0 => Status::Bad,
            Tail::Torn => payloads.and(Status::Torn),
            Tail::Corrupt { .. } => Status::Bad,
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frames, valid_len, .. } = *self;
        let tail_len = self.file_len.map_or(0, |len| len - valid_len);
        match self.tail {
            Tail::Clean => writeln!(formatter, "clean: {frames} frame(s), {valid_len} byte(s)"),
            Tail::Torn if frames == 0 => writeln!(
                formatter,
                "no frames: none of the {tail_len} byte(s) belong to an intact checked frame\n\
                 This is another kind of file (plain frames have no checksums), or a log whose only frame is bad."
            ),
            Tail::Torn => writeln!(
                formatter,
                "torn: {frames} intact frame(s), then {tail_len} bad byte(s) from byte {valid_len} to the end\n\
                 A crash or a running writer leaves this. With no writer running, truncate the file to {valid_len} bytes,\n\
                 as FrameWriter::append does. No intact frame is lost."
            ),
            Tail::Corrupt { next_header } => writeln!(
                formatter,
                "corrupt: {frames} intact frame(s), then damage from byte {valid_len} to a valid header at byte {next_header}\n\
                 Do not truncate: that loses the later frames. Restore a backup, or cut the damage out of a copy and verify that:\n    \
                 {{ head -c {valid_len} FILE; tail -c +{} FILE; }} > COPY",
                next_header + 1
            ),
        }?;
        match &self.payloads {
            None => Ok(()),
            Some(Payloads { first_failure: None, .. }) => {
                writeln!(formatter, "payloads: all {frames} decode")
            }
            Some(Payloads { first_failure: Some(first), failures, .. }) => {
                writeln!(formatter, "payloads: {failures} of {frames} do not decode, first {first}")
            }
        }
    }
}
