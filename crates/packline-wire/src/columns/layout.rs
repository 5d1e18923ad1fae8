//! The tree of a batch's columns, from their headers alone. `spec/columns.md` defines the bytes.

use super::counts::{Counts, total_before};
use super::{BLOCK, Form, Numbers, Run, take_varint};
use alloc::{boxed::Box, vec::Vec};

/// Why a batch's headers were refused, and the offset of the column at fault.
#[derive(Clone, Copy, Debug)]
pub struct Malformed(pub Flaw, pub usize);

/// What can be wrong with headers.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// The batch's head is invalid.
    Head,
    /// Groups lie too deep.
    Depth,
    /// The parts of a column do not fill its body.
    Parts,
    /// A column has this unknown kind.
    Kind(u8),
    /// Memory ran out.
    Memory,
}

type Result<T> = core::result::Result<T, Malformed>;

/// The first byte of each kind of column.
#[allow(missing_docs, reason = "the spec has these names")]
pub mod kind {
    pub const PADDING: u8 = 0;
    pub const ROWS: u8 = 1;
    pub const SEQUENCE: u8 = 2;
    pub const DICTIONARY: u8 = 3;
    pub const ARRAY: u8 = 4;
    pub const VERSIONED: u8 = 5;
    pub const ENUM: u8 = 6;
    pub const OPEN_ENUM: u8 = 7;
}

/// Columns that have equally many values.
#[derive(Clone, Debug, Default)]
pub struct Group<'a> {
    /// How many values each has.
    pub count: usize,
    /// Without any padding.
    pub columns: Vec<Column<'a>>,
}

impl<'a> Group<'a> {
    /// Whether its values take no bytes in a row, whatever their index.
    fn has_no_bytes(&self) -> bool {
        self.columns.iter().all(|column| {
            matches!(&column.kind, ColumnKind::Array(_, elements) if elements.has_no_bytes())
        })
    }

    /// Its values, if they are raw bytes.
    #[inline]
    pub fn bytes(&self) -> Option<&'a [u8]> {
        match &self.columns[..] {
            [] if self.count == 0 => Some(&[]),
            [Column { kind: ColumnKind::Numbers(Form::Fixed, numbers), .. }] => {
                numbers.raw().filter(|_| numbers.width() == 1)
            }
            _ => None,
        }
    }
}

/// A column whose parts are all there.
#[derive(Clone, Debug)]
pub struct Column<'a> {
    /// Where it starts in the batch's body.
    pub offset: usize,
    /// Where it ends.
    pub end: usize,
    /// Its place among all columns of the batch.
    pub id: usize,
    /// What it holds.
    pub kind: ColumnKind<'a>,
}

/// The parts of each kind of column.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the spec explains each")]
pub enum ColumnKind<'a> {
    Numbers(Form, Numbers<'a>),
    Rows(Counts<'a>, &'a [u8]),
    Sequence(Counts<'a>, Group<'a>),
    Dictionary(Box<Dictionary<'a>>),
    Array(usize, Group<'a>),
    Versioned(u32, Group<'a>),
    Enum { open: bool, tags: Run<'a>, variants: Vec<Variant<'a>> },
}

#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the spec explains each")]
pub struct Dictionary<'a> {
    pub expanded_len: u64,
    pub codes: Run<'a>,
    pub lengths: Counts<'a>,
    pub words: &'a [u8],
}

#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the spec explains each")]
pub struct Variant<'a> {
    pub tag: u32,
    pub totals: Run<'a>,
    pub fields: Group<'a>,
}

/// What follows a batch's head.
#[derive(Clone, Debug)]
pub enum Body<'a> {
    /// The bytes of its only row.
    Row(&'a [u8]),
    /// Its columns.
    Columns(Group<'a>),
}

/// A parsed batch.
#[derive(Clone, Debug)]
pub struct Layout<'a> {
    /// All that follows the batch's length. Offsets count from here.
    pub bytes: &'a [u8],
    /// The rows.
    pub body: Body<'a>,
    /// How many columns there are, at all depths.
    pub columns: usize,
    /// The values and the text that the batch stands for.
    pub weight: u64,
    /// The rows and elements that take no bytes.
    pub empty_elements: u64,
}

impl<'a> Layout<'a> {
    /// The weight that each byte of a batch pays for.
    pub const WEIGHT_PER_BYTE: u64 = 256;

    /// How deep groups may lie.
    pub const DEEPEST_GROUP: usize = 128;

    /// Parses what follows a batch's length, in time that does not depend on the rows.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let body = Body::Columns(Group::default());
        let (mut layout, mut rest) =
            (Self { bytes, body, columns: 0, weight: 0, empty_elements: 0 }, bytes);
        match take_varint(&mut rest, 64).filter(|head| head >> 33 == 0) {
            Some(0) if rest.is_empty() => {}
            Some(2) => layout.body = Body::Row(rest),
            Some(head) if head % 2 == 1 => {
                layout.body = Body::Columns(layout.elements(rest, (head / 2) as u32, 1)?);
            }
            _ => return Err(Malformed(Flaw::Head, 0)),
        }
        Ok(layout)
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        match &self.body {
            Body::Row(_) => 1,
            Body::Columns(group) => group.count,
        }
    }

    /// The weight that its bytes do not pay for.
    pub fn excess_weight(&self, has_allowance: bool) -> u64 {
        let paid = (self.bytes.len() as u64).saturating_mul(Self::WEIGHT_PER_BYTE);
        self.weight.saturating_sub(if has_allowance { paid } else { 0 })
    }

    /// Where `part`, which lies in the batch, starts.
    #[inline]
    pub fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr())
    }

    fn elements(&mut self, bytes: &'a [u8], count: u32, depth: usize) -> Result<Group<'a>> {
        let group = self.group(bytes, count, depth)?;
        if group.has_no_bytes() {
            self.empty_elements = self.empty_elements.saturating_add(count.into());
        }
        Ok(group)
    }

    fn group(&mut self, mut bytes: &'a [u8], count: u32, depth: usize) -> Result<Group<'a>> {
        if depth > Self::DEEPEST_GROUP {
            return Err(Malformed(Flaw::Depth, self.offset_of(bytes)));
        }
        let (mut columns, mut rest) = (Vec::new(), bytes);
        // Counting them first costs less than moving them as the vector grows.
        let kinds = core::iter::from_fn(|| {
            rest.split_off_first().filter(|_| take_sized(&mut rest).is_some())
        });
        let len = kinds.filter(|&&kind| kind != kind::PADDING).take(1024).count();
        columns
            .try_reserve_exact(len)
            .map_err(|_| Malformed(Flaw::Memory, self.offset_of(bytes)))?;
        while let [kind, rest @ ..] = bytes {
            let offset = self.offset_of(bytes);
            bytes = rest;
            let body = take_sized(&mut bytes).ok_or(Malformed(Flaw::Parts, offset))?;
            if *kind != kind::PADDING {
                let kind = self.column((*kind, offset), body, count, depth + 1)?;
                let kind = kind.filter(|_| count > 0).ok_or(Malformed(Flaw::Parts, offset))?;
                columns.try_reserve(1).map_err(|_| Malformed(Flaw::Memory, offset))?;
                columns.push(Column { offset, end: self.offset_of(bytes), id: self.columns, kind });
                self.columns += 1;
            }
        }
        Ok(Group { count: count as usize, columns })
    }

    /// `None` if the parts do not fit the body.
    fn column(
        &mut self,
        (kind, offset): (u8, usize),
        mut body: &'a [u8],
        count: u32,
        depth: usize,
    ) -> Result<Option<ColumnKind<'a>>> {
        let input = &mut body;
        Ok(match kind {
            0x10..=0x13 => self.numbers(Form::Fixed, kind, input, count),
            0x20..=0x23 => self.numbers(Form::Unsigned, kind, input, count),
            0x30..=0x33 => self.numbers(Form::Signed, kind, input, count),
            kind::ROWS => self.pieces(input, count).map(|it| ColumnKind::Rows(it, input)),
            kind::DICTIONARY => {
                self.dictionary(input, count).map(|it| ColumnKind::Dictionary(it.into()))
            }
            kind::SEQUENCE => {
                let Some((counts, total)) = self.counts(input, count) else { return Ok(None) };
                Some(ColumnKind::Sequence(counts, self.elements(input, total, depth)?))
            }
            kind::ARRAY | kind::VERSIONED => {
                self.weigh(count.into());
                let Some(number) = take_u32(input) else { return Ok(None) };
                match (kind, count.checked_mul(number)) {
                    (kind::VERSIONED, _) => {
                        Some(ColumnKind::Versioned(number, self.group(input, count, depth)?))
                    }
                    (_, Some(total)) => Some(ColumnKind::Array(
                        number as usize,
                        self.elements(input, total, depth)?,
                    )),
                    (_, None) => None,
                }
            }
            kind::ENUM | kind::OPEN_ENUM => {
                let Some(tags) = self.run(input, count) else { return Ok(None) };
                let open = kind == kind::OPEN_ENUM;
                self.variants(input, count, depth)?.map(|variants| ColumnKind::Enum {
                    open,
                    tags,
                    variants,
                })
            }
            _ => return Err(Malformed(Flaw::Kind(kind), offset)),
        })
    }

    fn weigh(&mut self, weight: u64) {
        self.weight = self.weight.saturating_add(weight);
    }

    fn numbers(
        &mut self,
        form: Form,
        kind: u8,
        input: &mut &'a [u8],
        count: u32,
    ) -> Option<ColumnKind<'a>> {
        let numbers = Numbers::take(input, count, 1 << (kind & 3)).filter(|_| input.is_empty())?;
        self.weigh(numbers.weight());
        Some(ColumnKind::Numbers(form, numbers))
    }

    fn run(&mut self, input: &mut &'a [u8], count: u32) -> Option<Run<'a>> {
        self.weigh(count.into());
        Run::take(input, count, 4)
    }

    /// The totals of `count` values, and the last of them.
    fn totals(&mut self, input: &mut &'a [u8], count: u32) -> Option<(Run<'a>, u32)> {
        let totals = self.run(input, count.div_ceil(BLOCK as u32))?;
        Some((totals, total_before(&totals, totals.count()) as u32))
    }

    fn counts(&mut self, input: &mut &'a [u8], count: u32) -> Option<(Counts<'a>, u32)> {
        let (counts, (totals, total)) = (self.run(input, count)?, self.totals(input, count)?);
        Some((Counts { counts, totals, total: total as usize }, total))
    }

    /// Counts whose total is the length of the rest.
    fn pieces(&mut self, input: &mut &'a [u8], count: u32) -> Option<Counts<'a>> {
        let (counts, total) = self.counts(input, count)?;
        (total as usize == input.len()).then_some(counts)
    }

    fn dictionary(&mut self, input: &mut &'a [u8], count: u32) -> Option<Dictionary<'a>> {
        let (words, expanded_len) =
            (take_u32(input).filter(|&it| it > 0)?, take_varint(input, 64)?);
        self.weigh(expanded_len);
        let (codes, lengths) = (self.run(input, count)?, self.pieces(input, words)?);
        Some(Dictionary { expanded_len, codes, lengths, words: input })
    }

    fn variants(
        &mut self,
        input: &mut &'a [u8],
        count: u32,
        depth: usize,
    ) -> Result<Option<Vec<Variant<'a>>>> {
        let mut variants: Vec<Variant<'a>> = Vec::new();
        while !input.is_empty() {
            let mut header = || {
                let tag =
                    take_u32(input).filter(|&tag| variants.last().is_none_or(|it| it.tag < tag))?;
                Some((tag, self.totals(input, count)?, take_sized(input)?))
            };
            let Some((tag, (totals, total), bytes)) = header() else { return Ok(None) };
            variants.try_reserve(1).map_err(|_| Malformed(Flaw::Memory, self.offset_of(bytes)))?;
            variants.push(Variant { tag, totals, fields: self.group(bytes, total, depth)? });
        }
        Ok(Some(variants))
    }
}

fn take_u32(input: &mut &[u8]) -> Option<u32> {
    take_varint(input, 32).map(|number| number as u32)
}

/// A length, and that many bytes.
fn take_sized<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = usize::try_from(take_varint(input, 64)?).ok()?;
    input.split_off(..len)
}
