//! One intact block, and unpacking its records.

use super::columns::column_lens;
use super::search::Located;
use crate::buffer::{release_spare, resize};
use crate::compression::{Compression, Decompressor};
use crate::contents::{Rows, batch_to_rows, check_rows, miscounted, parse_batch};
use crate::format::{Head, apply_mask, kind, longest_body};
use crate::schema::StoredSchema;
use packline_codec::{Config, Error, Result, fault};
use packline_reflect::Schema;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The memory that blocks are unpacked in.
#[derive(Default)]
pub(super) struct Scratch {
    decompressor: Decompressor,
    unmasked: Vec<u8>,
    contents: Vec<u8>,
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
        self.head().kind == kind::BATCH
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

    /// The path of each field of a batch, such as `items[].name`, and the bytes of its columns before
    /// compression. Without a schema, columns go by their position. A block of rows has none.
    pub fn columns(&mut self) -> Result<Vec<(String, u64)>> {
        let (schema, config) = (self.schema().ok(), self.config);
        let Some(batch) = self.batch()? else { return Ok(Vec::new()) };
        let lens = column_lens(&parse_batch(batch, &config)?, schema.map(Arc::as_ref), &config);
        lens.map_err(|error| self.locate(error))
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

    /// The contents, whatever their kind.
    pub(super) fn decompress(&mut self) -> Result<&[u8]> {
        let Head { compression: byte, plain_len, mask, .. } = *self.head();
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
        let Scratch { decompressor, unmasked, contents, .. } = &mut *self.scratch;
        decompressor.decompress((compression, unmask(body, mask, unmasked)?), len, contents)?;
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
            kind::BATCH => self.decompress().and_then(|batch| {
                let rows = parse_batch(batch, &config)?.rows();
                if rows as u64 == count { Ok(()) } else { Err(miscounted(count)) }
            }),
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
    fn locate(&self, error: Error) -> Error {
        error.with_path_text(format!("records {:?}", self.records()))
    }
}

fn unmask<'a>(body: &'a [u8], mask: u32, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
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
