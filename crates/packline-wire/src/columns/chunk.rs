//! Some values of a column of numbers or of text, unpacked and checked together.
//!
//! Each load gives `None` if the column is damaged or of another type, or if memory runs out.

use super::offsets::split_text;
use super::{
    BLOCK, Class, ColumnKind, Counts, Dictionary, Form, Index, Number, Numbers, Offsets, largest,
};
use alloc::{borrow::Cow, vec::Vec};
use core::{ops::Range, slice};

/// How a reader goes through a column. It keeps to one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It loads all values in order, and so checks the whole column.
    Scan,
    /// It loads a few values once, in time that does not depend on the others.
    Range,
    /// The same for exactly one value, without allocating.
    One,
    /// It loads nothing, and only checks the kinds of the columns.
    Kinds,
}

/// Numbers, little-endian.
#[derive(Default)]
pub struct NumberChunk<'a> {
    loaded: Cow<'a, [u8]>,
    single: [u8; 8],
}

impl<'a> NumberChunk<'a> {
    /// Loads the values of `column` at `indices`, as numbers of the `expected` type.
    #[inline]
    pub fn load(
        &mut self,
        column: &ColumnKind<'a>,
        expected: Number,
        indices: Range<usize>,
        access: Access,
    ) -> Option<()> {
        let ColumnKind::Numbers(form, numbers) = column else { return None };
        let (found, width) = (numbers.width(), usize::from(expected.width));
        // A varint may have been written from a narrower integer.
        let fits = found == width || found < width && *form != Form::Fixed;
        if *form != expected.form || !fits || indices.end > numbers.count() {
            return None;
        }
        if access == Access::One {
            let (number, unused) = (numbers.get(indices.start), 64 - 8 * found);
            let extended = ((number << unused) as i64 >> unused) as u64;
            self.single = if *form == Form::Signed { extended } else { number }.to_le_bytes();
            return (expected.class != Class::Bool || number <= 1).then_some(());
        }
        self.load_many((*form, numbers), expected, indices)
    }

    #[inline(never)]
    fn load_many(
        &mut self,
        (form, numbers): (Form, &Numbers<'a>),
        expected: Number,
        indices: Range<usize>,
    ) -> Option<()> {
        let (found, width) = (numbers.width(), usize::from(expected.width));
        if let Some(raw) = numbers.raw().filter(|_| found == width) {
            self.loaded = Cow::Borrowed(&raw[indices.start * width..indices.end * width]);
        } else {
            let (loaded, len) = (self.loaded.to_mut(), indices.len().checked_mul(width)?);
            loaded.try_reserve(len.saturating_sub(loaded.len())).ok()?;
            loaded.resize(len, 0);
            numbers.unpack(indices.start, &mut loaded[..indices.len() * found]);
            if found < width {
                widen(loaded, found, width, form == Form::Signed);
            }
        }
        (expected.class != Class::Bool || largest(&self.loaded, 1) <= 1).then_some(())
    }

    /// All loaded numbers, unless there is just [one](Access::One).
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.loaded
    }

    /// The number at `index`, if they have `WIDTH` bytes.
    #[inline]
    pub fn get<const WIDTH: usize>(&self, index: impl Into<Index>) -> [u8; WIDTH] {
        index
            .into()
            .of(self.loaded.as_chunks().0)
            .copied()
            .unwrap_or_else(|| self.single.as_chunks().0[0])
    }
}

/// Spreads the numbers of `from` bytes at the start of `bytes` over all of it, at `to` bytes each.
fn widen(bytes: &mut [u8], from: usize, to: usize, signed: bool) {
    for index in (0..bytes.len() / to).rev() {
        let is_negative = signed && bytes[(index + 1) * from - 1] >= 0x80;
        bytes.copy_within(index * from..(index + 1) * from, index * to);
        bytes[index * to + from..(index + 1) * to].fill(if is_negative { 0xff } else { 0 });
    }
}

impl<'a> ColumnKind<'a> {
    /// The bytes that its strings lie in, if it is a dictionary or a sequence of raw bytes.
    #[inline]
    pub fn text(&self) -> Option<&'a [u8]> {
        match self {
            Self::Sequence(_, group) => group.bytes(),
            Self::Dictionary(dictionary) => Some(dictionary.words),
            _ => None,
        }
    }
}

impl Dictionary<'_> {
    /// False if `len` bytes of its strings are more than it declares, or if its headers alone show
    /// that all of them are.
    pub fn allows(&self, len: u64) -> bool {
        let least = self.lengths.counts.least().saturating_mul(self.codes.count() as u64);
        len.max(least) <= self.expanded_len
    }
}

/// Strings, stored one after another or in a dictionary.
#[derive(Default)]
pub struct TextChunk<'t> {
    loaded: Vec<&'t str>,
    single: &'t str,
    offsets: Offsets,
    /// Those of the dictionary.
    words: Vec<&'t str>,
    /// The length of the dictionary's strings so far.
    expanded_len: u64,
}

impl<'t> TextChunk<'t> {
    /// Loads the values of `column` at `indices`, and gives their length. `text` is [`ColumnKind::text`].
    pub fn load(
        &mut self,
        (column, text): (&ColumnKind<'_>, &'t [u8]),
        indices: Range<usize>,
        access: Access,
    ) -> Option<usize> {
        match (column, access) {
            (_, Access::Kinds) => Some(0),
            (ColumnKind::Sequence(counts, _), Access::One) => {
                self.single = piece(counts, text, indices.start)?;
                Some(self.single.len())
            }
            (ColumnKind::Sequence(counts, _), _) => self.split(counts, text, indices),
            (ColumnKind::Dictionary(it), _) if indices.end <= it.codes.count() => {
                let len = self.look_up(it, text, indices, access)?;
                self.expanded_len += len;
                it.allows(self.expanded_len).then(|| len.try_into().ok())?
            }
            _ => None,
        }
    }

    fn split(
        &mut self,
        counts: &Counts<'_>,
        text: &'t [u8],
        indices: Range<usize>,
    ) -> Option<usize> {
        let text = text.get(counts.load(indices, &mut self.offsets)?.0)?;
        split_text(text, &self.offsets, &mut self.loaded).map(|()| text.len())
    }

    fn look_up(
        &mut self,
        Dictionary { codes, lengths, .. }: &Dictionary<'_>,
        text: &'t [u8],
        indices: Range<usize>,
        access: Access,
    ) -> Option<u64> {
        if access == Access::One {
            self.single = piece(lengths, text, codes.get(indices.start) as usize)?;
            return Some(self.single.len() as u64);
        }
        let (words, mut few) = (lengths.counts.count(), [""; FEW_WORDS]);
        if access == Access::Range && words <= FEW_WORDS {
            split_few(lengths, text, &mut few[..words])?;
        } else if self.words.is_empty() && (access == Access::Scan || words / 16 < indices.len()) {
            self.split(lengths, text, 0..words)?;
            self.words = core::mem::take(&mut self.loaded);
        }
        self.loaded.try_reserve(indices.len().saturating_sub(self.loaded.len())).ok()?;
        self.loaded.resize(indices.len(), "");
        let (mut unpacked, mut len) = ([[0; 4]; BLOCK], 0);
        for (strings, start) in self.loaded.chunks_mut(BLOCK).zip(indices.step_by(BLOCK)) {
            let table =
                if self.words.is_empty() { few.get(..words) } else { Some(&self.words[..]) };
            if let (Some(&[word]), Some((0, 0, _))) = (table, codes.narrow()) {
                strings.fill(word);
                len += word.len() as u64 * strings.len() as u64;
                continue;
            }
            let unpacked = &mut unpacked[..strings.len()];
            codes.unpack(start, unpacked.as_flattened_mut());
            if let Some(table) = table {
                len += pick(strings, unpacked, table)?;
                continue;
            }
            for (string, &code) in strings.iter_mut().zip(&*unpacked) {
                *string = piece(lengths, text, u32::from_le_bytes(code) as usize)?;
                len += string.len() as u64;
            }
        }
        Some(len)
    }

    /// Whether at least `count` strings are loaded.
    #[inline]
    pub fn holds(&self, count: usize) -> bool {
        count <= self.loaded.len()
    }

    /// The string at `index`.
    #[inline]
    pub fn get(&self, index: impl Into<Index>) -> &'t str {
        index.into().of(&self.loaded).copied().unwrap_or(self.single)
    }
}

/// A reader of a few values keeps this many words on the stack.
const FEW_WORDS: usize = 16;

/// Makes `strings` all those that `lengths` cut `text` into.
fn split_few<'t>(lengths: &Counts<'_>, text: &'t [u8], strings: &mut [&'t str]) -> Option<()> {
    let mut rest = crate::text::validate(text)?;
    for (index, string) in strings.iter_mut().enumerate() {
        (*string, rest) = rest.split_at_checked(lengths.counts.get(index) as usize)?;
    }
    rest.is_empty().then_some(())
}

/// Makes `strings` the words with these `codes`, and gives their length.
#[inline(never)]
fn pick<'t>(strings: &mut [&'t str], codes: &[[u8; 4]], words: &[&'t str]) -> Option<u64> {
    let mut len = 0;
    for (string, &code) in strings.iter_mut().zip(codes) {
        let word = words.get(u32::from_le_bytes(code) as usize)?;
        len += word.len() as u64;
        // As a copy of memory it is one store, and not one for each half.
        slice::from_mut(string).copy_from_slice(slice::from_ref(word));
    }
    Some(len)
}

/// The string at `index` of those that `lengths` cut `text` into.
#[inline(never)]
fn piece<'t>(lengths: &Counts<'_>, text: &'t [u8], index: usize) -> Option<&'t str> {
    crate::text::validate(text.get(lengths.range(index)?)?)
}
