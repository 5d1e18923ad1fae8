//! Finding where to go on in a file, without changing it.

use super::disk::Disk;
use crate::format::{HEADER_LEN, Header, Marker, Place, kind};
use crate::read::{BlockReader, Start, find_logs};
use crate::schema::StoredSchema;
use packline_codec::{Config, Error, Result, fault};
use std::io::{Read, Seek};

/// What a writer finds in a file that has a header.
pub(super) struct Recovered {
    pub marker: Marker,
    pub synced: Place,
    /// Where the next block goes. Its number is the length that a reader finds.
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
    let (marker, last) = (*log.search.marker(), log.last.clone());
    if last.as_ref().is_some_and(|last| last.head.place.offset != last.range.start) {
        return Err(needs_salvage("bytes were put into the log or taken out of it"));
    }
    let mut end = last.as_ref().map_or(Place::FIRST, |last| last.place_after());
    // After a mark, only the mark itself may be unsynced.
    let mut has_unsynced = last.as_ref().is_some_and(|last| {
        last.head.kind != kind::GAP || last.head.count > 0 || last.head.synced != last.head.place
    });
    if let Some(damage) = log.last_damage.clone() {
        let start = last.as_ref().map_or(0, |last| last.range.start);
        let logs = find_logs(&mut log.search.window, start, config)?;
        if logs.len() > 1 || logs.iter().any(|other| other.marker != marker) {
            return Err(needs_salvage("another log follows this one in its file"));
        }
        // Only these bytes say that their numbers are taken.
        if !damage.lost.is_empty() {
            (end, has_unsynced) = (damage.place_after(), true);
        }
    }
    let schema = match &last {
        Some(last) => (last.head.schema, log.look_up_schema(last)?),
        None => Default::default(),
    };
    Ok(Some(Recovered {
        marker,
        synced: last.as_ref().map_or(Place::FIRST, |last| last.head.synced),
        end,
        has_unsynced,
        has_tail: end.offset < log.file_len(),
        schema,
        schemas: log.schemas_up_to(last)?,
    }))
}

fn needs_salvage(cause: &str) -> Error {
    let advice = "the file was left as it is; `packline salvage` makes a sound copy";
    fault!(Checksum, "").with_text(&format_args!("{cause}; {advice}"))
}
