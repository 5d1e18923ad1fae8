//! Telling a log from other files, and finding its marker.

use super::parts::find_logs;
use super::search::{Search, frame_extent, locate};
use super::window::Window;
use crate::format::{FORMAT, HEAD_OFFSET, HEADER_LEN, Header, LONGEST_HEAD, MAGIC, Place};
use packline_codec::{Config, Result, fault};
use packline_wire::frame::{CRC_LEN, LONGEST_HEADER};
use std::fs::File;
use std::ops::Range;
use std::path::Path;

/// How much of each end of a file [`is_log`] searches. A closed log has a small block at its end.
const NEAR: u64 = 4 << 10;

/// Whether the file at `path` is a log. It reads a few kilobytes.
///
/// A log with a damaged header counts if it has an intact block in place near its start or its end. An
/// empty file, a pipe and a device do not, and are not opened.
pub fn is_log(path: impl AsRef<Path>) -> Result<bool> {
    let metadata = path.as_ref().metadata()?;
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok(false);
    }
    let mut search = Search::new(Window::new(Box::new(File::open(path)?))?, 0);
    Ok(search.window.bytes(0, MAGIC.len())? == MAGIC || find_marker_near_ends(&mut search)?)
}

/// How a log starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// Its header is still being written, so it has no marker yet.
    Unfinished,
    Intact,
    /// Its header is damaged, and a block gave the marker.
    Damaged,
    /// Its header is damaged, and no block confirms the marker in it.
    Unconfirmed,
}

impl Start {
    /// Reads the header, and gives `search` the file's marker.
    pub(crate) fn read(search: &mut Search, config: &Config) -> Result<Self> {
        let header = Header::parse(search.window.bytes(0, HEADER_LEN)?);
        let (start, marker) = match header {
            Header::Unfinished => return Ok(Self::Unfinished),
            Header::Intact { format: FORMAT, marker } => (Self::Intact, marker),
            Header::Intact { format, .. } => {
                return Err(fault!(
                    Unsupported,
                    "the log has format {format}, and this release reads format {known}";
                    "it needs a later release of packline",
                    format = format,
                    known = FORMAT,
                ));
            }
            _ if find_marker(search, 0..u64::MAX)? => return Ok(Self::Damaged),
            _ if let Some(log) = find_logs(&mut search.window, 0, config)?.first() => {
                (Self::Damaged, log.marker)
            }
            Header::Damaged(marker) => (Self::Unconfirmed, marker),
            Header::Foreign => {
                return Err(fault!(
                    Invalid,
                    "the file is not a packline log";
                    "`packline convert` makes one from a file of checked frames",
                ));
            }
        };
        search.set_marker(marker);
        Ok(start)
    }

    /// Where a reader of the whole file begins.
    pub(crate) fn place(self) -> Place {
        match self {
            Self::Unfinished | Self::Intact => Place::FIRST,
            Self::Damaged | Self::Unconfirmed => Place { offset: 0, number: 0 },
        }
    }
}

fn find_marker_near_ends(search: &mut Search) -> Result<bool> {
    let len = search.window.len();
    Ok(find_marker(search, 0..NEAR)? || find_marker(search, len.saturating_sub(NEAR)..len)?)
}

/// Takes the marker of the first intact block in `range` that is in place. The blocks of a log that
/// a record or an archive holds are not.
fn find_marker(search: &mut Search, range: Range<u64>) -> Result<bool> {
    let (mut start, end) = (range.start, range.end.min(search.window.len()));
    // Each false block may have a marker of its own, and claim all the rest of the file. A true one
    // never lies inside another, so each byte is checked once.
    while start < end {
        let len = (end - start).min(NEAR) as usize;
        let bytes = search.window.bytes(start, len + LONGEST_HEADER + LONGEST_HEAD)?;
        let is_candidate = |&index: &usize| may_be_in_place(bytes, index, start + index as u64);
        let Some(index) = (0..len).find(is_candidate) else {
            start += len as u64;
            continue;
        };
        start += index as u64;
        let bytes = &bytes[index..];
        let marker = frame_extent(bytes).ok().and_then(|(len, _)| bytes[len..].first_chunk());
        let found = marker.and_then(|marker| Some((*marker, locate(bytes, start, marker)?)));
        start = match found {
            Some((marker, block)) if block.head.place.offset == start => {
                search.set_marker(marker);
                if search.is_intact(&block)? {
                    return Ok(true);
                }
                block.range.end
            }
            _ => start + 1,
        };
    }
    Ok(false)
}

/// Compares only the first byte of the head's offset. A large file that is no log is searched to its
/// end, and this spares most of its bytes a CRC.
fn may_be_in_place(bytes: &[u8], index: usize, offset: u64) -> bool {
    let length = bytes.iter().skip(index).take(LONGEST_HEADER).position(|&byte| byte < 0x80);
    let found = length.and_then(|last| bytes.get(index + last + 1 + CRC_LEN + HEAD_OFFSET));
    found.is_some_and(|&byte| (byte ^ offset as u8) & 0x7f == 0)
}
