//! Reading a log's records as batches.

use super::records::Reader;
use crate::contents::{Rows, rows_to_batch};
use crate::format::kind;
use packline_codec::{Columnar, Describe, DeserializeOwned, Error, Result};
use packline_columns::Batch;
use std::mem;
use std::ops::Range;

impl<T: Describe + DeserializeOwned + Columnar> Reader<T> {
    /// The records from here on as batches, which decompress only the columns that are read.
    pub fn batches(&mut self) -> Batches<'_, T> {
        Batches(self)
    }
}

/// The batches of a [`Reader`]. Each borrows the reader's buffer, so this is no `Iterator`.
///
/// ```
/// use packline::logfile::{Reader, Writer};
/// use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
///
/// #[derive(Serialize, Deserialize, Describe, Columnar, Fields)]
/// struct Line { request: String, size: u64 }
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("access.log");
/// Writer::open_columns(&path)?.append(&Line { request: "GET /".into(), size: 300 })?;
///
/// let (mut reader, mut total) = (Reader::<Line>::open_columns(&path)?, 0);
/// let mut batches = reader.batches();
/// while let Some(batch) = batches.next() {
///     total += batch?.column(Line::FIELDS.size)?.iter().sum::<packline::Result<u64>>()?;
/// }
/// assert_eq!(total, 300);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Debug)]
pub struct Batches<'r, T>(&'r mut Reader<T>);

impl<T> Batches<'_, T> {
    /// The next block's records, or an error as the reader's. A block of rows, and the rest of one
    /// that the reader is in the middle of, are made into a batch.
    #[expect(clippy::should_implement_trait, reason = "an iterator's items cannot borrow from it")]
    pub fn next(&mut self) -> Option<Result<Batch<'_, T>>> {
        let reader = &mut *self.0;
        if let Err(error) = reader.put_back() {
            return Some(Err(error));
        }
        let config = reader.source.blocks.config.with_canonical(false);
        let (Reader { source, frames, lazy, .. }, mut end, mut is_lazy) = (&mut *reader, 0, false);
        let outcome = source.next_block(&mut |block, passed| {
            end = block.records().end;
            frames.clear();
            is_lazy = block.head().kind == kind::COLUMNS && passed == 0;
            if is_lazy {
                return lazy.get_or_insert_default().load(block, &config);
            }
            if let Some(batch) = block.batch()?.filter(|_| passed == 0) {
                return packline_wire::heap::append(frames, batch, &[])
                    .ok_or_else(Error::out_of_memory);
            }
            let mut rest = Rows(block.frames()?);
            rest.by_ref().take(passed).for_each(drop);
            rows_to_batch(rest, frames)
        });
        reader.drop_block();
        let Reader { source, frames, lazy, .. } = reader;
        Some(outcome?.and_then(|()| {
            let first = mem::replace(&mut source.next, end);
            let batch = match lazy.as_deref().filter(|_| is_lazy) {
                Some(lazy) => {
                    config.decode(&lazy.outline).map(|it: Batch<'_, T>| it.with_values_in(lazy))
                }
                None => config.decode(frames),
            };
            batch.inspect_err(|_| source.lost = first..end)
        }))
    }

    /// As [`Reader::next_number`]: the end of the last batch.
    pub fn next_number(&self) -> u64 {
        self.0.next_number()
    }

    /// As [`Reader::lost`].
    pub fn lost(&self) -> Range<u64> {
        self.0.lost()
    }
}
