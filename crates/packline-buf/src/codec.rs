//! Frames for `tokio_util::codec`.

use bytes::{Buf, BytesMut};
use core::{fmt, marker::PhantomData};
use packline_codec::internal::{Found, FrameFormat};
use packline_codec::{Config, DeserializeOwned, Error, Result, Serialize};
use std::vec::Vec;
use tokio_util::codec::{Decoder, Encoder};

/// From this payload length on, `Bytes` fields share the read buffer. Below it a copy is cheaper, and
/// does not keep that buffer alive.
const SHARE_FROM: usize = 1 << 10;
/// The most that is reserved for a frame of which next to nothing has come.
const FIRST_RESERVE: usize = 16 << 10;

/// Receives `In` and sends `Out`, a frame each, for `tokio_util::codec::Framed`.
///
/// Every error of receiving ends the stream; see [`tolerant`](Self::tolerant) to go on after a payload
/// that does not decode. A value that cannot be sent writes nothing, and sending may go on.
///
/// ```
/// use packline::buf::{Codec, bytes::BytesMut};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// let (mut codec, mut wire) = (Codec::<String, &str>::new(), BytesMut::new());
/// codec.encode("hi", &mut wire)?;
/// assert_eq!(wire[..], *b"\x03\x02hi");
/// assert_eq!(codec.decode(&mut wire)?.as_deref(), Some("hi"));
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Codec<In, Out = In> {
    format: FrameFormat,
    buffer: Vec<u8>,
    /// The bytes consumed, so that offsets count from the start of the stream.
    position: u64,
    messages: PhantomData<fn(Out) -> In>,
}

impl<In, Out> Codec<In, Out> {
    /// Uses plain frames.
    pub fn new() -> Self {
        Self::of(FrameFormat::PLAIN)
    }

    /// Uses checked frames.
    pub fn checked() -> Self {
        Self::of(FrameFormat::CHECKED)
    }

    fn of(format: FrameFormat) -> Self {
        Self { format, buffer: Vec::new(), position: 0, messages: PhantomData }
    }

    /// Sets the limits, which hold for each frame by itself, in both directions.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Makes each received item a `Result`, so that a whole frame that does not decode is skipped
    /// and the connection lives on.
    pub fn tolerant(self) -> TolerantCodec<In, Out> {
        TolerantCodec(self)
    }
}

impl<In: DeserializeOwned, Out> Codec<In, Out> {
    /// The outer error is one of framing, the inner one is the payload's.
    #[inline]
    fn receive(&mut self, input: &mut BytesMut, is_last: bool) -> Result<Option<Result<In>>> {
        let (position, config) = (self.position, &self.format.config);
        let (payload, len) =
            match self.format.find(input).map_err(|error| error.shifted(position))? {
                Found::Frame { payload, len } => (payload, len),
                Found::Part(_) if input.is_empty() => return Ok(None),
                Found::Part(_) if is_last => return Err(FrameFormat::truncated().shifted(position)),
                Found::Part(needed) => {
                    // A length is only a claim, so the buffer grows with what has really come.
                    if input.len() == input.capacity() {
                        input.reserve((needed - input.len()).min(input.len().max(FIRST_RESERVE)));
                    }
                    return Ok(None);
                }
            };
        let offset = position + payload.start as u64;
        self.position += len as u64;
        let value = if payload.len() < SHARE_FROM {
            let value = config.decode(&input[payload]);
            input.advance(len);
            value
        } else {
            crate::decode_bytes_with(&input.split_to(len).freeze().slice(payload), config)
        };
        Ok(Some(value.map_err(|error| error.in_whole_frame().shifted(offset))))
    }
}

impl<In: DeserializeOwned, Out> Decoder for Codec<In, Out> {
    type Item = In;
    type Error = Error;

    #[inline]
    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<In>> {
        self.receive(input, false)?.transpose()
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<In>> {
        self.receive(input, true)?.transpose()
    }
}

impl<In, Out: Serialize> Encoder<Out> for Codec<In, Out> {
    type Error = Error;

    #[inline]
    fn encode(&mut self, value: Out, output: &mut BytesMut) -> Result<()> {
        self.format.send_value(&value, &mut self.buffer, |frame| {
            output.extend_from_slice(frame);
            Ok(())
        })
    }
}

impl<In, Out> Default for Codec<In, Out> {
    fn default() -> Self {
        Self::new()
    }
}

/// The clone has the same settings, for another connection.
impl<In, Out> Clone for Codec<In, Out> {
    fn clone(&self) -> Self {
        Self::of(self.format)
    }
}

impl<In, Out> fmt::Debug for Codec<In, Out> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FrameFormat { framing, config } = &self.format;
        formatter.debug_struct("Codec").field("framing", framing).field("config", config).finish()
    }
}

/// A [`Codec`] whose items are `Result<In>`, from [`Codec::tolerant`].
///
/// An `Err` item is a whole frame that did not decode, and the next frame is unaffected. Errors of
/// I/O and of framing still end the stream.
pub struct TolerantCodec<In, Out = In>(Codec<In, Out>);

impl<In, Out> Clone for TolerantCodec<In, Out> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<In, Out> fmt::Debug for TolerantCodec<In, Out> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("TolerantCodec").field(&self.0).finish()
    }
}

impl<In: DeserializeOwned, Out> Decoder for TolerantCodec<In, Out> {
    type Item = Result<In>;
    type Error = Error;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<Result<In>>> {
        self.0.receive(input, false)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Result<In>>> {
        self.0.receive(input, true)
    }
}

impl<In, Out: Serialize> Encoder<Out> for TolerantCodec<In, Out> {
    type Error = Error;

    fn encode(&mut self, value: Out, output: &mut BytesMut) -> Result<()> {
        self.0.encode(value, output)
    }
}
