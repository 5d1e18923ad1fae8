//! The bytes of a value, or of enough of it to show its forms, and where its parts are.

use super::forms::{Key, KeySet, Site};
use super::stand_in::StandIns;
use crate::failure::{Outcome, in_member};
use crate::form::Form;
use alloc::{collections::BTreeSet, vec::Vec};
use core::{cell::Cell, ops::Range};
use packline_codec::{Error, Result, encode, encode_append};

/// Nothing is left out of a sample before it has this many bytes.
pub(super) const SMALL: usize = 4 << 10;

/// Which items of a large value's collections the sample has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// Those with a new form among the first few.
    Heads,
    /// Those with a new form.
    Distinct,
    Whole,
}

/// A step of an error's path.
type Step = (Option<&'static str>, usize);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Variant(&'static str),
    Named(&'static str),
    Unnamed(usize),
    /// With the name of its type.
    Scalar(&'static str),
}

/// A field, an item, a number or a variant's tag, where it is first written.
pub(super) struct Part {
    pub(super) role: Role,
    pub(super) bytes: Range<usize>,
    pub(super) content: Content,
    /// Whether the reader took these bytes for the same part.
    pub(super) is_matched: Cell<bool>,
    path: Vec<Step>,
}

impl Part {
    pub(super) fn locate(&self, error: Error) -> Error {
        self.path.iter().rfold(error, |error, &(name, index)| in_member(error, "", name, index))
    }
}

/// A part's key, and the digest of its bytes.
pub(super) type Content = (Key, u64);

/// A hash that ignores the order of the bytes, which a hash map changes.
pub(super) fn digest(bytes: &[u8]) -> u64 {
    let spread = |&byte: &u8| (u64::from(byte) + 0x1234_5679).wrapping_pow(5);
    bytes.iter().map(spread).fold(0, u64::wrapping_add)
}

pub(super) struct Sample<'a> {
    pub(super) bytes: Vec<u8>,
    pub(super) keys: KeySet,
    /// In the order of their starts, once the sample is finished.
    pub(super) parts: Vec<Part>,
    /// Where a reader could borrow: strings, and collections of single bytes, each with its length.
    pub(super) texts: Vec<(Range<usize>, Site)>,
    pub(super) stand_ins: StandIns,
    pub(super) is_whole: bool,
    /// Each is removed when it is written.
    pub(super) expected: BTreeSet<Content>,
    pub(super) extent: Extent,
    pub(super) path: Vec<Step>,
    pub(super) check_stack: &'a dyn Fn() -> Result<()>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(extent: Extent, check_stack: &'a dyn Fn() -> Result<()>) -> Self {
        let (bytes, keys, parts, texts, stand_ins, expected, path) = Default::default();
        Self {
            bytes,
            keys,
            parts,
            texts,
            stand_ins,
            is_whole: true,
            expected,
            extent,
            path,
            check_stack,
        }
    }

    pub(super) fn put<T: packline_codec::Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        Ok(encode_append(value, &mut self.bytes)?)
    }

    /// Writes the stand-in for `len` bytes at `site`, and says whether there is one.
    pub(super) fn put_stand_in(&mut self, site: Site, len: usize) -> Outcome<bool> {
        let Some(text) = self.stand_ins.get(site, len, self.texts.len()) else { return Ok(false) };
        self.put_counted(site, text.as_bytes()).map(|()| true)
    }

    /// Writes a string or bytes. A long one is cut to the length that `boundary` rounds to.
    pub(super) fn put_text(
        &mut self,
        site: Site,
        text: &[u8],
        boundary: impl FnOnce(usize) -> usize,
    ) -> Outcome<()> {
        if self.put_stand_in(site, text.len())? {
            return Ok(());
        }
        let len =
            if self.extent == Extent::Whole { text.len() } else { boundary(text.len().min(SMALL)) };
        self.is_whole &= len == text.len();
        self.put_counted(site, &text[..len])
    }

    fn put_counted(&mut self, site: Site, text: &[u8]) -> Outcome<()> {
        let start = self.bytes.len();
        self.put(text)?;
        self.texts.push((start..self.bytes.len(), site));
        Ok(())
    }

    /// Takes out an item that starts at `start` and has no parts.
    pub(super) fn truncate(&mut self, start: usize) {
        self.bytes.truncate(start);
        while self.texts.pop_if(|(text, _)| text.start >= start).is_some() {}
    }

    /// Puts a smaller `count` in the place of the length at `header`.
    pub(super) fn recount(&mut self, header: Range<usize>, count: usize) -> Outcome<()> {
        self.is_whole = false;
        let count = encode(&count)?;
        let saved = header.len() - count.len();
        let parts = self.parts.iter_mut().map(|part| &mut part.bytes);
        let ranges = parts.chain(self.texts.iter_mut().map(|(text, _)| text));
        for range in ranges.filter(|range| range.start >= header.end) {
            *range = range.start - saved..range.end - saved;
        }
        self.bytes.splice(header, count);
        Ok(())
    }

    /// Notes the field or item that was written from `start` on.
    pub(super) fn note_content(&mut self, role: Role, site: Site, start: usize) {
        let is_zero = self.bytes[start..].iter().all(|&byte| byte == 0);
        self.note(role, site, Form::content(is_zero), start);
    }

    /// Notes the part that was written from `start` on.
    pub(super) fn note(&mut self, role: Role, site: Site, form: Form, start: usize) {
        let key = site.key(form);
        let is_later = matches!(role, Role::Unnamed(1..));
        let is_new = self.keys.insert(key) | (is_later && self.keys.insert(site.key(Form::LATER)));
        if !is_new && self.expected.range((key, 0)..=(key, u64::MAX)).next().is_none() {
            return;
        }
        let content = (key, digest(&self.bytes[start..]));
        self.expected.remove(&content);
        if is_new {
            let (bytes, path) = (start..self.bytes.len(), self.path.clone());
            self.parts.push(Part { role, bytes, content, is_matched: false.into(), path });
        }
    }
}
