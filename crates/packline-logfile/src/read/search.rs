//! Finding blocks by their marker, and checking them.
//!
//! No body holds the marker, so a check stops at the next one. That keeps every search linear,
//! whatever lengths a file claims.

use super::window::Window;
use crate::format::{
    Head, LONGEST_HEAD, MARKER_LEN, Marker, Place, TAIL_LEN, agree, parse_trailer,
};
use memchr::memmem::{Finder, rfind_iter};
use packline_codec::Result;
use packline_wire::crc;
use packline_wire::frame::{BadHeader, CRC_LEN, Framing, LONGEST_HEADER};
use std::ops::Range;

/// How much is searched at a time.
const CHUNK: usize = 16 << 10;
/// How much of a body is checked at a time.
const BODY_CHUNK: usize = 128 << 10;
/// How far two searched ranges must overlap, so that no marker falls between them.
const OVERLAP: usize = MARKER_LEN - 1;

/// A block with a valid frame header and a valid head. The rest may be damaged or missing.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub range: Range<u64>,
    pub body: Range<u64>,
    pub head: Head,
    /// The frame's CRC up to the body.
    crc: u32,
}

impl Located {
    pub(crate) fn place_after(&self) -> Place {
        Place { offset: self.range.end, number: self.head.records().end }
    }

    pub(crate) fn body_len(&self) -> u64 {
        self.body.end - self.body.start
    }
}

/// A file and its marker.
pub(crate) struct Search {
    pub window: Window,
    marker: Marker,
    finder: Finder<'static>,
    /// A longer body is checked in pieces, and never held.
    longest_held: usize,
}

impl Search {
    pub(crate) fn new(window: Window, longest_held: usize) -> Self {
        let marker = Marker::default();
        Self { window, marker, finder: Finder::new(&marker).into_owned(), longest_held }
    }

    pub(crate) fn marker(&self) -> &Marker {
        &self.marker
    }

    pub(crate) fn set_marker(&mut self, marker: Marker) {
        (self.marker, self.finder) = (marker, Finder::new(&marker).into_owned());
    }

    /// The block that starts at `start`.
    pub(crate) fn locate(&mut self, start: u64) -> Result<Option<Located>> {
        let bytes = self.window.bytes(start, LONGEST_HEADER + LONGEST_HEAD)?;
        Ok(locate(bytes, start, &self.marker))
    }

    /// The block's body, unless it is too long to hold. Right after [`is_intact`](Self::is_intact),
    /// these are the bytes that were checked.
    pub(crate) fn body(&mut self, block: &Located) -> Result<Option<&[u8]>> {
        match block.body_len() <= self.longest_held as u64 {
            true => self.window.bytes(block.body.start, block.body_len() as usize).map(Some),
            false => Ok(None),
        }
    }

    pub(crate) fn is_intact(&mut self, block: &Located) -> Result<bool> {
        if block.range.end > self.window.len() {
            return Ok(false);
        }
        let is_held = block.body_len() <= self.longest_held as u64;
        let (mut offset, mut so_far) = (block.body.start, block.crc);
        loop {
            let left = block.body.end - offset;
            let len = left.min(BODY_CHUNK as u64) as usize;
            let kept = if is_held { (offset - block.body.start) as usize } else { 0 };
            let bytes = self.window.bytes(offset - kept as u64, kept + len + TAIL_LEN)?;
            let Some(bytes) = bytes.get(kept..kept + len + TAIL_LEN) else { return Ok(false) };
            let searched = left.min((len + OVERLAP) as u64) as usize;
            if self.finder.find(&bytes[..searched]).is_some() {
                return Ok(false);
            }
            let (chunk, tail) = bytes.split_at(len);
            so_far = crc::update(so_far, chunk);
            offset += len as u64;
            if offset == block.body.end {
                let (trailer, stored) = tail.split_at(TAIL_LEN - CRC_LEN);
                return Ok(crc::update(so_far, trailer).to_le_bytes() == stored
                    && parse_trailer(trailer, &self.marker) == Some(block.head.records()));
            }
        }
    }

    /// The first marker that starts in `range`.
    pub(crate) fn next_marker(&mut self, range: Range<u64>) -> Result<Option<u64>> {
        let end = range.end.min(self.window.len());
        for offset in (range.start..end).step_by(CHUNK) {
            let len = (end - offset).min(CHUNK as u64) as usize;
            if let Some(index) = self.finder.find(self.window.bytes(offset, len + OVERLAP)?) {
                return Ok(Some(offset + index as u64));
            }
        }
        Ok(None)
    }

    /// The start of the valid frame header that ends at `marker`.
    pub(crate) fn frame_before(&mut self, marker: u64) -> Result<Option<u64>> {
        let start = marker.saturating_sub(LONGEST_HEADER as u64);
        let bytes = self.window.bytes(start, (marker - start) as usize)?;
        let fills = |&index: &usize| {
            frame_extent(&bytes[index..]).is_ok_and(|(len, _)| index + len == bytes.len())
        };
        Ok((0..bytes.len()).rfind(fills).map(|index| start + index as u64))
    }

    /// The valid head after the marker at `marker`.
    pub(crate) fn head_at(&mut self, marker: u64) -> Result<Option<Head>> {
        let bytes = self.window.bytes(marker, LONGEST_HEAD)?;
        Ok(Head::parse(bytes, &self.marker).map(|(head, _)| head))
    }

    /// The numbers in the valid trailer of a frame that would end at `end`.
    pub(crate) fn trailer_before(&mut self, end: u64) -> Result<Option<Range<u64>>> {
        let Some(start) = end.checked_sub(TAIL_LEN as u64) else { return Ok(None) };
        Ok(parse_trailer(self.window.bytes(start, TAIL_LEN)?, &self.marker))
    }

    /// Whether all from `start` on is the first part of a block.
    pub(crate) fn is_torn(&mut self, start: u64) -> Result<bool> {
        let bytes = self.window.bytes(start, LONGEST_HEADER + MARKER_LEN)?;
        let (header_len, len) = match frame_extent(bytes) {
            Ok(extent) => extent,
            Err(flaw) => return Ok(flaw == BadHeader::Incomplete),
        };
        Ok(agree(&bytes[header_len..], &self.marker)
            && start.saturating_add(len) > self.window.len()
            && self.next_marker(start + header_len as u64 + 1..u64::MAX)?.is_none())
    }

    /// The first block that starts in `range`, intact or not.
    fn next_located(&mut self, range: Range<u64>) -> Result<Option<Located>> {
        let mut markers = range.start..range.end.saturating_add(LONGEST_HEADER as u64);
        while let Some(marker) = self.next_marker(markers.clone())? {
            if let Some(block) = self.locate_by(marker, &range)? {
                return Ok(Some(block));
            }
            markers.start = marker + 1;
        }
        Ok(None)
    }

    fn locate_by(&mut self, marker: u64, starts: &Range<u64>) -> Result<Option<Located>> {
        match self.frame_before(marker)? {
            Some(start) if starts.contains(&start) => self.locate(start),
            _ => Ok(None),
        }
    }

    /// The first intact block that starts in `range`.
    pub(crate) fn first_intact(&mut self, mut range: Range<u64>) -> Result<Option<Located>> {
        while let Some(block) = self.next_located(range.clone())? {
            if self.is_intact(&block)? {
                return Ok(Some(block));
            }
            range.start = block.range.start + 1;
        }
        Ok(None)
    }

    /// The last intact block that starts before `end`.
    pub(crate) fn last_intact(&mut self, end: u64) -> Result<Option<Located>> {
        let mut until = end.saturating_add(LONGEST_HEADER as u64).min(self.window.len());
        let mut next = self.window.len();
        while until > 0 {
            let offset = until.saturating_sub(CHUNK as u64);
            let bytes = self.window.bytes(offset, (until - offset) as usize + OVERLAP)?;
            let markers: Vec<_> = rfind_iter(bytes, &self.marker).collect();
            for marker in markers.into_iter().map(|index| offset + index as u64) {
                // Going backwards, the next marker is known, and spares reading up to it.
                if let Some(block) = self.locate_by(marker, &(0..end))?
                    && !(block.body.start <= next && next + MARKER_LEN as u64 <= block.body.end)
                    && self.is_intact(&block)?
                {
                    return Ok(Some(block));
                }
                next = marker;
            }
            until = offset;
        }
        Ok(None)
    }

    /// The last block, intact or not, whose first number is at most `number`. It reads only heads.
    pub(crate) fn bisect(&mut self, number: u64) -> Result<Option<Located>> {
        let (mut low, mut high, mut found) = (0, self.window.len(), None);
        while low < high {
            let middle = low + (high - low) / 2;
            match self.next_located(middle..high)? {
                Some(block) if block.head.records().contains(&number) => return Ok(Some(block)),
                Some(block) if block.head.place.number <= number => {
                    (low, found) = (block.range.end, Some(block));
                }
                _ => high = middle,
            }
        }
        Ok(found)
    }
}

/// The lengths of the valid frame header at the start of `bytes`, and of its whole frame.
pub(super) fn frame_extent(bytes: &[u8]) -> Result<(usize, u64), BadHeader> {
    let header = Framing::Checked.header(bytes)?;
    let header_len = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1 + CRC_LEN;
    Ok((header_len, header.payload_len.saturating_add((header_len + CRC_LEN) as u64)))
}

/// The block at the start of `bytes`, which lie at `start` in their file.
pub(super) fn locate(bytes: &[u8], start: u64, marker: &Marker) -> Option<Located> {
    let (header_len, len) = frame_extent(bytes).ok()?;
    let (header, payload) = bytes.split_at(header_len);
    let (head, head_len) = Head::parse(payload, marker)?;
    let end = start.checked_add(len)?;
    let body = start + (header_len + head_len) as u64..end.checked_sub(TAIL_LEN as u64)?;
    // The header ends in the CRC of the length, from which the frame's goes on.
    let crc = crc::update(u32::from_le_bytes(*header.last_chunk()?), &payload[..head_len]);
    (body.start <= body.end).then_some(Located { range: start..end, body, head, crc })
}
