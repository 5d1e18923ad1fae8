//! Going through the blocks of a scan.

use crate::error::{at, refuse, unsupported};
use crate::read::{Reader, Stop, fitting_columns, layout_of};
use crate::scan::{Part, Query, Scan};
use crate::select::{Found, follow};
use arrow_array::{Array, ArrayRef, BooleanArray, RecordBatch};
use arrow_select::concat::concat_batches;
use arrow_select::filter::filter_record_batch;
use packline_codec::{Error, ErrorKind, Result};
use packline_logfile::{Block, BlockReader, Entry, Outline, Selection};
use packline_reflect::__plan::{plan_of, walk};
use packline_reflect::Schema;
use packline_wire::columns::Layout;
use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Batches with fewer rows and fewer bytes than these are joined, since engines pay for each.
const FEW_ROWS: usize = 1024;
const FEW_BYTES: usize = 1 << 20;

/// The record batches of a [`Scan`]. It ends after an error.
pub struct Batches {
    scan: Scan,
    /// How many of its parts are read, and their bytes.
    parts_done: usize,
    bytes_done: u64,
    open: Option<OpenPart>,
    found: Findings,
}

struct OpenPart {
    log: BlockReader,
    /// The last schema that the scan's was seen to read.
    checked: Option<Arc<Schema>>,
    offset: u64,
}

#[derive(Default)]
struct Findings {
    batches: VecDeque<RecordBatch>,
    skipped: Vec<Error>,
    /// It follows the batches.
    error: Option<Error>,
}

impl Scan {
    /// Reads the records from the start, a block at a time.
    pub fn batches(&self) -> Batches {
        let (scan, found) = (self.clone(), Findings::default());
        Batches { scan, parts_done: 0, bytes_done: 0, open: None, found }
    }
}

impl Batches {
    /// Takes the damage that was [passed over](crate::ScanOptions::with_skip_damage) since the last call. Each
    /// error names a file and its lost records.
    pub fn skipped(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.found.skipped)
    }

    /// How much of [`Scan::stored_len`] lies behind it.
    pub fn position(&self) -> u64 {
        let part = self.scan.parts.get(self.parts_done).zip(self.open.as_ref());
        self.bytes_done
            + part.map_or(0, |(part, open)| open.offset.saturating_sub(part.bytes.start))
    }

    /// Reads one entry of a log, and says whether there may be more.
    fn advance(&mut self) -> bool {
        let Self { scan: Scan { query, parts }, open, found, .. } = self;
        let Some(part) = parts.get(self.parts_done) else { return false };
        let mut step = || {
            let open = match open {
                Some(open) => open,
                None => open.insert(OpenPart::new(part, query)?),
            };
            open.step(&mut Sink { query, part, found })
        };
        match step() {
            Ok(true) => {}
            Ok(false) => {
                self.bytes_done += part.bytes.end - part.bytes.start;
                (self.open, self.parts_done) = (None, self.parts_done + 1);
            }
            Err(error) => {
                self.found.error = Some(at(part.path.display(), &error));
                (self.open, self.parts_done) = (None, parts.len());
            }
        }
        true
    }
}

impl Iterator for Batches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Result<RecordBatch>> {
        let (mut joined, mut rows, mut bytes) = (Vec::new(), 0, 0);
        while rows < FEW_ROWS && bytes < FEW_BYTES {
            match self.found.batches.pop_front() {
                Some(batch) if batch.num_rows() < FEW_ROWS => {
                    (rows, bytes) =
                        (rows + batch.num_rows(), bytes + batch.get_array_memory_size());
                    joined.push(batch);
                }
                Some(batch) if joined.is_empty() => return Some(Ok(batch)),
                Some(batch) => {
                    self.found.batches.push_front(batch);
                    break;
                }
                None if self.advance() => {}
                None => break,
            }
        }
        match joined.len() {
            0 => self.found.error.take().map(Err),
            1 => joined.pop().map(Ok),
            _ => Some(concat_batches(&self.scan.query.schema, &joined).map_err(unsupported)),
        }
    }
}

impl fmt::Debug for Batches {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batches").field("scan", &self.scan).finish_non_exhaustive()
    }
}

impl OpenPart {
    fn new(part: &Part, query: &Query) -> Result<Self> {
        let mut log = part.open(&query.options.config)?;
        if part.records.start > 0 {
            log.seek(part.records.start)?;
        }
        Ok(Self { log, checked: None, offset: 0 })
    }

    /// Reads one entry, and says whether the part may have more.
    fn step(&mut self, sink: &mut Sink<'_>) -> Result<bool> {
        let Sink { query, part, .. } = *sink;
        if !query.ranges.is_empty() {
            self.log
                .skip_while(|it| it.records.start < part.records.end && rules_out(query, it))?;
        }
        let end = match self.log.read()? {
            None => return Ok(false),
            Some(Entry::Gap(gap)) => gap.end,
            Some(Entry::Damage(mut damage)) => {
                let end = damage.lost.end;
                damage.is_open_ended &= part.is_last && damage.lost.start <= part.records.end;
                damage.lost = sink.own(damage.lost.clone());
                if damage.is_open_ended || !damage.lost.is_empty() {
                    sink.lose(damage.into())?;
                }
                end
            }
            Some(Entry::Block(block)) if block.records().start >= part.records.end => {
                return Ok(false);
            }
            Some(Entry::Block(mut block)) => {
                self.offset = block.range().end.min(part.bytes.end);
                match block.schema() {
                    Ok(schema)
                        if self.checked.as_ref().is_some_and(|it| Arc::ptr_eq(it, schema)) =>
                    {
                        sink.block(&mut block)?
                    }
                    Ok(schema) => {
                        block.check_reader(&query.model.schema, query.options.accepts_rename)?;
                        self.checked = Some(schema.clone());
                        sink.block(&mut block)?;
                    }
                    Err(error) => sink.lose_records(block.records(), &error)?,
                }
                block.records().end
            }
        };
        Ok(end < part.records.end || part.is_last)
    }
}

fn rules_out(query: &Query, outline: &Outline<'_>) -> bool {
    let table = &query.model.table;
    let columns = fitting_columns(table, outline.layout).filter(|_| outline.schema().is_ok());
    columns.is_some_and(|columns| {
        query.ranges.iter().any(|it| it.rules_out(&table.row, columns, outline))
    })
}

/// Selects the columns that are given out or tested, and the options on the way to them.
fn choose(query: &Query, layout: &Layout<'_>, selection: &mut Selection) {
    let Some(columns) = fitting_columns(&query.model.table, layout) else { return };
    for path in query.columns.iter().chain(query.ranges.iter().map(|range| &range.path)) {
        let found =
            follow(&query.model.table.row, path, columns, &mut |it| selection.add_outer(it));
        if let Found::Columns(columns) | Found::Somewhere(columns) = found {
            columns.iter().for_each(|column| selection.add(column));
        }
    }
}

/// Takes what the entries of one part have.
struct Sink<'a> {
    query: &'a Query,
    part: &'a Part,
    found: &'a mut Findings,
}

impl Sink<'_> {
    /// Those of the `records` that are the part's.
    fn own(&self, records: Range<u64>) -> Range<u64> {
        let Range { start, end } = self.part.records;
        records.start.clamp(start, end)..records.end.clamp(start, end)
    }

    fn lose(&mut self, error: Error) -> Result<()> {
        if !self.query.options.skips_damage {
            return Err(refuse(
                error.kind(),
                format_args!("{error}; `skip_damage` reads the others"),
            ));
        }
        self.found.skipped.push(at(self.part.path.display(), &error));
        Ok(())
    }

    /// Records that exceed a limit or need a later release are not damaged, and are never skipped.
    fn lose_records(&mut self, records: Range<u64>, cause: &Error) -> Result<()> {
        use ErrorKind::{Absent, Checksum, Invalid, TrailingBytes, Truncated};
        let records = self.own(records);
        match cause.kind() {
            Absent | Checksum | Invalid | TrailingBytes | Truncated if records.is_empty() => Ok(()),
            Absent | Checksum | Invalid | TrailingBytes | Truncated => {
                self.lose(at(format_args!("records {records:?} are lost"), cause))
            }
            _ => Err(at(format_args!("records {records:?}"), cause)),
        }
    }

    fn block(&mut self, block: &mut Block<'_>) -> Result<()> {
        let (query, records) = (self.query, block.records());
        let (Query { model, options, .. }, first) = (query, records.start);
        let reader = || Reader::new(model, options);
        let batch = match options.columns {
            Some(_) => block.select(|layout, selection| choose(query, layout, selection)),
            None => block.batch(),
        };
        if let Ok(Some(batch)) = batch {
            match layout_of(batch).and_then(|layout| reader().batch(&model.table, &layout)) {
                Err(Stop::Mismatch) => {}
                outcome => return self.give(outcome, first),
            }
        }

        // These are rows, or columns that are not the plan's.
        let rows = match block.rows() {
            Ok(rows) => Vec::from_iter(rows),
            Err(error) => return self.lose_records(records, &error),
        };
        match reader().rows(&model.table, &rows) {
            Err(Stop::Mismatch) => {}
            outcome => return self.give(outcome, first),
        }

        // Some are no value of the type. The row decoder says which, and why.
        let (plan, mut start) = (plan_of(&model.schema), 0);
        let check = |mut row: &[u8]| walk(plan, plan.root, &mut row, &options.config, ()).err();
        for end in 0..=rows.len() {
            let error = rows.get(end).copied().and_then(check);
            if start < end && (error.is_some() || end == rows.len()) {
                self.give(reader().rows(&model.table, &rows[start..end]), first + start as u64)?;
            }
            if let Some(error) = error {
                self.lose_records(first + end as u64..first + end as u64 + 1, &error)?;
                start = end + 1;
            }
        }
        Ok(())
    }

    /// Keeps the wanted ones of the records from `first` on.
    fn give(&mut self, records: Result<ArrayRef, Stop>, first: u64) -> Result<()> {
        let records = records.map_err(|stop| stop.into_unfit().in_records_from(first))?;
        let own = self.own(first..first + records.len() as u64);
        if own.is_empty() {
            return Ok(());
        }
        let records = records.slice((own.start - first) as usize, (own.end - own.start) as usize);
        let mut batch = self.query.batch(&records).map_err(unsupported)?;
        let tests = self.query.ranges.iter().map(|range| range.test(&records));
        if let Some(passed) = tests.reduce(|one, other| Ok(&one? & &other?)) {
            let filtered =
                passed.and_then(|it| filter_record_batch(&batch, &BooleanArray::new(it, None)));
            batch = filtered.map_err(unsupported)?;
        }
        self.found.batches.extend((batch.num_rows() > 0).then_some(batch));
        Ok(())
    }
}
