//! What rows would take as row bytes, from their columns alone.

use super::{Form, Layout, Node, NodeKind};

/// The bytes of `value` as a varint.
#[inline]
fn varint_len(value: u64) -> usize {
    (70 - (value | 1).leading_zeros() as usize) / 7
}

/// No fewer bytes than the lengths of `count` bodies take, which have `len` bytes in all.
#[inline]
fn lengths_len(count: usize, len: usize) -> usize {
    count + (len / 128).min(count.saturating_mul(4))
}

/// Measures the last rows of a tree of nodes.
#[derive(Default)]
pub struct Measure {
    /// Their elements that take no bytes.
    pub empty_elements: usize,
    /// Whether their groups lie deeper than a batch allows.
    pub is_too_deep: bool,
}

impl Measure {
    /// The bytes of the last `count` rows of `nodes`. It may count a few too many for long bodies.
    pub fn rows(&mut self, nodes: &[Node], count: usize) -> usize {
        self.elements(nodes, count, 1)
    }

    fn elements(&mut self, nodes: &[Node], count: usize, depth: usize) -> usize {
        let len = self.group(nodes, count, depth);
        if len == 0 {
            self.empty_elements = self.empty_elements.saturating_add(count);
        }
        len
    }

    fn group(&mut self, nodes: &[Node], count: usize, depth: usize) -> usize {
        // The bytes of a string are one more group.
        self.is_too_deep |= depth >= Layout::DEEPEST_GROUP;
        if count == 0 {
            0
        } else {
            nodes.iter().map(|node| self.column(node, count, depth + 1)).sum()
        }
    }

    #[inline]
    fn column(&mut self, node: &Node, count: usize, depth: usize) -> usize {
        let Node { kind, values, children, .. } = node;
        let width = kind.width();
        let added = &values[values.len().saturating_sub(count.saturating_mul(width))..];
        let numbers = || added.chunks_exact(width).map(number);
        match *kind {
            NodeKind::Numbers(number) => match number.form {
                Form::Fixed => added.len(),
                Form::Unsigned => numbers().map(varint_len).sum(),
                Form::Signed => numbers().map(|it| varint_len(zigzag(it, width))).sum(),
            },
            NodeKind::Rows => numbers().sum::<u64>() as usize,
            NodeKind::Text => numbers().map(|len| varint_len(len) + len as usize).sum(),
            NodeKind::Sequence => {
                let (heads, total) =
                    numbers().fold((0, 0), |sums, it| (sums.0 + varint_len(it), sums.1 + it));
                heads + self.elements(children, total as usize, depth)
            }
            NodeKind::Array(len) => {
                self.elements(children, count.saturating_mul(len as usize), depth)
            }
            NodeKind::Versioned(version) => {
                let len = self.group(children, count, depth);
                count * varint_len(version.into()) + lengths_len(count, len) + len
            }
            NodeKind::Enum { .. } | NodeKind::Versions => {
                let mut len = 0;
                for variant in children {
                    let count = numbers().filter(|&tag| tag == u64::from(variant.tag())).count();
                    len += self.group(&variant.children, count, depth);
                }
                let has_bodies = !matches!(kind, NodeKind::Enum { open: false, .. });
                numbers().map(varint_len).sum::<usize>()
                    + len
                    + if has_bodies { lengths_len(count, len) } else { 0 }
            }
            NodeKind::Variant(_) => self.group(children, count, depth),
        }
    }
}

#[inline]
fn number(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.first_chunk().map_or(0, |&word| u64::from_le_bytes(word)),
    }
}

/// Of a two's complement number of `width` bytes.
#[inline]
fn zigzag(number: u64, width: usize) -> u64 {
    let unused = 64 - 8 * width;
    crate::Zigzag::zigzag((number << unused) as i64 >> unused) as u64
}
