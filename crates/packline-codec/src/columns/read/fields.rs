//! The readers of what a struct adds to its fields: a version, and the versions of each field.

use crate::columns::reader::{Context, Cursor, Heap, Load, Reader, Search};
use packline_wire::columns::ColumnKind;
use packline_wire::columns::Index;

/// What a reader knows of a versioned struct.
pub struct Versions {
    /// Its own version.
    pub own: u32,
    /// Whether its `upgrade` may fail, which only the row decoder can report.
    pub upgrade_can_fail: bool,
    /// The places of the fields that its `upgrade` may change.
    pub touched: &'static [usize],
    /// Whether it keeps the fields of a newer version, which only the row decoder can.
    pub keeps_unknown: bool,
}

/// Reads the fields of a versioned struct.
pub struct VersionedReader<R> {
    /// Their readers.
    pub fields: R,
    /// The version in the batch.
    pub version: u32,
    of: &'static Versions,
}

impl<R> VersionedReader<R> {
    /// For that struct.
    pub fn new(of: &'static Versions, fields: R) -> Self {
        Self { fields, version: of.own, of }
    }

    /// Takes its column, and has `read` take those inside.
    #[inline]
    fn enter<'c, 'a>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        read: impl FnOnce(&mut R, &mut Cursor<'c, 'a>) -> Option<()>,
    ) -> Option<()> {
        let &ColumnKind::Versioned(version @ 1.., ref group) = cursor.next()? else { return None };
        let mut inside = Cursor { columns: &group.columns, version, ..cursor.clone() };
        self.version = version;
        read(&mut self.fields, &mut inside)?;
        // The columns that a newer version has added are not looked at.
        (inside.columns.is_empty() || version > self.of.own).then_some(())
    }
}

impl<'a, R: Load<'a>> Load<'a> for VersionedReader<R> {
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        self.enter(cursor, |fields, inside| fields.load(inside, context))?;
        let needs_rows = self.version < self.of.own && self.of.upgrade_can_fail
            || self.version > self.of.own && self.of.keeps_unknown;
        (!needs_rows || cursor.indices.is_empty()).then_some(())
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.fields.holds(count)
    }

    fn search<'c>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
        search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        self.enter(cursor, |fields, inside| fields.search(inside, context, search))?;
        // One field's columns do not show what an upgrade makes of it.
        (self.version >= self.of.own || !self.of.touched.contains(&search.wanted)).then_some(())
    }
}

/// Reads a field that some versions have no value for.
pub struct SlotReader<R, F> {
    reader: R,
    default: F,
    /// The versions at which it has a slot, and the one from which that holds no value.
    slots: (u32, Option<u32>),
    retired: Option<u32>,
    has_value: bool,
}

impl<R, F> SlotReader<R, F> {
    /// For a field with these attributes.
    pub fn new(
        reader: R,
        default: F,
        since: u32,
        retired: Option<u32>,
        removed: Option<u32>,
    ) -> Self {
        Self { reader, default, slots: (since, removed), retired, has_value: false }
    }
}

impl<'a, R: Load<'a>, F> Load<'a> for SlotReader<R, F> {
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let is_before = |end: Option<u32>| end.is_none_or(|end| cursor.version < end);
        let has_slot = self.slots.0 <= cursor.version && is_before(self.slots.1);
        self.has_value = has_slot && is_before(self.retired);
        if has_slot { self.reader.load(cursor, context) } else { Some(()) }
    }

    fn search<'c>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
        search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        let before = cursor.columns;
        self.load(cursor, context).map(|()| search.pass(self.has_value.then_some(before), cursor))
    }
}

impl<'a, T, R: Reader<'a, T>, F: Fn() -> T> Reader<'a, T> for SlotReader<R, F> {
    #[inline]
    fn take(&mut self, index: Index, heap: &mut Heap) -> T {
        if self.has_value { self.reader.take(index, heap) } else { (self.default)() }
    }

    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut T) {
        if self.has_value {
            self.reader.overwrite(index, heap, target)
        } else {
            *target = (self.default)()
        }
    }
}
