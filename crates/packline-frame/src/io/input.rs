//! The read buffer behind frames.

use crate::format::{Found, FrameFormat};
use core::ops::Range;
use packline_codec::__backend::read_some;
use packline_codec::{Error, ErrorKind, Result};
use packline_wire::downcast;
use std::io::{self, Read, Seek, SeekFrom};
use std::vec::Vec;

/// Also all that a peer can cost by announcing a frame and sending none of it.
const FIRST_CAPACITY: usize = 32 << 10;
/// A buffer above this length shrinks once it is mostly unused.
const LARGE_CAPACITY: usize = 1 << 20;
/// How far a read may run ahead. Small frames would otherwise keep a large buffer full.
const READ_AHEAD: usize = LARGE_CAPACITY / 8;

/// Where a payload lies in its frame, and the frame's length.
type Extent = (Range<usize>, usize);

pub(crate) struct Input<R> {
    pub(crate) reader: R,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The offset in the stream of the first unread byte.
    position: u64,
    /// Whether the unread bytes were found to be a bad or unfinished frame.
    is_bad: bool,
}

impl<R> Input<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), unread: 0..0, position: 0, is_bad: false }
    }

    #[inline]
    pub(super) fn position(&self) -> u64 {
        self.position
    }

    #[inline]
    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    /// Gives the range in the buffer of the bytes that it consumes.
    #[inline]
    pub(crate) fn consume(&mut self, len: usize) -> Range<usize> {
        self.unread.start += len;
        self.position += len as u64;
        self.unread.start - len..self.unread.start
    }

    /// Consumed bytes, until more are read.
    #[inline]
    pub(super) fn payload(&self, range: Range<usize>) -> &[u8] {
        &self.buffer[range]
    }

    /// Drops the unread bytes and seeks back to their start, if the reader is a file. A new writer
    /// may have replaced them.
    pub(super) fn reread(&mut self) -> bool {
        downcast::as_regular_file(&mut self.reader)
            .is_some_and(|file| seek_back(file, &mut self.unread).is_ok())
    }

    /// The same for any reader that can seek.
    pub(super) fn discard_unread(&mut self) -> io::Result<()>
    where
        R: Seek,
    {
        seek_back(&mut self.reader, &mut self.unread)
    }

    /// Gives back the memory that a large frame took.
    #[inline]
    pub(super) fn release_if_large(&mut self) {
        if self.buffer.len() > LARGE_CAPACITY && self.unread.len() <= self.buffer.len() / 4 {
            self.shrink();
        }
    }

    #[cold]
    fn shrink(&mut self) {
        self.move_to_front();
        self.buffer.truncate(self.unread.len().max(FIRST_CAPACITY));
        self.buffer.shrink_to_fit();
    }

    fn move_to_front(&mut self) {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
    }
}

fn seek_back(reader: &mut dyn Seek, unread: &mut Range<usize>) -> io::Result<()> {
    reader.seek(SeekFrom::Current(-(unread.len() as i64)))?;
    unread.end = unread.start;
    Ok(())
}

impl<R: Read> Input<R> {
    /// Consumes a frame, and gives its payload's offset in the stream and its range in the buffer.
    /// An error consumes nothing.
    #[inline]
    pub(super) fn next_frame(
        &mut self,
        format: &FrameFormat,
    ) -> Result<Option<(u64, Range<usize>)>> {
        let found = match format.find(self.unread()) {
            Ok(Found::Frame { payload, len }) => Ok(Some((payload, len))),
            _ => self.read_frame(format),
        };
        self.release_if_large();
        let Some((payload, len)) = found? else { return Ok(None) };
        let (offset, start) = (self.position + payload.start as u64, self.consume(len).start);
        Ok(Some((offset, start + payload.start..start + payload.end)))
    }

    /// Reads until a frame is whole. One that is bad is judged by bytes that this call has read.
    #[inline(never)]
    fn read_frame(&mut self, format: &FrameFormat) -> Result<Option<Extent>> {
        let mut is_fresh = core::mem::take(&mut self.is_bad) && self.reread();
        loop {
            let outcome = self.read_until_whole(format);
            let is_bad = outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Io);
            if !is_bad || is_fresh || !self.reread() {
                self.is_bad = is_bad;
                return outcome;
            }
            is_fresh = true;
        }
    }

    fn read_until_whole(&mut self, format: &FrameFormat) -> Result<Option<Extent>> {
        loop {
            match format.find(self.unread()).map_err(|error| error.shifted(self.position))? {
                Found::Frame { payload, len } => return Ok(Some((payload, len))),
                Found::Part(needed) if self.read_more(needed, needed)? => {}
                Found::Part(_) if self.unread.is_empty() => return Ok(None),
                Found::Part(_) => return Err(FrameFormat::truncated().shifted(self.position)),
            }
        }
    }

    /// Reads once, towards `needed` unread bytes, which is more than there are. False at the end.
    /// A full buffer grows, up to `room`.
    pub(crate) fn read_more(&mut self, needed: usize, room: usize) -> Result<bool> {
        let is_full = self.unread.end == self.buffer.len();
        if is_full || self.unread.len() <= self.unread.start {
            self.move_to_front();
        }
        // A length is only a claim, so the buffer grows with what has really come.
        let len = room.min(self.unread.len().saturating_mul(2)).max(FIRST_CAPACITY);
        if is_full && len > self.buffer.len() {
            self.buffer
                .try_reserve_exact(len - self.buffer.len())
                .map_err(|_| Error::out_of_memory())?;
            self.buffer.resize(len, 0);
        }
        let end = self.unread.start.saturating_add(needed.max(READ_AHEAD)).min(self.buffer.len());
        let read = read_some(&mut self.reader, &mut self.buffer[self.unread.end..end]);
        let len = read.map_err(|error| Error::from(error).at(0).shifted(self.position))?;
        self.unread.end += len;
        Ok(len > 0)
    }
}
