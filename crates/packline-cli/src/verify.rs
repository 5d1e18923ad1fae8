//! `packline verify`.

use crate::args::Log;
use crate::failure::{Failure, Status};
use crate::frames::in_frame;
use crate::input::{Input, read_schema};
use crate::output::Output;
use packline::__derive::recover_each;
use packline::Config;
use packline::frame::{Recovery, Tail};
use packline::schema::Schema;
use std::fmt::{self, Display};
use std::io::{self, Read};

pub fn run(log: &Log, output: &mut Output) -> Result<Status, Failure> {
    let schema = log.schema.as_ref().map(|path| read_schema(path, &log.file)).transpose()?;
    let mut input = Input::open(&log.file)?.with_progress();
    let verdict = check(&mut input, schema.as_ref(), &log.limits.config());
    let verdict = verdict.map_err(|error| Failure::at(&input.name, &error))?;
    drop(input);
    output.conclude(&verdict, verdict.status())
}

struct Verdict {
    found: Recovery,
    /// The whole file, if its tail is torn.
    read_len: u64,
    payloads: Option<Payloads>,
}

/// How the intact frames' payloads decode.
struct Payloads {
    failures: u64,
    first_failure: Option<String>,
    status: Status,
}

/// Makes one pass, since the input may be a pipe.
fn check(input: impl Read, schema: Option<&Schema>, config: &Config) -> packline::Result<Verdict> {
    // `Take` counts what is read.
    let (mut input, mut number) = (input.take(u64::MAX), 0);
    let mut payloads = Payloads { failures: 0, first_failure: None, status: Status::Fine };
    let found = recover_each(&mut input, config, |offset, payload| {
        number += 1;
        if let Some(Err(error)) = schema.map(|it| it.write_json(payload, io::sink(), config)) {
            let failure = Failure::at(format_args!("frame {number}"), &in_frame(error, offset));
            payloads.failures += 1;
            payloads.status = payloads.status.and(failure.status);
            payloads.first_failure = payloads.first_failure.take().or(failure.message);
        }
    })?;
    Ok(Verdict { found, read_len: u64::MAX - input.limit(), payloads: schema.map(|_| payloads) })
}

impl Verdict {
    fn status(&self) -> Status {
        let payloads = self.payloads.as_ref().map_or(Status::Fine, |payloads| payloads.status);
        match self.found.tail {
            Tail::Clean => payloads,
            // Any other kind of file looks like this, and a script may truncate on `Torn`.
            Tail::Torn if self.found.frames == 0 => Status::Bad,
            Tail::Torn => payloads.and(Status::Torn),
            _ => Status::Bad,
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Recovery { frames, valid_len, .. } = self.found;
        let tail_len = self.read_len - valid_len;
        match self.found.tail {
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
            _ => writeln!(formatter, "damaged: {frames} intact frame(s), up to byte {valid_len}"),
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
