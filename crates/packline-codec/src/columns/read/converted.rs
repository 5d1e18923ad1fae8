//! The reader of a type whose conversion can fail, and so is done while loading.

use crate::columns::reader::{Context, Cursor, Heap, LARGEST_VALUE, Load, Reader};
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_wire::columns::Index;

/// Values that are built already, and wait to be taken.
pub(super) struct Ready<T>(Vec<Option<T>>);

impl<T> Ready<T> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// Holds `count` values, which `make` makes from their indices.
    pub(super) fn fill(
        &mut self,
        count: usize,
        mut make: impl FnMut(usize) -> Option<T>,
    ) -> Option<()> {
        self.0.clear();
        self.0.try_reserve(count).ok()?;
        (0..count).try_for_each(|index| make(index).map(|value| self.0.push(Some(value))))
    }

    #[inline]
    pub(super) fn take(&mut self, index: Index) -> T {
        self.0[index.at()].take().expect("each value is taken once")
    }
}

pub(super) struct Converted<R, F, Form, T> {
    reader: R,
    convert: F,
    ready: Ready<T>,
    form: PhantomData<fn(Form)>,
}

impl<R, F, Form, T> Converted<R, F, Form, T> {
    pub(super) fn new(reader: R, convert: F) -> Self {
        Self { reader, convert, ready: Ready::new(), form: PhantomData }
    }
}

/// The reader of a type that `convert` makes from another's values.
pub fn converted<'a, Form, T>(
    reader: impl Reader<'a, Form>,
    convert: impl Fn(Form) -> Option<T>,
) -> impl Reader<'a, T> {
    Converted::new(reader, convert)
}

impl<'a, R: Reader<'a, Form>, F: Fn(Form) -> Option<T>, Form, T> Load<'a>
    for Converted<R, F, Form, T>
{
    const SPLITS: bool = R::SPLITS;

    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        self.reader.load(cursor, context).filter(|()| size_of::<T>() <= LARGEST_VALUE)?;
        let heap = &mut Heap::default();
        self.ready.fill(cursor.indices.len(), |index| {
            let form = self.reader.take(index.into(), heap);
            if heap.has_failed { None } else { (self.convert)(form) }
        })
    }
}

impl<'a, R: Reader<'a, Form>, F: Fn(Form) -> Option<T>, Form, T> Reader<'a, T>
    for Converted<R, F, Form, T>
{
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> T {
        self.ready.take(index)
    }
}
