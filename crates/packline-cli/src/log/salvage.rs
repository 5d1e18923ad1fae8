//! `packline salvage`.

use super::open::{Log, Source, seekable};
use crate::args::Salvage;
use crate::destination::NewFile;
use crate::failure::{Failure, Status};
use crate::frames::may_be_embedded;
use crate::input::{Input, read_schema};
use crate::output::Output;
use packline::frame::{FrameWriter, Scanned, Scanner};
use packline::logfile::__backend::{BlockWriter, Entry};
use packline::logfile::Options;
use packline::schema::Schema;
use packline::{Config, Error, ErrorKind};
use std::io::{BufWriter, Seek};

pub fn run(salvage: &Salvage, output: &mut Output) -> Result<Status, Failure> {
    let Salvage { schema, input: path, output: copy, limits } = salvage;
    let given = schema.as_ref().map(|schema| read_schema(schema, path)).transpose()?;
    let (config, new) = (limits.config(), NewFile::unless_present(copy)?);
    let summary = match Source::open(path, &config)? {
        Source::Log(log) => copy_blocks(*log, given.as_ref(), &config, &new, output),
        // A log that has lost its header may show only in a search of the whole file.
        Source::Other(input) => {
            let (name, mut file) = (input.name.clone(), seekable(input, path)?);
            let failed = |error| Failure::of_file(path, error);
            match Log::in_file(name.clone(), file.try_clone().map_err(failed)?, &config) {
                Ok(log) if !log.reader.is_empty() => {
                    copy_blocks(log, given.as_ref(), &config, &new, output)
                }
                _ => {
                    let len = file.rewind().and_then(|()| file.metadata()).map_err(failed)?.len();
                    copy_frames(Input::new(name, file, Some(len)), config, &new, output)
                }
            }
        }
    }?;
    new.put_in_place(false)?;
    output.conclude(&summary, Status::Fine)
}

/// Each record keeps its number. Blocks whose schema is lost get the `given` one.
fn copy_blocks(
    log: Log,
    given: Option<&Schema>,
    config: &Config,
    new: &NewFile,
    output: &mut Output,
) -> Result<String, Failure> {
    let (mut log, failed) = (log.with_progress(), |error: Error| Failure::at(new.name(), &error));
    let options = Options::new().with_config(*config);
    let mut copy = BlockWriter::open(new.temporary.path(), &options).map_err(failed)?;
    let (mut copied, mut lost, mut without_schema) = (0, 0, 0);
    let mut unused = given;
    log.all(|entry, bar| match entry {
        Entry::Block(mut block) => {
            let count = block.records().end - block.records().start;
            if block.schema().is_err_and(|error| error.kind() == ErrorKind::Absent) {
                unused.take().map_or(Ok(()), |schema| copy.set_schema(schema)).map_err(failed)?;
                without_schema += if given.is_none() { count } else { 0 };
            }
            copied += count;
            copy.copy(&mut block).map_err(failed)
        }
        Entry::Damage(damage) => {
            lost += damage.lost.end - damage.lost.start;
            bar.without_bar(|| output.print_now(&format!("damaged: {damage}")))
        }
        Entry::Gap(_) => Ok(()),
    })?;
    copy.skip_to(log.reader.len()).and_then(|()| copy.sync()).map_err(failed)?;
    let mut lines = Vec::from_iter(log.torn_tail().map(|tail| format!("torn: {tail}")));
    lines.push(format!("salvaged: {copied} record(s); {lost} lost"));
    if without_schema > 0 {
        lines.push(format!(
            "{without_schema} of them have lost their schema; --schema gives them one"
        ));
    }
    Ok(lines.join("\n"))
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
