//! Reading the records that have a field in a range.

use super::outline::Outline;
use super::records::Reader;
use crate::contents::parse_batch;
use packline_codec::__backend::Budget;
use packline_codec::__backend::columns::{ColumnPath, is_ordered};
use packline_codec::field::FieldPath;
use packline_codec::{
    Columnar, Config, Decoder, Describe, DeserializeOwned, ErrorKind, Result, Serialize,
};
use packline_columns::__backend::route;
use packline_columns::Batch;
use packline_wire::Zigzag;
use packline_wire::columns::{Column, ColumnKind, Form, put_varint};
use std::collections::VecDeque;
use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

impl<T: Describe + Serialize + DeserializeOwned + Columnar> Reader<T> {
    /// The records from here on whose field at `path` is in `range`, as a filter over all would give them.
    /// A path that leads into a `None` is in no range.
    ///
    /// A block is not unpacked if its bounds rule it out. They can for an integer, a float or a time that
    /// no `upgrade` or conversion touches. Errors are those of the reader, for the blocks that may have
    /// such records.
    ///
    /// ```
    /// use packline::logfile::{Reader, Writer};
    /// use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
    ///
    /// #[derive(Serialize, Deserialize, Describe, Columnar, Fields)]
    /// struct Reading { at: u64, value: f32 }
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("readings.log");
    /// let mut writer = Writer::open_columns(&path)?;
    /// (0..100_000).try_for_each(|at| writer.append(&Reading { at, value: 0.5 }).map(drop))?;
    /// writer.sync()?;
    ///
    /// let mut reader = Reader::<Reading>::open_columns(&path)?;
    /// let found: Vec<_> = reader.within(Reading::FIELDS.at, 90_000..90_060).collect::<Result<_, _>>()?;
    /// assert_eq!((found.len(), found[0].at), (60, 90_000));
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn within<P, V, R>(&mut self, path: P, range: R) -> Within<'_, T, P, R>
    where
        P: for<'a> ColumnPath<'a> + FieldPath<Root = T, Target = V>,
        V: PartialOrd + 'static,
        R: RangeBounds<V>,
    {
        let config = self.source.blocks.config.with_canonical(false);
        Within { reader: self, path, range, config, verdicts: VecDeque::new(), row: Vec::new() }
    }
}

/// The records of a [`Reader`] that have a field in a range, from [`Reader::within`].
pub struct Within<'r, T, P, R> {
    reader: &'r mut Reader<T>,
    path: P,
    range: R,
    /// Whether each next record of the block is wanted, as far as its column shows that.
    verdicts: VecDeque<bool>,
    row: Vec<u8>,
    config: Config,
}

impl<T, P, R> Within<'_, T, P, R> {
    /// As [`Reader::next_number`]: one more than the number of the last record.
    pub fn next_number(&self) -> u64 {
        self.reader.next_number()
    }

    /// As [`Reader::lost`].
    pub fn lost(&self) -> Range<u64> {
        self.reader.lost()
    }
}

impl<T, P, V, R> Within<'_, T, P, R>
where
    T: Serialize + DeserializeOwned,
    P: for<'a> ColumnPath<'a> + FieldPath<Root = T, Target = V>,
    V: PartialOrd + 'static,
    R: RangeBounds<V>,
{
    /// Loads the next block that its bounds do not rule out.
    #[inline(never)]
    fn load(&mut self) -> Option<Result<()>> {
        let config = &self.config;
        let (reader, path, range, verdicts) =
            (&mut *self.reader, &self.path, &self.range, &mut self.verdicts);
        if is_ordered::<V>()
            && let Err(error) =
                reader.source.skip_while(|it| rules_out(it, *path, range, config) == Some(true))
        {
            return Some(Err(error));
        }
        verdicts.clear();
        reader.load_and(&mut |block, passed| {
            // Only a field that the type reads from a column of its own is sure to be as it is stored.
            if let Ok(Some(bytes)) = block.batch()
                && parse_batch(bytes, config)
                    .is_ok_and(|it| route::<P>(&it, budget(config)).is_some())
                && let Ok(batch) = config.decode::<Batch<'_, T>>(bytes)
                && let Ok(column) = batch.column(*path)
            {
                let mut chunks = column.chunks();
                while let Some(chunk) = chunks.next() {
                    match chunk {
                        Ok(values) => verdicts.extend(values.iter().map(|it| range.contains(it))),
                        Err(error) if error.kind() == ErrorKind::Absent => {
                            verdicts.push_back(false)
                        }
                        Err(_) => break,
                    }
                }
                verdicts.drain(..passed.min(verdicts.len()));
            }
        })
    }

    /// For a record whose stored field may not be the one that it has now, or has no column.
    #[inline(never)]
    fn is_wanted(&mut self, record: &T) -> Result<bool> {
        let config = &self.config;
        self.row.clear();
        config.encode_append(record, &mut self.row)?;
        match config.get(&self.row, self.path) {
            Err(error) if error.kind() == ErrorKind::Absent => Ok(false),
            value => value.map(|value| self.range.contains(&value)),
        }
    }
}

impl<T, P, V, R> Iterator for Within<'_, T, P, R>
where
    T: Serialize + DeserializeOwned,
    P: for<'a> ColumnPath<'a> + FieldPath<Root = T, Target = V>,
    V: PartialOrd + 'static,
    R: RangeBounds<V>,
{
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        loop {
            if !self.reader.has_rest_of_block()
                && let Err(error) = self.load()?
            {
                return Some(Err(error));
            }
            let (record, verdict) = (self.reader.next()?, self.verdicts.pop_front());
            let is_wanted = match (&record, verdict) {
                (Ok(_), Some(verdict)) => Ok(verdict),
                (Ok(record), None) => self.is_wanted(record),
                (Err(_), _) => Ok(true),
            };
            match is_wanted {
                Ok(true) => return Some(record),
                Ok(false) => {}
                Err(error) => return Some(Err(self.reader.source.lose_last(error))),
            }
        }
    }
}

fn budget(config: &Config) -> Budget {
    Decoder::from_slice(&[], config).budget()
}

/// Whether the bounds show that no record of a block has its field in `range`.
fn rules_out<P, V: PartialOrd>(
    outline: &Outline<'_>,
    path: P,
    range: &impl RangeBounds<V>,
    config: &Config,
) -> Option<bool>
where
    P: for<'a> ColumnPath<'a> + FieldPath<Target = V>,
{
    let route = route::<P>(outline.layout, budget(config)).filter(|route| !route.is_default)?;
    let Some(columns) = route.columns else {
        // No `Option` on the way has a value.
        return Some(true);
    };
    let (first, later) = columns.split_first()?;
    let value = |ends: [u64; 2], end: usize| {
        let mut bytes = Vec::new();
        put_number(first, ends[end], &mut bytes)?;
        for column in later {
            // Only the offset of a time can have either sign, and that does not count in its order.
            let ends = outline.bounds(column)?.iter().map(|ends| ends[end]);
            put_number(column, if end == 0 { ends.min()? } else { ends.max()? }, &mut bytes)?;
        }
        path.read(&mut Decoder::from_slice(&bytes, config)).ok()
    };
    for &ends in outline.bounds(first)? {
        let both: [V; 2] = [value(ends, 0)?, value(ends, 1)?];
        let all_below = match range.start_bound() {
            Bound::Included(start) => both.iter().all(|it| it < start),
            Bound::Excluded(start) => both.iter().all(|it| it <= start),
            Bound::Unbounded => false,
        };
        let all_above = match range.end_bound() {
            Bound::Included(end) => both.iter().all(|it| it > end),
            Bound::Excluded(end) => both.iter().all(|it| it >= end),
            Bound::Unbounded => false,
        };
        let all_nan = both.iter().all(|it| it.partial_cmp(it).is_none() && !range.contains(it));
        if !(all_below || all_above || all_nan) {
            return Some(false);
        }
    }
    Some(true)
}

/// Appends a number of `column` as a row has it.
fn put_number(column: &Column<'_>, number: u64, bytes: &mut Vec<u8>) -> Option<()> {
    let ColumnKind::Numbers(form, numbers) = &column.kind else { return None };
    let unused = 64 - 8 * numbers.width();
    match form {
        Form::Fixed => bytes.extend(&number.to_le_bytes()[..numbers.width()]),
        Form::Unsigned => put_varint(bytes, number),
        Form::Signed => put_varint(bytes, ((number << unused) as i64 >> unused).zigzag() as u64),
    }
    Some(())
}

impl<T, P, R> fmt::Debug for Within<'_, T, P, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Within").field("reader", &self.reader).finish_non_exhaustive()
    }
}
