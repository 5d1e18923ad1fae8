//! Writing record batches to a log.

mod describe;
mod gather;
mod json;

pub use json::JsonLines;

use crate::error::{at, require_little_endian, unsupported};
use crate::resolve::highest;
use crate::types::Model;
use arrow_array::{Array, RecordBatch, StructArray};
use describe::describe;
use gather::{Group, gather};
use packline_codec::{Config, Error, Result};
use packline_columns::Goal;
use packline_frame::__backend::{create_like, sync_directory_of};
use packline_logfile::{BlockReader, BlockWriter, Compression, Options};
use packline_reflect::Schema;
use packline_wire::columns::Node;
use std::fs::{self, File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};
use tempfile::TempPath;

/// A block ends at this many rows, or once its columns have this many bytes before they are packed.
const BLOCK_ROWS: usize = 32_768;
const BLOCK_BYTES: usize = 2 << 20;
/// The most rows that are added between two looks at the size.
const STEP: usize = 4096;

/// Writes record batches to a log of columns. The log gets all of them at [`finish`](Self::finish), and
/// none if the writer is dropped.
///
/// ```
/// use packline::arrow::array::{ArrayRef, Int64Array, RecordBatch};
/// use packline::arrow::Writer;
///
/// #[derive(packline::Deserialize, packline::Describe)]
/// struct Row { id: i64 }
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("rows.plog");
/// let ids: ArrayRef = std::sync::Arc::new(Int64Array::from(vec![7, 8]));
/// let batch = RecordBatch::try_from_iter([("id", ids)])?;
/// let mut writer = Writer::create(&path, &batch.schema(), &Writer::OPTIONS)?;
/// writer.write(&batch)?;
/// writer.finish()?;
///
/// assert_eq!(packline::logfile::Reader::<Row>::open(&path)?.next().unwrap()?.id, 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    /// `None` after an error.
    log: Option<BlockWriter>,
    /// The temporary name of a new file, its own, and the locked file that it replaces.
    new: Option<(TempPath, PathBuf, Option<File>)>,
    pending: Pending,
    /// The most bytes of columns whose rows are sure to fit a block.
    room: usize,
    step: usize,
}

/// The columns of the next block.
struct Pending {
    model: Model,
    nodes: Vec<Node>,
    rows: usize,
    /// Those of all blocks before.
    written: u64,
}

impl Writer {
    /// The usual options, which have zstd.
    pub const OPTIONS: Options = Options::new().with_compression(Compression::Zstd);

    /// Starts a log of a struct with the fields of `schema`, of which the nullable ones are options. It
    /// replaces any file at `path`, unless another writer has that open.
    pub fn create(
        path: impl AsRef<Path>,
        schema: &arrow_schema::Schema,
        options: &Options,
    ) -> Result<Self> {
        let (path, schema) = (path.as_ref(), describe(schema, false)?);
        let start = || {
            let old = match File::options().write(true).open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                old => Some(old?),
            };
            let about = old.as_ref().map(File::metadata).transpose()?;
            if about.as_ref().is_some_and(|it| !it.is_file()) {
                return Err(io::Error::other("it is no regular file").into());
            }
            // That writer would go on in a file that has lost its name.
            if let Some(Err(TryLockError::WouldBlock)) = old.as_ref().map(File::try_lock) {
                return Err(io::Error::new(
                    io::ErrorKind::WouldBlock,
                    "another writer has it open",
                )
                .into());
            }
            let real =
                if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
            let create = |name: &Path| match &about {
                Some(about) => create_like(name, about),
                None => File::options().read(true).write(true).create_new(true).open(name),
            };
            let directory = real.parent().unwrap_or(&real);
            let (file, name) = tempfile::Builder::new()
                .prefix(".packline-")
                .make_in(directory, create)?
                .into_parts();
            let mut writer = Self::with(
                BlockWriter::in_new_file(file, &name, options)?,
                schema.into(),
                options,
            )?;
            writer.new = Some((name, real, old));
            Ok(writer)
        };
        start().map_err(|error| at(path.display(), &error))
    }

    /// Adds to a log, or creates it. Rows are written as the log's own type, whose fields they must have by
    /// name. A value that does not fit that is an error.
    pub fn append(
        path: impl AsRef<Path>,
        schema: &arrow_schema::Schema,
        options: &Options,
    ) -> Result<Self> {
        let path = path.as_ref();
        if !path.try_exists()? {
            return Self::create(path, schema, options);
        }
        let open = || {
            let log = BlockWriter::open(path, options)?;
            let schema = match BlockReader::open_with(path, options.config())?.schemas()? {
                stored if stored.is_empty() => describe(schema, false)?.into(),
                stored => highest(stored, true)?,
            };
            Self::with(log, schema, options)
        };
        open().map_err(|error| at(path.display(), &error))
    }

    /// For the command, which has its own way to make a file. With a type `ty`, rows are written as that.
    #[doc(hidden)]
    pub fn in_new_log(
        log: BlockWriter,
        schema: &arrow_schema::Schema,
        ty: Option<Schema>,
        options: &Options,
    ) -> Result<Self> {
        Self::with(log, ty.map_or_else(|| describe(schema, false), Ok)?.into(), options)
    }

    fn with(mut log: BlockWriter, schema: Arc<Schema>, options: &Options) -> Result<Self> {
        require_little_endian()?;
        let config = options.config();
        log.set_schema(&schema)?;
        // The bytes of a row are less than four times those that it adds to the columns.
        let room = config.max_frame_len().min(config.max_alloc()) / 4;
        Ok(Self {
            log: Some(log),
            new: None,
            pending: Pending::new(schema, config)?,
            room,
            step: STEP,
        })
    }

    /// Adds the rows of `batch`. An error names the row, counted over all batches, and ends the writer.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let outcome = self.add(&batch.clone().into());
        outcome.map_err(|error| self.take_back(error))
    }

    /// Writes the last block and syncs the log. Gives the number of rows that were added.
    pub fn finish(mut self) -> Result<u64> {
        let synced =
            self.flush().and_then(|()| self.log.as_mut().map_or(Ok(()), BlockWriter::sync));
        synced.map_err(|error| self.take_back(error))?;
        self.log = None;
        if let Some((name, path, old)) = self.new.take() {
            let renamed =
                if old.is_some() { name.persist(&path) } else { name.persist_noclobber(&path) };
            renamed.map_err(|failed| at(path.display(), &failed.error.into()))?;
            // Not every system can sync a directory, and the file is whole either way.
            let _ = sync_directory_of(&path);
        }
        Ok(self.pending.written)
    }

    fn add(&mut self, records: &StructArray) -> Result<()> {
        self.log.as_ref().ok_or_else(Error::poisoned)?;
        let mut start = 0;
        while start < records.len() {
            let (before, len) = (self.pending.rows, self.step.min(records.len() - start));
            self.pending.add(records, start..start + len)?;
            let size = self.pending.size();
            if size > self.room && self.pending.rows > 1 {
                self.pending.truncate(before);
                match before {
                    0 => self.step = len / 2,
                    _ => self.flush()?,
                }
                continue;
            }
            start += len;
            if size >= BLOCK_BYTES.min(self.room / 2) || self.pending.rows >= BLOCK_ROWS {
                self.flush()?;
            } else {
                self.step = STEP.min(2 * self.step);
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let (log, pending) = (self.log.as_mut().ok_or_else(Error::poisoned)?, &mut self.pending);
        let outcome = if pending.size() > self.room {
            // This way measures the one long row.
            let mut batch = Vec::new();
            pending.batch(Goal::Size, &mut batch).and_then(|()| log.append_batch(&batch))
        } else {
            log.append_columns(pending.rows as u64, &mut |goal, output| pending.batch(goal, output))
        };
        let records = pending.written..pending.written + pending.rows as u64;
        outcome.map_err(|error| at(format_args!("records {records:?}"), &error))?;
        pending.clear();
        Ok(())
    }

    /// Leaves the log as it was, and adds to `error` if that fails.
    fn take_back(&mut self, error: Error) -> Error {
        match (self.log.take().map(BlockWriter::roll_back), self.new.take()) {
            (Some(Err((kept, cause))), None) => {
                at(format_args!("{error}; the log keeps records {kept:?}"), &cause)
            }
            _ => error,
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.take_back(unsupported("the writer was dropped"));
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Writer").field("log", &self.log).finish_non_exhaustive()
    }
}

impl Pending {
    fn new(schema: Arc<Schema>, config: &Config) -> Result<Self> {
        Ok(Self { model: Model::new(schema, config)?, nodes: Vec::new(), rows: 0, written: 0 })
    }

    fn add(&mut self, records: &StructArray, rows: Range<usize>) -> Result<()> {
        let (first, runs) = (self.written + self.rows as u64, [rows.clone()]);
        let runs = if rows.is_empty() { &[][..] } else { &runs };
        let added = gather(&self.model.table.row, records, runs, &mut Group::new(&mut self.nodes));
        added.map_err(|unfit| unfit.moved(|index| index - rows.start).in_records_from(first))?;
        self.rows += rows.len();
        Ok(())
    }

    fn size(&self) -> usize {
        self.rows + self.nodes.iter().map(Node::size).sum::<usize>()
    }

    fn batch(&self, goal: Goal, output: &mut Vec<u8>) -> Result<()> {
        packline_columns::__backend::write_batch(&self.nodes, self.rows, goal, output)
    }

    fn truncate(&mut self, rows: usize) {
        Node::truncate(&mut self.nodes, rows);
        self.rows = rows;
    }

    /// Keeps the memory for the next block.
    fn clear(&mut self) {
        self.written += self.rows as u64;
        self.truncate(0);
    }
}
