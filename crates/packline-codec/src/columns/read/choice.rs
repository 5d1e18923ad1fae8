//! The readers of enums and options.

use crate::columns::reader::{Context, Cursor, Heap, Load, Reader};
use alloc::boxed::Box;
use core::ops::Range;
use packline_wire::columns::Index;
use packline_wire::columns::{Access, ColumnKind, Offsets, Ranks, Variant};

/// An enum column whose tags are loaded.
pub struct Tags<'t, 'a> {
    ranks: &'t Ranks,
    stored: &'t [Variant<'a>],
    access: Access,
}

impl<'t, 'a> Tags<'t, 'a> {
    /// The wanted values of the variant with `tag`, if there is anything to load.
    fn cursor(&self, tag: u32) -> Option<Cursor<'t, 'a>> {
        let at = self.stored.binary_search_by_key(&tag, |variant| variant.tag).ok();
        Cursor::below(at.map(|at| &self.stored[at].fields), self.ranks.loaded(tag), self.access)
    }
}

/// The readers of the variants that have fields, as a tree of pairs.
pub trait Variants<'a> {
    /// As [`Load::SPLITS`].
    const SPLITS: bool;

    /// Loads the values of each that belong to the loaded tags.
    fn load(&mut self, tags: &Tags<'_, 'a>, context: &mut Context<'a>) -> Option<()>;
}

impl<'a> Variants<'a> for () {
    const SPLITS: bool = true;

    #[inline]
    fn load(&mut self, _: &Tags<'_, 'a>, _: &mut Context<'a>) -> Option<()> {
        Some(())
    }
}

impl<'a, A: Variants<'a>, B: Variants<'a>> Variants<'a> for (A, B) {
    const SPLITS: bool = A::SPLITS && B::SPLITS;

    fn load(&mut self, tags: &Tags<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        self.0.load(tags, context)?;
        self.1.load(tags, context)
    }
}

/// The readers of one variant's fields.
pub struct VariantReader<R, F> {
    /// Made when the variant first occurs, so that an enum of many takes little stack and time.
    fields: Option<Box<R>>,
    make: F,
    tag: u32,
}

impl<R, F: Fn() -> R> VariantReader<R, F> {
    /// For the variant with `tag`.
    pub fn new(tag: u32, make: F) -> Self {
        Self { fields: None, make, tag }
    }

    /// The readers, once one of the loaded tags is this variant's.
    #[inline]
    pub fn fields(&mut self) -> &mut R {
        self.fields.as_mut().expect("the variant was loaded")
    }
}

impl<'a, R: Load<'a>, F: Fn() -> R> Variants<'a> for VariantReader<R, F> {
    const SPLITS: bool = R::SPLITS;

    #[inline(never)]
    fn load(&mut self, tags: &Tags<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let Some(cursor) = tags.cursor(self.tag) else { return Some(()) };
        cursor.load_all(&mut **self.fields.get_or_insert_with(|| (self.make)().into()), context)
    }
}

/// What a reader knows of an enum.
pub struct Enum {
    /// Whether each variant has a body.
    pub open: bool,
    /// The tags of all variants.
    pub tags: &'static [u32],
    /// Those of the variants that have fields.
    pub with_fields: &'static [u32],
}

impl Enum {
    fn load<'t, 'c: 't, 'a>(
        &self,
        ranks: &'t mut Ranks,
        cursor: &mut Cursor<'c, 'a>,
    ) -> Option<Tags<'t, 'a>> {
        let ColumnKind::Enum { open, tags, variants: stored } = cursor.next()? else { return None };
        ranks.load((tags, stored), self.with_fields, cursor.indices.clone(), cursor.access)?;
        let has_reader =
            |it: &Variant<'_>| it.fields.count == 0 || self.with_fields.contains(&it.tag);
        let are_known = cursor.indices.is_empty() || ranks.are_among(self.tags);
        (*open == self.open && are_known && stored.iter().all(has_reader)).then_some(Tags {
            ranks,
            stored,
            access: cursor.access,
        })
    }
}

/// Reads the tags of an enum, and the fields of its variants.
pub struct Choice<V> {
    /// The loaded tags.
    pub ranks: Ranks,
    /// A tree of [`VariantReader`]s.
    pub variants: V,
    of: &'static Enum,
}

impl<V> Choice<V> {
    /// For that enum.
    pub fn new(of: &'static Enum, variants: V) -> Self {
        Self { ranks: Ranks::default(), variants, of }
    }
}

impl<'a, V: Variants<'a>> Load<'a> for Choice<V> {
    const SPLITS: bool = V::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        self.variants.load(&self.of.load(&mut self.ranks, cursor)?, context)
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.ranks.holds(count)
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// Takes the column of an `Option`, whose tags are counts of 0 or 1: they are summed faster than
    /// they are ranked. Gives the columns of its values, and which of them are wanted.
    pub fn option(&mut self, offsets: &mut Offsets) -> Option<Option<Self>> {
        let ColumnKind::Enum { open: false, tags, variants } = self.next()? else { return None };
        let (counts, group) = match &variants[..] {
            [] => (None, None),
            [some @ Variant { tag: 1, fields, .. }] => (Some(some.counts(tags)), Some(fields)),
            _ => return None,
        };
        let indices = self.indices.clone();
        (indices.end <= tags.count()).then_some(())?;
        let (present, largest) = match (counts, self.access) {
            (_, Access::Kinds) => (0..0, 0),
            (counts, Access::One) => {
                let tag = tags.get(indices.start) as u32;
                offsets.set_single(tag);
                (counts.map_or(Some(0..tag as usize), |it| it.range(indices.start))?, tag)
            }
            (Some(counts), _) => counts.load(indices, offsets)?,
            // The values have no columns, so any indices will do.
            (None, _) => offsets.load(tags, indices).map(|most| (0..offsets.total(), most))?,
        };
        (largest <= 1).then(|| Self::below(group, present, self.access))
    }
}

/// Reads an `Option`.
pub(crate) struct OptionReader<R> {
    offsets: Offsets,
    some: R,
}

impl<R> OptionReader<R> {
    pub(crate) fn new(some: R) -> Self {
        Self { offsets: Offsets::default(), some }
    }
}

impl<'a, R: Load<'a>> Load<'a> for OptionReader<R> {
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        cursor
            .option(&mut self.offsets)?
            .map_or(Some(()), |it| it.load_all(&mut self.some, context))
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.offsets.holds(count)
    }
}

impl<'a, T, R: Reader<'a, T>> Reader<'a, Option<T>> for OptionReader<R> {
    #[inline]
    fn take(&mut self, index: Index, heap: &mut Heap) -> Option<T> {
        let Range { start, end } = self.offsets.range(index);
        if start == end { None } else { Some(self.some.take(start.into(), heap)) }
    }

    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut Option<T>) {
        let Range { start, end } = self.offsets.range(index);
        match target {
            Some(value) if core::mem::needs_drop::<T>() && start != end => {
                self.some.overwrite(start.into(), heap, value)
            }
            _ => *target = self.take(index, heap),
        }
    }
}
