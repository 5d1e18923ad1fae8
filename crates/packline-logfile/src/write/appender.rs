//! Adding whole blocks to a file, and syncing them.

use super::disk::Disk;
use super::recover::Recovered;
use crate::buffer::release_spare;
use crate::compression::Compression;
use crate::format::{Head, Marker, Place, apply_mask, header, kind};
use crate::schema::StoredSchema;
use memchr::memmem;
use packline_codec::{Error, Result, fault};
use packline_frame::__backend::rewrite;
use packline_frame::CutTail;
use std::io;
use std::sync::Arc;

/// What a block holds, apart from its place in a log.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub kind: u8,
    pub count: u64,
    pub compression: u8,
    pub plain_len: u64,
    pub bytes: &'a [u8],
}

impl<'a> Body<'a> {
    pub(super) fn plain(kind: u8, count: u64, bytes: &'a [u8]) -> Self {
        let (compression, plain_len) = (Compression::None as u8, bytes.len() as u64);
        Self { kind, count, compression, plain_len, bytes }
    }
}

pub(super) struct Appender {
    pub disk: Box<dyn Disk>,
    marker: Marker,
    pub end: Place,
    /// The end as it was once the file was open.
    pub start: Place,
    synced: Place,
    /// Whether there is more than a mark after `synced`.
    pub has_unsynced: bool,
    sync_interval: u64,
    /// The offset and the text of the schema that the next block has.
    schema: (u64, Arc<[u8]>),
    /// How many further copies of it were due when the last was written.
    copies: u32,
    frame: Vec<u8>,
    /// After a failure, nobody knows what the end of the file holds.
    is_poisoned: bool,
    /// The error of a flush that nobody called, which the next call gives.
    unreported: Option<Error>,
    pub cut: Option<CutTail>,
}

impl Appender {
    /// Starts the file or cuts its tail, as `found` calls for.
    pub(super) fn new(
        mut disk: Box<dyn Disk>,
        found: Option<Recovered>,
        sync_interval: u64,
    ) -> Result<Self> {
        let found = match found {
            Some(found) => found,
            None => create(&mut *disk)?,
        };
        let Recovered { marker, end, synced, has_unsynced, has_tail, schema, .. } = found;
        let (schema, frame) = ((schema.0, schema.1.text), Vec::new());
        let mut appender = Self {
            disk,
            marker,
            end,
            start: end,
            synced,
            has_unsynced,
            sync_interval,
            schema,
            copies: 0,
            frame,
            is_poisoned: false,
            unreported: None,
            cut: None,
        };
        if has_unsynced || has_tail || end == Place::FIRST {
            appender.sync_disk()?;
        }
        if end == Place::FIRST {
            // The file is new, or a crash may have come before its header and its name were durable.
            appender.disk.sync_directory()?;
        }
        if has_tail {
            appender.cut = appender.disk.cut(end.offset)?;
        }
        // A writer of release 0.2 cuts the file at any damage that no later block knows to be synced.
        if has_unsynced || has_tail {
            appender.mark_synced()?;
        }
        (appender.start, appender.copies) = (appender.end, appender.copies_due());
        Ok(appender)
    }

    #[inline]
    pub(super) fn check(&mut self) -> Result<()> {
        if self.is_poisoned { Err(self.unreported.take().unwrap_or_else(poisoned)) } else { Ok(()) }
    }

    /// Makes the next call fail with `error`, and all later ones with `Poisoned`.
    pub(super) fn fail_later(&mut self, error: Error) {
        (self.unreported, self.is_poisoned) = (Some(error), true);
    }

    /// Makes `schema` that of the blocks from here on.
    pub(super) fn use_schema(&mut self, schema: &StoredSchema) -> Result<()> {
        if self.schema.1 == schema.text {
            return Ok(());
        }
        (self.schema, self.copies) = ((self.end.offset, schema.text.clone()), 0);
        // Twice, so that a flipped bit leaves the records readable without their type.
        (0..2).try_for_each(|_| self.write_schema())
    }

    fn write_schema(&mut self) -> Result<()> {
        self.write(Body::plain(kind::SCHEMA, 0, &self.schema.1.clone()))
    }

    /// How many further copies the schema should have by now. They outlive damage to a whole region,
    /// and ever longer stretches between them keep their cost small.
    fn copies_due(&self) -> u32 {
        let (offset, text) = &self.schema;
        let first_stretch = (64 * text.len() as u64).max(4 << 10);
        let stretches = self.end.offset.saturating_sub(*offset) / first_stretch;
        stretches.checked_ilog(4).filter(|_| !text.is_empty()).map_or(0, |more| more + 1)
    }

    /// Writes a block, and repeats the schema or syncs if that is due.
    pub(super) fn append(&mut self, body: Body<'_>) -> Result<()> {
        self.write(body)?;
        if self.copies_due() > self.copies {
            self.copies = self.copies_due();
            self.write_schema()?;
        }
        if self.end.offset - self.synced.offset >= self.sync_interval {
            self.sync()?;
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.check()?;
        self.sync_disk()?;
        if self.has_unsynced { self.mark_synced() } else { Ok(()) }
    }

    /// Takes all blocks since `start` out of the file, and writes no more.
    pub(super) fn roll_back(&mut self) -> Result<()> {
        self.is_poisoned = true;
        self.disk.truncate(self.start.offset)?;
        self.end = self.start;
        // The records are gone for readers either way.
        let _ = self.sync_disk();
        Ok(())
    }

    fn sync_disk(&mut self) -> Result<()> {
        if let Err(error) = self.disk.sync() {
            self.is_poisoned = true;
            // The sync's error is the one to report.
            let _ = self.disk.input().and_then(|input| {
                let unsynced = self.synced.offset..self.end.offset;
                rewrite(input, unsynced, |offset, bytes| self.disk.write_at(offset, bytes))
            });
            return Err(error.into());
        }
        Ok(())
    }

    fn mark_synced(&mut self) -> Result<()> {
        self.synced = self.end;
        self.write(Body::plain(kind::GAP, 0, &[]))?;
        self.has_unsynced = false;
        Ok(())
    }

    fn write(&mut self, body: Body<'_>) -> Result<()> {
        self.check()?;
        self.is_poisoned = true;
        let Body { kind, count, compression, plain_len, bytes } = body;
        let number = self.end.number.checked_add(count).ok_or_else(out_of_numbers)?;
        let (place, synced, schema) = (self.end, self.synced, self.schema.0);
        let mask = choose_mask(bytes, &self.marker)?;
        let head = Head { kind, compression, place, count, schema, synced, plain_len, mask };
        if count > 0 {
            release_spare(&mut self.frame, bytes.len());
        }
        head.enclose(bytes, &self.marker, &mut self.frame)?;
        self.disk.write_at(place.offset, &self.frame)?;
        self.end = Place { offset: place.offset + self.frame.len() as u64, number };
        (self.has_unsynced, self.is_poisoned) = (true, false);
        Ok(())
    }
}

fn create(disk: &mut dyn Disk) -> Result<Recovered> {
    let mut marker = Marker::default();
    disk.fill_random(&mut marker)?;
    disk.write_at(0, &header(&marker))?;
    Ok(Recovered {
        marker,
        synced: Place::FIRST,
        end: Place::FIRST,
        has_unsynced: false,
        has_tail: false,
        schema: Default::default(),
        schemas: Vec::new(),
    })
}

/// A mask under which `body` does not hold the marker. It is random, so that no record can defeat
/// one try after another.
fn choose_mask(body: &[u8], marker: &Marker) -> Result<u32> {
    let (mut mask, mut masked) = (0, std::borrow::Cow::Borrowed(body));
    while memmem::find(&masked, marker).is_some() {
        let next = getrandom::u32().map_err(io::Error::from)?;
        apply_mask(masked.to_mut(), mask ^ next);
        mask = next;
    }
    Ok(mask)
}

#[cold]
pub(super) fn out_of_numbers() -> Error {
    fault!(LimitExceeded, "the log has used all record numbers")
}

#[cold]
fn poisoned() -> Error {
    fault!(Poisoned, "an earlier write or sync of the log failed"; "drop the writer, and open the log again")
}
