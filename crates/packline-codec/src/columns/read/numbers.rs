//! The reader of a number column.

use crate::columns::reader::{Context, Cursor, Heap, Load, Reader};
use crate::raw::Raw;
use packline_wire::columns::Index;
use packline_wire::columns::{Number, NumberChunk};

/// A type whose values are the numbers of a column, of `WIDTH` bytes each.
pub(crate) trait Numeric<const WIDTH: usize>: Sized {
    /// Proof that its memory is those bytes.
    const RAW: Option<Raw<Self>>;

    fn from_bytes(bytes: [u8; WIDTH]) -> Self;
}

/// Reads numbers of `WIDTH` bytes.
pub(crate) struct NumberReader<'a, const WIDTH: usize> {
    chunk: NumberChunk<'a>,
    expected: Number,
}

impl<const WIDTH: usize> NumberReader<'_, WIDTH> {
    #[inline]
    pub(crate) fn new(expected: Number) -> Self {
        Self { chunk: NumberChunk::default(), expected }
    }
}

impl<'a> Cursor<'_, 'a> {
    #[inline(never)]
    fn numbers(&mut self, chunk: &mut NumberChunk<'a>, expected: Number) -> Option<()> {
        chunk.load(self.next()?, expected, self.indices.clone(), self.access)
    }
}

impl<'a, const WIDTH: usize> Load<'a> for NumberReader<'a, WIDTH> {
    #[inline]
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, _: &mut Context<'a>) -> Option<()> {
        cursor.numbers(&mut self.chunk, self.expected)
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        count <= self.chunk.bytes().as_chunks::<WIDTH>().0.len()
    }
}

impl<'a, T: Numeric<WIDTH>, const WIDTH: usize> Reader<'a, T> for NumberReader<'a, WIDTH> {
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> T {
        T::from_bytes(self.chunk.get(index))
    }

    #[inline]
    fn raw(&self) -> Option<(Raw<T>, &[u8])> {
        Some((T::RAW?, self.chunk.bytes()))
    }
}
