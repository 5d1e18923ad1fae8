//! The traits of readers.

use crate::Decoder;
use crate::columns::layout::{Column, ColumnKind, Group};
use crate::columns::source::CopiedSource;
use crate::raw::{Raw, Spare};
use alloc::{string::String, vec::Vec};
use core::ops::Range;
use packline_wire::heap;

/// Readers pass values on the stack. Larger ones are left to the row decoder, which does not.
pub(super) const LARGEST_VALUE: usize = 16 << 10;

/// Keeps the limits while columns are loaded, and decodes the values of rows columns.
pub type Context<'de> = Decoder<CopiedSource<'de, 'static>>;

/// The columns of a group that no reader has taken yet.
pub struct Cursor<'c, 'de> {
    pub(super) columns: &'c [Column<'de>],
    /// That of the versioned struct whose fields these are, or 1.
    pub(super) version: u32,
    /// The index of the field that is looked for in the struct here.
    pub(super) wanted: Option<usize>,
    pub(super) found: Option<Found<'c, 'de>>,
    /// Cleared by a field that this version has no value for.
    pub(super) has_value: bool,
    /// Set while a field is looked for, to try the first value of each rows column.
    pub(super) trial: Option<crate::decode::Budget>,
}

/// The columns of one field.
#[derive(Clone, Copy)]
pub struct Found<'c, 'de> {
    /// Empty if the field has no slot.
    pub columns: &'c [Column<'de>],
    /// That of its struct in the batch.
    pub version: u32,
    /// False if that version gives the field its default.
    pub has_value: bool,
}

impl<'c, 'de> Cursor<'c, 'de> {
    /// Opens `reader` on `columns`, which it must take all of.
    pub fn open(
        columns: &'c [Column<'de>],
        version: u32,
        reader: &mut impl Load<'de>,
    ) -> Option<()> {
        Self { columns, version, wanted: None, found: None, has_value: true, trial: None }
            .open_all(reader)
    }

    /// The same for the reader of a struct, and gives the columns of its field at `index`.
    pub fn find(
        columns: &'c [Column<'de>],
        index: usize,
        context: &Context<'de>,
        reader: &mut impl Load<'de>,
    ) -> Option<Found<'c, 'de>> {
        let trial = Some(context.budget());
        let mut cursor =
            Self { columns, version: 1, wanted: Some(index), found: None, has_value: true, trial };
        cursor.open_all(reader).and(cursor.found)
    }

    fn open_all(&mut self, reader: &mut impl Load<'de>) -> Option<()> {
        reader.open(self).filter(|()| self.columns.is_empty())
    }

    /// Opens `reader` on the group below a column. One without values has no columns to open.
    pub(super) fn open_group(group: &Group<'de>, reader: &mut impl Load<'de>) -> Option<()> {
        if group.count == 0 { Some(()) } else { Cursor::open(&group.columns, 1, reader) }
    }

    pub(super) fn next(&mut self) -> Option<&'c ColumnKind<'de>> {
        Some(&self.columns.split_off_first()?.kind)
    }
}

/// Reads some columns.
pub trait Load<'de> {
    /// Takes its columns, if they are of the kinds that it expects.
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()>;

    /// Unpacks and checks the values at `indices`, which are not empty and follow the last ones.
    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()>;

    /// False if fewer than `count` values are loaded. After this one test, the compiler drops
    /// those of each column's index from a loop.
    #[inline(always)]
    fn holds(&self, _count: usize) -> bool {
        true
    }
}

/// Builds values from what it has loaded. An `index` counts from the first of those, and each is
/// asked for at most once.
pub trait Reader<'de, T>: Load<'de> {
    /// The value at `index`.
    fn take(&mut self, index: usize, heap: &mut Heap) -> T;

    /// Makes `target` that value, reusing its allocations.
    #[inline(always)]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut T) {
        *target = self.take(index, heap);
    }

    /// The loaded values, if their memory is a copy of these bytes.
    #[inline(always)]
    fn raw(&self) -> Option<(Raw<T>, &[u8])> {
        None
    }
}

/// Allocates for readers, which have no error path: a refusal gives an empty value and is noted.
#[derive(Default)]
pub struct Heap {
    /// Whether the values that were built are wrong for that reason.
    pub has_failed: bool,
}

impl Heap {
    #[inline(always)]
    pub(super) fn note<T>(&mut self, outcome: Option<T>) -> Option<T> {
        if outcome.is_none() {
            core::hint::cold_path();
            self.has_failed = true;
        }
        outcome
    }

    #[inline(always)]
    pub(crate) fn string(&mut self, text: &str) -> String {
        self.note(heap::string(text)).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn assign_string(&mut self, target: &mut String, text: &str) {
        self.note(heap::assign_string(target, text));
    }
}

/// Appends the values at `indices` to `target`, which has room for them.
#[inline(always)]
pub fn extend_from<'de, T>(
    reader: &mut impl Reader<'de, T>,
    indices: Range<usize>,
    heap: &mut Heap,
    target: &mut Vec<T>,
) {
    if let Some((raw, bytes)) = reader.raw() {
        let mut input = packline_wire::Reader::new(&bytes[indices.start * size_of::<T>()..], false);
        let run = raw.take_run(input.window(), indices.len());
        return run.expect("the values were checked when they were loaded").append_to(target);
    }
    let mut spare = Spare::new(target, indices.len());
    assert!(spare.room() == indices.len() && (indices.is_empty() || reader.holds(indices.end)));
    for index in indices {
        spare.push(reader.take(index, heap));
    }
}

/// Makes `targets` the values from `start` on.
#[inline(always)]
pub fn overwrite_from<'de, T>(
    reader: &mut impl Reader<'de, T>,
    start: usize,
    heap: &mut Heap,
    targets: &mut [T],
) {
    for (offset, target) in targets.iter_mut().enumerate() {
        reader.overwrite(start + offset, heap, target);
    }
}

/// The reader that builds a `T` from the readers of its `parts`.
#[inline(always)]
pub fn build<'de, T, P: Load<'de>>(
    parts: P,
    take: impl Fn(&mut P, usize, &mut Heap) -> T,
    overwrite: impl Fn(&mut P, usize, &mut Heap, &mut T),
) -> impl Reader<'de, T> {
    Built { parts, take, overwrite, is_small: size_of::<T>() <= LARGEST_VALUE }
}

/// The reader that builds a `T` from a `P`, and has nothing to reuse.
#[inline(always)]
pub(crate) fn mapped<'de, T, P, R: Reader<'de, P>>(
    reader: R,
    map: impl Fn(P) -> T + Copy,
) -> impl Reader<'de, T> {
    build(
        reader,
        #[inline(always)]
        move |reader, index, heap| map(reader.take(index, heap)),
        #[inline(always)]
        move |reader, index, heap, target| *target = map(reader.take(index, heap)),
    )
}

struct Built<P, F, G> {
    parts: P,
    take: F,
    overwrite: G,
    is_small: bool,
}

impl<'de, P: Load<'de>, F, G> Load<'de> for Built<P, F, G> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        self.parts.open(cursor).filter(|()| self.is_small)
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.parts.load(indices, context)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.parts.holds(count)
    }
}

// A debug build would give the variables of all inlined parts their own stack.
impl<'de, T, P: Load<'de>, F, G> Reader<'de, T> for Built<P, F, G>
where
    F: Fn(&mut P, usize, &mut Heap) -> T,
    G: Fn(&mut P, usize, &mut Heap, &mut T),
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, index: usize, heap: &mut Heap) -> T {
        (self.take)(&mut self.parts, index, heap)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut T) {
        (self.overwrite)(&mut self.parts, index, heap, target);
    }
}

/// No parts.
impl<'de> Load<'de> for () {
    fn open(&mut self, _: &mut Cursor<'_, 'de>) -> Option<()> {
        Some(())
    }

    fn load(&mut self, _: Range<usize>, _: &mut Context<'de>) -> Option<()> {
        Some(())
    }
}

/// Any number of parts are a tree of pairs.
impl<'de, A: Load<'de>, B: Load<'de>> Load<'de> for (A, B) {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        self.0.open(cursor)?;
        self.1.open(cursor)
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.0.load(indices.clone(), context)?;
        self.1.load(indices, context)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.0.holds(count) && self.1.holds(count)
    }
}

/// The reader of a type that only the row decoder can read.
pub struct NoReader;

impl<'de> Load<'de> for NoReader {
    fn open(&mut self, _: &mut Cursor<'_, 'de>) -> Option<()> {
        None
    }

    fn load(&mut self, _: Range<usize>, _: &mut Context<'de>) -> Option<()> {
        None
    }
}

impl<T> Reader<'_, T> for NoReader {
    fn take(&mut self, _: usize, _: &mut Heap) -> T {
        unreachable!("nothing is ever loaded")
    }
}
