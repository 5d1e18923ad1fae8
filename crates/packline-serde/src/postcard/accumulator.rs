//! Reads COBS frames from bytes that come in pieces.
//!
//! ```
//! use packline::serde::postcard::accumulator::{CobsAccumulator, FeedResult};
//!
//! let mut frames = CobsAccumulator::<16>::new();
//! assert!(matches!(frames.feed::<char>(&[3, 1]), FeedResult::Consumed));
//! assert!(matches!(frames.feed(&[b'A', 0, 9]), FeedResult::Success { data: 'A', remaining: [9] }));
//! ```

use packline_wire::cobs;
use serde::{Deserialize, de::DeserializeOwned};

/// Holds the unfinished frame, of a value of up to `N` bytes.
#[derive(Debug)]
pub struct CobsAccumulator<const N: usize> {
    decoder: cobs::Decoder,
    payload: [u8; N],
}

/// What came of a piece. Each slice is the rest of that piece, which is to be fed next.
#[derive(Debug)]
pub enum FeedResult<'a, T> {
    /// No frame ended in it.
    Consumed,
    /// A frame ended that was too long. No part of it is taken for another frame.
    OverFull(&'a [u8]),
    /// A frame ended that holds no `T`.
    DeserError(&'a [u8]),
    /// A frame ended.
    Success {
        /// Its value.
        data: T,
        /// The bytes after it.
        remaining: &'a [u8],
    },
}

impl<const N: usize> CobsAccumulator<N> {
    /// One that is between frames.
    pub const fn new() -> Self {
        Self { decoder: cobs::Decoder::START, payload: [0; N] }
    }

    /// Takes bytes of `input` until a frame ends. Zeros between frames are skipped.
    pub fn feed<'a, T: DeserializeOwned>(&mut self, input: &'a [u8]) -> FeedResult<'a, T> {
        self.feed_ref(input)
    }

    /// As [`feed`](Self::feed), for a value that borrows from the accumulator.
    pub fn feed_ref<'de, 'a, T: Deserialize<'de>>(
        &'de mut self,
        mut input: &'a [u8],
    ) -> FeedResult<'a, T> {
        match self.decoder.feed(&mut input, &mut self.payload) {
            None => FeedResult::Consumed,
            Some(Err(cobs::ShortBlock)) => FeedResult::DeserError(input),
            Some(Ok(len)) => match self.payload.get(..len).map(super::from_bytes) {
                None => FeedResult::OverFull(input),
                Some(Err(_)) => FeedResult::DeserError(input),
                Some(Ok(data)) => FeedResult::Success { data, remaining: input },
            },
        }
    }
}

impl<const N: usize> Default for CobsAccumulator<N> {
    fn default() -> Self {
        Self::new()
    }
}
