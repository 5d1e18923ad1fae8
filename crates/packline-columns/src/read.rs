//! Decoding all rows of a batch.

use crate::open::Opened;
use crate::rebuild::Rebuilder;
use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use packline_codec::__backend::Origin;
use packline_codec::__backend::columns::{
    Context, CopiedSource, Cursor, Heap, Input, Part, Reader, extend_from, overwrite_from,
};
use packline_codec::{Decoder, Deserialize, Error, Result};
use packline_wire::columns::{Access, Body, Column};
use packline_wire::heap;

/// How many rows are loaded at a time, so that their values are still in the cache when they are taken.
pub(crate) const CHUNK: usize = 256;

/// The reader of whole rows.
#[inline]
pub(crate) fn reader<'a, 'de, T: Deserialize<'de>>(
    input: Input<'de>,
) -> impl Reader<'a, T> + use<'a, 'de, T> {
    <T as Part<'de, 0>>::own_or_rows(input, false)
}

/// Puts a reader on the heap, since it has a part for each column.
#[inline(never)]
pub(crate) fn boxed<R>(make: impl FnOnce() -> R) -> Box<R> {
    Box::new(make())
}

/// Puts the loaded rows at `indices` of `target`. As an argument, the reader is known not to change
/// when a row is stored, so its fields are read once.
#[inline(never)]
fn take_chunk<'a, T, const IN_PLACE: bool>(
    reader: &mut impl Reader<'a, T>,
    indices: Range<usize>,
    heap: &mut Heap,
    target: &mut Vec<T>,
) {
    let kept = if IN_PLACE { indices.len().min(target.len() - indices.start) } else { 0 };
    if IN_PLACE {
        overwrite_from(reader, 0, heap, &mut target[indices.start..][..kept]);
    }
    extend_from(reader, kept..indices.len(), heap, target);
}

impl<'a, 'de> Opened<'a, 'de> {
    /// The columns, if a typed reader may try them. Inside another batch it may not: each level would
    /// try twice, once in each way of the level around it.
    pub(crate) fn columns(&self) -> Option<&[Column<'a>]> {
        match &self.layout.body {
            Body::Columns(group) if self.origin == Origin::Input && group.count > 0 => {
                Some(&group.columns)
            }
            _ => None,
        }
    }

    /// Makes `target` the rows. Without `IN_PLACE`, it is empty.
    pub(crate) fn read_all<T: Deserialize<'de>, const IN_PLACE: bool>(
        &self,
        context: &mut Context<'a>,
        target: &mut Vec<T>,
    ) -> Result<()> {
        let count = self.layout.rows();
        context.charge(count, size_of::<T>(), self.base)?;
        context.nested(self.base, |context| {
            target.truncate(if core::mem::needs_drop::<T>() { count } else { 0 });
            let before = context.budget();
            if self.read_columns::<T, IN_PLACE>(context, target).is_some() {
                return Ok(());
            }
            context.set_budget(before);
            target.clear();
            self.read_rows(context, &mut |decoder| {
                target.try_reserve(1).map_err(|_| Error::out_of_memory())?;
                decoder.push_element(target)
            })
        })
    }

    fn read_columns<T: Deserialize<'de>, const IN_PLACE: bool>(
        &self,
        context: &mut Context<'a>,
        target: &mut Vec<T>,
    ) -> Option<()> {
        let (columns, count) = (self.columns()?, self.layout.rows());
        let mut reader = boxed(|| reader(self.borrowable));
        context.count_empty(self.layout.empty_elements.try_into().ok()?).ok()?;
        if target.capacity() == 0 {
            *target = heap::vec(count)?;
        }
        target.try_reserve_exact(count - target.len()).ok()?;

        let heap = &mut Heap::default();
        // Short rows that own no memory leave room in the cache for more.
        let size = if core::mem::needs_drop::<T>() { usize::MAX } else { size_of::<T>().max(1) };
        let chunk = CHUNK * (192 / size).clamp(1, 4);
        for start in (0..count).step_by(chunk) {
            let len = chunk.min(count - start);
            Cursor::new(columns, start..start + len, Access::Scan)
                .load_all(&mut *reader, context)?;
            take_chunk::<T, IN_PLACE>(&mut *reader, start..start + len, heap, target);
        }
        (!heap.has_failed).then_some(())
    }

    #[inline(never)]
    fn read_rows(
        &self,
        context: &mut Context<'a>,
        read: &mut dyn FnMut(&mut Decoder<CopiedSource<'_, 'de>>) -> Result<()>,
    ) -> Result<()> {
        let (mut rebuilder, mut room) =
            (Rebuilder::whole(&self.layout, context.alloc_left()), self.room());
        for index in 0..self.layout.rows() {
            rebuilder.row(index).map_err(|error| self.locate(error, index))?;
            self.read_rebuilt(&rebuilder, (context, &mut room), &mut *read).map_err(|error| {
                if error.path().is_empty() { error.in_element(index) } else { error }
            })?;
        }
        Ok(())
    }

    /// Checks all rows, and builds them only where their type needs that.
    pub(crate) fn skip_all<T: Deserialize<'de>>(&self, context: &mut Context<'a>) -> Result<()> {
        self.each_row(context, size_of::<T>(), |_, decoder| decoder.skip::<T>())
    }

    /// Has `read` take the bytes of each row, of a type of `size` bytes in memory.
    pub fn each_row(
        &self,
        context: &mut Context<'_>,
        _size: usize,
        mut read: impl FnMut(usize, &mut Decoder<CopiedSource<'_, 'de>>) -> Result<()>,
    ) -> Result<()> {
        context.nested(self.base, |context| {
            let (mut rebuilder, mut room) =
                (Rebuilder::whole(&self.layout, context.alloc_left()), self.room());
            (0..self.layout.rows()).try_for_each(|index| {
                rebuilder.row(index).map_err(|error| self.locate(error, index))?;
                let outcome = self.read_rebuilt(&rebuilder, (context, &mut room), |decoder| {
                    read(index, decoder).and_then(|()| decoder.count_if_empty(0))
                });
                outcome.map_err(|error| error.in_element(index))
            })
        })
    }
}
