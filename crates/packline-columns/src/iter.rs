//! Going through the rows of a batch, or the values of one column.

use crate::open::context;
use crate::read::CHUNK;
use alloc::boxed::Box;
use core::{marker::PhantomData, ops::Range};
use packline_codec::__backend::Budget;
use packline_codec::__backend::columns::{Heap, Reader};
use packline_codec::Result;

/// Takes values from `reader` until that gives up, and from then on from `one_by_one`.
pub(crate) struct Iter<'a, R, F> {
    reader: Option<Box<R>>,
    /// What is left of the loaded values, counted from the first of them.
    loaded: Range<usize>,
    /// The values after those.
    rest: Range<usize>,
    budget: Budget,
    one_by_one: F,
    input: PhantomData<&'a [u8]>,
}

impl<'a, T, R: Reader<'a, T>, F: FnMut(usize) -> Result<T>> Iter<'a, R, F> {
    pub(crate) fn new(reader: Option<Box<R>>, count: usize, budget: Budget, one_by_one: F) -> Self {
        Self { reader, loaded: 0..0, rest: 0..count, budget, one_by_one, input: PhantomData }
    }

    #[inline(never)]
    fn load(&mut self) -> bool {
        let indices = self.rest.start..self.rest.start + self.rest.len().min(CHUNK);
        let Some(reader) = self.reader.as_mut().filter(|_| !indices.is_empty()) else {
            return false;
        };
        match reader.load(indices.clone(), &mut context(self.budget)) {
            Some(()) => (self.loaded, self.rest.start) = (0..indices.len(), indices.end),
            None => self.reader = None,
        }
        self.reader.is_some()
    }

    #[inline(never)]
    fn next_rebuilt(&mut self) -> Option<Result<T>> {
        let outcome = (self.one_by_one)(self.rest.next()?);
        Some(outcome.inspect_err(|_| self.rest = 0..0))
    }
}

impl<'a, T, R: Reader<'a, T>, F: FnMut(usize) -> Result<T>> Iterator for Iter<'a, R, F> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if self.loaded.is_empty() && !self.load() {
            return self.next_rebuilt();
        }
        let heap = &mut Heap::default();
        let value = self.reader.as_mut()?.take(self.loaded.next()?, heap);
        if heap.has_failed {
            (self.loaded, self.rest) = (0..0, 0..0);
            return Some(Err(packline_codec::Error::out_of_memory()));
        }
        Some(Ok(value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.loaded.len() + self.rest.len();
        (left.min(1), Some(left))
    }
}

impl<'a, T, R: Reader<'a, T>, F: FnMut(usize) -> Result<T>> core::iter::FusedIterator
    for Iter<'a, R, F>
{
}
