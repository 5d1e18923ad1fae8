//! The bytes of a log's header and of its blocks, as `spec/log-files.md` defines them.

use packline_codec::{Config, Error, Result};
use packline_wire::columns::{put_varint, take_varint};
use packline_wire::frame::{CRC_LEN, Framing, LONGEST_HEADER};
use packline_wire::{crc, varint};
use std::ops::Range;

/// The bytes that a log starts with.
pub const MAGIC: [u8; 8] = *b"\x89PKLOG\r\n";
pub(crate) const FORMAT: u8 = 1;
pub(crate) const MARKER_LEN: usize = 16;
pub(crate) const HEADER_LEN: usize = MAGIC.len() + 1 + MARKER_LEN + CRC_LEN;
/// Where a payload has its head's `offset`.
pub(crate) const HEAD_OFFSET: usize = MARKER_LEN + 2;
/// The most bytes from the start of a marker to the start of its block's body.
pub(crate) const LONGEST_HEAD: usize =
    MARKER_LEN + 2 + 7 * varint::max_len(64) + varint::max_len(32) + CRC_LEN;
/// The bytes after a body: the trailer, its CRC and the frame's.
pub(crate) const TAIL_LEN: usize = 16 + 2 * CRC_LEN;

/// The random bytes that start each block of one file.
pub(crate) type Marker = [u8; MARKER_LEN];

/// What a block holds.
pub(crate) mod kind {
    pub const GAP: u8 = 0;
    pub const SCHEMA: u8 = 1;
    pub const ROWS: u8 = 2;
    pub const BATCH: u8 = 3;
    pub const COLUMNS: u8 = 4;
}

/// The longest body and the longest contents. A record of `max_frame_len` fits with its length.
pub(crate) fn longest_body(config: &Config) -> usize {
    config.max_frame_len().saturating_add(varint::max_len(64))
}

/// Limits that suit small records would refuse their schema.
pub(crate) fn for_schemas(config: &Config) -> Config {
    let default = Config::new();
    default.with_max_frame_len(config.max_frame_len().max(default.max_frame_len()))
}

pub(crate) fn header(marker: &Marker) -> Vec<u8> {
    let header = [&MAGIC[..], &[FORMAT], marker].concat();
    [&header[..], &checksum(&[], &header)].concat()
}

/// What the first bytes of a file are.
pub(crate) enum Header {
    /// Too few for a header, and right as far as they go.
    Unfinished,
    Intact {
        format: u8,
        marker: Marker,
    },
    /// The magic number, and a marker that may be wrong.
    Damaged(Marker),
    Foreign,
}

impl Header {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        if !agree(bytes, &MAGIC) {
            return Self::Foreign;
        }
        let Some(header) = bytes.first_chunk::<HEADER_LEN>() else { return Self::Unfinished };
        let (fields, stored) = header.split_at(HEADER_LEN - CRC_LEN);
        let marker = std::array::from_fn(|index| fields[MAGIC.len() + 1 + index]);
        match checksum(&[], fields) == stored {
            true => Self::Intact { format: fields[MAGIC.len()], marker },
            false => Self::Damaged(marker),
        }
    }
}

/// Whether two runs of bytes are equal as far as both go.
pub(crate) fn agree(one: &[u8], other: &[u8]) -> bool {
    one.iter().zip(other).all(|(one, other)| one == other)
}

/// A place between two blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub offset: u64,
    /// That of the next record.
    pub number: u64,
}

impl Place {
    /// Where the first block goes.
    pub(crate) const FIRST: Self = Self { offset: HEADER_LEN as u64, number: 0 };
}

/// The head of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub kind: u8,
    pub compression: u8,
    /// Where the block was written.
    pub place: Place,
    pub count: u64,
    /// The offset of its schema's first block.
    pub schema: u64,
    /// How far the file had been synced by then.
    pub synced: Place,
    pub plain_len: u64,
    pub mask: u32,
}

impl Head {
    pub(crate) fn records(&self) -> Range<u64> {
        self.place.number..self.place.number + self.count
    }

    /// Whether its contents are a batch.
    pub(crate) fn is_batch(&self) -> bool {
        matches!(self.kind, kind::BATCH | kind::COLUMNS)
    }

    /// Parses a marker, a valid head and their CRC, and gives their length too.
    pub(crate) fn parse(bytes: &[u8], marker: &Marker) -> Option<(Self, usize)> {
        let (&[kind, compression], mut rest) = bytes.strip_prefix(marker)?.split_first_chunk()?;
        let mut numbers = [0; 7];
        for number in &mut numbers {
            *number = take_varint(&mut rest, 64)?;
        }
        let [offset, number, count, schema, unsynced_len, unsynced_count, plain_len] = numbers;
        let mask = take_varint(&mut rest, 32)? as u32;
        let len = bytes.len() - rest.len();
        rest.strip_prefix(&checksum(&[], &bytes[..len]))?;

        number.checked_add(count)?;
        let place = Place { offset, number };
        let synced = Place {
            offset: offset.checked_sub(unsynced_len)?,
            number: number.checked_sub(unsynced_count)?,
        };
        let head = Self { kind, compression, place, count, schema, synced, plain_len, mask };
        Some((head, len + CRC_LEN))
    }

    /// Makes `frame` the block of this head and of `body`, which it masks.
    pub(crate) fn enclose(&self, body: &[u8], marker: &Marker, frame: &mut Vec<u8>) -> Result<()> {
        let Self { place, synced, count, schema, plain_len, .. } = *self;
        let mut head = Vec::with_capacity(LONGEST_HEAD);
        head.extend(marker.iter().chain(&[self.kind, self.compression]));
        let unsynced = [place.offset - synced.offset, place.number - synced.number];
        let numbers = [[place.offset, place.number], [count, schema], unsynced];
        for &number in numbers.as_flattened().iter().chain(&[plain_len, self.mask.into()]) {
            put_varint(&mut head, number);
        }
        head.extend(checksum(&[], &head));
        let trailer = [place.number, count].map(u64::to_le_bytes);
        let payload_len = head.len() + body.len() + TAIL_LEN - CRC_LEN;

        frame.clear();
        let longest = LONGEST_HEADER + payload_len + CRC_LEN;
        frame.try_reserve(longest).map_err(|_| Error::out_of_memory())?;
        frame.extend_from_slice(Framing::Checked.head(payload_len, &mut [0; _]));
        let payload_start = frame.len();
        frame.extend_from_slice(&head);
        frame.extend_from_slice(body);
        apply_mask(&mut frame[payload_start + head.len()..], self.mask);
        frame.extend_from_slice(trailer.as_flattened());
        frame.extend(checksum(marker, trailer.as_flattened()));
        frame.extend(Framing::Checked.trailer(frame, payload_start).into_iter().flatten());
        Ok(())
    }
}

/// The numbers in the valid trailer at the start of `bytes`.
pub(crate) fn parse_trailer(bytes: &[u8], marker: &Marker) -> Option<Range<u64>> {
    let (trailer, rest) = bytes.split_first_chunk::<16>()?;
    rest.strip_prefix(&checksum(marker, trailer))?;
    let [first, count] = [trailer.first_chunk()?, trailer.last_chunk()?];
    let first = u64::from_le_bytes(*first);
    Some(first..first.checked_add(u64::from_le_bytes(*count))?)
}

/// Masks a body, or unmasks it.
pub(crate) fn apply_mask(body: &mut [u8], mask: u32) {
    if mask != 0 {
        body.iter_mut().zip(mask.to_le_bytes().iter().cycle()).for_each(|(byte, key)| *byte ^= key);
    }
}

pub(crate) fn checksum(first: &[u8], second: &[u8]) -> [u8; CRC_LEN] {
    crc::update(crc::update(0, first), second).to_le_bytes()
}
