//! Reading a log's records as values of a type.

use super::block::Block;
use super::blocks::BlockReader;
use super::lazy::LazyBlock;
use super::source::Source;
use crate::buffer::release_spare;
use crate::contents::Rows;
use crate::options::Options;
use packline_codec::{Columnar, Config, Describe, DeserializeOwned, Result};
use packline_columns::Columns;
use packline_reflect::Schema;
use std::collections::VecDeque;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::{fmt, mem};

/// The most memory that the values of one batch get. A larger batch is decoded row by row.
const MOST_DECODED: usize = 32 << 20;

/// Reads the records of a log, as an iterator of `Result<T>`.
///
/// An error stands for the records that [`lost`](Self::lost) names, and reading goes on after them.
/// The iterator ends where the log did when it was opened or refreshed, or after an I/O error.
///
/// ```
/// use packline::logfile::{Reader, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("squares.log");
/// let mut writer = Writer::<u64>::open(&path)?;
/// (0..1000).try_for_each(|number| writer.append(&(number * number)).map(drop))?;
/// writer.sync()?;
///
/// let mut reader = Reader::<u64>::open(&path)?;
/// reader.seek(reader.len() - 2)?;
/// assert_eq!(reader.collect::<Result<Vec<_>, _>>()?, [998 * 998, 999 * 999]);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Reader<T> {
    pub(super) source: Source,
    /// The block of the last of its batches.
    pub(super) lazy: Option<Box<LazyBlock>>,
    /// What is left of the current block: values, or else plain frames from `frames_read` on.
    values: VecDeque<T>,
    pub(super) frames: Vec<u8>,
    frames_read: usize,
}

impl<T: Describe + DeserializeOwned> Reader<T> {
    /// Opens a log, with the default limits. It fails if `T` would misread each of the log's schemas.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Config::new())
    }

    /// [`open`](Self::open) with a `&Config` or an `&Options`. `max_frame_len` bounds each block, and
    /// the other limits hold for each record.
    pub fn open_with(path: impl AsRef<Path>, options: impl Into<Options>) -> Result<Self> {
        let Options { config, accepts_rename, .. } = options.into();
        Self::of(BlockReader::open_with(path, &config)?, accepts_rename)
    }

    /// As [`open`](Self::open), for the log that is all of `source`, which needs no buffer.
    ///
    /// ```
    /// use packline::logfile::{Reader, Writer};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("numbers.log");
    /// Writer::open(&path)?.append(&7u32)?;
    /// let source = std::io::Cursor::new(std::fs::read(&path)?);
    /// assert_eq!(Reader::<u32>::from_source(source)?.collect::<Result<Vec<_>, _>>()?, [7]);
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn from_source(source: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::from_source_with(source, &Config::new())
    }

    /// [`from_source`](Self::from_source) with a `&Config` or an `&Options`.
    pub fn from_source_with(
        source: impl Read + Seek + Send + 'static,
        options: impl Into<Options>,
    ) -> Result<Self> {
        let Options { config, accepts_rename, .. } = options.into();
        Self::of(BlockReader::new(source, &config)?, accepts_rename)
    }

    /// Reads the records of a log that was just opened, from a file or any other input.
    #[doc(hidden)]
    pub fn new(blocks: BlockReader) -> Result<Self> {
        Self::of(blocks, false)
    }

    fn of(blocks: BlockReader, accepts_rename: bool) -> Result<Self> {
        let source = Source::new(blocks, Schema::of::<T>(), accepts_rename)?;
        let (values, frames) = Default::default();
        Ok(Self { source, lazy: None, values, frames, frames_read: 0 })
    }
}

impl<T: Describe + DeserializeOwned + Columnar> Reader<T> {
    /// The same as [`open`](Self::open), which decodes batches column by column too.
    pub fn open_columns(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_columns_with(path, &Config::new())
    }

    /// [`open_columns`](Self::open_columns) with a `&Config` or an `&Options`.
    pub fn open_columns_with(path: impl AsRef<Path>, options: impl Into<Options>) -> Result<Self> {
        Self::open_with(path, options)
    }
}

impl<T> Reader<T> {
    /// The number that the next record would get, as of the last refresh. Lost records count.
    pub fn len(&self) -> u64 {
        self.source.blocks.len()
    }

    /// Whether that is 0.
    pub fn is_empty(&self) -> bool {
        self.source.blocks.is_empty()
    }

    /// One more than the number of the record that was read or lost last, or the number of a seek.
    pub fn next_number(&self) -> u64 {
        self.source.next
    }

    /// The numbers that the last error stood for. They may be none, after an I/O error or for damage at
    /// the end that hides its numbers.
    pub fn lost(&self) -> Range<u64> {
        self.source.lost.clone()
    }

    /// The bytes of an unfinished last block, which reading passes over in silence. It is being
    /// written, its writer died, or the file was cut short.
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        self.source.blocks.torn_tail()
    }

    /// Makes the next item the record with this number, or an error that stands for it.
    ///
    /// [`len`](Self::len) moves to the end. A higher number is an `Absent` error, and moves nothing.
    pub fn seek(&mut self, number: u64) -> Result<()> {
        self.source.blocks.seek(number)?;
        self.drop_block();
        (self.source.next, self.source.is_sought, self.source.has_failed) =
            (number, number < self.len(), false);
        Ok(())
    }

    /// Sees what a writer has added since, and lets the iterator go on after its end.
    ///
    /// It fails once if records that were read have left the file. Reading then goes on with the same
    /// number, or at the end.
    pub fn refresh(&mut self) -> Result<()> {
        if let Err(error) = self.source.blocks.refresh() {
            self.seek(self.source.next.min(self.len()))?;
            return Err(error);
        }
        self.source.has_failed = false;
        Ok(())
    }

    /// Makes the rest of the current block the next block.
    pub(super) fn put_back(&mut self) -> Result<()> {
        if !self.has_rest_of_block() {
            return Ok(());
        }
        let outcome = self.seek(self.source.next);
        self.drop_block();
        outcome.map_err(|error| self.source.fail(error))
    }

    pub(super) fn has_rest_of_block(&self) -> bool {
        !self.values.is_empty() || self.frames_read < self.frames.len()
    }

    pub(super) fn drop_block(&mut self) {
        self.values.clear();
        self.frames_read = self.frames.len();
    }
}

impl<T: DeserializeOwned> Reader<T> {
    /// Loads the next block, from its record with the next number on.
    #[inline(never)]
    fn load(&mut self) -> Option<Result<()>> {
        self.load_and(&mut |_, _| {})
    }

    /// The same, and gives `look` a block that is a batch, and how many of its records were passed.
    pub(super) fn load_and(
        &mut self,
        look: &mut dyn FnMut(&mut Block<'_>, usize),
    ) -> Option<Result<()>> {
        let config = self.source.blocks.config;
        let Self { source, values, frames, frames_read, .. } = self;
        release_spare(frames, 0);
        *frames_read = frames.len();
        source.next_block(&mut |block, passed| {
            if let Some(batch) = block.batch()? {
                let mut decoded = Columns(mem::take(values).into());
                let config = config.with_max_alloc(config.max_alloc().min(MOST_DECODED));
                // Otherwise each row is tried by itself, and gets its own limits and its own error.
                if config.decode_in_place(&mut decoded, batch).is_ok() {
                    *values = decoded.0.into();
                    values.drain(..passed);
                    look(block, passed);
                    return Ok(());
                }
            }
            mem::swap(frames, block.frames()?);
            if block.is_batch() {
                look(block, passed);
            }
            let mut rest = Rows(frames);
            rest.by_ref().take(passed).for_each(drop);
            *frames_read = frames.len() - rest.0.len();
            Ok(())
        })
    }
}

impl<T: DeserializeOwned> Iterator for Reader<T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if !self.has_rest_of_block()
            && let Err(error) = self.load()?
        {
            return Some(Err(error));
        }
        self.source.next += 1;
        if let Some(value) = self.values.pop_front() {
            return Some(Ok(value));
        }
        let mut rest = Rows(&self.frames[self.frames_read..]);
        let row = rest.next()?;
        self.frames_read = self.frames.len() - rest.0.len();
        let outcome = self.source.blocks.config.decode(row);
        Some(outcome.map_err(|error| self.source.lose_last(error)))
    }
}

impl<T> fmt::Debug for Reader<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Reader");
        debug.field("len", &self.len()).field("next", &self.source.next).finish_non_exhaustive()
    }
}
