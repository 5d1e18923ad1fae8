//! Frame headers and checksums.

use crate::varint::{self, Decoded, Malformed};
use crate::{Reader, crc};
use core::ops::Range;

/// The length of a checksum.
pub const CRC_LEN: usize = 4;
/// The most bytes that come before a payload.
pub const LONGEST_HEADER: usize = varint::max_len(64) + CRC_LEN;

/// Whether frames carry checksums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// A length and the payload.
    Plain,
    /// A length, its CRC, the payload, and the CRC of the length and the payload.
    Checked,
}

/// Why bytes are not the start of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadHeader {
    /// More bytes are needed to tell.
    Incomplete,
    /// The length is no varint.
    Length,
    /// The length does not match its CRC.
    Checksum,
}

/// What a header says.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The length of the payload.
    pub payload_len: u64,
    /// Whether that was written longer than it need be.
    pub padded: bool,
    /// The bytes that it took.
    len_bytes: usize,
    framing: Framing,
}

impl Framing {
    /// The length of each of a frame's two checksums.
    #[inline]
    pub fn crc_len(self) -> usize {
        if self == Self::Checked { CRC_LEN } else { 0 }
    }

    /// Reads the header at the start of `bytes`.
    #[inline(always)]
    pub fn header(self, bytes: &[u8]) -> Result<Header, BadHeader> {
        let mut reader = Reader::new(bytes, false);
        let (payload_len, len_bytes, padded) = match reader.window().small_varint() {
            Some(len) => (len as u64, reader.position(), false),
            None => long_length(bytes).map(|len| (len.value as u64, len.len, len.padded))?,
        };
        if self == Self::Checked {
            check_length(bytes.split_at(len_bytes))?;
        }
        Ok(Header { payload_len, padded, len_bytes, framing: self })
    }

    /// What comes before a payload of `payload_len` bytes, built in `room`.
    #[inline(always)]
    pub fn head(self, payload_len: usize, room: &mut [u8; LONGEST_HEADER]) -> &[u8] {
        let len = match u16::try_from(payload_len) {
            Ok(short) => put(room, varint::wide_u16(short)),
            Err(_) => put(room, varint::wide_u64(payload_len as u64)),
        };
        if self == Self::Checked {
            let checksum = crc([0; CRC_LEN], &room[..len]);
            room[len..][..CRC_LEN].copy_from_slice(&checksum);
        }
        &room[..len + self.crc_len()]
    }

    /// What comes after the payload, which starts at `payload_start` of the `unfinished` frame.
    #[inline]
    pub fn trailer(self, unfinished: &[u8], payload_start: usize) -> Option<[u8; CRC_LEN]> {
        if self == Self::Plain {
            return None;
        }
        // The head ends in the CRC of the length, from which that of the whole goes on.
        let (head, payload) = unfinished.split_at(payload_start);
        Some(crc(*head.last_chunk()?, payload))
    }
}

impl Header {
    /// What the invalid checked header at the start of `bytes` may have said, each with the CRC that it
    /// would have had. Either its length is as written, or the length's CRC is, and gives it away.
    #[inline]
    pub fn repairs(bytes: &[u8]) -> impl Iterator<Item = (Self, u32)> + use<> {
        let parse = |length: &[u8]| {
            let header = Self { framing: Framing::Checked, ..Framing::Plain.header(length).ok()? };
            Some((header, crc::update(0, &length[..header.len_bytes])))
        };
        let from_crc = |len: usize| {
            let stored = u32::from_le_bytes(*bytes.get(len..)?.first_chunk()?);
            parse(&crc::invert(stored, len)?).filter(|(header, _)| header.len_bytes == len)
        };
        [1, 2, 3, 4].map(from_crc).into_iter().chain([parse(bytes)]).flatten()
    }

    /// Where the payload lies in the frame, and the frame's length, unless that overflows.
    #[inline]
    pub fn extent(&self) -> Option<(Range<usize>, usize)> {
        let start = self.len_bytes + self.framing.crc_len();
        let end = start.checked_add(self.payload_len.try_into().ok()?)?;
        Some((start..end, end.checked_add(self.framing.crc_len())?))
    }

    /// Whether `frame`, all that [`extent`](Self::extent) asks for, matches its checksum if it has one.
    #[inline]
    pub fn verifies(&self, frame: &[u8]) -> bool {
        self.framing == Framing::Plain
            || frame.split_last_chunk().is_some_and(|(unfinished, &stored)| {
                self.framing.trailer(unfinished, self.len_bytes + CRC_LEN) == Some(stored)
            })
    }
}

#[inline]
fn put<const N: usize>(bytes: &mut [u8], (block, len): ([u8; N], usize)) -> usize {
    bytes[..N].copy_from_slice(&block);
    len
}

#[inline(never)]
fn long_length(bytes: &[u8]) -> Result<Decoded, BadHeader> {
    varint::decode(bytes.iter().copied(), 64).map_err(|malformed| match malformed {
        Malformed::Truncated => BadHeader::Incomplete,
        Malformed::Overflow => BadHeader::Length,
    })
}

/// Compares as much of the length's CRC as there is in `rest`.
fn check_length((len, rest): (&[u8], &[u8])) -> Result<(), BadHeader> {
    let expected = crc([0; CRC_LEN], len);
    match rest.first_chunk() {
        Some(&stored) if stored == expected => Ok(()),
        None if expected.starts_with(rest) => Err(BadHeader::Incomplete),
        _ => Err(BadHeader::Checksum),
    }
}

/// The CRC of some bytes and then `more`, given that of the former.
#[inline]
fn crc(so_far: [u8; CRC_LEN], more: &[u8]) -> [u8; CRC_LEN] {
    crc::update(u32::from_le_bytes(so_far), more).to_le_bytes()
}
