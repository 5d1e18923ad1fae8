//! The readers of collections, arrays and pointers.

use crate::columns::layout::ColumnKind;
use crate::columns::ranges::Ranges;
use crate::columns::reader::{
    Context, Cursor, Heap, Load, Reader, build, extend_from, overwrite_from,
};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::columns::Offsets;
use packline_wire::heap;

/// The heap that a collection of this many items holds. `None` if it cannot have that many.
pub(crate) type HeapSize = fn(usize) -> Option<usize>;

struct SequenceReader<'de, R> {
    ranges: Ranges<'de>,
    offsets: Offsets,
    elements: R,
    element_size: usize,
    /// Without it, a collection holds just its elements.
    heap_size: Option<HeapSize>,
}

impl<R> SequenceReader<'_, R> {
    fn new<T>(elements: R, heap_size: Option<HeapSize>) -> Self {
        let (ranges, offsets) = Default::default();
        Self { ranges, offsets, elements, element_size: size_of::<T>(), heap_size }
    }
}

impl<'de, R: Load<'de>> Load<'de> for SequenceReader<'de, R> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let ColumnKind::Sequence(counts, group) = cursor.next()? else { return None };
        self.ranges = Ranges::new(*counts);
        Cursor::open_group(group, &mut self.elements)
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        let (elements, _) = self.ranges.load(indices.clone(), &mut self.offsets)?;
        match self.heap_size {
            None => context.charge(elements.len(), self.element_size, 0).ok()?,
            Some(heap_size) => (0..indices.len()).try_for_each(|index| {
                context.charge(1, heap_size(self.offsets.range(index).len())?, 0).ok()
            })?,
        }
        load_nested(&mut self.elements, elements, self.element_size, context)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.offsets.holds(count)
    }
}

fn load_nested<'de>(
    reader: &mut impl Load<'de>,
    indices: Range<usize>,
    size: usize,
    context: &mut Context<'de>,
) -> Option<()> {
    context.limits.enter(size).ok()?;
    if !indices.is_empty() {
        reader.load(indices, context)?;
    }
    context.limits.leave(size);
    Some(())
}

/// The reader of a `Vec`.
pub(crate) fn vec<'de, T, R: Reader<'de, T>>(elements: R) -> impl Reader<'de, Vec<T>> {
    build(
        SequenceReader::new::<T>(elements, None),
        #[inline(always)]
        |reader, index, heap| {
            let indices = reader.offsets.range(index);
            let Some(mut items) = heap.note(heap::vec(indices.len())) else { return Vec::new() };
            if items.capacity() > 0 {
                extend_from(&mut reader.elements, indices, heap, &mut items);
            }
            items
        },
        #[inline(always)]
        |reader, index, heap, items| {
            let indices = reader.offsets.range(index);
            items.truncate(if core::mem::needs_drop::<T>() { indices.len() } else { 0 });
            overwrite_from(&mut reader.elements, indices.start, heap, items);
            let rest = indices.start + items.len()..indices.end;
            if !rest.is_empty()
                && heap.note(crate::decode::reserve(items, rest.len()).ok()).is_some()
            {
                extend_from(&mut reader.elements, rest, heap, items);
            }
        },
    )
}

/// The reader of any other collection.
pub(crate) fn collection<'de, C: FromIterator<T>, T, R: Reader<'de, T>>(
    elements: R,
    heap_size: HeapSize,
) -> impl Reader<'de, C> {
    let take = |reader: &mut SequenceReader<'de, R>, index, heap: &mut Heap| {
        reader.offsets.range(index).map(|index| reader.elements.take(index, heap)).collect()
    };
    build(
        SequenceReader::new::<T>(elements, Some(heap_size)),
        take,
        move |reader, index, heap, target| {
            *target = take(reader, index, heap);
        },
    )
}

/// Reads byte strings where they lie.
#[derive(Default)]
pub(crate) struct BytesReader<'de> {
    ranges: Ranges<'de>,
    offsets: Offsets,
    bytes: &'de [u8],
    loaded: &'de [u8],
}

impl<'de> Load<'de> for BytesReader<'de> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let ColumnKind::Sequence(counts, group) = cursor.next()? else { return None };
        (self.ranges, self.bytes) = (Ranges::new(*counts), group.bytes()?);
        Some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.loaded = self.bytes.get(self.ranges.load(indices, &mut self.offsets)?.0)?;
        load_nested(&mut (), 0..0, 1, context)
    }
}

impl<'de> Reader<'de, &'de [u8]> for BytesReader<'de> {
    #[inline(always)]
    fn take(&mut self, index: usize, _: &mut Heap) -> &'de [u8] {
        &self.loaded[self.offsets.range(index)]
    }
}

/// Reads the elements of arrays of `N`.
pub(crate) struct ArrayReader<R, const N: usize>(pub(crate) R);

impl<'de, R: Load<'de>, const N: usize> Load<'de> for ArrayReader<R, N> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        match cursor.next()? {
            ColumnKind::Array(len, group) if *len == N => Cursor::open_group(group, &mut self.0),
            _ => None,
        }
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        if N == 0 {
            Some(())
        } else {
            self.0.load(indices.start * N..indices.end.checked_mul(N)?, context)
        }
    }
}

/// Reads what pointers lead to.
pub(crate) struct PointerReader<R> {
    pub(crate) reader: R,
    /// The bytes of each value, and of what a pointer allocates beside it.
    pub(crate) size: usize,
    pub(crate) header: usize,
    /// False for a string or a slice, whose own reader counts its level and its memory.
    pub(crate) nests: bool,
}

impl<'de, R: Load<'de>> Load<'de> for PointerReader<R> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        self.reader.open(cursor)
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        context.charge(indices.len(), self.size + self.header, 0).ok()?;
        match self.nests {
            true => load_nested(&mut self.reader, indices, self.size, context),
            false => self.reader.load(indices, context),
        }
    }
}
