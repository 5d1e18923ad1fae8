//! The reader of a number column.

use crate::columns::gather::Number;
use crate::columns::layout::{ColumnKind, Form};
use crate::columns::reader::{Context, Cursor, Heap, Load, Reader};
use crate::raw::Raw;
use alloc::{borrow::Cow, vec::Vec};
use core::ops::Range;
use packline_wire::columns::{Numbers, largest};

/// All of a reader that does not depend on the type.
struct Values<'de> {
    expected: Number,
    are_bools: bool,
    column: Numbers<'de>,
    /// Little-endian, at the expected width.
    loaded: Cow<'de, [u8]>,
}

impl<'de> Values<'de> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let &ColumnKind::Numbers(form, column) = cursor.next()? else { return None };
        let (found, expected) = (column.run.width(), usize::from(self.expected.width));
        self.column = column;
        // A varint may have been written from a narrower integer.
        (form == self.expected.form
            && (found == expected || found < expected && form != Form::Fixed))
            .then_some(())
    }

    fn load(&mut self, indices: Range<usize>) -> Option<()> {
        let (found, width) = (self.column.run.width(), usize::from(self.expected.width));
        if indices.end > self.column.run.count() {
            return None;
        }
        match self.column.raw().filter(|_| found == width) {
            Some(raw) => {
                self.loaded = Cow::Borrowed(&raw[indices.start * width..indices.end * width])
            }
            None => {
                let (loaded, len) = (self.loaded.to_mut(), indices.len().checked_mul(width)?);
                loaded.try_reserve(len.saturating_sub(loaded.len())).ok()?;
                loaded.resize(len, 0);
                self.column.unpack(indices.start, &mut loaded[..indices.len() * found]);
                if found < width {
                    widen(loaded, found, width, self.expected.form == Form::Signed);
                }
            }
        }
        (!self.are_bools || largest(&self.loaded, 1) <= 1).then_some(())
    }
}

/// Spreads the numbers of `from` bytes at the start of `bytes` over all of it, at `to` bytes each.
fn widen(bytes: &mut [u8], from: usize, to: usize, signed: bool) {
    for index in (0..bytes.len() / to).rev() {
        let is_negative = signed && bytes[(index + 1) * from - 1] >= 0x80;
        bytes.copy_within(index * from..(index + 1) * from, index * to);
        bytes[index * to + from..(index + 1) * to].fill(if is_negative { 0xff } else { 0 });
    }
}

/// Reads numbers that `convert` makes from `WIDTH` bytes.
pub(crate) struct NumberReader<'de, T, F, const WIDTH: usize> {
    values: Values<'de>,
    convert: F,
    raw: core::marker::PhantomData<fn() -> T>,
}

impl<T, F, const WIDTH: usize> NumberReader<'_, T, F, WIDTH> {
    pub(crate) fn new(expected: Number, are_bools: bool, convert: F) -> Self {
        let (column, loaded) = (Numbers::default(), Cow::Owned(Vec::new()));
        Self {
            values: Values { expected, are_bools, column, loaded },
            convert,
            raw: Default::default(),
        }
    }
}

impl<'de, T, F, const WIDTH: usize> Load<'de> for NumberReader<'de, T, F, WIDTH> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        self.values.open(cursor)
    }

    fn load(&mut self, indices: Range<usize>, _: &mut Context<'de>) -> Option<()> {
        self.values.load(indices)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        count <= self.values.loaded.as_chunks::<WIDTH>().0.len()
    }
}

impl<'de, T, F, const WIDTH: usize> Reader<'de, T> for NumberReader<'de, T, F, WIDTH>
where
    T: crate::columns::columnar::Columnar,
    F: Fn([u8; WIDTH]) -> T,
{
    #[inline(always)]
    fn take(&mut self, index: usize, _: &mut Heap) -> T {
        (self.convert)(self.values.loaded.as_chunks().0[index])
    }

    #[inline(always)]
    fn raw(&self) -> Option<(Raw<T>, &[u8])> {
        Some((T::PLAN.number?.1, &self.values.loaded))
    }
}
