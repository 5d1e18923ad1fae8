//! The reader of strings, stored one after another or in a dictionary.

use super::converted::Converted;
use crate::columns::layout::{ColumnKind, Dictionary};
use crate::columns::ranges::Ranges;
use crate::columns::reader::{Context, Cursor, Heap, Load, Reader};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::columns::{Offsets, split_text};

#[derive(Default)]
pub(crate) struct TextReader<'de> {
    /// Whether its strings get copies, which count against `max_alloc`.
    is_copied: bool,
    ranges: Ranges<'de>,
    bytes: &'de [u8],
    dictionary: Option<Dictionary<'de>>,
    offsets: Offsets,
    loaded: Vec<&'de str>,
    /// Those of the dictionary, and the code of each loaded string.
    words: Vec<&'de str>,
    codes: Vec<[u8; 4]>,
}

impl<'de> TextReader<'de> {
    pub(crate) fn new(is_copied: bool) -> Self {
        Self { is_copied, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> &'de str {
        self.loaded[index]
    }

    /// Gives their length.
    fn load_strings(&mut self, indices: Range<usize>) -> Option<usize> {
        let bytes = self.bytes.get(self.ranges.load(indices, &mut self.offsets)?.0)?;
        split_text(bytes, &self.offsets, &mut self.loaded).map(|()| bytes.len())
    }

    /// Gives the length of their strings.
    fn load_codes(
        &mut self,
        indices: Range<usize>,
        mut dictionary: Dictionary<'de>,
    ) -> Option<usize> {
        if self.codes.is_empty() {
            self.load_strings(0..dictionary.lengths.counts.count())?;
            self.words = core::mem::take(&mut self.loaded);
        }
        (indices.end <= dictionary.codes.count()).then_some(())?;
        self.codes.try_reserve(indices.len().saturating_sub(self.codes.len())).ok()?;
        self.codes.resize(indices.len(), [0; 4]);
        dictionary.codes.unpack(indices.start, self.codes.as_flattened_mut());
        self.loaded.try_reserve(indices.len().saturating_sub(self.loaded.len())).ok()?;
        self.loaded.resize(indices.len(), "");
        let mut len = 0;
        for (string, &code) in self.loaded.iter_mut().zip(&self.codes) {
            *string = self.words.get(u32::from_le_bytes(code) as usize)?;
            len += string.len() as u64;
        }
        dictionary.expanded_len = dictionary.expanded_len.checked_sub(len)?;
        self.dictionary = Some(dictionary);
        len.try_into().ok()
    }
}

impl<'de> Load<'de> for TextReader<'de> {
    fn open(&mut self, cursor: &mut Cursor<'_, 'de>) -> Option<()> {
        (self.ranges, self.bytes, self.dictionary) = match cursor.next()? {
            ColumnKind::Sequence(counts, group) => (Ranges::new(*counts), group.bytes()?, None),
            ColumnKind::Dictionary(it) => (Ranges::new(it.lengths), it.words, Some(**it)),
            _ => return None,
        };
        Some(())
    }

    fn load(&mut self, indices: Range<usize>, context: &mut Context<'de>) -> Option<()> {
        let len = match self.dictionary {
            None => self.load_strings(indices)?,
            Some(dictionary) => self.load_codes(indices, dictionary)?,
        };
        context.charge(len, self.is_copied.into(), 0).ok()
    }

    #[inline(always)]
    fn holds(&self, count: usize) -> bool {
        count <= self.loaded.len()
    }
}

impl<'de> Reader<'de, &'de str> for TextReader<'de> {
    #[inline(always)]
    fn take(&mut self, index: usize, _: &mut Heap) -> &'de str {
        self.get(index)
    }
}

/// The reader of a type that `parse` makes from a string.
#[cfg_attr(not(feature = "std"), allow(dead_code, reason = "its users are behind features"))]
pub(crate) fn text<'de, T>(parse: impl Fn(&str) -> Option<T>) -> impl Reader<'de, T> {
    Converted::new(TextReader::new(true), move |text: &'de str| parse(text))
}
