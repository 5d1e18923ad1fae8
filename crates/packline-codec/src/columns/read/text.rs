//! The readers of strings, stored one after another or in a dictionary.

use super::converted::Converted;
use super::sequence::borrow;
use crate::columns::reader::{Context, Cursor, Heap, Input, Load, Reader};
use alloc::string::String;
use packline_wire::columns::Index;
use packline_wire::columns::TextChunk;

/// Reads strings that get copies, which count against `max_alloc`.
#[derive(Default)]
pub(crate) struct StringReader<'a>(TextChunk<'a>);

impl<'a> Load<'a> for StringReader<'a> {
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, context: &mut Context<'a>) -> Option<()> {
        let column = cursor.next()?;
        let len = self.0.load((column, column.text()?), cursor.indices.clone(), cursor.access)?;
        context.charge(len, 1, 0).ok()
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.0.holds(count)
    }
}

impl<'a> Reader<'a, &'a str> for StringReader<'a> {
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> &'a str {
        self.0.get(index)
    }
}

impl<'a> Reader<'a, String> for StringReader<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, index: Index, heap: &mut Heap) -> String {
        heap.string(self.0.get(index))
    }

    #[inline]
    fn overwrite(&mut self, index: Index, heap: &mut Heap, target: &mut String) {
        heap.assign_string(target, self.0.get(index));
    }
}

/// Reads strings where they lie.
pub(crate) struct StrReader<'de>(TextChunk<'de>, Input<'de>);

impl<'de> StrReader<'de> {
    #[inline]
    pub(crate) fn new(input: Input<'de>) -> Self {
        Self(TextChunk::default(), input)
    }
}

impl<'a> Load<'a> for StrReader<'_> {
    fn load(&mut self, cursor: &mut Cursor<'_, 'a>, _: &mut Context<'a>) -> Option<()> {
        let column = cursor.next()?;
        let text = borrow(self.1, column.text()?)?;
        self.0.load((column, text), cursor.indices.clone(), cursor.access).map(drop)
    }

    #[inline]
    fn holds(&self, count: usize) -> bool {
        self.0.holds(count)
    }
}

impl<'de: 'b, 'b> Reader<'_, &'b str> for StrReader<'de> {
    #[inline]
    fn take(&mut self, index: Index, _: &mut Heap) -> &'b str {
        self.0.get(index)
    }
}

/// The reader of a type that `parse` makes from a string.
pub(crate) fn text<'a, T>(parse: impl Fn(&str) -> Option<T>) -> impl Reader<'a, T> {
    Converted::new(StringReader::default(), move |text: &'a str| parse(text))
}
