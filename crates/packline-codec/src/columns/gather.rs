//! Copying each field of some rows to its column.

use crate::encode::Counter;
use crate::{Encoder, Error, Result, Sink};
use alloc::vec::Vec;
use packline_wire::columns::{CHUNK, Node, NodeKind, Number, Rows, append_pieces, append_values};
use packline_wire::{Store, Writer};

/// Writes the row bytes of a value.
pub type WriteRow<T> = fn(&T, &mut Encoder<Writer<'_>>) -> Result<()>;

/// Hands out the columns of one group, in order.
pub struct Gather<'a> {
    nodes: &'a mut Vec<Node>,
    next: usize,
    /// Keeps the limits. Nothing is written to it.
    encoder: &'a mut Encoder<Counter<false>>,
}

impl<'a> Gather<'a> {
    /// Has `gather` append `rows` to the group `nodes`, one level inside what `encoder` is writing.
    pub fn run<T, S: Sink>(
        nodes: &mut Vec<Node>,
        encoder: &mut Encoder<S>,
        rows: &[T],
        gather: impl Fn(Rows<'_, T>, &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut inner = encoder.with_sink(Counter::default());
        inner.check_stack()?;
        let mut columns = Gather { nodes, next: 0, encoder: &mut inner };
        columns.nested(size_of::<T>(), |columns| columns.each_chunk(rows, &gather))?;
        encoder.limits = inner.limits;
        Ok(())
    }

    #[inline]
    fn open(&mut self, kind: NodeKind) -> (&mut Vec<u8>, &mut Vec<u8>, Gather<'_>) {
        let node = Node::at(self.nodes, self.next, kind);
        self.next += 1;
        let children = Gather { nodes: &mut node.children, next: 0, encoder: self.encoder };
        (&mut node.values, &mut node.bytes, children)
    }

    /// Has `gather` append each of `chunks` to the same columns.
    pub(super) fn repeat<I>(
        &mut self,
        mut chunks: impl Iterator<Item = I>,
        gather: impl Fn(I, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let first = self.next;
        chunks.try_for_each(|chunk| {
            self.next = first;
            gather(chunk, self)
        })
    }

    /// Has `gather` append all elements of `slices` to the same columns.
    #[inline]
    pub(super) fn flatten<T>(
        &mut self,
        slices: Rows<'_, [T]>,
        gather: impl Fn(Rows<'_, T>, &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let first = self.next;
        slices.flatten(&mut |rows| {
            self.next = first;
            gather(rows, self)
        })
    }

    #[inline]
    fn each_chunk<T>(
        &mut self,
        values: &[T],
        gather: &dyn Fn(Rows<'_, T>, &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        match values {
            [one] => gather(Rows::one(&one), self),
            _ => self.flatten(Rows::one(&values), gather),
        }
    }

    /// Has `gather` append the values that `convert` makes of `rows`.
    pub fn converted<T: ?Sized, Form>(
        &mut self,
        rows: Rows<'_, T>,
        convert: impl Fn(&T) -> Result<Form>,
        gather: impl Fn(Rows<'_, Form>, &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        if rows.iter().len() == 1 {
            return rows.iter().try_for_each(|row| gather(Rows::one(&&convert(row)?), self));
        }
        let mut forms =
            packline_wire::heap::vec(rows.iter().len()).ok_or_else(Error::out_of_memory)?;
        for row in rows.iter() {
            forms.push(convert(row)?);
        }
        self.each_chunk(&forms, &gather)
    }

    /// Runs `gather` one level deeper, for items that take `size` bytes of memory.
    #[inline]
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

    /// The bytes of the next column, which has numbers.
    #[inline]
    pub(super) fn numbers(&mut self, number: Number) -> &mut Vec<u8> {
        self.open(NodeKind::Numbers(number)).0
    }

    /// Appends to a column of strings.
    #[inline]
    pub(crate) fn text<T: ?Sized>(
        &mut self,
        rows: Rows<'_, T>,
        get: impl Fn(&T) -> &str,
    ) -> Result<()> {
        let (lengths, bytes, _) = self.open(NodeKind::Text);
        append_pieces((lengths, bytes), rows, |row| get(row).as_bytes(), 1)
            .ok_or_else(Error::out_of_memory)?;
        // If the total fits, so did each length.
        if bytes.len() < u32::MAX as usize { Ok(()) } else { Err(column_too_long()) }
    }

    /// Appends to a column of sequences of numbers, from their little-endian bytes.
    #[inline(never)]
    pub(super) fn number_sequences(&mut self, number: Number, runs: Rows<'_, [u8]>) -> Result<()> {
        let (counts, _, mut elements) = self.open(NodeKind::Sequence);
        let width = usize::from(number.width);
        elements.nested(width, |elements| {
            let values = elements.numbers(number);
            append_pieces((counts, values), runs, |run| run, width)
                .ok_or_else(Error::out_of_memory)?;
            if values.len() / width < u32::MAX as usize { Ok(()) } else { Err(column_too_long()) }
        })
    }

    /// Appends `counts` to a sequence, and has `gather` append their elements of `size` bytes.
    #[inline]
    pub(super) fn sequence(
        &mut self,
        counts: impl ExactSizeIterator<Item = usize>,
        size: usize,
        gather: impl FnOnce(&mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let ((values, _, mut elements), mut total) = (self.open(NodeKind::Sequence), 0usize);
        let counts = counts.map(|count| {
            total = total.saturating_add(count);
            (count as u32).to_le_bytes()
        });
        append_values(values, counts).ok_or_else(Error::out_of_memory)?;
        if total < u32::MAX as usize {
            elements.nested(size, gather)
        } else {
            Err(column_too_long())
        }
    }

    /// The columns of the elements of arrays of `len`.
    pub(super) fn array(&mut self, len: u32) -> Gather<'_> {
        self.open(NodeKind::Array(len)).2
    }

    /// The columns of the fields of a versioned struct.
    pub fn versioned(&mut self, version: u32) -> Gather<'_> {
        self.open(NodeKind::Versioned(version)).2
    }

    /// Appends the tags of an enum that has none above 255. Reach its variants through the result.
    #[inline]
    pub fn tags<T>(
        &mut self,
        open: bool,
        rows: Rows<'_, T>,
        tag: impl Fn(&T) -> u8,
    ) -> Result<Gather<'_>> {
        let (values, _, variants) = self.open(NodeKind::Enum { open, tag_width: 1 });
        append_values(values, rows.iter().map(|row| [tag(row)]))
            .ok_or_else(Error::out_of_memory)?;
        Ok(variants)
    }

    /// The columns of the variant with `tag`.
    pub(super) fn variant(&mut self, tag: u32) -> Gather<'_> {
        Gather { nodes: Node::variant(self.nodes, tag), next: 0, encoder: self.encoder }
    }

    /// Appends to a column of this `kind`, which has tags. `tag` also says whether a value has fields, or
    /// gives `None` if it cannot be encoded. `fields` appends the values of one tag to their variant.
    #[inline]
    pub fn variants<T>(
        &mut self,
        kind: NodeKind,
        rows: Rows<'_, T>,
        tag: impl Fn(&T) -> Option<(u32, bool)>,
        fields: impl Fn(u32, Rows<'_, T>, &mut Gather<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut tags, mut have_fields, len) = ([0; CHUNK], [false; CHUNK], rows.iter().len());
        for (index, row) in rows.iter().enumerate() {
            (tags[index % CHUNK], have_fields[index % CHUNK]) =
                tag(row).ok_or_else(not_encodable)?;
        }
        let mut variants = self.wide_tags(kind, &tags[..len])?;
        let keys = (&tags[..len], &have_fields[..len]);
        rows.group_by(keys, &mut |tag, rows| fields(tag, rows, &mut variants.variant(tag)))
    }

    fn wide_tags(&mut self, kind: NodeKind, tags: &[u32]) -> Result<Gather<'_>> {
        let (values, _, variants) = self.open(kind);
        match kind.width() {
            1 => append_values(values, tags.iter().map(|&tag| [tag as u8])),
            _ => append_values(values, tags.iter().map(|tag| tag.to_le_bytes())),
        }
        .ok_or_else(Error::out_of_memory)?;
        Ok(variants)
    }

    /// Appends to a column of row bytes.
    #[inline(never)]
    pub fn rows<T: ?Sized>(&mut self, rows: Rows<'_, T>, write: Option<WriteRow<T>>) -> Result<()> {
        let write = write.ok_or_else(|| fault!(Unsupported, "a field has no `Serialize`"))?;
        let (lengths, bytes, mut inside) = self.open(NodeKind::Rows);
        inside.encode(bytes, &mut |encoder| {
            for row in rows.iter() {
                let start = encoder.sink.position();
                write(row, encoder)?;
                let len = u32::try_from(encoder.sink.position() - start)
                    .map_err(|_| column_too_long())?;
                append_values(lengths, [len.to_le_bytes()].into_iter())
                    .ok_or_else(Error::out_of_memory)?;
            }
            Ok(())
        })
    }

    /// Appends what `write` writes to `bytes`, within the limits that hold here.
    pub(super) fn encode(
        &mut self,
        bytes: &mut Vec<u8>,
        write: &mut dyn FnMut(&mut Encoder<Writer<'_>>) -> Result<()>,
    ) -> Result<()> {
        let mut store = Store::vec(bytes);
        let mut encoder = self.encoder.with_sink(Writer::new(&mut store));
        write(&mut encoder)?;
        self.encoder.limits = encoder.limits;
        encoder.sink.finish().map(drop).map_err(|_| Error::out_of_memory())
    }
}

/// The row encoder is asked for the reason.
#[cold]
fn not_encodable() -> Error {
    fault!(Unsupported, "the value cannot be encoded")
}

/// The error for a column that has more than its counts can say.
#[cold]
pub fn column_too_long() -> Error {
    fault!(Unsupported, "a column would have 2^32 values or bytes, or more"; "use several batches")
}
