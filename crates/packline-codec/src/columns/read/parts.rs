//! Readers that are made of others.

use crate::columns::reader::{Context, Cursor, Heap, LARGEST_VALUE, Load, Reader, Search};
use packline_wire::columns::Index;

/// The reader that builds a `T` from the readers of its `parts`.
#[inline]
pub fn build<'a, T, P: Load<'a>>(
    parts: P,
    take: impl Fn(&mut P, Index, &mut Heap) -> T,
    overwrite: impl Fn(&mut P, Index, &mut Heap, &mut T),
) -> impl Reader<'a, T> {
    Built { parts, take, overwrite, value: core::marker::PhantomData }
}

/// The reader that builds a `T` from a `P`, and has nothing to reuse.
#[inline]
pub fn mapped<'a, T, P, R: Reader<'a, P>>(
    reader: R,
    map: impl Fn(P) -> T + Copy,
) -> impl Reader<'a, T> {
    build(
        reader,
        move |reader, index, heap| map(reader.take(index, heap)),
        move |reader, index, heap, target| *target = map(reader.take(index, heap)),
    )
}

struct Built<P, F, G, T> {
    parts: P,
    take: F,
    overwrite: G,
    value: core::marker::PhantomData<fn() -> T>,
}

impl<'a, P: Load<'a>, F, G, T> Load<'a> for Built<P, F, G, T> {
    const SPLITS: bool = P::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        if size_of::<T>() <= LARGEST_VALUE { self.parts.load(cursor, context) } else { None }
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.parts.holds(count)
    }

    fn search_inside<'c>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
        search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        self.parts.search(cursor, context, search)
    }
}

impl<'a, T, P: Load<'a>, F, G> Reader<'a, T> for Built<P, F, G, T>
where
    F: Fn(&mut P, Index, &mut Heap) -> T,
    G: Fn(&mut P, Index, &mut Heap, &mut T),
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, index: Index, heap: &mut Heap) -> T {
        (self.take)(&mut self.parts, index, heap)
    }

    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut T) {
        (self.overwrite)(&mut self.parts, index, heap, target);
    }
}

/// A part without columns.
impl<'a> Load<'a> for () {
    #[inline]
    fn load(&mut self, _: &mut Cursor<'_, 'a>, _: &mut Context<'a>) -> Option<()> {
        Some(())
    }
}

/// Any number of parts are a tree of pairs.
impl<'a, A: Load<'a>, B: Load<'a>> Load<'a> for (A, B) {
    const SPLITS: bool = A::SPLITS && B::SPLITS;

    #[inline]
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        self.0.load(cursor, context)?;
        self.1.load(cursor, context)
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.0.holds(count) && self.1.holds(count)
    }

    fn search<'c>(
        &mut self,
        cursor: &mut Cursor<'c, 'a>,
        context: &mut Context<'a>,
        search: &mut Search<'c, 'a>,
    ) -> Option<()> {
        self.0.search(cursor, context, search)?;
        self.1.search(cursor, context, search)
    }
}

/// The reader of a type that only the row decoder can read.
pub struct NoReader;

impl<'a> Load<'a> for NoReader {
    const SPLITS: bool = false;

    fn load(&mut self, _: &mut Cursor<'_, 'a>, _: &mut Context<'a>) -> Option<()> {
        None
    }
}

impl<T> Reader<'_, T> for NoReader {
    fn take(&mut self, _: Index, _: &mut Heap) -> T {
        unreachable!("nothing is ever loaded")
    }
}
