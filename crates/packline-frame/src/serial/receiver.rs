//! Receiving serial frames with no allocator.

use super::deframer::Deframer;
use crate::format::FrameFormat;
use core::fmt;
use packline_codec::{Config, Deserialize, Error, Result};
use packline_wire::cobs;

/// Gathers bytes as they come, and gives a value at the end of each frame.
///
/// It holds `N` bytes, which must be enough for a payload and its CRC; [`max_size`](super::max_size)
/// is. Noise or a frame that is too long gives one error at the next zero, and the frame after it is
/// read as usual. Offsets count from the start of the payload.
///
/// ```
/// let mut receiver = packline::serial::Receiver::<32>::new();
/// let mut words = Vec::new();
/// for mut piece in [&b"noise\x00\x08\x02h"[..], b"i\x2f\x35\x8f\x65\x00"] {
///     while let Some(message) = receiver.feed::<&str>(&mut piece) {
///         words.push(message.map(str::to_owned).ok());
///     }
/// }
/// assert_eq!(words, [None, Some("hi".into())]);
/// ```
#[derive(Clone)]
pub struct Receiver<const N: usize> {
    deframer: Deframer,
    buffer: [u8; N],
}

impl<const N: usize> Receiver<N> {
    /// Reads frames with a CRC.
    pub const fn new() -> Self {
        Self { deframer: Deframer::new(FrameFormat::CHECKED), buffer: [0; N] }
    }

    /// Reads frames without one, as postcard's `to_slice_cobs` writes. Noise can give wrong values.
    pub const fn without_crc() -> Self {
        Self { deframer: Deframer::new(FrameFormat::PLAIN), buffer: [0; N] }
    }

    /// Sets the limits, which hold for each frame by itself.
    #[must_use]
    pub const fn with_config(mut self, config: Config) -> Self {
        self.deframer.format.config = config;
        self
    }

    /// Takes bytes off `input` until a frame ends, and decodes it. `None` means that `input` is used
    /// up. `T` may borrow until the next call.
    #[inline]
    pub fn feed<'a, T: Deserialize<'a>>(&'a mut self, input: &mut &[u8]) -> Option<Result<T>> {
        let len = self.advance(input)?;
        Some(self.decode(len))
    }

    /// [`feed`](Self::feed) for one byte.
    #[inline]
    pub fn push<'a, T: Deserialize<'a>>(&'a mut self, byte: u8) -> Option<Result<T>> {
        self.feed(&mut &[byte][..])
    }

    /// As [`feed`](Self::feed), giving the payload's bytes.
    pub fn feed_payload(&mut self, input: &mut &[u8]) -> Option<Result<&[u8]>> {
        Some(self.advance(input)?.map(|len| &self.buffer[..len]))
    }

    /// Forgets the part of a frame that has come, as after a timeout.
    pub fn reset(&mut self) {
        self.deframer.cobs = cobs::Decoder::START;
    }

    #[inline]
    pub(super) fn advance(&mut self, input: &mut &[u8]) -> Option<Result<usize>> {
        self.deframer.feed(input, &mut self.buffer)
    }

    #[inline]
    pub(super) fn decode<'a, T: Deserialize<'a>>(&'a self, len: Result<usize>) -> Result<T> {
        self.deframer.format.config.decode(&self.buffer[..len?]).map_err(Error::in_whole_frame)
    }

    /// What the end of the input means: nothing between frames, and otherwise one error.
    #[cfg(any(feature = "embedded-io", feature = "embedded-io-async"))]
    pub(super) fn end<T>(&mut self) -> Result<Option<T>> {
        let pending = self.deframer.cobs.pending();
        self.reset();
        pending.map_or(Ok(None), |_| Err(FrameFormat::truncated()))
    }
}

impl<const N: usize> Default for Receiver<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> fmt::Debug for Receiver<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pending = self.deframer.cobs.pending();
        formatter.debug_struct("Receiver").field("pending", &pending).finish_non_exhaustive()
    }
}
