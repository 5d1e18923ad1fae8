//! Cutting the bytes of rows into the columns that the plan gives them.

use crate::plan::{Column, FieldColumns, Id, Plan};
use crate::walk::Walker;
use packline_codec::__backend::columns::{
    CopiedSource, Form, Node, NodeKind, Number, column_too_long,
};
use packline_codec::{Config, Decoder, Error, Result, fault};
use packline_columns::Goal;
use packline_wire::columns::take_varint;

/// Appends the batch of the `count` values of the type `row` that `rows` has, one after the other.
pub fn write_batch(
    plan: &Plan,
    row: Id,
    rows: &[u8],
    count: usize,
    (config, goal): (&Config, Goal),
    output: &mut Vec<u8>,
) -> Result<()> {
    let (mut nodes, walker) = (Vec::new(), Walker::new(plan, config, ()));
    Cutter { rest: rows, walker, config }.elements(&plan.columns(row), count, &mut nodes)?;
    check_text(&nodes)?;
    packline_columns::__backend::write_batch(&nodes, count, goal, output)
}

/// Cuts each of the `rows`, which must be exactly one value, into these `columns`.
pub fn cut_rows<'p>(
    plan: &'p Plan,
    columns: &[Column],
    rows: &mut dyn Iterator<Item = &'p [u8]>,
    config: &'p Config,
) -> Result<Vec<Node>> {
    let mut cutter = Cutter { rest: &[], walker: Walker::new(plan, config, ()), config };
    let mut nodes = Vec::new();
    for row in rows {
        cutter.rest = row;
        cutter.group(columns.iter(), &mut nodes)?;
        if !cutter.rest.is_empty() {
            return Err(not_rows());
        }
    }
    check_text(&nodes).map(|()| nodes)
}

/// Checks each column of text at once. No string starts inside a character, so each is then UTF-8.
fn check_text(nodes: &[Node]) -> Result<()> {
    nodes.iter().try_for_each(|node| match node.kind {
        NodeKind::Text => packline_wire::text::validate(&node.bytes).map(drop).ok_or_else(not_rows),
        _ => check_text(&node.children),
    })
}

struct Cutter<'p> {
    /// What is left of the rows.
    rest: &'p [u8],
    /// Finds the end of what stays row bytes.
    walker: Walker<'p, ()>,
    config: &'p Config,
}

impl<'p> Cutter<'p> {
    /// Adds `count` values to a group.
    fn elements(&mut self, columns: &[Column], count: usize, nodes: &mut Vec<Node>) -> Result<()> {
        if let [Column::Number(number @ Number { form: Form::Fixed, .. })] = *columns {
            let values = &mut Node::at(nodes, 0, NodeKind::Numbers(number)).values;
            return self.copy::<32>(count.saturating_mul(number.width.into()), values);
        }
        for _ in 0..count {
            let before = self.rest.len();
            self.group(columns.iter(), nodes)?;
            // Arrays of nothing have no bytes to cut, and may be very many.
            if self.rest.len() == before && nodes.iter().all(|node| node.size() == 0) {
                break;
            }
        }
        Ok(())
    }

    /// Adds one value to a group, and gives the number of its columns.
    fn group<'c>(
        &mut self,
        columns: impl Iterator<Item = &'c Column>,
        nodes: &mut Vec<Node>,
    ) -> Result<usize> {
        let mut index = 0;
        for column in columns {
            let node = match nodes.get_mut(index) {
                Some(node) => node,
                None => Node::at(nodes, index, kind_of(column)),
            };
            // Most columns are of these two kinds, which are not worth a call.
            match *column {
                Column::Number(number) => self.number(number, &mut node.values),
                Column::Text => self.text(node),
                _ => self.other(column, node),
            }?;
            index += 1;
        }
        Ok(index)
    }

    #[inline(always)]
    fn text(&mut self, node: &mut Node) -> Result<()> {
        let len = self.len()?;
        if len > 0 && matches!(self.rest, [0x80..0xc0, ..]) {
            return Err(not_rows());
        }
        self.copy::<32>(len, &mut node.bytes)?;
        push_count(node, len)
    }

    /// Appends the next `len` bytes. Up to `N` of them take one move of constant length.
    #[inline(always)]
    fn copy<const N: usize>(&mut self, len: usize, output: &mut Vec<u8>) -> Result<()> {
        let (start, chunk) = (output.len(), self.rest.first_chunk::<N>());
        let bytes = self.take(len)?;
        match chunk {
            Some(chunk) if len <= N => output.extend_from_slice(chunk),
            _ => output.extend_from_slice(bytes),
        }
        output.truncate(start + len);
        Ok(())
    }

    /// The plan bounds this recursion.
    #[inline(never)]
    fn other(&mut self, column: &Column, node: &mut Node) -> Result<()> {
        match *column {
            Column::Number(_) | Column::Text => unreachable!("`group` cuts these"),
            Column::Rows(id) => {
                let mut decoder = Decoder::new(CopiedSource::stored(self.rest), self.config);
                self.walker.node(&mut decoder, id)?;
                push_piece(node, self.take(decoder.position())?)
            }
            Column::WideVarint => {
                let last = self.rest.iter().position(|&byte| byte < 0x80).ok_or_else(not_rows)?;
                push_piece(node, self.take(last + 1)?)
            }
            Column::Sequence(ref elements) => {
                let count = self.len()?;
                push_count(node, count)?;
                self.elements(elements, count, &mut node.children)
            }
            Column::Array(len, ref elements) => {
                self.elements(elements, len as usize, &mut node.children)
            }
            Column::Versioned { version: own, ref slots, .. } => {
                let (version, fields) = self.tag(node)?;
                self.body(FieldColumns::at(slots, version), version > own, fields)
            }
            Column::Enum { is_open, ref variants, .. } => {
                let (tag, fields) = self.tag(node)?;
                let known = variants.binary_search_by_key(&tag, |variant| variant.0).ok();
                let columns = known.iter().flat_map(|&at| &variants[at].1);
                match is_open {
                    true => self.body(columns, known.is_none(), fields),
                    false => self.group(columns, fields).map(drop),
                }
            }
        }
    }

    /// Adds a tag or a version to `node`, and gives it with its group.
    #[inline(always)]
    fn tag<'n>(&mut self, node: &'n mut Node) -> Result<(u32, &'n mut Vec<Node>)> {
        let tag = self.varint(32)? as u32;
        node.values.extend(tag.to_le_bytes());
        Ok((tag, Node::variant(&mut node.children, tag)))
    }

    /// Adds the fields behind a length. If they are `newer` than the schema, the rest is one more column.
    fn body<'c>(
        &mut self,
        columns: impl Iterator<Item = &'c Column>,
        newer: bool,
        nodes: &mut Vec<Node>,
    ) -> Result<()> {
        let body = self.len().and_then(|len| self.take(len))?;
        let after = std::mem::replace(&mut self.rest, body);
        let known = self.group(columns, nodes)?;
        match std::mem::replace(&mut self.rest, after) {
            tail if newer => push_piece(Node::at(nodes, known, NodeKind::Rows), tail),
            [] => Ok(()),
            _ => Err(not_rows()),
        }
    }

    #[inline(always)]
    fn number(&mut self, Number { form, width, .. }: Number, values: &mut Vec<u8>) -> Result<()> {
        let number = match form {
            Form::Fixed => return self.copy::<8>(width.into(), values),
            Form::Unsigned => self.varint(8 * u32::from(width))?,
            Form::Signed => {
                self.varint(8 * u32::from(width)).map(|it| it >> 1 ^ (it & 1).wrapping_neg())?
            }
        };
        values.extend(number.to_le_bytes());
        values.truncate(values.len() - 8 + usize::from(width));
        Ok(())
    }

    #[inline(always)]
    fn varint(&mut self, bits: u32) -> Result<u64> {
        if let [small @ ..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok((*small).into());
        }
        take_varint(&mut self.rest, bits).ok_or_else(not_rows)
    }

    fn len(&mut self) -> Result<usize> {
        self.varint(64)?.try_into().map_err(|_| column_too_long())
    }

    fn take(&mut self, len: usize) -> Result<&'p [u8]> {
        self.rest.split_off(..len).ok_or_else(not_rows)
    }
}

fn kind_of(column: &Column) -> NodeKind {
    match *column {
        Column::Number(number) => NodeKind::Numbers(number),
        Column::Text => NodeKind::Text,
        Column::Rows(_) | Column::WideVarint => NodeKind::Rows,
        Column::Sequence(_) => NodeKind::Sequence,
        Column::Array(len, _) => NodeKind::Array(len),
        Column::Versioned { .. } => NodeKind::Versions,
        Column::Enum { is_open, .. } => NodeKind::Enum { open: is_open, tag_width: 4 },
    }
}

fn push_count(node: &mut Node, count: usize) -> Result<()> {
    node.values.extend(u32::try_from(count).map_err(|_| column_too_long())?.to_le_bytes());
    Ok(())
}

fn push_piece(node: &mut Node, bytes: &[u8]) -> Result<()> {
    node.bytes.extend_from_slice(bytes);
    push_count(node, bytes.len())
}

#[cold]
fn not_rows() -> Error {
    fault!(Invalid, "the bytes are not rows of the batch's type")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;

    #[test]
    fn each_string_must_be_text_by_itself() {
        let Schema { plan, .. } = &Schema::of::<Option<String>>();
        let (columns, config) = (plan.columns(plan.root), Config::new());
        for (rows, is_text) in [
            ([&b"\x01\x00"[..], b"\x01\x02\xc3\xa9"], true),
            ([b"\x01\x01\xc3", b"\x01\x01\xa9"], false),
            ([b"\x01\x01a", b"\x01\x01\xc3"], false),
        ] {
            let (bytes, settings) = (rows.concat(), (&config, Goal::Size));
            assert_eq!(
                write_batch(plan, plan.root, &bytes, 2, settings, &mut vec![]).is_ok(),
                is_text
            );
            assert_eq!(cut_rows(plan, &columns, &mut rows.into_iter(), &config).is_ok(), is_text);
        }
    }
}
