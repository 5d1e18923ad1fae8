//! The body of a block of columns, as `spec/log-files.md` defines it: a directory, and then parts.
//!
//! The contents are a batch. Each part has the bytes of some holes in it, and the outline has the rest.

use crate::buffer::resize;
use crate::compression::{Compression, Decompressor};
use crate::format::checksum;
use packline_codec::{Result, fault};
use packline_wire::columns::{put_varint, take_varint};
use packline_wire::frame::CRC_LEN;
use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct Directory {
    /// The column that each of `ranges` belongs to. They never go down.
    pub columns: Vec<usize>,
    pub ranges: Vec<[u64; 2]>,
    pub parts: Vec<Part>,
    /// In the contents, in order.
    pub holes: Vec<Range<usize>>,
    /// In the body.
    pub outline: Range<usize>,
}

#[derive(Clone)]
pub(crate) struct Part {
    /// In the body.
    pub stored: Range<usize>,
    /// Which of the directory's holes it fills.
    pub holes: Range<usize>,
}

/// The bytes of a body up to the end of its directory's CRC, from its first few.
pub(crate) fn directory_end(mut body: &[u8]) -> Option<usize> {
    let whole_len = body.len();
    take_len(&mut body)?.checked_add(whole_len - body.len() + CRC_LEN)
}

fn take_len(input: &mut &[u8]) -> Option<usize> {
    take_varint(input, 64)?.try_into().ok()
}

impl Directory {
    /// Parses the directory at the `start` of a body of `body_len` bytes, whose contents have `plain_len`.
    pub(crate) fn parse(start: &[u8], body_len: usize, plain_len: usize) -> Result<Self> {
        Self::parse_checked(start, body_len, plain_len)
            .ok_or_else(|| fault!(Invalid, "a block's directory is invalid"))
    }

    fn parse_checked(start: &[u8], body_len: usize, plain_len: usize) -> Option<Self> {
        let end = directory_end(start)?;
        let (mut rest, crc) = start.get(..end)?.split_last_chunk()?;
        (checksum(&[], rest) == *crc).then_some(())?;
        let (input, mut directory) = (&mut rest, Self::default());
        take_len(input)?;

        let mut column = 0usize;
        for _ in 0..take_len(input)? {
            column = column.checked_add(take_len(input)?)?;
            let least = take_varint(input, 64)?;
            directory.ranges.push([least, least.checked_add(take_varint(input, 64)?)?]);
            directory.columns.push(column);
        }
        let (mut stored_end, mut hole_end) = (end, 0usize);
        for _ in 0..take_len(input)? {
            let (stored, first) =
                (stored_end..stored_end.checked_add(take_len(input)?)?, directory.holes.len());
            for _ in 0..take_len(input)? {
                let start = hole_end.checked_add(take_len(input)?)?;
                hole_end = start.checked_add(take_len(input)?)?;
                directory.holes.push(start..hole_end);
            }
            stored_end = stored.end;
            directory.parts.push(Part { stored, holes: first..directory.holes.len() });
        }
        directory.outline = end - CRC_LEN - input.len()..end - CRC_LEN;
        (stored_end == body_len && hole_end <= plain_len).then_some(directory)
    }

    /// Appends it with its `outline`, its length and its CRC. The parts must follow.
    pub(crate) fn write(&self, outline: &[u8], body: &mut Vec<u8>) {
        let mut fields = Vec::new();
        let mut put = |number: u64| put_varint(&mut fields, number);
        put(self.ranges.len() as u64);
        let mut last = 0;
        for (&column, &[least, greatest]) in self.columns.iter().zip(&self.ranges) {
            [(column - last) as u64, least, greatest - least].into_iter().for_each(&mut put);
            last = column;
        }
        put(self.parts.len() as u64);
        let mut last = 0;
        for Part { stored, holes } in &self.parts {
            [stored.len(), holes.len()].into_iter().for_each(|len| put(len as u64));
            for hole in &self.holes[holes.clone()] {
                [hole.start - last, hole.len()].into_iter().for_each(|len| put(len as u64));
                last = hole.end;
            }
        }
        let start = body.len();
        put_varint(body, (fields.len() + outline.len()) as u64);
        body.extend_from_slice(&fields);
        body.extend_from_slice(outline);
        body.extend(checksum(&[], &body[start..]));
    }

    /// Those of the column with this place among all of the batch, if it has any.
    pub(crate) fn bounds(&self, column: usize) -> Option<&[[u64; 2]]> {
        let start = self.columns.partition_point(|&it| it < column);
        let end = self.columns.partition_point(|&it| it <= column);
        (start < end).then(|| &self.ranges[start..end])
    }

    /// The bytes of contents of this length that are in no hole.
    pub(crate) fn gaps(&self, plain_len: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let starts = [0].into_iter().chain(self.holes.iter().map(|hole| hole.end));
        let ends = self.holes.iter().map(|hole| hole.start).chain([plain_len]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}

/// Puts the outline and the parts of a body in their places, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct Unpacker {
    pub decompressor: Decompressor,
    joined: Vec<u8>,
}

/// A body that is unmasked, of which only the directory may be at hand.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    pub directory: &'a Directory,
    pub body: &'a [u8],
    pub compression: Compression,
    pub plain_len: usize,
}

impl Unpacker {
    /// Makes `contents` the outline. Its holes keep the bytes that were there, or get zeros.
    pub(crate) fn outline(&mut self, packed: Packed<'_>, contents: &mut Vec<u8>) -> Result<()> {
        let Packed { directory, plain_len, .. } = packed;
        resize(contents, plain_len)?;
        self.scatter(packed, directory.outline.clone(), directory.gaps(plain_len), contents)
    }

    /// Adds to the outline in `contents` each part that has a hole which `is_wanted`.
    pub(crate) fn fill(
        &mut self,
        packed: Packed<'_>,
        is_wanted: impl Fn(Range<usize>) -> bool,
        contents: &mut [u8],
    ) -> Result<()> {
        for part in &packed.directory.parts {
            let holes = packed.directory.holes[part.holes.clone()].iter().cloned();
            if holes.clone().any(&is_wanted) || part.holes.is_empty() {
                self.scatter(packed, part.stored.clone(), holes, contents)?;
            }
        }
        Ok(())
    }

    fn scatter(
        &mut self,
        packed: Packed<'_>,
        stored: Range<usize>,
        places: impl Iterator<Item = Range<usize>> + Clone,
        contents: &mut [u8],
    ) -> Result<()> {
        let (mut plain, len) = (&packed.body[stored], places.clone().map(|it| it.len()).sum());
        if plain.len() != len {
            let body = (packed.compression, plain);
            if let Some(only) = places.clone().next().filter(|first| first.len() == len) {
                return self.decompressor.decompress_into(body, &mut contents[only]);
            }
            self.decompressor.decompress(body, len, &mut self.joined)?;
            plain = &self.joined;
        }
        for place in places {
            let bytes = plain.split_off(..place.len()).unwrap_or_default();
            contents[place].copy_from_slice(bytes);
        }
        Ok(())
    }
}
