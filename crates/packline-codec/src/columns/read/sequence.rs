//! The readers of collections, arrays and pointers.

use super::parts::build;
use crate::columns::reader::{Context, Cursor, Heap, Input, Load, Reader};
use crate::columns::reader::{extend_from, overwrite_from};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::columns::Index;
use packline_wire::columns::{Access, ColumnKind, Counts, Offsets};
use packline_wire::heap;

/// The heap that a collection of this many items holds. `None` if it cannot have that many.
pub(crate) type HeapSize = fn(usize) -> Option<usize>;

impl Cursor<'_, '_> {
    /// Sums the wanted `counts` into `offsets`, and gives all their items.
    pub(super) fn items(&self, counts: &Counts<'_>, offsets: &mut Offsets) -> Option<Range<usize>> {
        match self.access {
            Access::Kinds => Some(0..0),
            Access::One => {
                counts.range(self.indices.start).inspect(|it| offsets.set_single(it.len() as u32))
            }
            _ => Some(counts.load(self.indices.clone(), offsets)?.0),
        }
    }
}

/// All of a sequence's reader that does not depend on its elements' type.
struct Lengths {
    offsets: Offsets,
    element_size: usize,
    /// Without it, a collection holds just its elements.
    heap_size: Option<HeapSize>,
}

impl Lengths {
    /// Takes the column, charges for its collections, and gives the columns of their elements.
    fn load<'c, 'a>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
    ) -> Option<Option<Cursor<'c, 'a>>> {
        let ColumnKind::Sequence(counts, group) = cursor.next()? else { return None };
        let elements = cursor.items(counts, &mut self.offsets)?;
        match self.heap_size {
            None => context.charge(elements.len(), self.element_size, 0).ok()?,
            Some(heap_size) => (0..cursor.indices.len()).try_for_each(|index| {
                context.charge(1, heap_size(self.offsets.range(index).len())?, 0).ok()
            })?,
        }
        Some(Cursor::below(Some(group), elements, cursor.element_access()))
    }
}

struct SequenceReader<R> {
    lengths: Lengths,
    elements: R,
}

impl<R> SequenceReader<R> {
    fn new<T>(elements: R, heap_size: Option<HeapSize>) -> Self {
        let (offsets, element_size) = (Offsets::default(), size_of::<T>());
        Self { lengths: Lengths { offsets, element_size, heap_size }, elements }
    }
}

impl<'a, R: Load<'a>> Load<'a> for SequenceReader<R> {
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let elements = self.lengths.load(cursor, context)?;
        nested(self.lengths.element_size, context, |context| {
            elements.map_or(Some(()), |it| it.load_all(&mut self.elements, context))
        })
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.lengths.offsets.holds(count)
    }
}

/// Runs `load` one level deeper, for items of `size` bytes.
#[inline]
fn nested<'a>(
    _size: usize,
    context: &mut Context<'a>,
    load: impl FnOnce(&mut Context<'a>) -> Option<()>,
) -> Option<()> {
    context.limits.enter().ok()?;
    load(context).map(|()| context.limits.leave())
}

/// The reader of a `Vec`.
pub(crate) fn vec<'a, T, R: Reader<'a, T>>(elements: R) -> impl Reader<'a, Vec<T>> {
    build(
        SequenceReader::new::<T>(elements, None),
        #[inline(always)]
        |reader, index, heap| {
            let indices = reader.lengths.offsets.range(index);
            let Some(mut items) = heap.note(heap::vec(indices.len())) else { return Vec::new() };
            if items.capacity() > 0 {
                extend_from(&mut reader.elements, indices, heap, &mut items);
            }
            items
        },
        |reader, index, heap, items| {
            let indices = reader.lengths.offsets.range(index);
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
pub(crate) fn collection<'a, C: FromIterator<T>, T, R: Reader<'a, T>>(
    elements: R,
    heap_size: HeapSize,
) -> impl Reader<'a, C> {
    let take = |reader: &mut SequenceReader<R>, index: Index, heap: &mut Heap| {
        reader
            .lengths
            .offsets
            .range(index)
            .map(|index| reader.elements.take(index.into(), heap))
            .collect()
    };
    build(
        SequenceReader::new::<T>(elements, Some(heap_size)),
        take,
        move |reader, index, heap, target| {
            *target = take(reader, index, heap);
        },
    )
}

/// `part`, which lies in a batch, for as long as its `input` lives.
#[inline]
pub(super) fn borrow<'de>(input: Input<'de>, part: &[u8]) -> Option<&'de [u8]> {
    let start = part.as_ptr().addr().wrapping_sub(input?.as_ptr().addr());
    if part.is_empty() { Some(&[]) } else { input?.get(start..)?.get(..part.len()) }
}

/// Reads byte strings where they lie.
pub(crate) struct BytesReader<'de> {
    input: Input<'de>,
    offsets: Offsets,
    loaded: &'de [u8],
}

impl<'de> BytesReader<'de> {
    pub(crate) fn new(input: Input<'de>) -> Self {
        Self { input, offsets: Offsets::default(), loaded: &[] }
    }
}

impl<'a> Load<'a> for BytesReader<'_> {
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let ColumnKind::Sequence(counts, group) = cursor.next()? else { return None };
        let bytes = borrow(self.input, group.bytes()?)?;
        self.loaded = bytes.get(cursor.items(counts, &mut self.offsets)?)?;
        nested(1, context, |_| Some(()))
    }
}

impl<'de: 'b, 'b> Reader<'_, &'b [u8]> for BytesReader<'de> {
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> &'b [u8] {
        &self.loaded[self.offsets.range(index)]
    }
}

/// Reads the elements of arrays of `N`.
pub(crate) struct ArrayReader<R, const N: usize>(pub(crate) R);

impl<'a, R: Load<'a>, const N: usize> Load<'a> for ArrayReader<R, N> {
    const SPLITS: bool = R::SPLITS && N <= u32::MAX as usize;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let ColumnKind::Array(len, group) = cursor.next()? else { return None };
        let end = cursor.indices.end.checked_mul(N).filter(|_| *len == N)?;
        let elements = (Some(group), cursor.indices.start * N..end, cursor.element_access());
        Cursor::load_below(elements, &mut self.0, context)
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

impl<'a, R: Load<'a>> Load<'a> for PointerReader<R> {
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        context.charge(cursor.indices.len(), self.size + self.header, 0).ok()?;
        match self.nests {
            true => nested(self.size, context, |context| self.reader.load(cursor, context)),
            false => self.reader.load(cursor, context),
        }
    }
}
