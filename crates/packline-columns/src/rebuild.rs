//! Rebuilding the bytes of a row from the columns. This is what a batch means, for any type.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use packline_codec::__backend::columns::Span;
use packline_codec::__backend::too_much_memory;
use packline_codec::{Error, Result, fault};
use packline_wire::columns::{
    Access, BLOCK, Body, Column, ColumnKind, Counts, Dictionary, Form, Group, Layout, Numbers,
    Offsets, Ranks, Run, Variant, put_varint,
};
use packline_wire::{Zigzag, varint};

/// Past this many spans, only copies get one. An error's offset is then that of an earlier column.
const MOST_SPANS: usize = 4096;

/// What is loaded of one column, so that neighbouring values do not sum their block again.
#[derive(Default)]
struct Cache {
    indices: Range<usize>,
    /// The first item of those indices, and their sums from there.
    start: usize,
    offsets: Offsets,
    /// Takes the place of both for an enum that is not an `Option`.
    ranks: Option<Box<Ranks>>,
    /// The length of a dictionary's values so far.
    expanded_len: u64,
}

/// Rebuilds rows of one batch. Offsets count from the batch's head.
pub struct Rebuilder<'l, 'a> {
    layout: &'l Layout<'a>,
    /// For each column, its place in `caches`, or 0.
    places: Vec<u32>,
    caches: Vec<Cache>,
    checks_dictionaries: bool,
    /// The most memory that a row may take.
    limit: usize,
    row: Vec<u8>,
    spans: Vec<Span>,
}

impl<'l, 'a> Rebuilder<'l, 'a> {
    /// For a reader of single rows, of values that may hold `max_alloc` bytes.
    pub fn new(layout: &'l Layout<'a>, max_alloc: usize) -> Self {
        // A row's bytes are rarely more than its value's memory, or the batch that it borrows from.
        let limit =
            max_alloc.saturating_add(layout.bytes.len().saturating_mul(16)).saturating_mul(2);
        let (places, caches, row, spans) = Default::default();
        Self {
            layout,
            places,
            caches,
            checks_dictionaries: false,
            limit: limit.saturating_add(1 << 18),
            row,
            spans,
        }
    }

    /// For a reader of all rows, who thereby checks all of the batch.
    pub fn whole(layout: &'l Layout<'a>, max_alloc: usize) -> Self {
        Self { checks_dictionaries: true, ..Self::new(layout, max_alloc) }
    }

    /// The bytes of the row at `index`, which must be below their number.
    pub fn row(&mut self, index: usize) -> Result<&[u8]> {
        match &self.layout.body {
            Body::Columns(group) => self.values(&group.columns, index),
            Body::Row(row) => {
                self.values(&[], 0)?;
                self.copy(row).map(|()| &self.row[..])
            }
        }
    }

    /// The bytes of value `index` of some `columns` of one group.
    pub fn values(&mut self, columns: &[Column<'a>], index: usize) -> Result<&[u8]> {
        self.row.clear();
        self.spans.clear();
        self.group(columns, index).map(|()| &self.row[..])
    }

    /// The bytes that were rebuilt last, and where they come from.
    pub fn last(&self) -> (&[u8], &[Span]) {
        (&self.row, &self.spans)
    }

    fn group(&mut self, columns: &[Column<'a>], index: usize) -> Result<()> {
        columns.iter().try_for_each(|column| {
            self.value(column, index).map_err(|error| error.at(column.offset))
        })
    }

    fn value(&mut self, column: &Column<'a>, index: usize) -> Result<()> {
        self.reserve(16)?;
        if self.spans.len() < MOST_SPANS {
            self.spans.push(Span { start: self.row.len(), copied: 0, offset: column.offset });
        }
        match &column.kind {
            ColumnKind::Numbers(form, numbers) => self.numbers(*form, numbers, index..index + 1),
            ColumnKind::Rows(counts, bytes) => {
                let range = self.range(column.id, counts, index, false)?;
                self.copy(&bytes[range])
            }
            ColumnKind::Sequence(counts, elements) => {
                let range = self.range(column.id, counts, index, false)?;
                put_varint(&mut self.row, range.len() as u64);
                self.elements(elements, range)
            }
            ColumnKind::Dictionary(dictionary) => self.word(column.id, dictionary, index),
            ColumnKind::Array(len, elements) => {
                self.elements(elements, index * len..(index + 1) * len)
            }
            ColumnKind::Versioned(version, fields) => {
                put_varint(&mut self.row, (*version).into());
                self.body(&fields.columns, index)
            }
            ColumnKind::Enum { open, tags, variants } => {
                let tag = tags.get(index) as u32;
                put_varint(&mut self.row, tag.into());
                let rank = self.rank(column.id, tags, variants, index, tag)?;
                let variant = variants.binary_search_by_key(&tag, |variant| variant.tag);
                let fields = variant.map_or(&[][..], |at| &variants[at].fields.columns);
                if *open { self.body(fields, rank) } else { self.group(fields, rank) }
            }
        }
    }

    fn elements(&mut self, group: &Group<'a>, mut indices: Range<usize>) -> Result<()> {
        match &group.columns[..] {
            [] => Ok(()),
            [Column { kind: ColumnKind::Numbers(form, numbers), .. }] => {
                match numbers.stored(indices.clone()) {
                    Some(raw) if *form == Form::Fixed => self.copy(raw),
                    _ => self.numbers(*form, numbers, indices),
                }
            }
            columns => indices.try_for_each(|index| self.group(columns, index)),
        }
    }

    fn numbers(&mut self, form: Form, numbers: &Numbers<'a>, indices: Range<usize>) -> Result<()> {
        let (start, width) = (self.row.len(), numbers.width());
        if form == Form::Fixed && indices.len() > 1 {
            self.reserve(indices.len().saturating_mul(width))?;
            self.row.resize(start + indices.len() * width, 0);
            numbers.unpack(indices.start, &mut self.row[start..]);
            return Ok(());
        }
        for number in indices.map(|index| numbers.get(index)) {
            self.reserve(16)?;
            let unused = 64 - 8 * width;
            match form {
                Form::Fixed => self.row.extend(number.to_le_bytes().into_iter().take(width)),
                Form::Unsigned => put_varint(&mut self.row, number),
                Form::Signed => {
                    put_varint(&mut self.row, ((number << unused) as i64 >> unused).zigzag() as u64)
                }
            }
        }
        Ok(())
    }

    fn word(&mut self, id: usize, dictionary: &Dictionary<'a>, index: usize) -> Result<()> {
        let (code, words) =
            (dictionary.codes.get(index) as usize, dictionary.lengths.counts.count());
        if code >= words {
            return Err(fault!(
                Invalid,
                "code {code} is not in a dictionary of {words}",
                code = code,
                words = words
            ));
        }
        let word = &dictionary.words
            [self.range(id, &dictionary.lengths, code, self.checks_dictionaries)?];
        let cache = self.cache(id);
        cache.expanded_len += word.len() as u64;
        if !dictionary.allows(cache.expanded_len) {
            return Err(fault!(Invalid, "a dictionary's strings are longer than it declares"));
        }
        put_varint(&mut self.row, word.len() as u64);
        self.copy(word)
    }

    /// Value `index` of `fields`, after its length.
    fn body(&mut self, fields: &[Column<'a>], index: usize) -> Result<()> {
        self.row.push(0);
        let (start, first_span) = (self.row.len(), self.spans.len());
        self.group(fields, index)?;
        let len = varint::Encoded::new((self.row.len() - start) as u128);
        if let [byte] = *len {
            self.row[start - 1] = byte;
        } else {
            self.reserve(len.len())?;
            self.row.splice(start - 1..start, len.iter().copied());
            self.spans[first_span..].iter_mut().for_each(|span| span.start += len.len() - 1);
        }
        Ok(())
    }

    /// Appends bytes of the batch, so that they can be borrowed from there.
    fn copy(&mut self, bytes: &'a [u8]) -> Result<()> {
        if !bytes.is_empty() {
            self.reserve(bytes.len())?;
            let offset = self.layout.offset_of(bytes);
            self.spans.push(Span { start: self.row.len(), copied: bytes.len(), offset });
            self.row.extend_from_slice(bytes);
        }
        Ok(())
    }

    /// Makes room for `more` bytes and a span.
    #[inline]
    fn reserve(&mut self, more: usize) -> Result<()> {
        if more > self.limit.saturating_sub(self.row.len() + size_of_val(&self.spans[..])) {
            return Err(too_much_memory(0));
        }
        self.row
            .try_reserve(more)
            .and(self.spans.try_reserve(1))
            .map_err(|_| Error::out_of_memory())
    }

    fn cache(&mut self, id: usize) -> &mut Cache {
        self.places.resize(self.layout.columns, 0);
        if self.places[id] == 0 {
            self.caches.push(Cache::default());
            self.places[id] = self.caches.len() as u32;
        }
        &mut self.caches[self.places[id] as usize - 1]
    }

    /// The range of count `index`. It loads that count's block, or `all` blocks.
    fn range(
        &mut self,
        id: usize,
        counts: &Counts<'a>,
        index: usize,
        all: bool,
    ) -> Result<Range<usize>> {
        let (cache, count) = (self.cache(id), counts.counts.count());
        if !cache.indices.contains(&index) {
            cache
                .load(counts, if all { 0..count } else { block_of(index, count) })
                .ok_or_else(wrong_total)?;
        }
        let range = cache.offsets.range(index - cache.indices.start);
        Ok(cache.start + range.start..cache.start + range.end)
    }

    /// How often `tag` occurs before `index`, if it is that of one of the `variants`.
    fn rank(
        &mut self,
        id: usize,
        tags: &Run<'a>,
        variants: &[Variant<'a>],
        index: usize,
        tag: u32,
    ) -> Result<usize> {
        if variants.is_empty() {
            return Ok(0);
        }
        let cache = self.cache(id);
        if !cache.indices.contains(&index) {
            let block = block_of(index, tags.count());
            // The tags of an `Option` are counts, which are summed faster than they are ranked.
            let is_option = matches!(variants, [some @ Variant { tag: 1, .. }] if cache.ranks.is_none()
                && cache.load(&some.counts(tags), block.clone()).is_some_and(|most| most <= 1));
            if !is_option {
                cache.indices = 0..0;
                let ranks = cache.ranks.get_or_insert_default();
                ranks
                    .load((tags, variants), &[], block.clone(), Access::Scan)
                    .ok_or_else(wrong_total)?;
                cache.indices = block;
            }
        }
        let index = index - cache.indices.start;
        Ok(match &cache.ranks {
            Some(ranks) => ranks.loaded(tag).start + ranks.rank(index),
            None => cache.start + cache.offsets.at(index),
        })
    }
}

impl Cache {
    /// Gives the largest count.
    fn load(&mut self, counts: &Counts<'_>, indices: Range<usize>) -> Option<u32> {
        self.indices = 0..0;
        let (items, largest) = counts.load(indices.clone(), &mut self.offsets)?;
        (self.indices, self.start) = (indices, items.start);
        Some(largest)
    }
}

fn block_of(index: usize, count: usize) -> Range<usize> {
    let start = index - index % BLOCK;
    start..start.saturating_add(BLOCK).min(count)
}

#[cold]
fn wrong_total() -> Error {
    fault!(Invalid, "a column's counts do not add up to its totals")
}
