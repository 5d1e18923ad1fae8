//! Going through the rows of a batch, or the values of one column.

use crate::open::context;
use crate::read::boxed;
use alloc::{boxed::Box, vec::Vec};
use core::{ops::Range, slice};
use packline_codec::__backend::Budget;
use packline_codec::__backend::columns::{Cursor, Heap, Reader, Route, extend_from};
use packline_codec::{Error, ErrorKind, Result};
use packline_wire::columns::{Access, Column, Offsets};

/// Value `index` of `columns`, unless the reader that `make` gives gives up.
#[inline(never)]
pub(crate) fn read_one<'a, T, R: Reader<'a, T>>(
    columns: &[Column<'a>],
    index: usize,
    make: impl FnOnce() -> R,
    budget: Budget,
) -> Option<T> {
    let read = |reader: &mut R| {
        Cursor::new(columns, index..index + 1, Access::One)
            .load_all(reader, &mut context(budget))?;
        let heap = &mut Heap::default();
        Some(reader.take(0.into(), heap)).filter(|_| !heap.has_failed)
    };
    if const { size_of::<R>() <= 16 << 10 } { read(&mut make()) } else { read(&mut boxed(make)) }
}

/// The values at the end of `route` that the rows at `indices` have. Each `Option` on the way is
/// loaded into one of `levels`.
pub(crate) fn pass_options(
    route: &Route<'_, '_>,
    (mut indices, access): (Range<usize>, Access),
    levels: &mut [Offsets],
) -> Option<Range<usize>> {
    for (&column, offsets) in route.options.iter().flatten().zip(levels) {
        match Cursor::new(slice::from_ref(column), indices, access).option(offsets)? {
            Some(inside) => indices = inside.indices(),
            None => return Some(0..0),
        }
    }
    Some(indices)
}

/// Takes `CHUNK` values at a time from a reader until that gives up, and from then on from `one_by_one`.
/// Behind an `Option` a row may have no value, and `one_by_one` is also asked for the error that says so.
pub(crate) struct Scan<'c, 'a, R, F, const CHUNK: usize> {
    direct: Option<(Route<'c, 'a>, Box<R>)>,
    levels: Vec<Offsets>,
    /// The rows that are loaded and not yet taken, counted from the first loaded one.
    loaded: Range<usize>,
    /// The rows after those.
    rest: Range<usize>,
    /// The rows that `one_by_one` has seen.
    rebuilt: usize,
    is_optional: bool,
    budget: Budget,
    one_by_one: F,
}

/// What `one_by_one` is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Value,
    Absence,
}

impl<'c, 'a, T, R, F, const CHUNK: usize> Scan<'c, 'a, R, F, CHUNK>
where
    R: Reader<'a, T>,
    F: FnMut(usize, Wanted) -> Result<T>,
{
    pub(crate) fn new(
        direct: Option<(Route<'c, 'a>, Box<R>)>,
        (count, is_optional): (usize, bool),
        budget: Budget,
        one_by_one: F,
    ) -> Self {
        let options = direct.iter().flat_map(|(route, _)| route.options.iter().flatten());
        let levels = options.map(|_| Offsets::default()).collect();
        Self {
            direct,
            levels,
            loaded: 0..0,
            rest: 0..count,
            rebuilt: 0,
            is_optional,
            budget,
            one_by_one,
        }
    }

    #[inline(never)]
    fn load(&mut self) -> bool {
        let rows = self.rest.start..self.rest.start + self.rest.len().min(CHUNK);
        let Some((route, reader)) = self.direct.as_mut().filter(|_| !rows.is_empty()) else {
            return false;
        };
        let load = |indices: Range<usize>| match indices.is_empty() {
            true => Some(()),
            false => Cursor::new(route.columns?, indices, Access::Scan)
                .load_all(&mut **reader, &mut context(self.budget)),
        };
        match pass_options(route, (rows.clone(), Access::Scan), &mut self.levels).and_then(load) {
            Some(()) => (self.loaded, self.rest.start) = (0..rows.len(), rows.end),
            None => self.direct = None,
        }
        self.direct.is_some()
    }

    /// The place among the loaded values of that of a loaded `row`.
    #[inline]
    fn place(&self, row: usize) -> Option<usize> {
        self.levels.iter().try_fold(row, |index, offsets| offsets.range(index).next())
    }

    /// The next value, if it is loaded and memory is found for it.
    #[inline]
    fn next_loaded(&mut self) -> Option<T> {
        let place = self.loaded.clone().next().and_then(|row| self.place(row))?;
        let heap = &mut Heap::default();
        let value = self.direct.as_mut()?.1.take(place.into(), heap);
        self.loaded.start += usize::from(!heap.has_failed);
        Some(value).filter(|_| !heap.has_failed)
    }

    #[inline(never)]
    fn next_slowly(&mut self, value: &mut Option<T>) -> Result<()> {
        if self.loaded.is_empty() {
            *value =
                if self.load() { self.next_loaded() } else { self.next_rebuilt().transpose()? };
        }
        match self.loaded.clone().next().filter(|_| value.is_none()) {
            None => Ok(()),
            Some(row) if self.place(row).is_some() => Err(self.out_of_memory()),
            Some(_) => self.absence().map(|found| *value = Some(found)),
        }
    }

    /// Passes the next loaded row, which has no value.
    #[cold]
    fn absence(&mut self) -> Result<T> {
        self.loaded.start += 1;
        (self.one_by_one)(self.rest.start - self.loaded.len() - 1, Wanted::Absence)
    }

    #[cold]
    fn out_of_memory(&mut self) -> Error {
        (self.loaded, self.rest) = (0..0, 0..0);
        Error::out_of_memory()
    }

    #[inline(never)]
    fn next_rebuilt(&mut self) -> Option<Result<T>> {
        let index = self.rest.next()?;
        // The rows that the reader gave count towards what a dictionary declares, so they are read again.
        loop {
            let outcome = (self.one_by_one)(self.rebuilt, Wanted::Value);
            self.rebuilt += 1;
            if outcome
                .as_ref()
                .is_err_and(|error| !self.is_optional || error.kind() != ErrorKind::Absent)
            {
                self.rest = 0..0;
                return Some(outcome);
            }
            if self.rebuilt > index {
                return Some(outcome);
            }
        }
    }
}

impl<'a, T, R, F, const CHUNK: usize> Iterator for Scan<'_, 'a, R, F, CHUNK>
where
    R: Reader<'a, T>,
    F: FnMut(usize, Wanted) -> Result<T>,
{
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if let Some(value) = self.next_loaded() {
            return Some(Ok(value));
        }
        // Were the slow way's `Result` returned as it is, the fast way's would go through memory too.
        let mut value = None;
        match self.next_slowly(&mut value) {
            Ok(()) => value.map(Ok),
            Err(error) => Some(Err(error)),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.loaded.len() + self.rest.len();
        (left.min(1), Some(left))
    }
}

impl<'a, T, R, F, const CHUNK: usize> core::iter::FusedIterator for Scan<'_, 'a, R, F, CHUNK>
where
    R: Reader<'a, T>,
    F: FnMut(usize, Wanted) -> Result<T>,
{
}

/// Gives values many at a time.
pub trait Fill<T> {
    /// Appends some of the next values to `values`, which is empty. An error comes after those that it
    /// appended.
    fn fill(&mut self, values: &mut Vec<T>) -> Result<()>;
}

impl<'a, T, R, F, const CHUNK: usize> Fill<T> for Scan<'_, 'a, R, F, CHUNK>
where
    R: Reader<'a, T>,
    F: FnMut(usize, Wanted) -> Result<T>,
{
    #[inline(never)]
    fn fill(&mut self, values: &mut Vec<T>) -> Result<()> {
        let most = (self.loaded.len() + self.rest.len()).min(CHUNK);
        values.try_reserve_exact(most).map_err(|_| self.out_of_memory())?;
        if self.loaded.is_empty() && !self.load() {
            let mut rebuilt = core::iter::from_fn(|| self.next_rebuilt()).take(CHUNK);
            return rebuilt.try_for_each(|value| value.map(|value| values.push(value)));
        }
        let Some(start) = self.place(self.loaded.start) else {
            return self.absence().map(|value| values.push(value));
        };
        let count = match self.levels.is_empty() {
            true => self.loaded.len(),
            false => self.loaded.clone().take_while(|&row| self.place(row).is_some()).count(),
        };
        self.loaded.start += count;
        let heap = &mut Heap::default();
        if let Some((_, reader)) = &mut self.direct {
            take_all(&mut **reader, start..start + count, heap, values);
        }
        if heap.has_failed {
            values.clear();
            return Err(self.out_of_memory());
        }
        Ok(())
    }
}

/// As an argument, the reader is known not to change when a value is stored.
#[inline(never)]
fn take_all<'a, T>(
    reader: &mut impl Reader<'a, T>,
    indices: Range<usize>,
    heap: &mut Heap,
    values: &mut Vec<T>,
) {
    extend_from(reader, indices, heap, values);
}
