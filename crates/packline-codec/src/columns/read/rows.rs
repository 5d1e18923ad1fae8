//! The reader of a column of row bytes.

use super::converted::Ready;
use crate::columns::reader::{Context, Cursor, Heap, LARGEST_VALUE, Load, Reader};
use crate::columns::source::CopiedSource;
use crate::{Deserialize, Result};
use packline_wire::columns::Index;
use packline_wire::columns::{Access, ColumnKind, Offsets};

/// Decodes each value of a rows column. None can borrow.
pub struct RowsReader<T> {
    read: fn(&mut Context<'_>) -> Result<T>,
    offsets: Offsets,
    ready: Ready<T>,
}

impl<T> RowsReader<T> {
    /// For values that `read` decodes.
    pub fn new(read: fn(&mut Context<'_>) -> Result<T>) -> Self {
        Self { read, offsets: Offsets::default(), ready: Ready::new() }
    }

    /// For values that their type decodes.
    #[inline]
    pub fn of_type<'de>(fixed: bool) -> Self
    where
        T: Deserialize<'de>,
    {
        Self::new(match fixed {
            true => |decoder| decoder.read_as::<T, true>(),
            false => |decoder| decoder.read_as::<T, false>(),
        })
    }
}

impl<'a, T> Load<'a> for RowsReader<T> {
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let ColumnKind::Rows(counts, bytes) = cursor.next()? else { return None };
        (size_of::<T>() <= LARGEST_VALUE).then_some(())?;
        // The column may hold more or fewer fields than a `T`. A reader of only the columns after it
        // would take them for those of other fields, so it tries the first value.
        let first = Cursor::new(&[], 0..1, Access::One);
        let cursor = if cursor.access == Access::Kinds { &first } else { &*cursor };
        let bytes = bytes.get(cursor.items(counts, &mut self.offsets)?)?;
        self.ready.fill(cursor.indices.len(), |index| {
            let row = &bytes[self.offsets.range(index)];
            context.source = CopiedSource::stored(row);
            (self.read)(context).ok().filter(|_| context.position() == row.len())
        })
    }
}

impl<T> Reader<'_, T> for RowsReader<T> {
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> T {
        self.ready.take(index)
    }
}

/// The reader `own` if its type splits, and else that of its row bytes, which `rows` makes.
#[inline]
pub fn or_rows<'a, T, R: Reader<'a, T>>(
    own: R,
    rows: impl FnOnce() -> RowsReader<T>,
) -> impl Reader<'a, T> {
    OrRows { own, rows: if const { R::SPLITS } { None } else { Some(rows().into()) } }
}

/// The choice is a constant, and costs nothing at run time.
struct OrRows<T, R> {
    own: R,
    rows: Option<alloc::boxed::Box<RowsReader<T>>>,
}

impl<T, R> OrRows<T, R> {
    fn rows(&mut self) -> &mut RowsReader<T> {
        self.rows.as_mut().expect("the type does not split")
    }
}

impl<'a, T, R: Load<'a>> Load<'a> for OrRows<T, R> {
    #[inline]
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        if const { R::SPLITS } {
            self.own.load(cursor, context)
        } else {
            self.rows().load(cursor, context)
        }
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        !R::SPLITS || self.own.holds(count)
    }
}

impl<'a, T, R: Reader<'a, T>> Reader<'a, T> for OrRows<T, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, index: Index, heap: &mut Heap) -> T {
        if const { R::SPLITS } { self.own.take(index, heap) } else { self.rows().take(index, heap) }
    }

    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut T) {
        if const { R::SPLITS } {
            self.own.overwrite(index, heap, target);
        } else {
            *target = self.take(index, heap);
        }
    }

    #[inline]
    fn raw(&self) -> Option<(crate::raw::Raw<T>, &[u8])> {
        self.own.raw()
    }
}
