//! Reading any range of a file, through one buffer.

use crate::buffer::resize;
use packline_codec::Result;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

/// What a log is read from.
pub trait Input: Read + Seek + Send {}

impl<R: Read + Seek + Send> Input for R {}

/// Spares small blocks a system call each.
const READ_AHEAD: usize = 16 << 10;
/// Has the head and the directory of most blocks.
const SHORT_READ_AHEAD: usize = 1 << 10;
/// A search goes back from a marker or a body to the start of its block.
const LOOK_BACK: u64 = 256;

/// A file, up to where it ended at the last refresh.
pub(crate) struct Window {
    /// It is never locked, and only keeps a reader `Sync` whose input is not.
    input: Mutex<Box<dyn Input>>,
    len: u64,
    /// The offset of the buffer, whose first `filled` bytes are the file's.
    start: u64,
    filled: usize,
    buffer: Vec<u8>,
    /// Whether only the start of each block is wanted.
    pub is_skipping: bool,
}

impl Window {
    pub(crate) fn new(input: Box<dyn Input>) -> Result<Self> {
        let mut window = Self {
            input: input.into(),
            len: 0,
            start: 0,
            filled: 0,
            buffer: Vec::new(),
            is_skipping: false,
        };
        window.refresh().map(|()| window)
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn refresh(&mut self) -> Result<()> {
        self.forget();
        self.len = input(&mut self.input).seek(SeekFrom::End(0))?;
        Ok(())
    }

    /// Makes the next bytes come from the file again.
    pub(crate) fn forget(&mut self) {
        self.filled = 0;
    }

    /// The rest of the file, past the buffer.
    pub(crate) fn read_from(&mut self, offset: u64) -> Result<impl Read> {
        input(&mut self.input).seek(SeekFrom::Start(offset))?;
        Ok(input(&mut self.input).take(self.len.saturating_sub(offset)))
    }

    /// The `len` bytes at `offset`, or as many as the file has.
    pub(crate) fn bytes(&mut self, offset: u64, len: usize) -> Result<&[u8]> {
        let len = self.available(offset, len);
        if len == 0 {
            return Ok(&[]);
        }
        if offset < self.start || offset + len as u64 > self.start + self.filled as u64 {
            let lowest = if offset < self.start { 0 } else { self.start };
            let start = offset.saturating_sub(LOOK_BACK).max(lowest);
            let ahead = if self.is_skipping { SHORT_READ_AHEAD } else { READ_AHEAD };
            self.fill(start, len.saturating_add((offset - start) as usize + ahead))?;
        }
        let bytes =
            self.buffer.get((offset - self.start) as usize..self.filled).unwrap_or_default();
        Ok(&bytes[..len.min(bytes.len())])
    }

    fn available(&self, offset: u64, len: usize) -> usize {
        self.len.saturating_sub(offset).min(len as u64) as usize
    }

    fn fill(&mut self, offset: u64, len: usize) -> Result<()> {
        let passed = offset.checked_sub(self.start).unwrap_or(u64::MAX).min(self.filled as u64);
        if passed > 0 {
            self.buffer.copy_within(passed as usize..self.filled, 0);
        }
        (self.start, self.filled) = (offset, self.filled - passed as usize);

        let len = self.available(offset, len);
        // Growing a buffer fills it with zeros, so it keeps its length unless it is far too long.
        if self.buffer.len() < len || self.buffer.len() / 4 > len.max(1 << 18) {
            resize(&mut self.buffer, len)?;
        }
        input(&mut self.input).seek(SeekFrom::Start(offset + self.filled as u64))?;
        while self.filled < len {
            match input(&mut self.input).read(&mut self.buffer[self.filled..len]) {
                // A writer has cut a torn tail off.
                Ok(0) => {
                    self.len = offset + self.filled as u64;
                    break;
                }
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

fn input(input: &mut Mutex<Box<dyn Input>>) -> &mut dyn Input {
    &mut **input.get_mut().unwrap_or_else(PoisonError::into_inner)
}
