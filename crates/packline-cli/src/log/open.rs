//! Telling a log from other input, and going through its blocks.

use crate::destination::spool;
use crate::failure::{Failure, one_line};
use crate::input::Input;
use crate::progress::Progress;
use crate::section::looks_like_log;
use packline::logfile::__backend::{Block, BlockReader, Entry, MAGIC, Part, is_log, logs_in};
use packline::schema::Schema;
use packline::{Config, Error};
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

pub enum Source {
    Log(Box<Log>),
    Other(Input),
}

impl Source {
    pub fn open(path: &Path, config: &Config) -> Result<Self, Failure> {
        let mut input = Input::open(path)?;
        let is_log = match input.is_file() {
            true => is_log(path),
            false => input.starts_with(&MAGIC).map_err(Error::from),
        };
        match is_log.map_err(|error| Failure::at(&input.name, &error))? {
            true => Log::of(input, path, config).map(|log| Self::Log(log.into())),
            false => Ok(Self::Other(input)),
        }
    }

    /// As `open`, but it also finds a log whose blocks have all moved. A value that holds a log looks
    /// the same, so this is for commands that do not read one value.
    pub fn search(path: &Path, config: &Config) -> Result<Self, Failure> {
        match Self::open(path, config)? {
            Self::Other(input) if input.is_file() && looks_like_log(path) => {
                Ok(Log::open(path, config).map_or(Self::Other(input), |log| Self::Log(log.into())))
            }
            source => Ok(source),
        }
    }
}

pub struct Log {
    pub name: String,
    pub reader: BlockReader,
    pub progress: Progress,
    /// The file that the reader has a part or all of.
    pub file: File,
}

impl Log {
    /// Opens what must be a log. Unlike [`Source::open`], it searches all of a damaged file.
    pub fn open(path: &Path, config: &Config) -> Result<Self, Failure> {
        Self::of(Input::open(path)?, path, config)
    }

    fn of(input: Input, path: &Path, config: &Config) -> Result<Self, Failure> {
        Self::in_file(input.name.clone(), seekable(input, path)?, config)
    }

    pub fn in_file(name: String, file: File, config: &Config) -> Result<Self, Failure> {
        let reader =
            file.try_clone().map_err(Error::from).and_then(|it| BlockReader::new(it, config));
        let reader = reader.map_err(|error| Failure::at(&name, &error))?;
        Ok(Self { name, reader, progress: Progress::default(), file })
    }

    /// The logs that follow each other in its file.
    pub fn parts(&self, config: &Config) -> Result<Vec<Part>, Failure> {
        let parts = self.file.try_clone().map_err(Error::from).and_then(|it| logs_in(it, config));
        parts.map_err(|error| Failure::at(&self.name, &error))
    }

    pub fn show_progress(&mut self) {
        self.progress = Progress::new(Some(self.reader.file_len()));
    }

    /// Gives `visit` each entry up to the end, and says whether it stopped before that.
    pub fn each(
        &mut self,
        mut visit: impl FnMut(Entry<'_>, &Progress) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<ControlFlow<()>, Failure> {
        while let Some(entry) = self.reader.read().map_err(|it| Failure::at(&self.name, &it))? {
            if let Entry::Block(block) = &entry {
                self.progress.move_to(block.range().end);
            }
            if visit(entry, &self.progress)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// As `each`, to the end. The bar is gone afterwards.
    pub fn all(
        &mut self,
        mut visit: impl FnMut(Entry<'_>, &Progress) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let outcome = self.each(|entry, bar| visit(entry, bar).map(ControlFlow::Continue));
        self.progress = Progress::default();
        outcome.map(drop)
    }

    pub fn schemas(&mut self) -> Result<Vec<Arc<Schema>>, Failure> {
        self.reader.schemas().map_err(|error| Failure::at(&self.name, &error))
    }

    /// The line that tells of an unfinished last block.
    pub fn torn_tail(&self) -> Option<String> {
        self.reader.torn_tail().map(|tail| format!("bytes {tail:?} are an unfinished block"))
    }
}

/// The file at `path`, or if that is a pipe, a copy of all of its `input`.
pub fn seekable(mut input: Input, path: &Path) -> Result<File, Failure> {
    if input.is_file() {
        return File::open(path).map_err(|error| Failure::of_file(path, error));
    }
    spool(|copy| {
        let copied = io::copy(&mut input, copy);
        copied.map(drop).map_err(|error| Failure::at(&input.name, &error.into()))
    })
}

/// Chooses the schema to read each block by: the one of `--schema`, or else its own.
pub struct Schemas {
    given: Option<Arc<Schema>>,
    accepts_rename: bool,
    /// The last stored schema that the given one proved able to read.
    readable: Option<Arc<Schema>>,
}

impl Schemas {
    pub fn new(given: Option<Schema>, accepts_rename: bool) -> Self {
        Self { given: given.map(Arc::new), accepts_rename, readable: None }
    }

    pub fn of(&mut self, block: &Block<'_>) -> packline::Result<Arc<Schema>> {
        let Some(given) = &self.given else {
            return block.schema().cloned().map_err(|error| match error.kind() {
                packline::ErrorKind::Absent => {
                    Error::custom(format_args!("{error}; give --schema"))
                }
                _ => error,
            });
        };
        let stored = block.schema().ok();
        if !stored.zip(self.readable.as_ref()).is_some_and(|(one, other)| Arc::ptr_eq(one, other)) {
            block.check_reader(given, self.accepts_rename).map_err(|error| {
                let cause = one_line(&error.to_string());
                Error::custom(format_args!(
                    "--schema cannot read what the log's own schema wrote: {cause}"
                ))
            })?;
            self.readable = stored.cloned();
        }
        Ok(given.clone())
    }
}
