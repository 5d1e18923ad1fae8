//! The receiver of a host, whose buffer grows up to `max_frame_len`.

use super::deframer::Deframer;
use crate::format::FrameFormat;
use crate::frame::Frame;
use packline_codec::{Config, Error, Result};
use packline_wire::frame::CRC_LEN;
use packline_wire::heap::release_if_large;
use std::vec::Vec;

/// The most input that is looked at in one step, so that the buffer grows only as a frame does.
const STEP: usize = 4 << 10;

/// What the blocking reader and the tokio codec share. Offsets count from the start of the stream.
#[derive(Debug)]
pub struct HeapReceiver {
    deframer: Deframer,
    buffer: Vec<u8>,
    /// Where the current frame starts, and the bytes consumed.
    start: u64,
    position: u64,
    /// The position at which the input last ended inside a frame.
    reported_end: u64,
}

impl HeapReceiver {
    /// For frames with a CRC if `format` is the checked one.
    pub fn new(format: FrameFormat) -> Self {
        let deframer = Deframer::new(format);
        Self { deframer, buffer: Vec::new(), start: 0, position: 0, reported_end: 0 }
    }

    /// The framing and the limits.
    pub fn format(&self) -> FrameFormat {
        self.deframer.format
    }

    /// Sets the limits.
    pub fn set_config(&mut self, config: Config) {
        self.deframer.format.config = config;
    }

    /// The bytes consumed so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Consumes `input` to the end of a frame, if it has one, and gives the length of its payload.
    /// The outer error is a lack of memory.
    pub fn feed(&mut self, input: &mut &[u8]) -> Result<Option<Result<usize>>> {
        if self.deframer.cobs.pending().is_none() {
            release_if_large(&mut self.buffer);
            let idle = input.iter().take_while(|&&byte| byte == 0).count();
            *input = &input[idle..];
            self.position += idle as u64;
            self.start = self.position;
        }
        while !input.is_empty() {
            let step = input.len().min(STEP);
            self.make_room(step)?;
            let mut piece = &input[..step];
            let outcome = self.deframer.feed(&mut piece, &mut self.buffer);
            let used = step - piece.len();
            *input = &input[used..];
            self.position += used as u64;
            if let Some(outcome) = outcome {
                return Ok(Some(outcome.map_err(|error| error.shifted(self.start))));
            }
        }
        Ok(None)
    }

    /// The frame for which [`feed`](Self::feed) has just given `len`.
    pub fn frame(&self, len: usize) -> Frame<'_> {
        let config = &self.deframer.format.config;
        Frame::new(self.start..self.position, self.start + 1, &self.buffer[..len], config)
    }

    /// The error for input that ends here, once. The frame is kept, since a port may give more.
    pub fn end(&mut self) -> Option<Error> {
        self.deframer.cobs.pending()?;
        let is_new = core::mem::replace(&mut self.reported_end, self.position) != self.position;
        is_new.then(|| FrameFormat::truncated().shifted(self.start))
    }

    /// A byte of input gives at most one of data. What is over the limit is counted and not kept.
    fn make_room(&mut self, more: usize) -> Result<()> {
        let limit = self.deframer.format.config.max_frame_len().saturating_add(CRC_LEN);
        let len = self.deframer.cobs.pending().unwrap_or(0).saturating_add(more).min(limit);
        if len > self.buffer.len() {
            let len = len.max(self.buffer.len().saturating_mul(2)).min(limit);
            let more = len - self.buffer.len();
            self.buffer.try_reserve_exact(more).map_err(|_| Error::out_of_memory())?;
            self.buffer.resize(len, 0);
        }
        Ok(())
    }
}
