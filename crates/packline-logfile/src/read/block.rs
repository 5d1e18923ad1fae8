//! One intact block, and unpacking its records.

use super::columns::{FieldSize, field_sizes};
use super::search::Located;
use super::sizes::stored_sizes;
use crate::buffer::{release_spare, resize};
use crate::compression::Compression;
use crate::contents::{Rows, batch_to_rows, check_rows, each_column, parse_batch, parse_counted};
use crate::directory::{Directory, Packed, Unpacker};
use crate::format::{Head, apply_mask, kind, longest_body};
use crate::schema::StoredSchema;
use packline_codec::{Config, Error, Result, fault};
use packline_columns::__backend::Selection;
use packline_reflect::Schema;
use packline_wire::columns::{ColumnKind, Layout, ranges_of};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The memory that blocks are unpacked in.
#[derive(Default)]
pub(super) struct Scratch {
    pub unpacker: Unpacker,
    pub unmasked: Vec<u8>,
    pub contents: Vec<u8>,
    /// Those of a batch.
    rows: Vec<u8>,
}

/// Records whose checksum matches, as a [`BlockReader`](crate::BlockReader) gives them.
///
/// They are decompressed when they are first asked for. An error from that costs only this block.
pub struct Block<'a> {
    located: Located,
    /// `None` if it is over the limit.
    body: Option<&'a [u8]>,
    pub(crate) schema: &'a StoredSchema,
    config: Config,
    scratch: &'a mut Scratch,
    is_unpacked: bool,
}

impl<'a> Block<'a> {
    pub(super) fn new(
        (located, body): (Located, Option<&'a [u8]>),
        schema: &'a StoredSchema,
        config: Config,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self { located, body, schema, config, scratch, is_unpacked: false }
    }

    /// Its bytes in the file.
    pub fn range(&self) -> Range<u64> {
        self.located.range.clone()
    }

    /// The numbers of its records.
    pub fn records(&self) -> Range<u64> {
        self.head().records()
    }

    /// The schema that they were written with. The error is `Absent` if that was lost to damage.
    pub fn schema(&self) -> Result<&'a Arc<Schema>> {
        self.schema.get()
    }

    /// Fails, as a [`Reader`](crate::Reader) does, if a type with the schema `own` would misread them.
    pub fn check_reader(&self, own: &Schema, accepts_rename: bool) -> Result<()> {
        self.schema.check_reader(own, accepts_rename)
    }

    /// Whether they are stored as a batch, and not as rows.
    pub fn is_batch(&self) -> bool {
        self.head().is_batch()
    }

    /// Their compression, unless it is one that this release does not know.
    pub fn compression(&self) -> Option<Compression> {
        Compression::from_byte(self.head().compression)
    }

    /// The bytes that they take in the file.
    pub fn stored_len(&self) -> u64 {
        self.located.body_len()
    }

    /// The bytes that they take before compression.
    pub fn plain_len(&self) -> u64 {
        self.head().plain_len
    }

    /// The encoding of each record. The rows of a batch are rebuilt.
    pub fn rows(&mut self) -> Result<impl Iterator<Item = &[u8]> + Clone> {
        self.frames().map(|frames| Rows(frames))
    }

    /// The batch, as [`Batch::open`](packline_columns::Batch::open) takes it. `None` for rows.
    pub fn batch(&mut self) -> Result<Option<&[u8]>> {
        if !self.is_batch() {
            return Ok(None);
        }
        self.unpack()?;
        Ok(Some(&self.scratch.contents))
    }

    /// As [`batch`](Self::batch), but only the columns that `choose` selects are sure to have their
    /// values. It is shown the batch's outline, unless the block can only be decompressed whole.
    pub fn select(
        &mut self,
        choose: impl FnOnce(&Layout<'_>, &mut Selection),
    ) -> Result<Option<&[u8]>> {
        if self.head().kind != kind::COLUMNS || self.is_unpacked {
            return self.batch();
        }
        let (count, config) = (self.head().count, self.config);
        let outcome = self.with_parts(|packed, unpacker, contents| {
            contents.clear();
            unpacker.outline(packed, contents)?;
            let (layout, mut selection) =
                (parse_counted(contents, count, &config)?, Selection::default());
            choose(&layout, &mut selection);
            let base = contents.len() - layout.bytes.len();
            unpacker.fill(packed, |hole| is_selected(hole, base, &selection), contents)
        });
        outcome.map_err(|error| self.locate(error))?;
        Ok(Some(&self.scratch.contents))
    }

    /// Fails if a column has a number outside its bounds, which a search would then miss.
    pub fn check_bounds(&mut self) -> Result<()> {
        let Some(directory) = self.directory()? else { return Ok(()) };
        self.unpack()?;
        let mut holds = true;
        each_column(&parse_batch(&self.scratch.contents, &self.config)?, |_| true, &mut |column| {
            if let (Some(bounds), ColumnKind::Numbers(form, numbers)) =
                (directory.bounds(column.id), &column.kind)
            {
                let is_inside =
                    |number| bounds.iter().any(|&[least, most]| (least..=most).contains(&number));
                holds &= ranges_of(*form, numbers) == bounds
                    || (0..numbers.count()).all(|index| is_inside(numbers.get(index)));
            }
        });
        holds
            .then_some(())
            .ok_or_else(|| self.locate(fault!(Invalid, "a column has numbers outside its bounds")))
    }

    /// The size of each field of a batch, in the order of the columns. A block of rows has none.
    pub fn columns(&mut self) -> Result<Vec<FieldSize>> {
        let (schema, config, directory) = (self.schema().ok(), self.config, self.directory()?);
        let body = (self.compression().unwrap_or_default(), self.stored_len());
        let Some(batch) = self.batch()? else { return Ok(Vec::new()) };
        let layout = parse_batch(batch, &config)?;
        let sizes = field_sizes(&layout, schema.map(Arc::as_ref), &config).and_then(
            |(mut sizes, owners)| {
                let base = batch.len() - layout.bytes.len();
                stored_sizes((batch, base), directory.as_ref(), body, &owners, &mut sizes)
                    .map(|()| sizes)
            },
        );
        sizes.map_err(|error| self.locate(error))
    }

    fn directory(&mut self) -> Result<Option<Directory>> {
        if self.head().kind != kind::COLUMNS {
            return Ok(None);
        }
        let directory = self.with_parts(|packed, _, _| Ok(packed.directory.clone()));
        directory.map(Some).map_err(|error| self.locate(error))
    }

    /// Runs `unpack` on the body of a block of columns, and the buffer for its contents.
    pub(super) fn with_parts<R>(
        &mut self,
        unpack: impl FnOnce(Packed<'_>, &mut Unpacker, &mut Vec<u8>) -> Result<R>,
    ) -> Result<R> {
        let (compression, body, plain_len) = self.admit()?;
        let Scratch { unpacker, unmasked, contents, .. } = &mut *self.scratch;
        let body = unmask(body, self.located.head.mask, unmasked)?;
        let directory = &Directory::parse(body, body.len(), plain_len)?;
        unpack(Packed { directory, body, compression, plain_len }, unpacker, contents)
    }

    pub(crate) fn head(&self) -> &Head {
        &self.located.head
    }

    /// The body, still compressed.
    pub(crate) fn unmasked(&mut self) -> Result<&[u8]> {
        let body = self.body_within_limit().map_err(|error| self.locate(error))?;
        unmask(body, self.located.head.mask, &mut self.scratch.unmasked)
    }

    /// The buffer that has each record as a plain frame. The caller may swap it for another.
    pub(super) fn frames(&mut self) -> Result<&mut Vec<u8>> {
        self.unpack()?;
        if !self.is_batch() {
            return Ok(&mut self.scratch.contents);
        }
        let Scratch { contents, rows, .. } = &mut *self.scratch;
        release_spare(rows, contents.len().saturating_mul(4));
        parse_batch(contents, &self.config)
            .and_then(|batch| batch_to_rows(&batch, &self.config, rows))
            .map_err(|error| self.locate(error))?;
        Ok(&mut self.scratch.rows)
    }

    /// The compression, the body and the length of the contents, if the build and the limits allow them.
    pub(super) fn admit(&self) -> Result<(Compression, &'a [u8], usize)> {
        let Head { compression: byte, plain_len, .. } = *self.head();
        let compression = self.compression().ok_or_else(|| {
            fault!(
                Unsupported,
                "a block has the unknown compression {byte}";
                "it needs a later release of packline",
                byte = byte,
            )
        })?;
        compression.require()?;
        let body = self.body_within_limit()?;
        let len = self.within_limit(plain_len)?;
        if compression != Compression::None && len > self.config.max_alloc() {
            return Err(fault!(
                LimitExceeded,
                "decompressing a block of {len} bytes exceeds max_alloc";
                "see Config::with_max_alloc",
                len = len,
            ));
        }
        Ok((compression, body, len))
    }

    /// The contents, whatever their kind.
    pub(super) fn decompress(&mut self) -> Result<&[u8]> {
        if self.head().kind == kind::COLUMNS {
            self.with_parts(|packed, unpacker, contents| {
                unpacker.outline(packed, contents)?;
                unpacker.fill(packed, |_| true, contents)
            })?;
            return Ok(&self.scratch.contents);
        }
        let ((compression, body, len), mask) = (self.admit()?, self.head().mask);
        let Scratch { unpacker, unmasked, contents, .. } = &mut *self.scratch;
        unpacker.decompressor.decompress(
            (compression, unmask(body, mask, unmasked)?),
            len,
            contents,
        )?;
        Ok(contents)
    }

    /// Decompresses the records, and checks their number.
    fn unpack(&mut self) -> Result<()> {
        if self.is_unpacked {
            return Ok(());
        }
        let (Head { kind, count, .. }, config) = (*self.head(), self.config);
        let outcome = match kind {
            kind::ROWS => self.decompress().and_then(|rows| check_rows(rows, count)),
            kind::BATCH | kind::COLUMNS => {
                self.decompress().and_then(|batch| parse_counted(batch, count, &config).map(drop))
            }
            _ => Err(fault!(
                Unsupported,
                "records are in a block of kind {kind}";
                "it needs a later release of packline",
                kind = kind,
            )),
        };
        self.is_unpacked = outcome.is_ok();
        outcome.map_err(|error| self.locate(error))
    }

    fn body_within_limit(&self) -> Result<&'a [u8]> {
        self.within_limit(self.stored_len())?;
        self.body.ok_or_else(|| self.too_long(self.stored_len()))
    }

    fn within_limit(&self, len: u64) -> Result<usize> {
        let fitting = usize::try_from(len).ok().filter(|&len| len <= longest_body(&self.config));
        fitting.ok_or_else(|| self.too_long(len))
    }

    fn too_long(&self, len: u64) -> Error {
        fault!(
            LimitExceeded,
            "a block of {len} bytes exceeds max_frame_len of {limit}";
            "see Config::with_max_frame_len",
            len = len,
            limit = self.config.max_frame_len(),
        )
    }

    /// Names the records that `error` costs. Offsets in the contents are none of the file.
    pub(super) fn locate(&self, error: Error) -> Error {
        in_records(error, self.records())
    }
}

pub(super) fn in_records(error: Error, records: Range<u64>) -> Error {
    error.with_path_text(format!("records {records:?}"))
}

/// Whether a `hole` of contents whose layout starts at `base` has any of a `selection`.
pub(super) fn is_selected(hole: Range<usize>, base: usize, selection: &Selection) -> bool {
    selection.overlaps(hole.start.saturating_sub(base)..hole.end.saturating_sub(base))
}

pub(super) fn unmask<'a>(body: &'a [u8], mask: u32, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    resize(buffer, if mask == 0 { 0 } else { body.len() })?;
    if mask == 0 {
        return Ok(body);
    }
    buffer.copy_from_slice(body);
    apply_mask(buffer, mask);
    Ok(buffer)
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Block");
        debug
            .field("range", &self.range())
            .field("records", &self.records())
            .finish_non_exhaustive()
    }
}
