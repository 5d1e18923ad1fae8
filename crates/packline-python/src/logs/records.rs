//! Reading the records of a log.

use super::source::Source;
use crate::budget::{config_of, with_stack};
use crate::codec::Codec;
use crate::decode;
use crate::failure::{Failure, Result};
use crate::object::Object;
use crate::types::Table;
use packline_codec::{Config, Error, ErrorKind};
use packline_logfile::__backend::check_reader;
use packline_logfile::{Block, BlockReader, Damage, Entry};
use packline_reflect::__plan::Id;
use packline_reflect::Schema;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::collections::VecDeque;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// The most memory that the values of one batch get. A larger batch is decoded row by row.
const MOST_DECODED: usize = 32 << 20;

/// An iterator over the records of a log. It calls its own `_report` with each error.
#[pyclass(subclass, module = "packline._native")]
pub struct Records {
    /// A `BlockReader` needs a higher alignment than Python's objects have, so it is in a box.
    open: Option<Box<Open>>,
    /// The number at which reading stood when the log was closed.
    last: u64,
}

struct Open {
    blocks: BlockReader,
    /// The file object in `blocks`, for the collector.
    file: Option<Arc<Py<PyAny>>>,
    typing: Typing,
    config: Config,
    /// The number at which reading goes on.
    next: u64,
    /// Whether `blocks` has yet to move there.
    must_seek: bool,
    /// Whether records before that number may still come, and are to be passed over.
    is_sought: bool,
    rest: Rest,
}

/// What records are decoded as.
enum Typing {
    /// A module's type. Unless that goes unchecked, its schema and the stored one that passed last.
    Codec(Py<Codec>, Option<(Schema, Option<Arc<Schema>>)>),
    /// Dicts and lists, by the schema of the last block.
    Stored(Option<(Arc<Schema>, Table)>),
}

/// What is left of the current block: values, or else the ranges of rows in `bytes`.
#[derive(Default)]
struct Rest {
    values: VecDeque<Py<PyAny>>,
    rows: VecDeque<Range<usize>>,
    bytes: Vec<u8>,
}

#[pymethods]
impl Records {
    /// The subclass's `__init__` takes the arguments.
    #[new]
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn new(_arguments: &Object<'_>, _keywords: Option<&Object<'_>>) -> Self {
        Self { open: None, last: 0 }
    }

    /// `source` is the `str` of a path, or a file object.
    fn _open(
        &mut self,
        codec: Option<&Object<'_>>,
        source: &Object<'_>,
        limits: Option<&Object<'_>>,
        check_schema: bool,
    ) -> Result<()> {
        let (py, config) = (source.py(), config_of(limits)?);
        let codec = codec.map(Codec::cast).transpose()?;
        let own =
            codec.as_ref().filter(|_| check_schema).map(|it| it.get().schema(py)).transpose()?;
        let (source, file) = match source.extract::<PathBuf>() {
            Ok(path) => {
                (Source::File(py.detach(|| File::open(path)).map_err(Error::from)?, 0), None)
            }
            Err(_) => {
                let file = Arc::new(source.clone().unbind());
                (Source::Object(file.clone()), Some(file))
            }
        };
        let blocks = py.detach(|| {
            let mut blocks = BlockReader::new(source, &config)?;
            own.as_ref().map_or(Ok(()), |own| check_any(&blocks.schemas()?, own)).map(|()| blocks)
        })?;
        let own = own.map(|own| (own, None));
        let typing = codec.map_or(Typing::Stored(None), |codec| Typing::Codec(codec, own));
        let (next, must_seek, is_sought, rest) = Default::default();
        self.open =
            Some(Open { blocks, file, typing, config, next, must_seek, is_sought, rest }.into());
        Ok(())
    }

    /// Closes the file, if it was given by its path.
    fn close(&mut self) {
        self.last = self.tell();
        self.open = None;
    }

    /// How many numbers the log has given out, with those that are lost.
    fn length(&mut self) -> PyResult<u64> {
        Ok(self.open()?.blocks.len())
    }

    /// The number at which reading goes on.
    fn tell(&self) -> u64 {
        self.open.as_ref().map_or(self.last, |open| open.next)
    }

    /// Goes on with the record `number`, or the first that follows it.
    fn seek(&mut self, number: &Object<'_>) -> Result<()> {
        let next =
            number.extract().map_err(|_| Failure::expected("an int of 0 or more", number))?;
        self.open()?.go_to(next);
        Ok(())
    }

    /// Sees what a writer has added since the log was opened.
    fn refresh(&mut self, py: Python<'_>) -> Result<()> {
        let open = self.open()?;
        let outcome = py.detach(|| open.blocks.refresh());
        Ok(outcome.inspect_err(|_| open.go_to(open.next.min(open.blocks.len())))?)
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Object<'py>>> {
        loop {
            let outcome = this.try_borrow_mut()?.open()?.next(this.py());
            match outcome {
                Ok(value) => return Ok(value),
                Err(failure) if failure.is_raised() => return Err(failure.into()),
                Err(failure) => this.call_method1("_report", (PyErr::from(failure),))?,
            };
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let Some(Open { file, typing, .. }) = self.open.as_deref() else { return Ok(()) };
        visit.call(file.as_deref())?;
        if let Typing::Codec(codec, _) = typing { visit.call(codec) } else { Ok(()) }
    }

    fn __clear__(&mut self) {
        self.close();
    }
}

impl Records {
    fn open(&mut self) -> PyResult<&mut Open> {
        self.open.as_deref_mut().ok_or_else(|| PyValueError::new_err("the log is closed"))
    }
}

/// Refuses the log of another type at once: one that has schemas, and none that fits.
fn check_any(stored: &[Arc<Schema>], own: &Schema) -> packline_codec::Result<()> {
    let verdicts = stored.iter().map(|stored| check_reader(stored, own));
    verdicts.reduce(Result::or).unwrap_or(Ok(()))
}

impl Open {
    fn go_to(&mut self, number: u64) {
        (self.next, self.must_seek, self.rest) = (number, true, Rest::default());
    }

    #[inline]
    fn next<'py>(&mut self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        loop {
            if let Some(value) = self.rest.values.pop_front() {
                self.next += 1;
                return Ok(Some(value.into_bound(py)));
            }
            if let Some(row) = self.rest.rows.front() {
                let ((table, id), row) = (self.typing.table(), &self.rest.bytes[row.clone()]);
                let outcome = decode::decode(py, table, id, row, &self.config);
                // After Ctrl-C, the record is still there.
                if outcome.as_ref().is_err_and(Failure::is_raised) {
                    return outcome.map(Some);
                }
                self.rest.rows.pop_front();
                self.next += 1;
                let lose = |it: Failure| it.in_whole_payload().costing(self.next - 1..self.next);
                return outcome.map(Some).map_err(lose);
            }
            match self.load(py) {
                Ok(true) => {}
                Ok(false) => return Ok(None),
                Err(failure) => {
                    // Another try must not pass over the block that was being read.
                    self.must_seek |= failure.is_raised();
                    return Err(failure);
                }
            }
        }
    }

    /// Goes past the next entry, and keeps its records. False at the end.
    #[inline(never)]
    fn load(&mut self, py: Python<'_>) -> Result<bool> {
        let Self { blocks, typing, config, next, must_seek, is_sought, rest, .. } = self;
        let unreadable = |error| Failure::from(error).into_raised();
        py.check_signals()?;
        if *must_seek {
            py.detach(|| blocks.seek(blocks.len().min(*next))).map_err(unreadable)?;
            (*must_seek, *is_sought) = (false, true);
        }
        let Some(entry) = py.detach(|| blocks.read()).map_err(unreadable)? else {
            return Ok(false);
        };
        let all = match &entry {
            Entry::Block(block) => block.records(),
            Entry::Gap(numbers) | Entry::Damage(Damage { lost: numbers, .. }) => numbers.clone(),
        };
        // Without a seek, numbers go back where a writer has replaced damage.
        let first = if *is_sought { all.start.max(*next) } else { all.start };
        let numbers = first..all.end.max(first);
        *is_sought &= numbers.is_empty();
        let failure = match entry {
            Entry::Damage(damage)
                if damage.is_open_ended || !numbers.is_empty() || all.is_empty() =>
            {
                Some(damaged(&damage, numbers.clone()))
            }
            Entry::Block(mut block) if !numbers.is_empty() => {
                *next = first;
                let passed = usize::try_from(first - all.start).unwrap_or(usize::MAX);
                let admitted = typing.admit(py, &block);
                match admitted.and_then(|()| rest.fill(py, &mut block, passed, typing, config)) {
                    Ok(()) => return Ok(true),
                    Err(failure) if failure.is_raised() => return Err(failure),
                    Err(failure) => Some(
                        failure
                            .without_path()
                            .moved_to(block.range().start)
                            .costing(numbers.clone()),
                    ),
                }
            }
            _ => None,
        };
        *next = numbers.end;
        failure.map_or(Ok(true), Err)
    }
}

fn damaged(damage: &Damage, lost: Range<u64>) -> Failure {
    let bytes = match damage.range.end - damage.range.start {
        0 => "missing bytes".into(),
        len => format!("{len} damaged byte(s)"),
    };
    let failure = Failure::new(ErrorKind::Checksum, bytes).moved_to(damage.range.start);
    if damage.is_open_ended { failure.costing_all_from(lost) } else { failure.costing(lost) }
}

impl Typing {
    /// What decodes the records of the block that was admitted last.
    #[inline]
    fn table(&self) -> (&Table, Id) {
        match self {
            Self::Codec(codec, _) => codec.get().table(),
            Self::Stored(last) => {
                let (_, table) = last.as_ref().expect("a block was admitted");
                (table, table.model.plan.root)
            }
        }
    }

    fn admit(&mut self, py: Python<'_>, block: &Block<'_>) -> Result<()> {
        match (self, block.schema()) {
            (Self::Codec(_, None), _) => {}
            // A schema that is lost gives nothing to compare.
            (Self::Codec(..), Err(error)) if error.kind() == ErrorKind::Absent => {}
            (_, Err(error)) => return Err(error.into()),
            (Self::Codec(_, Some((own, passed))), Ok(stored)) => {
                if passed.as_ref() != Some(stored) {
                    py.detach(|| check_reader(stored, own))?;
                    *passed = Some(stored.clone());
                }
            }
            (Self::Stored(last), Ok(stored)) => {
                if last.as_ref().is_none_or(|(schema, _)| schema != stored) {
                    *last = Some((stored.clone(), Table::new(py, stored, None)?));
                }
            }
        }
        Ok(())
    }
}

impl Rest {
    /// Takes the records of `block`, but for the first few that are `passed`.
    fn fill(
        &mut self,
        py: Python<'_>,
        block: &mut Block<'_>,
        passed: usize,
        typing: &Typing,
        config: &Config,
    ) -> Result<()> {
        if block.is_batch()
            && let Some(batch) = py.detach(|| with_stack(config, |_| block.batch()))?
        {
            let (table, id) = typing.table();
            let config = config.with_max_alloc(config.max_alloc().min(MOST_DECODED));
            match decode::rows_of_batch(py, table, id, batch, &config) {
                Ok(values) => {
                    self.values = values.into_iter().skip(passed).map(Bound::unbind).collect();
                    return Ok(());
                }
                Err(failure) if failure.is_raised() => return Err(failure),
                // Each row is then tried by itself, and gets its own limits and its own error.
                Err(_) => {}
            }
        }
        let Self { rows, bytes, .. } = self;
        let copy = |_: &Config| -> Result<()> {
            bytes.clear();
            for row in block.rows()?.skip(passed) {
                let room = bytes.try_reserve(row.len()).and(rows.try_reserve(1));
                room.map_err(|_| Failure::out_of_memory())?;
                rows.push_back(bytes.len()..bytes.len() + row.len());
                bytes.extend_from_slice(row);
            }
            Ok(())
        };
        py.detach(|| with_stack(config, copy)).inspect_err(|_| self.rows.clear())
    }
}
