//! Writing payloads to a log, for `convert` and `encode`.

use super::blocks::{Storage, Waiting};
use crate::args::Layout;
use crate::destination::{NewFile, spool};
use crate::failure::{Failure, one_line};
use crate::output::WriteFailed;
use packline::frame::{FrameReader, FrameWriter};
use packline::logfile::__backend::{BlockReader, BlockWriter};
use packline::schema::Schema;
use packline::{Config, Error, ErrorKind};
use std::io;
use std::path::Path;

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
        let mut log = new.log_writer(&self.layout.options(Storage::default(), self.config))?;
        log.set_schema(self.schema).map_err(|error| self.failure(&error))?;
        self.write(&mut log, Storage::default(), fill)?;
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
        let usual = stored.unwrap_or_default();
        let options = self.layout.options(usual, self.config).with_rename(accepts_rename);
        let opened = BlockWriter::open_as(self.path, &options, self.schema);
        let mut log = opened.map_err(|error| self.failure(&error))?;
        self.report_cut(&log);

        let written = self.write(&mut log, usual, |append| {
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
        usual: Storage,
        fill: impl FnOnce(Append<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut rows = Waiting::new(self.layout.storage(usual).0, self.layout.columns, self.config);
        fill(&mut |payload| rows.add(payload, self.schema, log).map_err(|it| self.mark(it)))?;
        let finished = rows.write(self.schema, log).and_then(|()| log.sync());
        finished.map_err(|error| self.failure(&error))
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
