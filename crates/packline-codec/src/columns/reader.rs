//! The traits of readers.

use super::source::CopiedSource;
use crate::Decoder;
use crate::raw::Raw;
use alloc::{string::String, vec::Vec};
use core::ops::Range;
use packline_wire::columns::Index;
use packline_wire::columns::{Access, Column, ColumnKind, Group};
use packline_wire::heap;

/// Readers pass values on the stack. Larger ones are left to the row decoder, which does not.
pub(super) const LARGEST_VALUE: usize = 16 << 10;

/// Keeps the limits while columns are loaded, and decodes the values of rows columns.
pub type Context<'a> = Decoder<CopiedSource<'a, 'static>>;

/// The bytes of a batch, if values may borrow from them.
pub type Input<'de> = Option<&'de [u8]>;

/// The columns of a group that no reader has taken yet, and which of their values are wanted.
#[derive(Clone)]
pub struct Cursor<'c, 'a> {
    pub(super) columns: &'c [Column<'a>],
    /// Not empty, unless only kinds are checked.
    pub(super) indices: Range<usize>,
    pub(super) access: Access,
    /// That of the versioned struct whose fields these are, or 1.
    pub(super) version: u32,
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// For the values of `columns` at `indices`.
    #[inline]
    pub fn new(columns: &'c [Column<'a>], indices: Range<usize>, access: Access) -> Self {
        Self { columns, indices, access, version: 1 }
    }

    /// The wanted values.
    #[inline]
    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }

    /// Loads `reader`, which must take all the columns.
    #[inline]
    pub fn load_all(mut self, reader: &mut impl Load<'a>, context: &mut Context<'a>) -> Option<()> {
        reader.load(&mut self, context).filter(|()| self.columns.is_empty())
    }

    /// Loads `reader` with the values of `group` at `indices`, if there is anything to do. Without a
    /// group, the values have no columns.
    #[inline]
    pub(super) fn load_below(
        (group, indices, access): (Option<&'c Group<'a>>, Range<usize>, Access),
        reader: &mut impl Load<'a>,
        context: &mut Context<'a>,
    ) -> Option<()> {
        Self::below(group, indices, access).map_or(Some(()), |it| it.load_all(reader, context))
    }

    #[inline]
    pub(super) fn below(
        group: Option<&'c Group<'a>>,
        indices: Range<usize>,
        access: Access,
    ) -> Option<Self> {
        let columns = group.map_or(&[][..], |group| &group.columns);
        (!indices.is_empty() || access == Access::Kinds && !columns.is_empty())
            .then(|| Self::new(columns, indices, access))
    }

    /// The access to the elements of the wanted values.
    #[inline]
    pub(super) fn element_access(&self) -> Access {
        if self.access == Access::One { Access::Range } else { self.access }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<&'c ColumnKind<'a>> {
        Some(&self.columns.split_off_first()?.kind)
    }
}

/// Looks for the columns of one field of a struct.
pub struct Search<'c, 'a> {
    /// The field's place in the struct, and that of the next one.
    pub(super) wanted: usize,
    pub(super) next: usize,
    pub(super) found: Option<Option<&'c [Column<'a>]>>,
}

impl<'c, 'a> Search<'c, 'a> {
    /// The columns of the field at `index` of the struct that `reader` reads from `columns`. The
    /// inner `None` says that their version gives the field its default.
    pub fn field(
        columns: &'c [Column<'a>],
        index: usize,
        reader: &mut impl Load<'a>,
        context: &mut Context<'a>,
    ) -> Option<Option<&'c [Column<'a>]>> {
        let mut search = Self { wanted: index, next: 0, found: None };
        let cursor = &mut Cursor::new(columns, 0..0, Access::Kinds);
        reader.search_inside(cursor, context, &mut search)?;
        search.found.filter(|_| cursor.columns.is_empty())
    }

    /// Notes a field, which took what is `before` the `cursor`.
    pub(super) fn pass(&mut self, before: Option<&'c [Column<'a>]>, cursor: &Cursor<'c, 'a>) {
        if self.next == self.wanted {
            self.found = Some(before.map(|all| &all[..all.len() - cursor.columns.len()]));
        }
        self.next += 1;
    }
}

/// Reads some columns of a batch that lives for `'a`.
pub trait Load<'a> {
    /// False for a type that has no columns of its own. The field or the batch around it then has
    /// one column of row bytes.
    const SPLITS: bool = true;

    /// Takes its columns, if they are of the kinds that it expects, and unpacks and checks the
    /// wanted values.
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()>;

    /// False if fewer than `count` values are loaded. After this one test, the compiler drops
    /// those of each column's index from a loop.
    #[inline]
    fn holds(&self, _count: usize) -> bool {
        true
    }

    /// Takes its columns, as a field of the struct that is searched.
    fn search<'c>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
        search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        let before = cursor.columns;
        self.load(cursor, context).map(|()| search.pass(Some(before), cursor))
    }

    /// Takes its columns, as that struct.
    fn search_inside<'c>(
        &mut self,
        _cursor: &mut Cursor<'c, 'a>,
        _context: &mut Context<'a>,
        _search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        None
    }
}

/// Builds values from what it has loaded. An `index` counts from the first of those, and each is
/// asked for at most once.
pub trait Reader<'a, T>: Load<'a> {
    /// The value at `index`.
    fn take(&mut self, index: Index, heap: &mut Heap) -> T;

    /// Makes `target` that value, reusing its allocations.
    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut T) {
        *target = self.take(index, heap);
    }

    /// The loaded values, if their memory is a copy of these bytes.
    #[inline]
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
    #[inline]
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

    #[inline]
    pub(crate) fn assign_string(&mut self, target: &mut String, text: &str) {
        self.note(heap::assign_string(target, text));
    }
}

/// Appends the values at `indices` to `target`, which has room for them.
#[inline]
pub fn extend_from<'a, T>(
    reader: &mut impl Reader<'a, T>,
    indices: Range<usize>,
    heap: &mut Heap,
    target: &mut Vec<T>,
) {
    if indices.is_empty() {
        return;
    }
    if let Some((raw, bytes)) = reader.raw() {
        let mut input = packline_wire::Reader::new(&bytes[indices.start * size_of::<T>()..], false);
        let run = raw.take_run(input.window(), indices.len());
        return run.expect("the values were checked when they were loaded").append_to(target);
    }
    assert!(reader.holds(indices.end));
    Index::extend(target, indices, |index| reader.take(index, heap));
}

/// Makes `targets` the values from `start` on.
#[inline]
pub fn overwrite_from<'a, T>(
    reader: &mut impl Reader<'a, T>,
    start: usize,
    heap: &mut Heap,
    targets: &mut [T],
) {
    for (offset, target) in targets.iter_mut().enumerate() {
        reader.overwrite((start + offset).into(), heap, target);
    }
}
