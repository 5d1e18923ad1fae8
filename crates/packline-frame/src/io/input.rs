//! The read buffer behind frames.

use crate::format::{Found, FrameFormat};
use core::ops::Range;
use packline_codec::__backend::read_some;
use packline_codec::{Error, Result};
use std::io::Read;
use std::vec::Vec;

/// Also all that a peer can cost by announcing a frame and sending none of it.
const FIRST_CAPACITY: usize = 32 << 10;

pub(super) struct Input<R> {
    pub(super) reader: R,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The offset in the stream of the first unread byte.
    position: u64,
}

impl<R> Input<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), unread: 0..0, position: 0 }
    }

    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.position
    }

    #[inline]
    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    #[inline]
    pub(super) fn consume(&mut self, len: usize) {
        self.unread.start += len;
        self.position += len as u64;
    }

    /// The bytes that `next_frame` pointed to, until more are read.
    #[inline]
    pub(super) fn payload(&self, range: Range<usize>) -> &[u8] {
        &self.buffer[range]
    }
}

impl<R: Read> Input<R> {
    /// Consumes a frame, and gives its payload's offset in the stream and its range in the buffer.
    /// An error consumes nothing.
    #[inline]
    pub(super) fn next_frame(
        &mut self,
        format: &FrameFormat,
    ) -> Result<Option<(u64, Range<usize>)>> {
        loop {
            let (position, start) = (self.position, self.unread.start);
            let needed =
                match format.find(self.unread()).map_err(|error| error.shifted(position))? {
                    Found::Frame { payload, len } => {
                        self.consume(len);
                        return Ok(Some((
                            position + payload.start as u64,
                            start + payload.start..start + payload.end,
                        )));
                    }
                    Found::Part(needed) => needed,
                };
            if !self.read_more(needed)? {
                let is_clean = self.unread.is_empty();
                return if is_clean {
                    Ok(None)
                } else {
                    Err(FrameFormat::truncated().shifted(position))
                };
            }
        }
    }

    /// Reads once, towards `needed` unread bytes, which is more than there are. False at the end.
    pub(super) fn read_more(&mut self, needed: usize) -> Result<bool> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        if self.unread.end == self.buffer.len() {
            // A length is only a claim, so the buffer grows with what has really come.
            let len = needed.min(self.buffer.len().saturating_mul(2)).max(FIRST_CAPACITY);
            self.buffer
                .try_reserve_exact(len - self.buffer.len())
                .map_err(|_| Error::out_of_memory())?;
            self.buffer.resize(len, 0);
        }
        let read = read_some(&mut self.reader, &mut self.buffer[self.unread.end..]);
        let len = read.map_err(|error| Error::from(error).at(0).shifted(self.position))?;
        self.unread.end += len;
        Ok(len > 0)
    }
}
