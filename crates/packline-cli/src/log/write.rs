//! Writing payloads to a log, for `convert` and `encode`.

use crate::args::{Compression, Layout};
use crate::destination::{NewFile, spool};
use crate::failure::{Failure, one_line};
use crate::output::WriteFailed;
use packline::frame::{FrameReader, FrameWriter};
use packline::logfile::__backend::{BlockReader, BlockWriter};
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
    pub layout: Layout,
    pub config: Config,
}

impl Target<'_> {
    /// Makes a log of what `fill` appends from `source`. It has its name only once it is whole.
    pub fn create(
        &self,
        source: &Path,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let new = NewFile::unless_present(self.path, source)?;
        let mut log = new.log_writer(&self.options(logfile::Compression::None))?;
        log.set_schema(self.schema).map_err(|error| self.failure(&error))?;
        self.write(&mut log, self.layout.columns, fill)?;
        new.put_in_place(false)
    }

    /// Adds all that `fill` appends to a log, or none of it. The log is not opened for writing until
    /// `fill` has succeeded.
    pub fn append(
        &self,
        accepts_rename: bool,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let frames = spool(|output| {
            let mut frames = FrameWriter::new(output).with_config(self.config);
            fill(&mut |payload| frames.write_payload(payload))
        })?;
        let mut frames = FrameReader::new(frames).with_config(self.config);
        // If the log cannot be read, the writer says why.
        let stored =
            BlockReader::open_with(self.path, &self.config).and_then(|mut it| it.storage());
        let (has_columns, compression) = stored.unwrap_or_default();
        let options = self.options(compression).with_rename(accepts_rename);
        let opened = BlockWriter::open_as(self.path, &options, self.schema);
        let mut log = opened.map_err(|error| self.failure(&error))?;
        self.report_cut(&log);

        let as_columns = self.layout.columns || has_columns && !self.layout.rows;
        let written = self.write(&mut log, as_columns, |append| {
            while let Some(frame) = frames.read_frame().map_err(|error| self.failure(&error))? {
                append(frame.payload).map_err(|error| self.failure(&error))?;
            }
            Ok(())
        });
        written.map_err(|mut failure| {
            let outcome = match log.roll_back() {
                Ok(()) => "nothing was added".into(),
                Err((added, error)) => format!(
                    "the first {} value(s) stay in the log as records {added:?}: {error}",
                    added.end - added.start
                ),
            };
            failure.message = failure.message.map(|message| format!("{message}; {outcome}"));
            failure
        })
    }

    /// With the compression of `--compression`, or else the `usual` one.
    fn options(&self, usual: logfile::Compression) -> Options {
        Options::new().with_config(self.config).with_compression(match self.layout.compression {
            None => usual,
            Some(Compression::None) => logfile::Compression::None,
            Some(Compression::Lz4) => logfile::Compression::Lz4,
            Some(Compression::Zstd) => logfile::Compression::Zstd,
        })
    }

    fn report_cut(&self, log: &BlockWriter) {
        let Some(cut) = log.cut_tail() else { return };
        let saved = cut.saved_to.iter().map(|to| format!("; they are saved in {}", to.display()));
        let note = format!(
            "{}: bytes {:?} are cut off, since they hold no whole block{}",
            self.path.display(),
            cut.range,
            String::from_iter(saved)
        );
        Failure::note(note).report();
    }

    fn write(
        &self,
        log: &mut BlockWriter,
        as_columns: bool,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let room = if as_columns { BATCH_LEN.min(self.config.max_frame_len()) } else { 0 };
        let mut rows = Rows::default();
        fill(&mut |payload| self.add(payload, room, &mut rows, log).map_err(|it| self.mark(it)))?;
        let finished = self.write_batch(&mut rows, log).and_then(|()| log.sync());
        finished.map_err(|error| self.failure(&error))
    }

    /// A batch has `room` for this many bytes of rows.
    fn add(
        &self,
        payload: &[u8],
        room: usize,
        rows: &mut Rows,
        log: &mut BlockWriter,
    ) -> packline::Result<()> {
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

    /// Rows that exceed a limit as a batch are written as rows. So are those with an opaque field,
    /// unless `--columns` asks for more.
    fn write_batch(&self, rows: &mut Rows, log: &mut BlockWriter) -> packline::Result<()> {
        let Rows { bytes, ends } = std::mem::take(rows);
        if ends.is_empty() {
            return Ok(());
        }
        let batch = self.schema.rows_to_batch(&bytes, ends.len(), &self.config);
        match batch.and_then(|batch| log.append_batch(&batch)) {
            Err(error)
                if error.kind() == ErrorKind::LimitExceeded
                    || error.kind() == ErrorKind::Unsupported && !self.layout.columns =>
            {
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
        failure.message = failure.message.as_deref().map(one_line);
        failure
    }
}

/// The rows that wait for their batch.
#[derive(Default)]
struct Rows {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}
