//! Writing payloads to a log, for `convert` and `encode`.

use crate::args::{Compression, Layout};
use crate::destination::{NewFile, spool};
use crate::failure::Failure;
use crate::output::WriteFailed;
use packline::frame::{FrameReader, FrameWriter};
use packline::logfile::__backend::BlockWriter;
use packline::logfile::{self, Options};
use packline::schema::Schema;
use packline::{Config, Error, ErrorKind};
use std::io;
use std::path::Path;

/// The bytes of rows that make a batch, as in a `Writer` with the default options.
const BATCH_LEN: usize = 256 << 10;

/// Takes the payload of the next record, which must be a value of the log's schema.
pub type Append<'a> = &'a mut dyn FnMut(&[u8]) -> packline::Result<()>;

pub struct Target<'a> {
    pub path: &'a Path,
    pub schema: &'a Schema,
    pub layout: &'a Layout,
    pub config: Config,
}

impl Target<'_> {
    /// Makes a log of what `fill` appends. It has its name only once it is whole.
    pub fn create(
        &self,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let new = NewFile::unless_present(self.path)?;
        self.write(new.temporary.path(), fill)?;
        new.put_in_place(false)
    }

    /// Adds what `fill` appends to a log, which is not opened until that has succeeded.
    pub fn append(
        &self,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let frames = spool(|output| {
            let mut frames = FrameWriter::new(output).with_config(self.config);
            fill(&mut |payload| frames.write_payload(payload))
        })?;
        let mut frames = FrameReader::new(frames).with_config(self.config);
        self.write(self.path, |append| {
            while let Some(frame) = frames.read_frame().map_err(|error| self.failure(&error))? {
                append(frame.payload).map_err(|error| self.failure(&error))?;
            }
            Ok(())
        })
    }

    fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let compression = match self.layout.compression {
            None | Some(Compression::None) => logfile::Compression::None,
            Some(Compression::Lz4) => logfile::Compression::Lz4,
            Some(Compression::Zstd) => logfile::Compression::Zstd,
        };
        let options = Options::new().with_config(self.config).with_compression(compression);
        let mut log = BlockWriter::open(path, &options).map_err(|error| self.failure(&error))?;
        if let Some(cut) = log.cut_tail() {
            let (name, range) = (self.path.display(), &cut.range);
            let saved =
                cut.saved_to.iter().map(|to| format!("; they are saved in {}", to.display()));
            let note = format!(
                "{name}: bytes {range:?} are cut off, since they start with a damaged or \
                 unfinished block after the last known sync{}",
                String::from_iter(saved)
            );
            Failure::note(note).report();
        }
        log.set_schema(self.schema).map_err(|error| self.failure(&error))?;
        let mut rows = Rows::default();
        fill(&mut |payload| self.add(payload, &mut rows, &mut log).map_err(|it| self.mark(it)))?;
        let finished = self.write_batch(&mut rows, &mut log).and_then(|()| log.sync());
        finished.map_err(|error| self.failure(&error))
    }

    fn add(&self, payload: &[u8], rows: &mut Rows, log: &mut BlockWriter) -> packline::Result<()> {
        let room = if self.layout.columns { BATCH_LEN.min(self.config.max_frame_len()) } else { 0 };
        // Each row counts for a byte more, so that rows without bytes also fill a batch.
        if rows.bytes.len() + rows.ends.len() + payload.len() >= room {
            self.write_batch(rows, log)?;
        }
        if payload.len() >= room {
            return log.append(payload).map(drop);
        }
        rows.bytes.extend_from_slice(payload);
        rows.ends.push(rows.bytes.len());
        Ok(())
    }

    /// Rows that exceed a limit as a batch are written as rows.
    fn write_batch(&self, rows: &mut Rows, log: &mut BlockWriter) -> packline::Result<()> {
        let Rows { bytes, ends } = std::mem::take(rows);
        if ends.is_empty() {
            return Ok(());
        }
        let batch = self.schema.rows_to_batch(&bytes, ends.len(), &self.config);
        match batch.and_then(|batch| log.append_batch(&batch)) {
            Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                let starts = [0].into_iter().chain(ends.iter().copied());
                starts
                    .zip(&ends)
                    .try_for_each(|(start, &end)| log.append(&bytes[start..end]).map(drop))
            }
            outcome => outcome.map(drop),
        }
    }

    /// Keeps an I/O error of the log from being taken for one of the input.
    fn mark(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Io => WriteFailed::mark(self.path.display(), io::Error::from(error)).into(),
            _ => error,
        }
    }

    fn failure(&self, error: &Error) -> Failure {
        let mut failure = Failure::at(self.path.display(), error);
        // The findings of `compare` have several lines each.
        let one_line = |text: String| text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        failure.message = failure.message.map(one_line);
        failure
    }
}

/// The rows that wait for their batch.
#[derive(Default)]
struct Rows {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}
