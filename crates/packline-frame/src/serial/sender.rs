//! Making serial frames.

use super::checksum;
use super::link_error::LinkError;
use super::stream::Stream;
use crate::format::FrameFormat;
use packline_codec::{Config, Error, ErrorKind, Result, Serialize};
use packline_wire::frame::{CRC_LEN, Framing};
use packline_wire::{cobs, crc};

/// Writes the frame of `value` at the start of `output`, and gives its length. An exact fit is enough.
///
/// ```
/// let mut buffer = [0; 16];
/// let len = packline::serial::encode("hi", &mut buffer)?;
/// assert_eq!(buffer[..len], *b"\x08\x02hi\x2f\x35\x8f\x65\x00");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encode<T: Serialize + ?Sized>(value: &T, output: &mut [u8]) -> Result<usize> {
    Sender::new().encode(value, output)
}

/// Hands the frame of `value` to `send` in pieces of up to 256 bytes, with no buffer for all of it.
/// `send` must take the whole piece, and is not called again once it has failed.
///
/// If the value fails when a piece has gone out, the frame is ended so that a receiver drops it.
/// A versioned struct or an open enum is serialized twice, since its length comes first.
///
/// ```
/// use std::io::Write;
///
/// let mut uart = Vec::new();
/// packline::serial::encode_to("hi", |bytes| uart.write_all(bytes))?;
/// assert_eq!(uart, b"\x08\x02hi\x2f\x35\x8f\x65\x00");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encode_to<T: Serialize + ?Sized, E>(
    value: &T,
    send: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), LinkError<E>> {
    Sender::new().encode_to(value, send)
}

/// The longest frame of any `T`, where [`packline::max_size`](packline_codec::max_size) knows one.
/// It is enough for [`encode`] and for a [`Receiver`](super::Receiver), with or without the CRC.
///
/// ```
/// const SIZE: usize = packline::serial::max_size::<(u16, f32)>().unwrap();
/// let receiver = packline::serial::Receiver::<SIZE>::new();
/// assert_eq!(SIZE, 13);
/// ```
pub const fn max_size<T: Serialize + ?Sized>() -> Option<usize> {
    match packline_codec::max_size::<T>() {
        Some(payload_len) => Some(frame_size(payload_len)),
        None => None,
    }
}

/// The longest frame for a payload of `payload_len` bytes.
pub const fn frame_size(payload_len: usize) -> usize {
    cobs::max_frame_len(payload_len.saturating_add(CRC_LEN))
}

/// [`encode`] and [`encode_to`] with other limits, or without the CRC.
///
/// ```
/// let mut buffer = [0; 16];
/// let len = packline::serial::Sender::without_crc().encode("hi", &mut buffer)?;
/// assert_eq!(buffer[..len], *b"\x04\x02hi\x00");
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sender {
    format: FrameFormat,
}

impl Sender {
    /// Adds a CRC to each frame.
    pub const fn new() -> Self {
        Self { format: FrameFormat::CHECKED }
    }

    /// Adds none. These are the frames of postcard's `to_slice_cobs`.
    pub const fn without_crc() -> Self {
        Self { format: FrameFormat::PLAIN }
    }

    /// Sets the limits.
    #[must_use]
    pub const fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// [`encode`] with these settings.
    #[inline]
    pub fn encode<T: Serialize + ?Sized>(&self, value: &T, output: &mut [u8]) -> Result<usize> {
        // The first byte is for the first code.
        let encoded =
            self.format.config.encode_slice(value, output.get_mut(1..).unwrap_or(&mut []));
        self.enclose(encoded, output)
    }

    /// [`encode_to`] with these settings.
    pub fn encode_to<T: Serialize + ?Sized, E>(
        &self,
        value: &T,
        mut send: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), LinkError<E>> {
        let mut sent = Ok(());
        let mut send_until_failure = |bytes: &[u8]| {
            if sent.is_ok() {
                sent = send(bytes);
            }
        };
        let mut stream = Stream::new(&self.format, &mut send_until_failure);
        let encoded = self.format.config.encode_to_sink(value, &mut stream).map(drop);
        let finished = stream.finish(encoded);
        sent.map_err(LinkError::Link)?;
        Ok(finished?)
    }

    /// Replaces the contents of `buffer` with the frame of `value`.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn encode_vec<T>(&self, value: &T, buffer: &mut std::vec::Vec<u8>) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        buffer.resize(1, 0);
        self.format.config.encode_append(value, buffer)?;
        let len = buffer.len() - 1;
        buffer.try_reserve(frame_size(len) - buffer.len()).map_err(|_| Error::out_of_memory())?;
        buffer.resize(frame_size(len), 0);
        self.enclose(Ok(len), buffer).map(|len| buffer.truncate(len))
    }

    /// Makes a frame of the payload that was `encoded` after the first byte of `output`.
    fn enclose(&self, encoded: Result<usize>, output: &mut [u8]) -> Result<usize> {
        let available = output.len();
        let mut len = encoded.map_err(|error| match error.kind() {
            ErrorKind::BufferTooSmall => too_small(available),
            _ => error,
        })?;
        self.format.check_len(len)?;
        if self.format.framing == Framing::Checked {
            let data = output.get_mut(1..=len + CRC_LEN).and_then(<[u8]>::split_last_chunk_mut);
            let (payload, trailer) = data.ok_or_else(|| too_small(available))?;
            *trailer = checksum::trailer(crc::update(0, payload), payload, len);
            len += CRC_LEN;
        }
        cobs::encode_in_place(output, len).ok_or_else(|| too_small(available))
    }
}

impl Default for Sender {
    fn default() -> Self {
        Self::new()
    }
}

#[cold]
fn too_small(available: usize) -> Error {
    packline_codec::fault!(
        BufferTooSmall,
        "the frame does not fit in a buffer of {available} bytes";
        "see serial::max_size and serial::frame_size",
        available = available,
    )
}
