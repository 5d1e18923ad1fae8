//! Frame headers and checksums.

use crate::varint::{self, Malformed};
use core::ops::Range;

const CRC_LEN: usize = 4;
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
    #[inline]
    fn crc_len(self) -> usize {
        if self == Self::Checked { CRC_LEN } else { 0 }
    }

    /// Reads the header at the start of `bytes`.
    #[inline]
    pub fn header(self, bytes: &[u8]) -> Result<Header, BadHeader> {
        let len =
            varint::decode(bytes.iter().copied(), 64).map_err(|malformed| match malformed {
                Malformed::Truncated => BadHeader::Incomplete,
                Malformed::Overflow => BadHeader::Length,
            })?;
        if self == Self::Checked {
            let stored = bytes[len.len..].first_chunk().ok_or_else(|| {
                let may_match = crc(&bytes[..len.len], &[]).starts_with(&bytes[len.len..]);
                if may_match { BadHeader::Incomplete } else { BadHeader::Checksum }
            })?;
            if *stored != crc(&bytes[..len.len], &[]) {
                return Err(BadHeader::Checksum);
            }
        }
        Ok(Header {
            payload_len: len.value as u64,
            padded: len.padded,
            len_bytes: len.len,
            framing: self,
        })
    }

    /// Makes a frame of the payload that follows [`LONGEST_HEADER`] spare bytes in `buffer`.
    #[inline]
    pub fn enclose(self, buffer: &mut alloc::vec::Vec<u8>) -> &[u8] {
        let len = varint::Encoded::new((buffer.len() - LONGEST_HEADER) as u128);
        let start = LONGEST_HEADER - self.crc_len() - len.len();
        buffer[start..][..len.len()].copy_from_slice(&len);
        if self == Self::Checked {
            buffer[LONGEST_HEADER - CRC_LEN..LONGEST_HEADER].copy_from_slice(&crc(&len, &[]));
            let whole = crc(&len, &buffer[LONGEST_HEADER..]);
            buffer.extend_from_slice(&whole);
        }
        &buffer[start..]
    }
}

impl Header {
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
            || frame[self.len_bytes + CRC_LEN..]
                .split_last_chunk()
                .is_some_and(|(payload, stored)| *stored == crc(&frame[..self.len_bytes], payload))
    }
}

#[inline]
fn crc(len: &[u8], payload: &[u8]) -> [u8; CRC_LEN] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(len);
    hasher.update(payload);
    hasher.finalize().to_le_bytes()
}
