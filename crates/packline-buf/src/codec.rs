//! Frames for `tokio_util::codec`.

use crate::shrink::{LARGE_FRAME, WriteBuffer, move_to_small_buffer};
use bytes::{Buf, Bytes, BytesMut};
use core::{fmt, marker::PhantomData, ops::Range};
use packline_codec::{Config, DeserializeOwned, Error, Result, Serialize};
use packline_frame::__backend::{Found, FrameFormat};
use std::vec::Vec;
use tokio_util::codec::{Decoder, Encoder};

/// From this payload length on, `Bytes` fields share the read buffer. Below it a copy is cheaper, and
/// does not keep that buffer alive.
const SHARE_FROM: usize = 1 << 10;
/// The most that is reserved for a frame of which next to nothing has come.
const FIRST_RESERVE: usize = 16 << 10;

/// Receives `In` and sends `Out`, a frame each, for `tokio_util::codec::Framed`. Needs the `tokio` feature.
///
/// Every error of receiving ends the stream; see [`tolerant`](Self::tolerant) to go on after a payload
/// that does not decode. A value that cannot be sent writes nothing, and sending may go on.
/// In a `UdpFramed`, a bad frame costs one error and the rest of its datagram.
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
    /// Takes a payload that outgrows the room in the write buffer.
    spill: Vec<u8>,
    /// That of the last frame sent, which is the best guess at the next one's.
    header_len: usize,
    /// The bytes consumed, so that offsets count from the start of the stream.
    position: u64,
    /// Whether `decode` has been called. `UdpFramed` calls only `decode_eof`, for each datagram.
    is_stream: bool,
    /// Whether the read buffer has grown for a large frame.
    received_large: bool,
    write_buffer: WriteBuffer,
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
        Self {
            format,
            spill: Vec::new(),
            header_len: 1,
            position: 0,
            is_stream: false,
            received_large: false,
            write_buffer: WriteBuffer::default(),
            messages: PhantomData,
        }
    }

    /// Sets the limits, which hold for each frame by itself, in both directions.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Makes each received item a `Result`, so that a whole frame that does not decode is skipped
    /// and the connection lives on.
    ///
    /// ```
    /// use packline::buf::{Codec, bytes::BytesMut};
    /// use tokio_util::codec::Decoder;
    ///
    /// let (mut codec, mut wire) = (Codec::<bool>::new().tolerant(), BytesMut::from(&[1, 7, 1, 1][..]));
    /// assert!(matches!(codec.decode(&mut wire)?, Some(Err(_))));
    /// assert!(matches!(codec.decode(&mut wire)?, Some(Ok(true))));
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn tolerant(self) -> TolerantCodec<In, Out> {
        TolerantCodec(self)
    }
}

impl<In: DeserializeOwned, Out> Codec<In, Out> {
    /// Where the payload of the first frame lies, and the frame's length, once all of it has come.
    #[inline(always)]
    fn whole_frame(&mut self, input: &mut BytesMut) -> Result<Option<(Range<usize>, usize)>> {
        if self.received_large {
            self.release_input(input);
        }
        match self.format.find(input).map_err(|error| error.shifted(self.position))? {
            Found::Frame { payload, len } => Ok(Some((payload, len))),
            Found::Part(needed) => {
                // A length is only a claim, so the buffer grows with what has really come.
                if !input.is_empty() && input.len() == input.capacity() {
                    input.reserve((needed - input.len()).min(input.len().max(FIRST_RESERVE)));
                }
                Ok(None)
            }
        }
    }

    /// Consumes that frame, whether or not its payload decodes.
    #[inline(always)]
    fn take(
        &mut self,
        input: &mut BytesMut,
        (payload, len): (Range<usize>, usize),
    ) -> Result<Option<In>> {
        let (offset, config) = (self.position + payload.start as u64, &self.format.config);
        self.position += len as u64;
        if payload.len() >= SHARE_FROM {
            self.received_large |= len > LARGE_FRAME;
            return decode_shared(input.split_to(len).freeze().slice(payload), config, offset);
        }
        let frame = Consumed { input, len };
        located(config.decode(&frame.input[payload]), offset)
    }

    /// Lets go of the memory that a large frame took, once little waits in it and no other is coming.
    #[cold]
    fn release_input(&mut self, input: &mut BytesMut) {
        if input.len() <= LARGE_FRAME / 4
            && !matches!(self.format.find(input), Ok(Found::Part(needed)) if needed > LARGE_FRAME)
        {
            self.received_large = false;
            move_to_small_buffer(input);
        }
    }

    /// As `whole_frame`, when no more input is due.
    fn last_frame(&mut self, input: &mut BytesMut) -> Result<Option<(Range<usize>, usize)>> {
        let error = match self.whole_frame(input) {
            Ok(None) if !input.is_empty() => FrameFormat::truncated().shifted(self.position),
            Err(error) => error,
            found => return found,
        };
        // A stream keeps its bytes, since a file may grow. A datagram would come back for ever.
        if !self.is_stream {
            self.position += input.len() as u64;
            input.clear();
        }
        Err(error)
    }
}

#[inline(never)]
fn decode_shared<T: DeserializeOwned>(
    payload: Bytes,
    config: &Config,
    offset: u64,
) -> Result<Option<T>> {
    located(crate::decode_bytes_with(&payload, config), offset)
}

#[inline]
fn located<T>(outcome: Result<T>, offset: u64) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) => Err(error.in_whole_frame().shifted(offset)),
    }
}

/// Drops the first `len` bytes of `input` when it goes, so that the value read from them is returned
/// with no copy in between.
struct Consumed<'a> {
    input: &'a mut BytesMut,
    len: usize,
}

impl Drop for Consumed<'_> {
    #[inline]
    fn drop(&mut self) {
        self.input.advance(self.len);
    }
}

impl<In: DeserializeOwned, Out> Decoder for Codec<In, Out> {
    type Item = In;
    type Error = Error;

    #[inline]
    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<In>> {
        self.is_stream = true;
        let Some(frame) = self.whole_frame(input)? else { return Ok(None) };
        self.take(input, frame)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<In>> {
        let Some(frame) = self.last_frame(input)? else { return Ok(None) };
        self.take(input, frame)
    }
}

impl<In, Out: Serialize> Encoder<Out> for Codec<In, Out> {
    type Error = Error;

    #[inline]
    fn encode(&mut self, value: Out, output: &mut BytesMut) -> Result<()> {
        let start = output.len();
        self.header_len = self.format.append(&value, (output, &mut self.spill), self.header_len)?;
        self.write_buffer.note_frame(output.len() - start, output);
        Ok(())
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
        self.0.is_stream = true;
        Ok(self.0.whole_frame(input)?.and_then(|frame| self.0.take(input, frame).transpose()))
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Result<In>>> {
        Ok(self.0.last_frame(input)?.and_then(|frame| self.0.take(input, frame).transpose()))
    }
}

impl<In, Out: Serialize> Encoder<Out> for TolerantCodec<In, Out> {
    type Error = Error;

    fn encode(&mut self, value: Out, output: &mut BytesMut) -> Result<()> {
        self.0.encode(value, output)
    }
}
