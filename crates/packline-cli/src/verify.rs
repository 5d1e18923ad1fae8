//! `packline verify`.

use crate::args::Verify;
use crate::failure::{Failure, Status, Undecodable, require_whole};
use crate::frames::may_be_embedded;
use crate::input::{Input, read_schema};
use crate::log::{self, Schemas, Source};
use crate::output::Output;
use crate::several::report_each;
use packline::frame::{Damage, Frame, Scanned, Scanner};
use packline::schema::__backend::Reader;
use packline::schema::Schema;
use packline::{Config, ErrorKind};
use std::ops::Range;

pub fn run(verify: &Verify, output: &mut Output) -> Result<Status, Failure> {
    let schema = verify.schema.as_deref().map(read_schema).transpose()?;
    let config = verify.limits.config();
    report_each(&verify.files, output, |file, output| match Source::search(file, &config)? {
        Source::Log(log) => {
            let schemas = Schemas::new(schema.clone(), verify.accept_rename);
            log::verify::run(*log, schemas, &config, output)
        }
        Source::Other(input) => frames(input.with_progress(), schema.clone(), config, output),
    })
}

/// Makes one pass, since the input may be a pipe, and prints each range as it is found.
fn frames(
    input: Input,
    schema: Option<Schema>,
    config: Config,
    output: &mut Output,
) -> Result<Status, Failure> {
    let (name, mut scanner) = (input.name.clone(), Scanner::new(input).with_config(config));
    let mut findings = Findings { payloads: schema.map(Payloads::new), ..Findings::default() };
    while let Some(scanned) = scanner.read().map_err(|error| Failure::at(&name, &error))? {
        let lines = match scanned {
            Scanned::Frame(frame) => findings.frame(&frame, &config),
            Scanned::Damage(damage) if damage.cause.kind() == ErrorKind::LimitExceeded => {
                scanner
                    .get_ref()
                    .progress
                    .without_bar(|| Failure::at(&name, &damage.cause).report());
                Some(findings.unchecked(damage.range))
            }
            Scanned::Damage(damage) => Some(findings.damage(&damage)),
        };
        if let Some(lines) = lines {
            scanner.get_ref().progress.without_bar(|| output.print_now(&lines))?;
        }
    }
    drop(scanner);
    output.conclude(&findings.summary(), findings.status())
}

/// The first damage settles it.
#[derive(Default)]
enum Verdict {
    #[default]
    Clean,
    /// Any other kind of file looks like a torn one, and a script may truncate those.
    NoFrames,
    Torn {
        start: u64,
    },
    Corrupt,
}

#[derive(Default)]
struct Findings {
    verdict: Verdict,
    frames: u64,
    damaged_ranges: u64,
    unchecked_ranges: u64,
    /// The end of the last frame, and that of the last frame or range.
    frames_end: u64,
    end: u64,
    payloads: Option<Payloads>,
}

impl Findings {
    fn frame(&mut self, frame: &Frame<'_>, config: &Config) -> Option<String> {
        let follows_damage = self.frames_end != self.end;
        (self.frames, self.frames_end, self.end) =
            (self.frames + 1, frame.range.end, frame.range.end);
        if let Some(payloads) = &mut self.payloads {
            payloads.check(frame, self.frames, config);
        }
        (follows_damage && frame.may_be_embedded)
            .then(|| format!("note: {}", may_be_embedded(frame.range.start)))
    }

    fn unchecked(&mut self, range: Range<u64>) -> String {
        (self.unchecked_ranges, self.end) = (self.unchecked_ranges + 1, range.end);
        format!("unchecked: bytes {range:?}")
    }

    fn damage(&mut self, damage: &Damage) -> String {
        let (frames, range) = (self.frames, damage.range.clone());
        let (start, len) = (range.start, range.end - range.start);
        (self.damaged_ranges, self.end) = (self.damaged_ranges + 1, range.end);
        let listed = format!("damaged: bytes {range:?}");
        if self.damaged_ranges > 1 {
            return listed;
        }
        match damage.next_header {
            Some(header) => {
                self.verdict = Verdict::Corrupt;
                format!(
                    "corrupt: {frames} intact frame(s), then damage from byte {start} \
                     to a valid header at byte {header}\n{listed}"
                )
            }
            None if start == 0 => {
                self.verdict = Verdict::NoFrames;
                format!("no frames: none of the {len} byte(s) belong to an intact checked frame")
            }
            None => {
                self.verdict = Verdict::Torn { start };
                format!(
                    "torn: {frames} intact frame(s), then {len} bad byte(s) from byte {start} \
                     to the end"
                )
            }
        }
    }

    fn status(&self) -> Status {
        let payloads = self.payloads.as_ref().map_or(Status::Fine, |it| it.undecodable.status);
        match self.verdict {
            Verdict::NoFrames | Verdict::Corrupt => Status::Bad,
            _ if self.unchecked_ranges > 0 => payloads.and(Status::Undecided),
            Verdict::Torn { .. } => payloads.and(Status::Torn),
            Verdict::Clean => payloads,
        }
    }

    fn summary(&self) -> String {
        let Self { frames, damaged_ranges, unchecked_ranges, end, .. } = *self;
        let total = format!(
            "total: {frames} intact frame(s) and {damaged_ranges} damaged range(s) in {end} byte(s)"
        );
        let verdict = match &self.verdict {
            Verdict::Clean if unchecked_ranges > 0 => total,
            Verdict::Clean => format!("clean: {frames} frame(s), {end} byte(s)"),
            Verdict::NoFrames => "This is another kind of file (plain frames have no checksums), \
                                  or one whose only frame is bad."
                .into(),
            Verdict::Torn { start } => format!(
                "A crash or a running writer leaves this, and so does damage to the last frame.\n\
                 FrameWriter::append saves those bytes beside the file, and truncates it to \
                 {start} bytes."
            ),
            Verdict::Corrupt => format!(
                "{total}\nDo not truncate: that loses the later frames. Restore a backup, or read \
                 them with json --keep-going.\nTo copy the intact frames: packline salvage FILE COPY"
            ),
        };
        match &self.payloads {
            Some(payloads) => format!("{verdict}\n{}", payloads.undecodable.summary(frames)),
            None => verdict,
        }
    }
}

/// How the intact frames' payloads decode.
struct Payloads {
    schema: Schema,
    undecodable: Undecodable,
}

impl Payloads {
    fn new(schema: Schema) -> Self {
        Self { schema, undecodable: Undecodable::default() }
    }

    fn check(&mut self, frame: &Frame<'_>, number: u64, config: &Config) {
        if let Err(error) =
            Reader::new(&self.schema, config).validate(frame.payload).and_then(require_whole)
        {
            let failure = Failure::at(format_args!("frame {number}"), &frame.locate(error));
            self.undecodable.add(1, failure);
        }
    }
}
