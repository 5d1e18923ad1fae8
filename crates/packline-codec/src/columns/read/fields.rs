//! The readers of what a struct adds to its fields: a version, and the versions of each field.

use crate::columns::layout::ColumnKind;
use crate::columns::reader::{Context, Cursor, Found, Heap, Load, Reader};
use core::ops::Range;

/// Reads the fields of a versioned struct.
pub struct VersionedReader<R> {
    /// Their readers.
    pub fields: R,
    /// The version in the batch.
    pub version: u32,
    own_version: u32,
    upgrade: Upgrade,
}

/// What a struct does after it has read an older version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upgrade {
    /// Nothing.
    None,
    /// It may change its fields.
    Infallible,
    /// It may also fail, which only the row decoder can report.
    Fallible,
}

impl<R> VersionedReader<R> {
    /// For a struct at `own_version`.
    pub fn new(own_version: u32, upgrade: Upgrade, fields: R) -> Self {
        Self { fields, version: own_version, own_version, upgrade }
    }
}

impl<'de, R: Load<'de>> Load<'de> for VersionedReader<R> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let &ColumnKind::Versioned(version, ref group) = cursor.next()? else { return None };
        let mut inside = Cursor { columns: &group.columns, version, ..*cursor };
        self.version = version;
        // One field's columns do not show what an upgrade makes of it.
        let needs_rows = self.upgrade == Upgrade::Fallible
            || self.upgrade != Upgrade::None && cursor.wanted.is_some();
        if version == 0 || version < self.own_version && needs_rows {
            return None;
        }
        self.fields.open(&mut inside)?;
        cursor.found = inside.found;
        // The columns that a newer version has added are not looked at.
        (inside.columns.is_empty() || version > self.own_version).then_some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.fields.load(indices, context)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.fields.holds(count)
    }
}

/// Reads a field that some versions have no value for.
pub struct SlotReader<R, F> {
    reader: R,
    default: F,
    /// The versions at which it has a slot, and the one from which that holds no value.
    slots: (u32, Option<u32>),
    retired: Option<u32>,
    has_slot: bool,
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
        Self {
            reader,
            default,
            slots: (since, removed),
            retired,
            has_slot: false,
            has_value: false,
        }
    }
}

impl<'de, R: Load<'de>, F> Load<'de> for SlotReader<R, F> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let is_before = |end: Option<u32>| end.is_none_or(|end| cursor.version < end);
        self.has_slot = self.slots.0 <= cursor.version && is_before(self.slots.1);
        self.has_value = self.has_slot && is_before(self.retired);
        if self.has_slot {
            self.reader.open(cursor)?;
        }
        cursor.has_value = self.has_value;
        Some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        if self.has_slot { self.reader.load(indices, context) } else { Some(()) }
    }
}

impl<'de, T, R: Reader<'de, T>, F: Fn() -> T> Reader<'de, T> for SlotReader<R, F> {
    #[inline(always)]
    fn take(&mut self, index: usize, heap: &mut Heap) -> T {
        if self.has_value { self.reader.take(index, heap) } else { (self.default)() }
    }

    #[inline(always)]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut T) {
        if self.has_value {
            self.reader.overwrite(index, heap, target)
        } else {
            *target = (self.default)()
        }
    }
}

/// The reader of a struct's field at `index`, which tells a cursor that looks for it where it is.
#[inline(always)]
pub fn marked<'de, T>(index: usize, reader: impl Reader<'de, T>) -> impl Reader<'de, T> {
    Marked { index, reader }
}

struct Marked<R> {
    index: usize,
    reader: R,
}

impl<'de, R: Load<'de>> Load<'de> for Marked<R> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        // The fields inside this one belong to other structs.
        let (before, wanted) = (cursor.columns, cursor.wanted.take());
        cursor.has_value = true;
        self.reader.open(cursor)?;
        if wanted == Some(self.index) {
            let columns = &before[..before.len() - cursor.columns.len()];
            cursor.found =
                Some(Found { columns, version: cursor.version, has_value: cursor.has_value });
        }
        cursor.wanted = wanted;
        Some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.reader.load(indices, context)
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.reader.holds(count)
    }
}

impl<'de, T, R: Reader<'de, T>> Reader<'de, T> for Marked<R> {
    #[inline(always)]
    fn take(&mut self, index: usize, heap: &mut Heap) -> T {
        self.reader.take(index, heap)
    }

    #[inline(always)]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut T) {
        self.reader.overwrite(index, heap, target);
    }
}
