//! The readers of enums and options.

use crate::columns::layout::{ColumnKind, Counts, Variant};
use crate::columns::ranges::{Ranges, Ranks};
use crate::columns::reader::{Context, Cursor, Heap, Load, Reader};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::columns::{Offsets, Run};

/// The readers of the variants that have fields, as a tree of pairs.
pub trait Variants<'de> {
    /// Opens each on its group among `stored`, and lists its tag and totals.
    fn open(
        &mut self,
        stored: &[Variant<'de>],
        list: &mut Vec<(u32, Option<Run<'de>>)>,
    ) -> Option<()>;

    /// Loads the values of each that belong to the loaded tags.
    fn load(&mut self, ranks: &Ranks<'de>, context: &mut Context<'de>) -> Option<()>;
}

impl<'de> Variants<'de> for () {
    fn open(&mut self, _: &[Variant<'de>], _: &mut Vec<(u32, Option<Run<'de>>)>) -> Option<()> {
        Some(())
    }

    fn load(&mut self, _: &Ranks<'de>, _: &mut Context<'de>) -> Option<()> {
        Some(())
    }
}

impl<'de, A: Variants<'de>, B: Variants<'de>> Variants<'de> for (A, B) {
    fn open(
        &mut self,
        stored: &[Variant<'de>],
        list: &mut Vec<(u32, Option<Run<'de>>)>,
    ) -> Option<()> {
        self.0.open(stored, list)?;
        self.1.open(stored, list)
    }

    fn load(&mut self, ranks: &Ranks<'de>, context: &mut Context<'de>) -> Option<()> {
        self.0.load(ranks, context)?;
        self.1.load(ranks, context)
    }
}

/// The readers of one variant's fields.
pub struct VariantReader<R> {
    /// On the heap, so that an enum of many variants takes little stack.
    pub fields: alloc::boxed::Box<R>,
    tag: u32,
    /// False if the batch has no columns for it. Then its tag must not occur.
    is_open: bool,
}

impl<R> VariantReader<R> {
    /// For the variant with `tag`.
    #[inline(never)]
    pub fn new(tag: u32, fields: impl FnOnce() -> R) -> Self {
        Self { fields: fields().into(), tag, is_open: false }
    }
}

impl<'de, R: Load<'de>> Variants<'de> for VariantReader<R> {
    #[inline(never)]
    fn open(
        &mut self,
        stored: &[Variant<'de>],
        list: &mut Vec<(u32, Option<Run<'de>>)>,
    ) -> Option<()> {
        let variant =
            stored.binary_search_by_key(&self.tag, |it| it.tag).ok().map(|at| &stored[at]);
        let columns = variant.map_or(&[][..], |variant| &variant.fields.columns);
        self.is_open = Cursor::open(columns, 1, &mut *self.fields).is_some();
        list.push((self.tag, variant.map(|variant| variant.totals)));
        (self.is_open || columns.is_empty()).then_some(())
    }

    #[inline(never)]
    fn load(&mut self, ranks: &Ranks<'de>, context: &mut Context<'de>) -> Option<()> {
        match ranks.loaded(self.tag) {
            indices if indices.is_empty() => Some(()),
            indices => self.is_open.then(|| self.fields.load(indices, context))?,
        }
    }
}

/// Reads the tags of an enum, and the fields of its variants.
pub struct Choice<'de, V, F> {
    /// The loaded tags.
    pub ranks: Ranks<'de>,
    /// A tree of [`VariantReader`]s.
    pub variants: V,
    open: bool,
    is_known: F,
}

impl<V, F: Fn(u32) -> bool> Choice<'_, V, F> {
    /// For an enum that is `open` or not.
    pub fn new(open: bool, is_known: F, variants: V) -> Self {
        Self { ranks: Ranks::default(), variants, open, is_known }
    }
}

impl<'de, V: Variants<'de>, F: Fn(u32) -> bool> Load<'de> for Choice<'de, V, F> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let ColumnKind::Enum { open, tags, variants } = cursor.next()? else { return None };
        let mut list = Vec::new();
        self.variants.open(variants, &mut list)?;
        let matched = list.iter().filter(|(_, totals)| totals.is_some()).count();
        self.ranks = Ranks::new(*tags, list.into_iter());
        (*open == self.open && matched == variants.len()).then_some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        self.ranks.load(indices)?;
        self.ranks.tags().fold(true, |all, tag| all & (self.is_known)(tag)).then_some(())?;
        self.variants.load(&self.ranks, context)
    }
}

/// Reads an `Option`. Its tags are counts of 0 or 1, which are summed faster than they are ranked.
pub(crate) struct OptionReader<'de, R> {
    tags: Run<'de>,
    /// Absent if the batch has no variant for `Some`.
    ranges: Option<Ranges<'de>>,
    offsets: Offsets,
    /// The index of the next `Some`, where no totals tell.
    next: usize,
    some: R,
    is_open: bool,
}

impl<R> OptionReader<'_, R> {
    pub(crate) fn new(some: R) -> Self {
        let (tags, offsets) = Default::default();
        Self { tags, ranges: None, offsets, next: 0, some, is_open: false }
    }
}

impl<'de, R: Load<'de>> Load<'de> for OptionReader<'de, R> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        let ColumnKind::Enum { open: false, tags, variants } = cursor.next()? else { return None };
        let columns = match &variants[..] {
            [] => &[][..],
            [Variant { tag: 1, totals, fields }] => {
                self.ranges = Some(Ranges::new(Counts { counts: *tags, totals: *totals }));
                &fields.columns
            }
            _ => return None,
        };
        (self.tags, self.is_open) = (*tags, Cursor::open(columns, 1, &mut self.some).is_some());
        (self.is_open || columns.is_empty()).then_some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        let (present, largest) = match &mut self.ranges {
            Some(ranges) => ranges.load(indices, &mut self.offsets)?,
            None if indices.end <= self.tags.count() => {
                let largest = self.offsets.load(&self.tags, indices)?;
                (self.next..self.next + self.offsets.total(), largest)
            }
            None => return None,
        };
        self.next = present.end;
        match largest {
            0 => Some(()),
            1 if self.is_open => self.some.load(present, context),
            _ => None,
        }
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        self.offsets.holds(count)
    }
}

impl<'de, T, R: Reader<'de, T>> Reader<'de, Option<T>> for OptionReader<'de, R> {
    #[inline(always)]
    fn take(&mut self, index: usize, heap: &mut Heap) -> Option<T> {
        let Range { start, end } = self.offsets.range(index);
        if start == end { None } else { Some(self.some.take(start, heap)) }
    }

    #[inline(always)]
    fn overwrite(&mut self, index: usize, heap: &mut Heap, target: &mut Option<T>) {
        let Range { start, end } = self.offsets.range(index);
        match target {
            Some(value) if core::mem::needs_drop::<T>() && start != end => {
                self.some.overwrite(start, heap, value)
            }
            _ => *target = self.take(index, heap),
        }
    }
}
