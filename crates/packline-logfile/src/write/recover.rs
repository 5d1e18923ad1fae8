//! Finding where to go on in a file, without changing it.

use super::disk::Disk;
use crate::format::{HEADER_LEN, Header, Marker, Place, kind};
use crate::read::{BlockReader, Start, Step, step};
use crate::schema::StoredSchema;
use packline_codec::{Config, Result, fault};
use std::io::{Read, Seek};

/// What a writer finds in a file that has a header.
pub(super) struct Recovered {
    pub marker: Marker,
    pub synced: Place,
    /// The end of the intact blocks that follow `synced`.
    pub end: Place,
    /// Whether there is more than a mark between the two.
    pub has_unsynced: bool,
    /// Whether the file has bytes after `end`.
    pub has_tail: bool,
    /// The schema of the last block, and its offset.
    pub schema: (u64, StoredSchema),
    pub schemas: Vec<StoredSchema>,
}

/// `None` for a file that is new, or whose first writer did not finish its header.
pub(super) fn recover(disk: &dyn Disk, config: &Config) -> Result<Option<Recovered>> {
    let (mut input, mut start) = (disk.input()?, Vec::new());
    input.rewind()?;
    input.by_ref().take(HEADER_LEN as u64 + 1).read_to_end(&mut start)?;
    let is_blank = start == [0; HEADER_LEN] || start == [0xff; HEADER_LEN];
    match Header::parse(&start) {
        Header::Unfinished => return Ok(None),
        Header::Damaged(_) if start.len() == HEADER_LEN => return Ok(None),
        _ if is_blank => return Ok(None),
        _ => {}
    }

    let mut log = BlockReader::from_boxed(input, config)?;
    if log.start == Start::Unconfirmed {
        return Err(fault!(
            Checksum,
            "the log's header is damaged, and none of its blocks is intact and in place";
            "the file was left as it is",
        ));
    }
    let synced = match &log.last {
        None => Place::FIRST,
        Some(last) if last.head.place.offset == last.range.start => last.head.synced,
        Some(_) => {
            return Err(fault!(
                Checksum,
                "bytes were put into the log or taken out of it";
                "the file was left as it is; `packline salvage` makes a sound copy",
            ));
        }
    };
    let synced = Place { offset: synced.offset.max(Place::FIRST.offset), ..synced };
    let (mut end, mut has_unsynced) = (synced, false);
    while let Step::Block(block) = step(&mut log.search, end)? {
        end = block.place_after();
        has_unsynced |= block.head.kind != kind::GAP || block.head.count > 0;
    }

    let last = log.search.last_intact(end.offset)?;
    let schema = match &last {
        Some(last) => (last.head.schema, log.look_up_schema(last)?),
        None => Default::default(),
    };
    Ok(Some(Recovered {
        marker: *log.search.marker(),
        synced,
        end,
        has_unsynced,
        has_tail: end.offset < log.file_len(),
        schema,
        schemas: log.schemas_up_to(last)?,
    }))
}
