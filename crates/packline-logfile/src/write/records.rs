//! Writing values of a type to a log.

use super::blocks::BlockWriter;
use super::timer::Timed;
use crate::options::Options;
use packline_codec::{Columnar, Describe, Result, Serialize};
use packline_columns::__backend::StandIns;
use packline_columns::Builder;
use packline_frame::CutTail;
use packline_reflect::Schema;
use std::fmt;
use std::path::Path;

/// Appends records to a log. A file has one writer at a time, and any number of readers.
///
/// A record that cannot be encoded, or exceeds a limit, is an error that changes nothing. After a
/// failed write or sync every call fails with `Poisoned`: drop the writer, and open the log again.
/// Dropping a writer syncs, but only [`sync`](Self::sync) reports an error.
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("payments.log");
/// let mut log = packline::logfile::Writer::<(String, u32)>::open(&path)?;
/// assert_eq!(log.append(&("checking".into(), 5000))?, 0);
/// assert_eq!(log.append(&("savings".into(), 120))?, 1);
/// log.sync()?;
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Writer<T> {
    blocks: Timed,
    cut_tail: Option<CutTail>,
    push: Option<Push<T>>,
    stand_ins: StandIns,
}

type Push<T> = fn(&mut Builder<()>, &T) -> Result<()>;

impl<T: Describe + Serialize> Writer<T> {
    /// Creates a log, or recovers one to append to it. Blocks hold rows, with the default [`Options`].
    ///
    /// A last block that a crash has left unfinished is moved to a file beside the log, and
    /// [`cut_tail`](Self::cut_tail) says so. Lost records keep their numbers. It leaves the file alone
    /// and fails if that is no log, has another writer, or has a schema that `T` cannot read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Options::new())
    }

    /// [`open`](Self::open) with these options.
    pub fn open_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let blocks = BlockWriter::open_as(path, options, &Schema::of::<T>())?;
        Ok(Self::new(blocks, options))
    }

    /// [`open_with`](Self::open_with) on a simulated disk.
    #[doc(hidden)]
    pub fn on_disk(disk: Box<dyn super::disk::Disk>, options: &Options) -> Result<Self> {
        Ok(Self::new(BlockWriter::on_disk(disk, options, Some(&Schema::of::<T>()))?, options))
    }

    fn new(blocks: BlockWriter, options: &Options) -> Self {
        let cut_tail = blocks.cut_tail().cloned();
        let blocks = Timed::new(blocks, options.flush_interval);
        Self { blocks, cut_tail, push: None, stand_ins: StandIns::default() }
    }

    /// Adds a record, and gives its number. It waits in memory until its block is full or flushed,
    /// and at most for the [flush interval](Options::with_flush_interval).
    #[inline]
    pub fn append(&mut self, record: &T) -> Result<u64> {
        self.add(record, self.push)
    }

    #[inline]
    fn add<U: Serialize>(&mut self, record: &U, push: Option<Push<U>>) -> Result<u64> {
        self.blocks.append(|blocks| match push {
            Some(push) => blocks.gather(|builder| push(builder, record), |rows| rows.write(record)),
            None => blocks.append_row(|rows| rows.write(record)),
        })
    }
}

impl<T: Describe + Serialize + Columnar> Writer<T> {
    /// As [`open`](Self::open), but blocks hold batches, which are smaller and compress better.
    pub fn open_columns(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_columns_with(path, &Options::new())
    }

    /// [`open_columns`](Self::open_columns) with these options.
    pub fn open_columns_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open_with(path, options).map(Self::with_columns)
    }

    /// As [`append`](Self::append), for a `T` with shorter lifetimes, or for a view of it. It refuses
    /// the types that [`Builder::push_as`] does. The log may have rows or columns.
    ///
    /// ```
    /// #[derive(packline::Serialize, packline::Describe, packline::Columnar)]
    /// struct Line<'a> { text: &'a str }
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("lines.log");
    /// let mut log = packline::logfile::Writer::<Line<'static>>::open_columns(&path)?;
    /// for number in 0..3 {
    ///     let text = number.to_string();
    ///     log.append_as(&Line { text: &text })?;
    /// }
    /// # Ok::<(), packline::Error>(())
    /// ```
    #[inline]
    pub fn append_as<U: Columnar + Serialize>(&mut self, record: &U) -> Result<u64> {
        self.stand_ins.check::<U, T>()?;
        self.add(record, self.push.map(|_| Builder::push_unchecked as Push<U>))
    }

    /// For a writer from [`on_disk`](Self::on_disk).
    #[doc(hidden)]
    pub fn with_columns(mut self) -> Self {
        self.push = Some(Builder::push_unchecked);
        self
    }
}

impl<T> Writer<T> {
    /// The number that the next record gets.
    pub fn len(&self) -> u64 {
        self.blocks.len()
    }

    /// Whether that is 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What opening cut off the end of the file, if anything.
    pub fn cut_tail(&self) -> Option<&CutTail> {
        self.cut_tail.as_ref()
    }

    /// Writes the waiting records as a block. They are then there for readers, and survive the death of
    /// this process.
    pub fn flush(&mut self) -> Result<()> {
        self.blocks.with(BlockWriter::flush)
    }

    /// Flushes, and waits until the records so far would survive a loss of power.
    pub fn sync(&mut self) -> Result<()> {
        self.blocks.with(BlockWriter::sync)
    }
}

impl<T> fmt::Debug for Writer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Writer").field("len", &self.len()).finish_non_exhaustive()
    }
}
