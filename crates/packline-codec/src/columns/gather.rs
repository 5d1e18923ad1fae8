//! The columns of a batch that is being built.

use crate::encode::Counter;
use crate::{Encoder, Error, Result, Sink};
use alloc::vec::Vec;
use packline_wire::columns::{Number, append_pieces, append_values};
use packline_wire::{Store, Writer};

/// Some rows, or one field of each. Each column goes through them once.
pub trait Rows<'r, T: ?Sized + 'r>: ExactSizeIterator<Item = &'r T> + Clone {}

impl<'r, T: ?Sized + 'r, I: ExactSizeIterator<Item = &'r T> + Clone> Rows<'r, T> for I {}

/// What a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `values` are the numbers.
    Numbers(Number),
    /// `values` are 32-bit lengths, and `bytes` the row bytes of each value.
    Rows,
    /// `values` are 32-bit lengths, and `bytes` the text.
    Text,
    /// `values` are 32-bit counts, and `children` have the elements.
    Sequence,
    /// `children` have this many elements for each value.
    Array(u32),
    /// `children` have the fields of this version.
    Versioned(u32),
    /// `values` are the tags, and `children` are variants.
    #[allow(missing_docs, reason = "the names say it")]
    Enum { open: bool, tag_width: u8 },
    /// `children` have the fields of the values with this tag.
    Variant(u32),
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
    fn new(kind: NodeKind) -> Self {
        Self { kind, values: Vec::new(), bytes: Vec::new(), children: Vec::new() }
    }
}

/// Hands out the columns of one group, in order.
pub struct Gather<'a> {
    nodes: &'a mut Vec<Node>,
    next: usize,
    /// Keeps the limits. Nothing is written to it.
    encoder: &'a mut Encoder<Counter<false>>,
}

/// How many rows go through all their columns at a time, so that they stay in the first cache.
pub(super) const CHUNK: usize = 64;

impl<'a> Gather<'a> {
    /// Runs `gather` on the group `nodes`, one level inside what `encoder` is writing.
    pub fn run<T, S: Sink>(
        nodes: &mut Vec<Node>,
        encoder: &mut Encoder<S>,
        rows: &[T],
        gather: impl Fn(&[T], &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut inner = encoder.with_sink(Counter::default());
        inner.check_stack()?;
        Gather { nodes, next: 0, encoder: &mut inner }
            .nested(size_of::<T>(), |columns| columns.repeat(rows.chunks(CHUNK), gather))?;
        encoder.limits = inner.limits;
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, kind: NodeKind) -> (&mut Vec<u8>, &mut Vec<u8>, Gather<'_>) {
        #[cold]
        #[inline(never)]
        fn add(nodes: &mut Vec<Node>, kind: NodeKind) -> &mut Node {
            nodes.push_mut(Node::new(kind))
        }
        let index = self.next;
        self.next += 1;
        let node =
            if index < self.nodes.len() { &mut self.nodes[index] } else { add(self.nodes, kind) };
        let children = Gather { nodes: &mut node.children, next: 0, encoder: self.encoder };
        (&mut node.values, &mut node.bytes, children)
    }

    /// Has `gather` append each of `items` to the same columns.
    #[inline(always)]
    pub fn repeat<I>(
        &mut self,
        items: impl Iterator<Item = I>,
        mut gather: impl FnMut(I, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let first = self.next;
        for item in items {
            self.next = first;
            gather(item, self)?;
        }
        Ok(())
    }

    /// Runs `gather` one level deeper, for items that take `size` bytes of memory.
    #[inline(always)]
    pub(super) fn nested(
        &mut self,
        _size: usize,
        gather: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.encoder.limits.enter()?;
        gather(self)?;
        self.encoder.limits.leave();
        Ok(())
    }

    /// Appends to a column of numbers.
    #[inline(always)]
    pub(super) fn numbers<const WIDTH: usize>(
        &mut self,
        number: Number,
        values: impl ExactSizeIterator<Item = [u8; WIDTH]>,
    ) -> Result<()> {
        append_values(self.open(NodeKind::Numbers(number)).0, values)
            .ok_or_else(Error::out_of_memory)
    }

    /// As `numbers`, for runs of them in their little-endian form.
    #[inline(always)]
    pub(super) fn number_runs<'r>(
        &mut self,
        number: Number,
        runs: impl Iterator<Item = &'r [u8]>,
    ) -> Result<()> {
        append_pieces(self.open(NodeKind::Numbers(number)).0, runs).ok_or_else(Error::out_of_memory)
    }

    /// Appends to a column of strings.
    #[inline(always)]
    pub(crate) fn text<'r>(&mut self, rows: impl Rows<'r, str>) -> Result<()> {
        let (lengths, bytes, _) = self.open(NodeKind::Text);
        let start = lengths.len();
        lengths.try_reserve(4 * rows.len()).map_err(|_| Error::out_of_memory())?;
        lengths.resize(start + 4 * rows.len(), 0);
        let pieces = rows.zip(lengths[start..].as_chunks_mut().0).map(|(text, len)| {
            *len = (text.len() as u32).to_le_bytes();
            text.as_bytes()
        });
        append_pieces(bytes, pieces).ok_or_else(Error::out_of_memory)?;
        // If the total fits, so did each length.
        if bytes.len() < u32::MAX as usize { Ok(()) } else { Err(column_too_long()) }
    }

    /// Appends `counts` to a sequence, and has `gather` append their elements of `size` bytes.
    #[inline(always)]
    pub(super) fn sequence(
        &mut self,
        counts: impl ExactSizeIterator<Item = usize>,
        size: usize,
        gather: impl FnOnce(&mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let (values, _, mut elements) = self.open(NodeKind::Sequence);
        append_counts(values, counts)?;
        elements.nested(size, gather)
    }

    /// The columns of the elements of arrays of `len`.
    #[inline(always)]
    pub(super) fn array(&mut self, len: u32) -> Gather<'_> {
        self.open(NodeKind::Array(len)).2
    }

    /// The columns of the fields of a versioned struct.
    #[inline(always)]
    pub fn versioned(&mut self, version: u32) -> Gather<'_> {
        self.open(NodeKind::Versioned(version)).2
    }

    /// Appends the `tags` of an enum, which take a byte each if they are all `SMALL`. Reach the
    /// columns of its variants through the result.
    #[inline(always)]
    pub fn tags<const SMALL: bool>(
        &mut self,
        open: bool,
        tags: impl ExactSizeIterator<Item = u32>,
    ) -> Result<Gather<'_>> {
        let (values, _, variants) =
            self.open(NodeKind::Enum { open, tag_width: if SMALL { 1 } else { 4 } });
        match SMALL {
            true => append_values(values, tags.map(|tag| [tag as u8])),
            false => append_values(values, tags.map(u32::to_le_bytes)),
        }
        .ok_or_else(Error::out_of_memory)?;
        Ok(variants)
    }

    /// The columns of the variant with `tag`, which is at `index` of those that have fields.
    #[inline(always)]
    pub(super) fn variant(&mut self, index: usize, tag: u32) -> Gather<'_> {
        #[cold]
        #[inline(never)]
        fn add_up_to(nodes: &mut Vec<Node>, index: usize) {
            nodes.resize_with(index + 1, || Node::new(NodeKind::Variant(0)));
        }
        if index >= self.nodes.len() {
            add_up_to(self.nodes, index);
        }
        let node = &mut self.nodes[index];
        node.kind = NodeKind::Variant(tag);
        Gather { nodes: &mut node.children, next: 0, encoder: self.encoder }
    }

    /// Has `gather` append to the columns of that variant. The compiler decides whether it is inlined,
    /// so that a wide enum does not become one huge function.
    #[inline]
    pub fn with_variant(
        &mut self,
        index: usize,
        tag: u32,
        gather: impl FnOnce(&mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        gather(&mut self.variant(index, tag))
    }

    /// Appends to a column of row bytes.
    pub fn rows<'r, T: ?Sized + 'r>(
        &mut self,
        rows: impl Iterator<Item = &'r T>,
        write: impl Fn(&T, &mut Encoder<Writer<'_>>) -> Result<()>,
    ) -> Result<()> {
        let (lengths, bytes, mut inside) = self.open(NodeKind::Rows);
        inside.encode(bytes, |encoder| {
            for row in rows {
                let start = encoder.sink.position();
                write(row, encoder)?;
                append_counts(lengths, [encoder.sink.position() - start].into_iter())?;
            }
            Ok(())
        })
    }

    /// Appends what `write` writes to `bytes`, within the limits that hold here.
    pub(super) fn encode(
        &mut self,
        bytes: &mut Vec<u8>,
        write: impl FnOnce(&mut Encoder<Writer<'_>>) -> Result<()>,
    ) -> Result<()> {
        let mut store = Store::vec(bytes);
        let mut encoder = self.encoder.with_sink(Writer::new(&mut store));
        write(&mut encoder)?;
        self.encoder.limits = encoder.limits;
        encoder.sink.finish().map(drop).map_err(|_| Error::out_of_memory())
    }
}

/// A count that does not fit becomes `u32::MAX`, which no column may add up to.
#[inline(always)]
fn append_counts(values: &mut Vec<u8>, counts: impl ExactSizeIterator<Item = usize>) -> Result<()> {
    let counts = counts.map(|count| u32::try_from(count).unwrap_or(u32::MAX).to_le_bytes());
    append_values(values, counts).ok_or_else(Error::out_of_memory)
}

/// The error for a column that has more than its counts can say.
#[cold]
pub fn column_too_long() -> Error {
    fault!(Unsupported, "a column would have 2^32 values or bytes, or more"; "use several batches")
}
