//! From gathered columns to the bytes of a batch.

use crate::rebuild::Rebuilder;
use alloc::vec::Vec;
use packline_codec::__backend::columns::column_too_long;
use packline_codec::{Error, Result, fault};
use packline_wire::columns::{
    BLOCK, Class, Form, Layout, Node, NodeKind, Number, Packing, WordFinder, count_each_block,
    kind, put_varint, sum_each_block, transformed, weight_of, write_numbers, write_run,
};
use packline_wire::varint;

/// What a [`Builder`](crate::Builder) works for. Readers need not know it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The smallest batch, before compression and after. It is the default.
    #[default]
    Size,
    /// The fastest encoding: no dictionaries, no deltas, and floats as they are.
    Speed,
    /// The smallest batch after compression. It adds dictionaries of numbers, decimals and common
    /// divisors, which release 0.2 cannot read. Logs of columns use it.
    Storage,
}

/// The bytes of the length of what is longer than `LONGEST_MOVED`: a padded varint, so that it is never moved.
const LENGTH_ROOM: usize = 5;
const LONGEST_MOVED: usize = 16 << 10;

/// Appends the batch of `rows` rows in `nodes`, for a tool that has no type to gather them from.
pub fn write_batch(nodes: &[Node], rows: usize, goal: Goal, output: &mut Vec<u8>) -> Result<()> {
    Writer { goal, ..Writer::default() }.batch(nodes, rows, output).map(drop)
}

/// Writes batches, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) goal: Goal,
    words: WordFinder,
    totals: Vec<u8>,
    scratch: Vec<u8>,
    /// What a reader will find in the headers so far.
    weight: u64,
    empty_elements: u64,
    /// The groups around the one at hand.
    depth: usize,
}

impl Writer {
    /// Appends the batch of `rows` rows in `nodes`, and gives its elements that have no columns.
    /// After an error, `output` has a part of it.
    pub(crate) fn batch(
        &mut self,
        nodes: &[Node],
        rows: usize,
        output: &mut Vec<u8>,
    ) -> Result<u64> {
        u32::try_from(rows).map_err(|_| column_too_long())?;
        let room = 2 * LENGTH_ROOM + room_for(nodes);
        output.try_reserve(room).map_err(|_| Error::out_of_memory())?;
        (self.weight, self.empty_elements, self.depth) = (0, 0, 0);
        with_length(nodes.iter().map(Node::size).sum(), output, |output| {
            let start = output.len();
            put_varint(output, 2 * rows as u64 + u64::from(rows > 0));
            self.count_if_empty(nodes, rows);
            self.group(nodes, rows, output)?;
            if let Some(row) = (rows == 1).then(|| shorter_row(&output[start..])).flatten() {
                output.truncate(start);
                output.push(2);
                output.extend_from_slice(&row);
                return Ok(());
            }
            let paid = (output.len() - start) as u64;
            if let missing @ 1.. =
                self.weight.div_ceil(Layout::WEIGHT_PER_BYTE).saturating_sub(paid)
            {
                output.try_reserve(missing as usize + 16).map_err(|_| Error::out_of_memory())?;
                output.push(kind::PADDING);
                put_varint(output, missing);
                output.resize(output.len() + missing as usize, 0);
            }
            Ok(())
        })?;
        Ok(self.empty_elements)
    }

    fn count_if_empty(&mut self, nodes: &[Node], count: usize) {
        fn has_no_bytes(nodes: &[Node]) -> bool {
            nodes.iter().all(|node| match node.kind {
                NodeKind::Array(len) => len == 0 || has_no_bytes(&node.children),
                _ => false,
            })
        }
        self.empty_elements += if has_no_bytes(nodes) { count as u64 } else { 0 };
    }

    /// Runs `write` for a group one level deeper.
    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth == Layout::DEEPEST_GROUP {
            return Err(
                fault!(Unsupported, "the type's columns lie more than 128 deep"; "mark a field `#[packline(rows)]`"),
            );
        }
        self.depth += 1;
        write(self).map(|()| self.depth -= 1)
    }

    fn group(&mut self, nodes: &[Node], count: usize, output: &mut Vec<u8>) -> Result<()> {
        let mut nodes = nodes.iter().filter(|_| count > 0);
        self.nested(|this| nodes.try_for_each(|node| this.column(node, count, output)))
    }

    fn elements(&mut self, nodes: &[Node], count: usize, output: &mut Vec<u8>) -> Result<()> {
        self.count_if_empty(nodes, count);
        match nodes {
            [Node { kind: NodeKind::Numbers(BYTE), values, .. }] => self.raw_bytes(values, output),
            _ => self.group(nodes, count, output),
        }
    }

    /// The elements of a string, or of a sequence or array of bytes, which stay raw so that they can be borrowed.
    fn raw_bytes(&mut self, bytes: &[u8], output: &mut Vec<u8>) -> Result<()> {
        self.nested(|this| {
            if bytes.is_empty() { Ok(()) } else { this.numbers(BYTE, bytes, Packing::Raw, output) }
        })
    }

    fn numbers(
        &mut self,
        number: Number,
        values: &[u8],
        packing: Packing,
        output: &mut Vec<u8>,
    ) -> Result<()> {
        // Flags are packed to an eighth.
        let size = if number.class == Class::Bool { values.len() / 8 } else { values.len() };
        column((number.kind(), size), output, |output| {
            self.weight +=
                write_numbers(values, number.width.into(), packing, &mut self.scratch, output)
                    as u64;
            Ok(())
        })
    }

    fn column(&mut self, node: &Node, count: usize, output: &mut Vec<u8>) -> Result<()> {
        let Node { values, bytes, children, .. } = node;
        let mut versioned = |this: &mut Self, version: u32, fields| {
            column((kind::VERSIONED, node.size()), output, |output| {
                this.weight += count as u64;
                put_varint(output, version.into());
                this.group(fields, count, output)
            })
        };
        match node.kind {
            NodeKind::Versioned(version) => versioned(self, version, children),
            NodeKind::Versions if let Some(only) = self.only_variant(node, count) => {
                versioned(self, only.tag(), &only.children)
            }
            NodeKind::Numbers(number) if let Some(body) = self.transformed(node, 1) => {
                self.put_numbers(number, (&body, count), output)
            }
            NodeKind::Numbers(number) => self.numbers(number, values, self.packing(number), output),
            NodeKind::Rows => column((kind::ROWS, bytes.len()), output, |output| {
                self.counts(values, output).map(|_| output.extend_from_slice(bytes))
            }),
            NodeKind::Text => self.text(values, bytes, output),
            NodeKind::Sequence => column((kind::SEQUENCE, node.size()), output, |output| {
                let total = self.counts(values, output)?;
                self.elements(children, total, output)
            }),
            NodeKind::Array(len) => column((kind::ARRAY, node.size()), output, |output| {
                self.weight += count as u64;
                put_varint(output, len.into());
                let total = (count as u32).checked_mul(len).ok_or_else(column_too_long)?;
                match &children[..] {
                    [only @ Node { kind: NodeKind::Numbers(number), .. }]
                        if let Some(body) = self.transformed(only, len as usize) =>
                    {
                        self.nested(|this| {
                            this.put_numbers(*number, (&body, total as usize), output)
                        })
                    }
                    _ => self.elements(children, total as usize, output),
                }
            }),
            NodeKind::Enum { open: false, .. } => {
                column((kind::ENUM, node.size()), output, |output| self.variants(node, output))
            }
            NodeKind::Enum { .. } | NodeKind::Versions => {
                column((kind::OPEN_ENUM, node.size()), output, |output| self.variants(node, output))
            }
            NodeKind::Variant(_) => self.group(children, count, output),
        }
    }

    /// The variant that all `count` values have.
    fn only_variant<'n>(&mut self, node: &'n Node, count: usize) -> Option<&'n Node> {
        let first = u32::from_le_bytes(*node.values.first_chunk()?);
        let variant = node.children.iter().find(|variant| variant.tag() == first);
        variant
            .filter(|_| count_each_block(&node.values, 4, first, &mut self.totals) == Some(count))
    }

    /// The body that `Goal::Storage` gives a column of numbers, which come in arrays of `len`.
    fn transformed(&self, node: &Node, len: usize) -> Option<Vec<u8>> {
        let NodeKind::Numbers(number) = node.kind else { return None };
        (self.goal == Goal::Storage).then(|| transformed(&node.values, number, len))?
    }

    fn put_numbers(
        &mut self,
        number: Number,
        (body, count): (&[u8], usize),
        output: &mut Vec<u8>,
    ) -> Result<()> {
        self.weight += weight_of(body, count) as u64;
        column((number.kind(), body.len()), output, |output| {
            output.extend_from_slice(body);
            Ok(())
        })
    }

    fn packing(&self, number: Number) -> Packing {
        let is_for_size = self.goal != Goal::Speed;
        match number.class {
            Class::Float if is_for_size => Packing::Bits,
            Class::Float | Class::Fixed => Packing::Raw,
            class => Packing::Integers { signed: class == Class::Signed, deltas: is_for_size },
        }
    }

    /// Gives their total.
    fn counts(&mut self, counts: &[u8], output: &mut Vec<u8>) -> Result<usize> {
        let total = sum_each_block(counts, &mut self.totals);
        let total = total.filter(|&total| total < u32::MAX as usize).ok_or_else(column_too_long)?;
        self.weight += (counts.len() / 4 + self.totals.len() / 4) as u64;
        write_run(counts, 4, output);
        write_run(&self.totals, 4, output);
        Ok(total)
    }

    fn text(&mut self, lengths: &[u8], text: &[u8], output: &mut Vec<u8>) -> Result<()> {
        if !(self.goal != Goal::Speed && self.words.build(lengths, text)) {
            return column((kind::SEQUENCE, text.len()), output, |output| {
                self.counts(lengths, output)?;
                self.raw_bytes(text, output)
            });
        }
        column((kind::DICTIONARY, lengths.len() / 8), output, |output| {
            let mut word_lengths = core::mem::take(&mut self.scratch);
            word_lengths.clear();
            word_lengths
                .extend(self.words.words(text).flat_map(|it| (it.len() as u32).to_le_bytes()));
            self.weight += (text.len() + lengths.len() / 4) as u64;
            put_varint(output, word_lengths.len() as u64 / 4);
            put_varint(output, text.len() as u64);
            write_run(self.words.codes(), 2, output);
            self.counts(&word_lengths, output)?;
            self.words.words(text).for_each(|word| output.extend_from_slice(word));
            self.scratch = word_lengths;
            Ok(())
        })
    }

    fn variants(&mut self, node: &Node, output: &mut Vec<u8>) -> Result<()> {
        let (tags, width) = (&node.values, node.kind.width());
        self.weight += (tags.len() / width) as u64;
        write_run(tags, width, output);
        for variant in node.children.iter().filter(|variant| !variant.children.is_empty()) {
            let count = count_each_block(tags, width, variant.tag(), &mut self.totals);
            if let count @ 1.. = count.ok_or_else(column_too_long)? {
                self.weight += (tags.len() / width).div_ceil(BLOCK) as u64;
                put_varint(output, variant.tag().into());
                write_run(&self.totals, 4, output);
                with_length(variant.size(), output, |output| self.column(variant, count, output))?;
            }
        }
        Ok(())
    }
}

const BYTE: Number = Number { form: Form::Fixed, width: 1, class: Class::Byte };

/// Appends a column of this kind, whose `body` has about `size` bytes.
fn column(
    (kind, size): (u8, usize),
    output: &mut Vec<u8>,
    body: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    output.push(kind);
    with_length(size, output, body)
}

/// Appends the length of what `write` appends, and then that. A good guess of its `size` spares moving it.
fn with_length(
    size: usize,
    output: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let start = output.len();
    output.extend([0; LENGTH_ROOM]);
    let room = match size {
        ..0x80 => 1,
        0x80..LONGEST_MOVED => 2,
        _ => LENGTH_ROOM,
    };
    output.truncate(start + room);
    write(output).map(|()| put_length(output, start..start + room))
}

/// Puts the length of what follows `room` there.
fn put_length(output: &mut Vec<u8>, room: core::ops::Range<usize>) {
    let (end, len) = (output.len(), output.len() - room.end);
    let shortest = varint::Encoded::new(len as u128);
    let width = if len > LONGEST_MOVED { shortest.len().max(LENGTH_ROOM) } else { shortest.len() };
    if width != room.len() {
        output.resize(end.max(room.start + width + len), 0);
        output.copy_within(room.end..end, room.start + width);
        output.truncate(room.start + width + len);
    }
    for (index, byte) in output[room.start..][..width].iter_mut().enumerate() {
        *byte = shortest.get(index).unwrap_or(&0) | if index + 1 < width { 0x80 } else { 0 };
    }
}

/// The bytes of the only row of a `batch`, if they are fewer than those of its columns.
fn shorter_row(batch: &[u8]) -> Option<Vec<u8>> {
    // Headers matter only in a small batch, and rebuilding a large row would take long.
    let layout = Layout::parse(batch).ok().filter(|_| batch.len() <= LONGEST_MOVED)?;
    let mut rebuilder = Rebuilder::whole(&layout, batch.len());
    rebuilder.row(0).ok().filter(|row| row.len() < batch.len() - 1).map(<[u8]>::to_vec)
}

/// About the most that `nodes` take.
fn room_for(nodes: &[Node]) -> usize {
    let each = |Node { values, bytes, children, .. }: &Node| {
        48 + values.len() + values.len() / 64 + bytes.len() + room_for(children)
    };
    nodes.iter().map(each).sum()
}
