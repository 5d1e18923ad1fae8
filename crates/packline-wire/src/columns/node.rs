//! The columns of a batch that is being built.

use super::{Number, count_each_block, sum_each_block};
use alloc::vec::Vec;

/// What a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `values` are the numbers.
    Numbers(Number),
    /// `values` are 32-bit lengths, and `bytes` the row bytes of each value.
    Rows,
    /// `values` are 32-bit lengths, and `bytes` the text, which is UTF-8.
    Text,
    /// `values` are 32-bit counts, and `children` have the elements.
    Sequence,
    /// `children` have this many elements for each value.
    Array(u32),
    /// `children` have the fields of this version.
    Versioned(u32),
    /// A struct whose version may differ from value to value. It is built as an open enum with the
    /// versions for tags, which has the same row bytes, and is written as one if several occur.
    Versions,
    /// `values` are the tags, and `children` are variants, by rising tag.
    #[allow(missing_docs, reason = "the names say it")]
    Enum { open: bool, tag_width: u8 },
    /// `children` have the fields of the values with this tag.
    Variant(u32),
}

impl NodeKind {
    /// The bytes of each of its `values`.
    #[inline]
    pub fn width(self) -> usize {
        match self {
            Self::Numbers(Number { width, .. }) | Self::Enum { tag_width: width, .. } => {
                width.into()
            }
            _ => 4,
        }
    }
}

/// A column that is being built. It comes to be when its first value does.
pub struct Node {
    /// Says what the other fields hold.
    pub kind: NodeKind,
    /// Little-endian numbers, one for each value.
    pub values: Vec<u8>,
    /// Bytes that `values` are the lengths of.
    pub bytes: Vec<u8>,
    /// The group inside it.
    pub children: Vec<Node>,
}

impl Node {
    /// The column at `index` of `group`, or a new one of this `kind` at its end.
    #[inline]
    pub fn at(group: &mut Vec<Self>, index: usize, kind: NodeKind) -> &mut Self {
        if index < group.len() { &mut group[index] } else { Self::insert(group, group.len(), kind) }
    }

    /// The columns of the variant with `tag`, among the `variants` of an enum.
    #[inline]
    pub fn variant(variants: &mut Vec<Self>, tag: u32) -> &mut Vec<Self> {
        match variants.binary_search_by_key(&tag, Self::tag) {
            Ok(index) => &mut variants[index].children,
            Err(index) => &mut Self::insert(variants, index, NodeKind::Variant(tag)).children,
        }
    }

    #[cold]
    fn insert(group: &mut Vec<Self>, index: usize, kind: NodeKind) -> &mut Self {
        let (values, bytes, children) = Default::default();
        group.insert_mut(index, Self { kind, values, bytes, children })
    }

    /// That of a variant.
    #[inline]
    pub fn tag(&self) -> u32 {
        if let NodeKind::Variant(tag) = self.kind { tag } else { 0 }
    }

    /// The bytes that it holds, at all depths.
    pub fn size(&self) -> usize {
        self.values.len() + self.bytes.len() + self.children.iter().map(Self::size).sum::<usize>()
    }

    /// Frees the memory that it does not use, at all depths.
    pub fn shrink(&mut self) {
        self.values.shrink_to_fit();
        self.bytes.shrink_to_fit();
        self.children.iter_mut().for_each(Self::shrink);
    }

    /// Leaves the first `count` values of a group, of which a failure may have left more in some columns.
    pub fn truncate(group: &mut [Self], count: usize) {
        for Self { kind, values, bytes, children } in group {
            values.truncate(count.saturating_mul(kind.width()));
            let total = || sum_each_block(values, &mut Vec::new()).unwrap_or(usize::MAX);
            match *kind {
                NodeKind::Numbers(_) => {}
                NodeKind::Rows | NodeKind::Text => bytes.truncate(total()),
                NodeKind::Sequence => Self::truncate(children, total()),
                NodeKind::Array(len) => {
                    Self::truncate(children, count.saturating_mul(len as usize))
                }
                NodeKind::Versioned(_) | NodeKind::Variant(_) => Self::truncate(children, count),
                NodeKind::Enum { .. } | NodeKind::Versions => {
                    for variant in children {
                        let count =
                            count_each_block(values, kind.width(), variant.tag(), &mut Vec::new());
                        Self::truncate(&mut variant.children, count.unwrap_or(usize::MAX));
                    }
                }
            }
        }
    }
}
