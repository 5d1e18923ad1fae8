//! `packline compact`.

use super::blocks::{Storage, Waiting};
use super::open::Log;
use crate::args::Compact;
use crate::destination::NewFile;
use crate::failure::{Failure, Status, one_line};
use crate::input::{is_dash, metadata_of};
use crate::output::Output;
use packline::Config;
use packline::logfile::__backend::{BlockWriter, Entry, check_reads_all};
use packline::schema::__backend::Reader;
use packline::schema::Schema;
use std::path::PathBuf;
use std::sync::Arc;

pub fn run(compact: &Compact, output: &mut Output) -> Result<Status, Failure> {
    let Compact { inputs, output: path, layout, accept_rename, limits } = compact;
    let config = limits.config();
    let new = NewFile::unless_present(path, least_open(inputs))?;
    let failed = |error| Failure::at(new.name(), &error);

    // Only a log from a pipe stays open, so that there may be more inputs than open files.
    let (mut kept, mut schemas, mut usual) = (Vec::new(), Vec::new(), Storage::default());
    for input in inputs {
        let mut log = Log::open(input, &config)?;
        let (has_columns, compression) =
            log.reader.storage().map_err(|error| Failure::at(&log.name, &error))?;
        usual = (usual.0 || has_columns, usual.1.max(compression));
        for schema in log.schemas()? {
            if !schemas.contains(&schema) {
                schemas.push(schema);
            }
        }
        kept.push((is_dash(input) || !input.is_file()).then_some(log));
    }
    if inputs.len() > 1 {
        require_one_type(&schemas, *accept_rename)?;
    }

    let (as_columns, compression) = layout.storage(usual);
    let writer = new.log_writer(&layout.options(usual, config))?;
    let waiting = Waiting::new(as_columns, false, config);
    let mut merged = Merged { writer, waiting, schema: None, config, records: 0 };
    let mut read_len = 0;
    for (input, kept) in inputs.iter().zip(kept) {
        let mut log = kept.map_or_else(|| Log::open(input, &config), Ok)?;
        let first = merged.len();
        merged.add(&mut log, &new)?;
        read_len += log.reader.file_len();
        if let Some(tail) = log.torn_tail() {
            output.print_now(&format!("torn: {}: {tail}, and are left out", log.name))?;
        }
        if inputs.len() > 1 {
            let (name, len) = (&log.name, log.reader.len());
            let numbers = first..merged.len();
            output.print_now(&format!("merged: {name}: records 0..{len} are now {numbers:?}"))?;
        }
    }
    merged.write_waiting().and_then(|()| merged.writer.sync()).map_err(failed)?;
    let records = merged.records;
    drop(merged);
    let len = new.temporary.as_file().metadata().map_err(|it| failed(it.into()))?.len();
    new.put_in_place(false)?;
    let form = if as_columns { "columns" } else { "rows" };
    let summary = format!(
        "compacted: {records} record(s) as {form} (compression {compression}), \
         from {read_len} to {len} byte(s)"
    );
    output.conclude(&summary, Status::Fine)
}

/// The input whose permissions the new log gets.
pub fn least_open(inputs: &[PathBuf]) -> &PathBuf {
    #[cfg(unix)]
    let readers = |about: std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(&about) & 0o044;
    #[cfg(not(unix))]
    let readers = |_| 0;
    let openness = |input: &&PathBuf| metadata_of(input).map_or(u32::MAX, readers);
    inputs.iter().min_by_key(openness).expect("the arguments require one")
}

/// As in any log, one of the types must read all records.
fn require_one_type(schemas: &[Arc<Schema>], accepts_rename: bool) -> Result<(), Failure> {
    let checks = schemas.iter().map(|schema| check_reads_all(schema, schemas, accepts_rename));
    match checks.reduce(Result::or) {
        Some(Err(error)) => {
            let mut failure = Failure::at("no type of these logs reads all of them", &error);
            failure.message = failure.message.as_deref().map(one_line);
            Err(failure)
        }
        _ => Ok(()),
    }
}

/// The new log.
struct Merged {
    writer: BlockWriter,
    waiting: Waiting,
    /// That of the last record.
    schema: Option<Arc<Schema>>,
    config: Config,
    records: u64,
}

impl Merged {
    fn len(&self) -> u64 {
        self.writer.len() + self.waiting.len()
    }

    fn add(&mut self, log: &mut Log, new: &NewFile) -> Result<(), Failure> {
        let (name, failed) = (log.name.clone(), |error| Failure::at(new.name(), &error));
        let unread = |mut failure: Failure, advice: &str| {
            failure.message =
                failure.message.map(|it| format!("{it}; nothing was written{advice}"));
            failure
        };
        let salvage = ", and `packline salvage` makes a copy that can be compacted";
        if let Some(first) = log.schemas()?.first() {
            self.switch_to(first).map_err(failed)?;
        }
        log.show_progress();
        log.all(|entry, _| match entry {
            Entry::Block(mut block) => {
                let refused = |error, advice| unread(Failure::at(&name, &error), advice);
                let schema = block.schema().map_err(|error| refused(error, salvage))?;
                let reader = Reader::new(schema, &self.config);
                let is_valid = matches!(block.batch(), Ok(Some(it)) if reader.accepts_columns(it));
                let rows = block.rows().map_err(|error| refused(error, ""))?;
                self.switch_to(schema)
                    .and_then(|()| self.copy(rows, schema, is_valid))
                    .map_err(failed)
            }
            Entry::Gap(gap) => {
                let end = self.len().checked_add(gap.end - gap.start);
                let end = end.ok_or_else(|| Failure::bad(format!("{name}: too many numbers")))?;
                self.write_waiting().and_then(|()| self.writer.skip_to(end)).map_err(failed)
            }
            Entry::Damage(damage) => {
                Err(unread(Failure::bad(format!("{name}: {damage}")), salvage))
            }
        })
    }

    fn copy<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [u8]>,
        schema: &Schema,
        are_valid: bool,
    ) -> packline::Result<()> {
        let config = self.config;
        let reader = Reader::new(schema, &config);
        for row in rows {
            // What is no value of its schema cannot be split into columns, and is kept as it is.
            if self.waiting.is_for_columns() && !are_valid && reader.validate(row).is_err() {
                self.write_waiting()?;
                self.writer.append(row)?;
            } else {
                self.waiting.add(row, schema, &mut self.writer)?;
            }
            self.records += 1;
        }
        Ok(())
    }

    fn switch_to(&mut self, schema: &Arc<Schema>) -> packline::Result<()> {
        if !self.schema.as_ref().is_some_and(|last| Arc::ptr_eq(last, schema) || last == schema) {
            self.write_waiting()?;
            self.writer.switch_schema(schema)?;
        }
        self.schema = Some(schema.clone());
        Ok(())
    }

    fn write_waiting(&mut self) -> packline::Result<()> {
        self.schema.iter().try_for_each(|schema| self.waiting.write(schema, &mut self.writer))
    }
}
