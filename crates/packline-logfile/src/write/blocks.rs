//! Gathering encoded records into blocks.

use super::appender::{Appender, Body, out_of_numbers};
use super::clock::Clock;
use super::disk::{self, Disk};
use super::packer::{MakeBatch, Packer};
use super::recover::recover;
use crate::buffer::release_spare;
use crate::contents::{Rows, batch_to_rows, parse_batch, ungather};
use crate::format::{Head, kind, longest_body};
use crate::options::Options;
use crate::read::Block;
use crate::schema::StoredSchema;
use packline_codec::{Config, Error, Result, fault};
use packline_columns::Builder;
use packline_frame::{CutTail, FrameWriter};
use packline_reflect::Schema;
use packline_wire::frame::LONGEST_HEADER;
use packline_wire::heap;
use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// Writes a log from encoded records or another log's blocks, for tools that have no Rust type for
/// it. It opens, flushes, syncs and drops as a [`Writer`](crate::Writer) does.
///
/// This salvages a log. Each record keeps its number and its schema.
///
/// ```
/// use packline::logfile::__backend::{BlockReader, BlockWriter, Entry};
/// use packline::logfile::Options;
///
/// # let directory = tempfile::tempdir()?;
/// # let [damaged, sound] = ["damaged", "sound"].map(|name| directory.path().join(name));
/// # packline::logfile::Writer::open(&damaged)?.append(&7u8)?;
/// let (mut log, mut copy) = (BlockReader::open(damaged)?, BlockWriter::open(sound, &Options::new())?);
/// while let Some(entry) = log.read()? {
///     match entry {
///         Entry::Block(mut block) => copy.copy(&mut block)?,
///         Entry::Damage(damage) => eprintln!("{damage}"),
///         Entry::Gap(_) => {}
///     }
/// }
/// copy.skip_to(log.len())?;
/// copy.sync()?;
/// # assert_eq!(copy.len(), 1);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct BlockWriter {
    appender: Appender,
    packer: Packer,
    pub(super) config: Config,
    pub(super) block_len: usize,
    /// That of appended records.
    schema: StoredSchema,
    /// Those in the log.
    schemas: Vec<StoredSchema>,
    accepts_rename: bool,
    has_columns: bool,
    /// The records that wait for their block, as plain frames or else in columns, and their number.
    pub(super) rows: FrameWriter<Vec<u8>>,
    pub(super) builder: Builder<()>,
    pub(super) count: u64,
    /// What those in columns would take as plain frames.
    pub(super) gathered_len: usize,
}

impl BlockWriter {
    /// Creates a log, or recovers one to append to it.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open_path(path.as_ref(), options, None)
    }

    /// Makes a log of an empty `file` at `path`, which has a temporary name and needs no lock.
    pub fn in_new_file(file: File, path: &Path, options: &Options) -> Result<Self> {
        Self::on_disk(disk::private(file, path), options, None)
    }

    /// [`open`](Self::open) and [`set_schema`](Self::set_schema) in one, so that a schema that is
    /// refused leaves the file as it was.
    pub fn open_as(path: impl AsRef<Path>, options: &Options, schema: &Schema) -> Result<Self> {
        Self::open_path(path.as_ref(), options, Some(schema))
    }

    fn open_path(path: &Path, options: &Options, schema: Option<&Schema>) -> Result<Self> {
        // Before the file is created.
        options.compression.require()?;
        Self::on_disk(disk::open(path)?, options, schema)
    }

    /// A `schema` is checked before the file is changed.
    #[doc(hidden)]
    pub fn on_disk(
        disk: Box<dyn Disk>,
        options: &Options,
        schema: Option<&Schema>,
    ) -> Result<Self> {
        let Options { block_len, sync_interval, config, accepts_rename, .. } = *options;
        let packer = Packer::new(options)?;
        let found = recover(&*disk, &config)?;
        let schemas = found.as_ref().map(|found| found.schemas.clone()).unwrap_or_default();
        let schema = schema.map(|schema| admit(schema, &schemas, accepts_rename)).transpose()?;
        let mut writer = Self {
            appender: Appender::new(disk, found, sync_interval)?,
            packer,
            config,
            block_len: block_len.min(longest_body(&config)),
            schema: StoredSchema::default(),
            schemas,
            accepts_rename,
            has_columns: false,
            rows: FrameWriter::new(Vec::new()).with_config(config),
            count: 0,
            gathered_len: 0,
            builder: Builder::new().with_config(config),
        };
        if let Some(schema) = schema {
            writer.adopt(schema)?;
        }
        Ok(writer)
    }

    /// Sets the schema of the records that are appended from here on, and of copied blocks that have
    /// lost theirs. It fails, with the findings, if that cannot read a schema in the log.
    pub fn set_schema(&mut self, schema: &Schema) -> Result<()> {
        self.flush()?;
        self.adopt(admit(schema, &self.schemas, self.accepts_rename)?)
    }

    /// Stores `schema`, and makes it that of the records from here on, whatever the log holds.
    pub fn switch_schema(&mut self, schema: &Schema) -> Result<()> {
        self.flush()?;
        self.schema = admit(schema, &[], true)?;
        self.use_schema(&self.schema.clone())
    }

    /// A new log stores its schema at once. Any other does so with the next block, since a schema
    /// without records would lock older writers out for nothing.
    fn adopt(&mut self, schema: StoredSchema) -> Result<()> {
        if self.schemas.is_empty() && self.is_empty() {
            self.use_schema(&schema)?;
        }
        self.schema = schema;
        Ok(())
    }

    /// Makes each block of appended records a batch, where they fit one.
    #[must_use]
    pub fn with_columns(mut self, has_columns: bool) -> Self {
        self.has_columns = has_columns;
        self
    }

    /// Whether a record of `len` bytes would only wait, so that appending it writes nothing.
    pub fn has_room_for(&self, len: usize) -> bool {
        self.rows.get_ref().len() + LONGEST_HEADER + len <= self.block_len
    }

    /// Adds the encoding of a record, and gives its number. It is not checked against the schema.
    pub fn append(&mut self, row: &[u8]) -> Result<u64> {
        self.require_schema()?;
        self.append_row(|rows| rows.write_payload(row))
    }

    /// Adds a batch as one block, and gives the numbers of its rows. Like the batch, they must fit
    /// `max_frame_len`. They are not checked against the schema.
    pub fn append_batch(&mut self, batch: &[u8]) -> Result<Range<u64>> {
        let layout = parse_batch(batch, &self.config)?;
        if !layout.fits_frames(longest_body(&self.config)) {
            batch_to_rows(&layout, &self.config, &mut Vec::new())?;
        }
        let copy = &mut |_, output: &mut Vec<u8>| {
            heap::append(output, batch, &[]).ok_or_else(Error::out_of_memory)
        };
        self.append_columns(layout.rows() as u64, copy)
    }

    /// The same for `count` rows, whose batch `make` appends for the goal that it is given. It may be asked
    /// for more than one. The caller sees to it that the rows fit `max_frame_len`.
    pub fn append_columns(&mut self, count: u64, make: MakeBatch<'_>) -> Result<Range<u64>> {
        self.require_schema()?;
        self.flush()?;
        let first = self.len();
        if count > 0 {
            let body = self.packer.columns(count, make)?;
            note_schema(&mut self.schemas, &self.schema);
            self.appender.use_schema(&self.schema)?;
            self.appender.append(body)?;
        }
        Ok(first..self.len())
    }

    /// Adds a block of another log, with its numbers, its schema and its compression. Numbers that it
    /// leaves out become a gap.
    pub fn copy(&mut self, block: &mut Block<'_>) -> Result<()> {
        self.copy_shifted(block, 0)
    }

    /// As [`copy`](Self::copy), with numbers that are higher by `shift`.
    pub fn copy_shifted(&mut self, block: &mut Block<'_>, shift: u64) -> Result<()> {
        let Head { kind, count, compression, plain_len, place, .. } = *block.head();
        let schema = if block.schema.is_unknown() { &self.schema } else { block.schema }.clone();
        if schema.text.is_empty() && !schema.is_unknown() {
            // Its text could not be unpacked, so the copy would lack it.
            schema.get()?;
        }
        let bytes = block.unmasked()?;
        self.skip_to(place.number.checked_add(shift).ok_or_else(out_of_numbers)?)?;
        self.use_schema(&schema)?;
        self.appender.append(Body { kind, count, compression, plain_len, bytes })
    }

    /// Makes `number` that of the next record. Those before it that have no record become a gap,
    /// which readers pass over.
    pub fn skip_to(&mut self, number: u64) -> Result<()> {
        self.flush()?;
        match number.checked_sub(self.len()) {
            Some(0) => Ok(()),
            Some(count) => self.appender.append(Body::plain(kind::GAP, count, &[])),
            None => Err(fault!(
                Invalid,
                "record {number} cannot follow the {len} that the log has",
                number = number,
                len = self.len(),
            )),
        }
    }

    /// The number that the next record gets.
    pub fn len(&self) -> u64 {
        self.appender.end.number + self.count
    }

    /// Whether that is 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`Writer::cut_tail`](crate::Writer::cut_tail).
    pub fn cut_tail(&self) -> Option<&CutTail> {
        self.appender.cut.as_ref()
    }

    /// As [`Writer::flush`](crate::Writer::flush).
    pub fn flush(&mut self) -> Result<()> {
        self.write_waiting(self.rows.get_ref().len())
    }

    /// As [`Writer::sync`](crate::Writer::sync).
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.appender.sync()
    }

    /// Takes back all that this writer has added, and writes no more. If that fails, the log keeps the
    /// records with the numbers that come with the error.
    pub fn roll_back(mut self) -> Result<(), (Range<u64>, Error)> {
        let added = self.appender.start.number..self.appender.end.number;
        self.appender.roll_back().map_err(|error| (added, error))
    }

    /// How many records wait for their block.
    #[inline]
    pub(super) fn waiting(&self) -> u64 {
        self.count
    }

    /// Flushes, and leaves any error to the next call.
    pub(super) fn flush_unasked(&mut self) {
        if let Err(error) = self.flush() {
            self.appender.fail_later(error);
        }
    }

    pub(super) fn clock(&self) -> Arc<dyn Clock> {
        self.appender.disk.clock()
    }

    /// Has `write` add one frame, and gives the record's number. The records before it are written if it
    /// does not fit their block.
    #[inline]
    pub(super) fn append_row(
        &mut self,
        write: impl FnOnce(&mut FrameWriter<Vec<u8>>) -> Result<()>,
    ) -> Result<u64> {
        let (number, start) = (self.next_number()?, self.rows.get_ref().len());
        write(&mut self.rows).map_err(|error| self.after_refusal(error))?;
        if self.rows.get_ref().len() > self.block_len || self.gathered_len > 0 {
            self.write_waiting(start)?;
        }
        self.count += 1;
        Ok(number)
    }

    /// That of the next record, if one can be added.
    #[inline]
    pub(super) fn next_number(&mut self) -> Result<u64> {
        self.appender.check()?;
        Some(self.len()).filter(|&number| number < u64::MAX).ok_or_else(out_of_numbers)
    }

    /// Frees the memory of a record that was too long.
    #[cold]
    fn after_refusal(&mut self, error: Error) -> Error {
        let needed = self.rows.get_ref().len().max(self.block_len);
        release_spare(self.rows.get_mut(), needed);
        error
    }

    /// Writes the waiting records, which take the first `len` bytes of `rows`. They go as rows unless
    /// they make a batch within the limits, so a record that was accepted is always written.
    fn write_waiting(&mut self, mut len: usize) -> Result<()> {
        self.appender.check()?;
        if self.count == 0 {
            return Ok(());
        }
        self.use_schema(&self.schema.clone())?;
        let Self { appender, packer, config, builder, count, schema, has_columns, .. } = self;
        let (rows, count) = (self.rows.get_mut(), std::mem::take(count));
        let body = match has_columns {
            true => {
                let (schema, values) = (schema.get()?, Vec::from_iter(Rows(&rows[..len])).concat());
                // The thread that flushes has the usual stack. Deeper records stay rows.
                let config =
                    &config.with_max_depth(config.max_depth().min(Config::new().max_depth()));
                let make = &mut |goal, batch: &mut _| {
                    schema.rows_to_batch(&values, count as usize, (config, goal), batch)
                };
                packer.columns(count, make).ok()
            }
            false if !builder.is_empty() => {
                packer.columns(count, &mut |goal, batch| builder.write(goal, batch)).ok()
            }
            false => None,
        };
        if std::mem::take(&mut self.gathered_len) > 0 && body.is_none() {
            // Only a lack of memory fails here, and then the records are lost as by a failed write.
            len = ungather(builder, rows)
                .inspect_err(|_| appender.fail_later(Error::out_of_memory()))?;
        }
        builder.clear();
        match body {
            Some(body) => appender.append(body)?,
            None => match packer.rows(count, &rows[..len]) {
                Ok(body) => appender.append(body)?,
                // There is no memory to compress them in.
                Err(_) => appender.append(Body::plain(kind::ROWS, count, &rows[..len]))?,
            },
        }
        rows.drain(..len);
        release_spare(rows, rows.len().max(self.block_len));
        Ok(())
    }

    fn use_schema(&mut self, schema: &StoredSchema) -> Result<()> {
        note_schema(&mut self.schemas, schema);
        self.appender.use_schema(schema)
    }

    fn require_schema(&self) -> Result<()> {
        match self.schema.is_unknown() {
            true => Err(fault!(Unsupported, "the records have no schema"; "call set_schema first")),
            false => Ok(()),
        }
    }
}

/// Fails, with the findings, unless a type with this `schema` reads every record of all `others`.
pub fn check_reads_all(
    schema: &Schema,
    others: &[Arc<Schema>],
    accepts_rename: bool,
) -> Result<()> {
    others.iter().try_for_each(|other| StoredSchema::of(other).check_writer(schema, accepts_rename))
}

/// Checks that `schema` can read all of `stored`, and that readers will be able to read its text.
fn admit(schema: &Schema, stored: &[StoredSchema], accepts_rename: bool) -> Result<StoredSchema> {
    stored.iter().try_for_each(|stored| stored.check_writer(schema, accepts_rename))?;
    if let Some(same) = stored.iter().find(|stored| stored.get().is_ok_and(|it| **it == *schema)) {
        return Ok(same.clone());
    }
    let own = StoredSchema::of(schema);
    own.get()?;
    Ok(own)
}

fn note_schema(schemas: &mut Vec<StoredSchema>, schema: &StoredSchema) {
    if !schemas.iter().rev().any(|known| known.text == schema.text) {
        schemas.push(schema.clone());
    }
}

impl Drop for BlockWriter {
    fn drop(&mut self) {
        if self.count > 0 || self.appender.has_unsynced {
            // Who needs to know calls `sync`.
            let _ = self.sync();
        }
    }
}

impl fmt::Debug for BlockWriter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BlockWriter").field("len", &self.len()).finish_non_exhaustive()
    }
}
