//! The bytes around a scanner's position.

use super::checkpoints::Checkpoints;
use super::input::Input;
use core::ops::Range;
use packline_codec::Result;
use packline_wire::crc;
use packline_wire::frame::{BadHeader, CRC_LEN, Framing, Header};
use std::io::Read;

/// Looks ahead of a position in a stream, and at the last CRC behind it.
pub(super) struct Window<R> {
    pub(super) input: Input<R>,
    /// How many of the input's unread bytes lie behind the position.
    behind: usize,
    /// The first end is final. Bytes that a writer adds later would look like frames after damage.
    has_ended: bool,
    checkpoints: Checkpoints,
    /// The end of the bytes that a CRC has gone over.
    summed_until: u64,
}

impl<R: Read> Window<R> {
    pub(super) fn new(reader: R) -> Self {
        let (input, checkpoints) = (Input::new(reader), Checkpoints::default());
        Self { input, behind: 0, has_ended: false, checkpoints, summed_until: 0 }
    }

    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.input.position() + self.behind as u64
    }

    /// What has been read from the position on.
    #[inline]
    pub(super) fn ahead(&self) -> &[u8] {
        self.input.unread().get(self.behind..).unwrap_or_default()
    }

    /// Reads until `len` bytes lie ahead, and says whether the stream has that many.
    #[inline]
    pub(super) fn fill(&mut self, len: usize) -> Result<bool> {
        while self.ahead().len() < len && !self.has_ended {
            // With twice the room, moving the bytes to the buffer's front takes linear time in all.
            let needed = len.saturating_add(self.behind);
            self.has_ended = !self.input.read_more(needed, needed.saturating_mul(2))?;
        }
        Ok(self.ahead().len() >= len)
    }

    /// The header that starts `skip` bytes ahead, which must have been read.
    #[inline(always)]
    pub(super) fn header(&mut self, skip: usize) -> Result<Result<Header, BadHeader>> {
        loop {
            let header = Framing::Checked.header(&self.ahead()[skip..]);
            if !matches!(header, Err(BadHeader::Incomplete))
                || !self.fill(self.ahead().len() + 1)?
            {
                return Ok(header);
            }
        }
    }

    /// Whether the CRC after `payload` matches, given that of the length. Both must have been read.
    #[inline(always)]
    pub(super) fn matches_crc(&mut self, length_crc: u32, payload: Range<usize>) -> bool {
        let (bytes, offset) = (self.input.unread(), self.input.position());
        let range = self.behind + payload.start..self.behind + payload.end;
        let (start, end) = (offset + range.start as u64, offset + range.end as u64);
        let stored = &bytes[range.end..][..CRC_LEN];
        let found = match start >= self.summed_until {
            true => crc::update(length_crc, &bytes[range]),
            false => self.checkpoints.crc(length_crc, bytes, offset, range),
        };
        self.summed_until = self.summed_until.max(end);
        stored == found.to_le_bytes()
    }

    /// Moves one byte on.
    #[inline]
    pub(super) fn step(&mut self) {
        self.input.consume(core::mem::take(&mut self.behind) + 1);
    }

    /// Moves past a frame of `len` bytes, and gives its `payload`.
    #[inline]
    pub(super) fn take_frame(&mut self, payload: Range<usize>, len: usize) -> &[u8] {
        self.input.release_if_large();
        let consumed = self.input.consume(self.behind + len - CRC_LEN);
        self.behind = CRC_LEN;
        self.input.payload(consumed.end - payload.len()..consumed.end)
    }

    /// Moves back to a valid header in the CRC of the frame just taken, and says whether there is one.
    /// That frame may have been cut in its CRC, and completed by chance by the next.
    pub(super) fn back_up_to_header(&mut self) -> Result<bool> {
        self.fill(packline_wire::frame::LONGEST_HEADER)?;
        let bytes = self.input.unread();
        let is_header = |&start: &usize| {
            bytes.get(start..).is_some_and(|rest| Framing::Checked.header(rest).is_ok())
        };
        let Some(start) = (0..self.behind).find(is_header) else { return Ok(false) };
        self.input.consume(start);
        self.behind = 0;
        Ok(true)
    }

    /// Forgets what lies ahead, if the reader can give it again.
    pub(super) fn reread(&mut self) -> bool {
        let went_back = self.input.reread();
        if went_back {
            (self.has_ended, self.summed_until) = (false, 0);
            self.checkpoints = Checkpoints::default();
        }
        went_back
    }
}
