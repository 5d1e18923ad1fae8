//! From gathered columns to the bytes of a batch.

use crate::rebuild::Rebuilder;
use alloc::vec::Vec;
use packline_codec::__backend::columns::{Node, NodeKind, column_too_long};
use packline_codec::{Error, Result, fault};
use packline_wire::columns::{
    Class, Form, Layout, Number, Packing, WordFinder, count_each_block, kind, put_varint,
    sum_each_block, write_numbers, write_run,
};
use packline_wire::varint;

/// What a [`Builder`](crate::Builder) works for. Every reader takes both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The smallest batch, before compression and after. It is the default.
    #[default]
    Size,
    /// The fastest encoding: no dictionaries, no deltas, and floats as they are.
    Speed,
}

/// The room that a length gets before it is known. What is long keeps it all, as a padded varint,
/// and so is never moved.
const LENGTH_ROOM: usize = 5;
const LONGEST_MOVED: usize = 16 << 10;

/// Appends the batch of `rows` rows in `nodes`, for a tool that has no type to gather them from.
pub fn write_batch(nodes: &[Node], rows: usize, output: &mut Vec<u8>) -> Result<()> {
    Writer::default().batch(nodes, rows, output).map(drop)
}

/// Writes batches, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) goal: Goal,
    dictionary: WordFinder,
    totals: Vec<u8>,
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
        output
            .try_reserve(2 * LENGTH_ROOM + room_for(nodes))
            .map_err(|_| Error::out_of_memory())?;
        with_length(output, |output| {
            let start = output.len();
            put_varint(output, 2 * rows as u64 + u64::from(rows > 0));
            self.group(nodes, rows, output)?;

            // The reader's own parser says what the reader will charge.
            let layout = Layout::parse(&output[start..]).map_err(|_| too_deep())?;
            let Layout { weight, empty_elements, .. } = layout;
            if let Some(row) = shorter_row(&layout) {
                output.truncate(start);
                output.push(2);
                output.extend_from_slice(&row);
                return Ok(empty_elements);
            }
            let paid = (output.len() - start) as u64;
            if let missing @ 1.. = weight.div_ceil(Layout::WEIGHT_PER_BYTE).saturating_sub(paid) {
                output.try_reserve(missing as usize + 16).map_err(|_| Error::out_of_memory())?;
                output.push(kind::PADDING);
                put_varint(output, missing);
                output.resize(output.len() + missing as usize, 0);
            }
            Ok(empty_elements)
        })
    }

    fn group(&mut self, nodes: &[Node], count: usize, output: &mut Vec<u8>) -> Result<()> {
        nodes.iter().filter(|_| count > 0).try_for_each(|node| self.column(node, count, output))
    }

    fn elements(&mut self, nodes: &[Node], count: usize, output: &mut Vec<u8>) -> Result<()> {
        match nodes {
            [Node { kind: NodeKind::Numbers(BYTE), values, .. }] => raw_bytes(values, output),
            _ => self.group(nodes, count, output),
        }
    }

    fn column(&mut self, node: &Node, count: usize, output: &mut Vec<u8>) -> Result<()> {
        let Node { values, bytes, children, .. } = node;
        match node.kind {
            NodeKind::Numbers(number) => numbers(number, values, self.packing(number), output),
            NodeKind::Rows => {
                column(kind::ROWS, output, |output| self.pieces(values, bytes, output))
            }
            NodeKind::Text => self.text(values, bytes, output),
            NodeKind::Sequence => column(kind::SEQUENCE, output, |output| {
                let total = self.counts(values, output)?;
                self.elements(children, total, output)
            }),
            NodeKind::Array(len) => column(kind::ARRAY, output, |output| {
                put_varint(output, len.into());
                let total = (count as u32).checked_mul(len).ok_or_else(column_too_long)?;
                self.elements(children, total as usize, output)
            }),
            NodeKind::Versioned(version) => column(kind::VERSIONED, output, |output| {
                put_varint(output, version.into());
                self.group(children, count, output)
            }),
            NodeKind::Enum { open, tag_width } => {
                let kind = if open { kind::OPEN_ENUM } else { kind::ENUM };
                column(kind, output, |output| self.variants(node, tag_width.into(), output))
            }
            NodeKind::Variant(_) => self.group(children, count, output),
        }
    }

    fn packing(&self, number: Number) -> Packing {
        let is_for_size = self.goal == Goal::Size;
        match number.class {
            Class::Float if is_for_size => Packing::Bits,
            Class::Float | Class::Fixed => Packing::Raw,
            class => Packing::Integers { signed: class == Class::Signed, deltas: is_for_size },
        }
    }

    /// Gives their total.
    fn counts(&mut self, counts: &[u8], output: &mut Vec<u8>) -> Result<usize> {
        let total = sum_each_block(counts, &mut self.totals);
        // That is also what a count became that did not fit.
        let total = total.filter(|&total| total < u32::MAX as usize).ok_or_else(column_too_long)?;
        write_run(counts, 4, output);
        write_run(&self.totals, 4, output);
        Ok(total)
    }

    fn pieces(&mut self, lengths: &[u8], bytes: &[u8], output: &mut Vec<u8>) -> Result<()> {
        self.counts(lengths, output).map(|_| output.extend_from_slice(bytes))
    }

    fn text(&mut self, lengths: &[u8], text: &[u8], output: &mut Vec<u8>) -> Result<()> {
        if !(self.goal == Goal::Size && self.dictionary.build(lengths, text)) {
            return column(kind::SEQUENCE, output, |output| {
                self.counts(lengths, output)?;
                raw_bytes(text, output)
            });
        }
        column(kind::DICTIONARY, output, |output| {
            let words = self.dictionary.words(text);
            put_varint(output, words.len() as u64);
            put_varint(output, text.len() as u64);
            write_run(self.dictionary.codes(), 2, output);
            let lengths: Vec<_> =
                words.flat_map(|word| (word.len() as u32).to_le_bytes()).collect();
            self.counts(&lengths, output)?;
            self.dictionary.words(text).for_each(|word| output.extend_from_slice(word));
            Ok(())
        })
    }

    fn variants(&mut self, node: &Node, tag_width: usize, output: &mut Vec<u8>) -> Result<()> {
        write_run(&node.values, tag_width, output);
        let with_columns = node.children.iter().filter(|variant| !variant.children.is_empty());
        let mut variants: Vec<_> = with_columns.map(|variant| (tag_of(variant), variant)).collect();
        variants.sort_unstable_by_key(|&(tag, _)| tag);
        for (tag, variant) in variants {
            let count = count_each_block(&node.values, tag_width, tag, &mut self.totals);
            if let count @ 1.. = count.ok_or_else(column_too_long)? {
                put_varint(output, tag.into());
                write_run(&self.totals, 4, output);
                with_length(output, |output| self.column(variant, count, output))?;
            }
        }
        Ok(())
    }
}

const BYTE: Number = Number { form: Form::Fixed, width: 1, class: Class::Byte };

fn tag_of(variant: &Node) -> u32 {
    if let NodeKind::Variant(tag) = variant.kind { tag } else { 0 }
}

/// The elements of a string, or of a sequence or array of bytes, which stay raw so that they can be borrowed.
fn raw_bytes(bytes: &[u8], output: &mut Vec<u8>) -> Result<()> {
    if bytes.is_empty() { Ok(()) } else { numbers(BYTE, bytes, Packing::Raw, output) }
}

fn numbers(number: Number, values: &[u8], packing: Packing, output: &mut Vec<u8>) -> Result<()> {
    column(number.kind(), output, |output| {
        write_numbers(values, number.width.into(), packing, output);
        Ok(())
    })
}

fn column(
    kind: u8,
    output: &mut Vec<u8>,
    body: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    output.push(kind);
    with_length(output, body)
}

/// Appends the length of what `write` appends, and then that.
fn with_length<T>(
    output: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<T>,
) -> Result<T> {
    let start = output.len();
    output.extend([0; LENGTH_ROOM]);
    let value = write(output)?;
    let len = output.len() - start - LENGTH_ROOM;
    let shortest = varint::Encoded::new(len as u128);
    if len <= LONGEST_MOVED || shortest.len() > LENGTH_ROOM {
        output.splice(start..start + LENGTH_ROOM, shortest.iter().copied());
    } else {
        let room = &mut output[start..start + LENGTH_ROOM];
        room[..shortest.len()].copy_from_slice(&shortest);
        room[..LENGTH_ROOM - 1].iter_mut().for_each(|byte| *byte |= 0x80);
    }
    Ok(value)
}

/// The bytes of a batch's only row, if they are fewer than those of its columns.
fn shorter_row(layout: &Layout<'_>) -> Option<Vec<u8>> {
    // Headers matter only in a small batch, and rebuilding a large row would take long.
    if layout.rows() != 1 || layout.bytes.len() > LONGEST_MOVED {
        return None;
    }
    let mut rebuilder = Rebuilder::whole(layout, layout.bytes.len());
    rebuilder.row(0).ok().filter(|row| row.len() < layout.bytes.len() - 1).map(<[u8]>::to_vec)
}

/// About the most that `nodes` take.
fn room_for(nodes: &[Node]) -> usize {
    let each = |node: &Node| {
        48 + node.values.len()
            + node.values.len() / 64
            + node.bytes.len()
            + room_for(&node.children)
    };
    nodes.iter().map(each).sum()
}

/// Leaves the first `count` values of a group, of which a failure may have left more in some columns.
pub(crate) fn truncate(nodes: &mut [Node], count: usize) {
    for Node { kind, values, bytes, children } in nodes {
        let width = match *kind {
            NodeKind::Numbers(Number { width, .. }) | NodeKind::Enum { tag_width: width, .. } => {
                width
            }
            _ => 4,
        };
        values.truncate(count * usize::from(width));
        let total = || sum_each_block(values, &mut Vec::new()).unwrap_or(usize::MAX / 8);
        match *kind {
            NodeKind::Numbers(_) => {}
            NodeKind::Rows | NodeKind::Text => bytes.truncate(total()),
            NodeKind::Sequence => truncate(children, total()),
            NodeKind::Array(len) => truncate(children, count.saturating_mul(len as usize)),
            NodeKind::Versioned(_) | NodeKind::Variant(_) => truncate(children, count),
            NodeKind::Enum { .. } => children.iter_mut().for_each(|variant| {
                let count =
                    count_each_block(values, width.into(), tag_of(variant), &mut Vec::new());
                truncate(&mut variant.children, count.unwrap_or(usize::MAX / 8));
            }),
        }
    }
}

#[cold]
fn too_deep() -> Error {
    fault!(Unsupported, "the type's columns lie more than 128 deep"; "mark a field `#[packline(rows)]`")
}
