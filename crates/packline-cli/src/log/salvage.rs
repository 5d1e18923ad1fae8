//! `packline salvage`.

use super::loss::Loss;
use super::open::{Log, seekable};
use crate::args::Salvage;
use crate::destination::NewFile;
use crate::failure::{Failure, Status};
use crate::frames::may_be_embedded;
use crate::input::{Input, read_schema};
use crate::output::Output;
use crate::section::Section;
use packline::frame::{FrameWriter, Scanned, Scanner};
use packline::logfile::__backend::{BlockReader, BlockWriter, Entry, Part};
use packline::logfile::Options;
use packline::schema::Schema;
use packline::{Config, Error, ErrorKind};
use std::io::{BufWriter, Seek};
use std::ops::Range;

/// Fewer bytes before a log's header cannot have held a block.
const SHORTEST_BLOCK: u64 = 59;

pub fn run(salvage: &Salvage, output: &mut Output) -> Result<Status, Failure> {
    let Salvage { schema, input: path, output: copy, limits } = salvage;
    let given = schema.as_deref().map(read_schema).transpose()?;
    let (config, new) = (limits.config(), NewFile::unless_present(copy, path)?);
    let (input, failed) = (Input::open(path)?, |error| Failure::of_file(path, error));
    let (name, mut file) = (input.name.clone(), seekable(input, path)?);
    let len = file.metadata().map_err(failed)?.len();
    let summary = match Log::in_file(name.clone(), file.try_clone().map_err(failed)?, &config) {
        Ok(log) if len > 0 => copy_logs(log, given.as_ref(), &config, &new, output),
        // It is a log of a later format, or cannot be read at all.
        Err(failure) if failure.status != Status::Bad => Err(failure),
        _ => {
            file.rewind().map_err(failed)?;
            copy_frames(Input::new(name, file, Some(len)), config, &new, output)
        }
    }?;
    new.put_in_place(false)?;
    output.conclude(&summary, Status::Fine)
}

/// The records of the first log keep their numbers, and those of any others follow.
fn copy_logs(
    mut log: Log,
    given: Option<&Schema>,
    config: &Config,
    new: &NewFile,
    output: &mut Output,
) -> Result<String, Failure> {
    let writer = new.log_writer(&Options::new().with_config(*config).with_rename(true))?;
    let (copied, without_schema, loss) = Default::default();
    let mut copy = Salvaged { writer, new, unused: given, copied, without_schema, loss };
    let parts = log.parts(config)?;
    if parts.is_empty() {
        copy.add(&mut log, 0, output)?;
    }
    for (index, Part { range, held, .. }) in parts.iter().enumerate() {
        if index == 0 && range.start > 0 {
            copy.loss.is_open_ended |= range.start >= SHORTEST_BLOCK;
            output.print_now(&format!("damaged: bytes 0..{} come before the log", range.start))?;
        }
        let section = Section::of(&log.file, range.clone()).map_err(Error::from);
        let reader = section.and_then(|section| BlockReader::new(section, config));
        log.reader = reader.map_err(|error| Failure::at(&log.name, &error))?;
        if index > 0 {
            let (len, first) = (log.reader.len(), copy.writer.len());
            output.print_now(&format!(
                "joined: bytes {range:?} are another log; its records 0..{len} are now {:?}",
                first..first.saturating_add(len)
            ))?;
        }
        copy.add(&mut log, range.start, output)?;
        if *held > 0 {
            output.print_now(&format!(
                "note: {held} record(s) of another log are left out, since they seem to be part of \
                 a damaged record"
            ))?;
        }
    }
    copy.writer.sync().map_err(|error| Failure::at(new.name(), &error))?;
    let Salvaged { copied, loss, without_schema, .. } = copy;
    let mut summary = format!("salvaged: {copied} record(s); {loss}");
    if without_schema > 0 && given.is_none() {
        summary +=
            &format!("\n{without_schema} of them have lost their schema; --schema gives them one");
    }
    Ok(summary)
}

/// The new log, and the counts of what went into it.
struct Salvaged<'a> {
    writer: BlockWriter,
    new: &'a NewFile,
    /// The schema of `--schema`, until a block needs it.
    unused: Option<&'a Schema>,
    copied: u64,
    without_schema: u64,
    loss: Loss,
}

impl Salvaged<'_> {
    /// Adds a log that lies at `start` in its file. Damage is reported by the numbers of the copy.
    fn add(&mut self, log: &mut Log, start: u64, output: &mut Output) -> Result<(), Failure> {
        let Self { writer, new, unused, copied, without_schema, loss } = self;
        let (first, failed) = (writer.len(), |error: Error| Failure::at(new.name(), &error));
        let shifted =
            |range: Range<u64>, by| range.start.saturating_add(by)..range.end.saturating_add(by);
        log.show_progress();
        log.all(|entry, bar| match entry {
            Entry::Block(mut block) => {
                let count = block.records().end - block.records().start;
                if block.schema().is_err_and(|error| error.kind() == ErrorKind::Absent) {
                    unused
                        .take()
                        .map_or(Ok(()), |schema| writer.set_schema(schema))
                        .map_err(failed)?;
                    *without_schema += count;
                }
                writer.copy_shifted(&mut block, first).map_err(failed)?;
                *copied += count;
                Ok(())
            }
            Entry::Damage(mut damage) => {
                loss.add(&damage);
                // Some of these bytes may be the torn end of the log before.
                loss.is_open_ended |= start > 0 && damage.range.start == 0;
                (damage.range, damage.lost) =
                    (shifted(damage.range, start), shifted(damage.lost, first));
                bar.without_bar(|| output.print_now(&format!("damaged: {damage}")))
            }
            Entry::Gap(_) => Ok(()),
        })?;
        // Where blocks were moved, the last one need not have the highest numbers.
        let end = first.saturating_add(log.reader.len()).max(writer.len());
        writer.skip_to(end).map_err(failed)?;
        if let Some(tail) = log.reader.torn_tail() {
            // The file may have been cut short, and not only its last block.
            loss.is_open_ended = true;
            output.print_now(&format!(
                "torn: bytes {:?} are an unfinished block",
                shifted(tail, start)
            ))?;
        }
        Ok(())
    }
}

fn copy_frames(
    input: Input,
    config: Config,
    new: &NewFile,
    output: &mut Output,
) -> Result<String, Failure> {
    let (name, failed) = (input.name.clone(), |error: Error| Failure::at(new.name(), &error));
    let mut scanner = Scanner::new(input.with_progress()).with_config(config);
    let mut copy =
        FrameWriter::checked(BufWriter::new(new.temporary.as_file())).with_config(config);
    let (mut copied, mut damaged, mut follows_damage) = (0u64, 0u64, false);
    while let Some(scanned) = scanner.read().map_err(|error| Failure::at(&name, &error))? {
        let is_after_damage =
            std::mem::replace(&mut follows_damage, matches!(scanned, Scanned::Damage(_)));
        let line = match scanned {
            Scanned::Frame(frame) => {
                copy.write_payload(frame.payload).map_err(failed)?;
                copied += 1;
                if !(is_after_damage && frame.may_be_embedded) {
                    continue;
                }
                format!("note: {}", may_be_embedded(frame.range.start))
            }
            // It may be intact, so a copy without it would lose data.
            Scanned::Damage(damage) if damage.cause.kind() == ErrorKind::LimitExceeded => {
                return Err(Failure::at(&name, &damage.cause));
            }
            Scanned::Damage(damage) => {
                damaged += 1;
                format!("damaged: bytes {:?}", damage.range)
            }
        };
        scanner.get_ref().progress.without_bar(|| output.print_now(&line))?;
    }
    if copied == 0 {
        return Err(Failure::bad(format!(
            "{name}: no intact block of a log, and no checked frame"
        )));
    }
    copy.flush().map_err(failed)?;
    Ok(format!("salvaged: {copied} checked frame(s); {damaged} damaged range(s) left out"))
}
