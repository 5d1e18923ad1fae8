//! The reader of a column of row bytes.

use super::converted::Ready;
use crate::Result;
use crate::columns::layout::ColumnKind;
use crate::columns::ranges::Ranges;
use crate::columns::reader::{Context, Cursor, Heap, LARGEST_VALUE, Load, Reader};
use crate::columns::source::CopiedSource;
use core::ops::Range;
use packline_wire::columns::Offsets;

/// Decodes one value, which cannot borrow.
pub(crate) type ReadRow<T> = fn(&mut Context<'_>) -> Result<T>;

/// Decodes each value of a rows column.
pub struct RowsReader<'de, T> {
    read: Option<ReadRow<T>>,
    ranges: Ranges<'de>,
    bytes: &'de [u8],
    offsets: Offsets,
    ready: Ready<T>,
}

impl<T> RowsReader<'_, T> {
    /// Without `read`, it does not open.
    pub fn new(read: Option<ReadRow<T>>) -> Self {
        let (ranges, offsets) = Default::default();
        Self { read, ranges, bytes: &[], offsets, ready: Ready::new() }
    }
}

impl<'de, T> Load<'de> for RowsReader<'de, T> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let &ColumnKind::Rows(counts, bytes) = cursor.next()? else { return None };
        (self.ranges, self.bytes) = (Ranges::new(counts), bytes);
        self.read.filter(|_| size_of::<T>() <= LARGEST_VALUE)?;
        // The column may hold more or fewer fields than a `T`. Who reads only the columns after it
        // would not notice, and would take them for those of other fields.
        let Some(budget) = cursor.trial else { return Some(()) };
        self.load(0..1, &mut budget.decoder(CopiedSource::stored(&[])))
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        let (range, _) = self.ranges.load(indices.clone(), &mut self.offsets)?;
        let (bytes, read) = (self.bytes.get(range)?, self.read?);
        self.ready.fill(indices.len(), |index| {
            let row = &bytes[self.offsets.range(index)];
            context.source = CopiedSource::stored(row);
            read(context).ok().filter(|_| context.position() == row.len())
        })
    }
}

impl<'de, T> Reader<'de, T> for RowsReader<'de, T> {
    #[inline(always)]
    fn take(&mut self, index: usize, _: &mut Heap) -> T {
        self.ready.take(index)
    }
}

/// The type's own reader if it splits, and else that of its row bytes. It has both, so that the
/// choice costs nothing at run time.
pub(crate) struct RowsUnlessSplit<'de, T, R> {
    pub(crate) own: R,
    pub(crate) rows: RowsReader<'de, T>,
}

impl<'de, T: crate::columns::columnar::Columnar, R: Load<'de>> Load<'de>
    for RowsUnlessSplit<'de, T, R>
{
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        if const { T::PLAN.splits } { self.own.open(cursor) } else { self.rows.open(cursor) }
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        if const { T::PLAN.splits } {
            self.own.load(indices, context)
        } else {
            self.rows.load(indices, context)
        }
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        !const { T::PLAN.splits } || self.own.holds(count)
    }
}

impl<'de, T: crate::columns::columnar::Columnar, R: Reader<'de, T>> Reader<'de, T>
    for RowsUnlessSplit<'de, T, R>
{
    #[inline(always)]
    fn take(&mut self, index: usize, heap: &mut Heap) -> T {
        if const { T::PLAN.splits } {
            self.own.take(index, heap)
        } else {
            self.rows.take(index, heap)
        }
    }

    #[inline(always)]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut T) {
        if const { T::PLAN.splits } {
            self.own.overwrite(index, heap, target);
        } else {
            self.rows.overwrite(index, heap, target);
        }
    }
}
