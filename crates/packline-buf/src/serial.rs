//! Serial frames for `tokio_util::codec`.

use crate::shrink::WriteBuffer;
use bytes::{Buf, BytesMut};
use core::{fmt, marker::PhantomData};
use packline_codec::{Config, DeserializeOwned, Error, Result, Serialize};
use packline_frame::__backend::{FrameFormat, HeapReceiver};
use packline_frame::serial::Sender;
use packline_wire::frame::Framing;
use packline_wire::heap::release_if_large;
use std::vec::Vec;
use tokio_util::codec::{Decoder, Encoder};

/// Receives `In` and sends `Out` as serial frames, for `tokio_util::codec::Framed`. Needs the `tokio`
/// feature.
///
/// Its items are `Result<In>`, since noise must not end the stream: an `Err` item is one frame that
/// came damaged, was above `max_frame_len` or did not decode. Only errors of I/O end the stream.
///
/// ```
/// use packline::{buf::bytes::BytesMut, serial::Codec};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// let (mut codec, mut wire) = (Codec::<u16>::new(), BytesMut::from(&b"noise\x00"[..]));
/// codec.encode(300, &mut wire)?;
/// assert!(matches!(codec.decode(&mut wire)?, Some(Err(_))));
/// assert!(matches!(codec.decode(&mut wire)?, Some(Ok(300))));
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Codec<In, Out = In> {
    receiver: HeapReceiver,
    sender: Sender,
    frame: Vec<u8>,
    write_buffer: WriteBuffer,
    messages: PhantomData<fn(Out) -> In>,
}

impl<In, Out> Codec<In, Out> {
    /// Uses frames with a CRC.
    pub fn new() -> Self {
        Self::of(FrameFormat::CHECKED)
    }

    /// Uses frames without one.
    pub fn without_crc() -> Self {
        Self::of(FrameFormat::PLAIN)
    }

    /// Sets the limits, which hold for each frame by itself, in both directions.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.receiver.set_config(config);
        Self { sender: self.sender.with_config(config), ..self }
    }

    fn of(format: FrameFormat) -> Self {
        let sender = match format.framing {
            Framing::Checked => Sender::new(),
            Framing::Plain => Sender::without_crc(),
        };
        Self {
            receiver: HeapReceiver::new(format),
            sender: sender.with_config(format.config),
            frame: Vec::new(),
            write_buffer: WriteBuffer::default(),
            messages: PhantomData,
        }
    }
}

impl<In: DeserializeOwned, Out> Decoder for Codec<In, Out> {
    type Item = Result<In>;
    type Error = Error;

    fn decode(&mut self, input: &mut BytesMut) -> Result<Option<Result<In>>> {
        let mut rest = &input[..];
        let fed = self.receiver.feed(&mut rest);
        input.advance(input.len() - rest.len());
        Ok(fed?.map(|len| self.receiver.frame(len?).decode()))
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> Result<Option<Result<In>>> {
        Ok(self.decode(input)?.or_else(|| self.receiver.end().map(Err)))
    }
}

impl<In, Out: Serialize> Encoder<Out> for Codec<In, Out> {
    type Error = Error;

    fn encode(&mut self, value: Out, output: &mut BytesMut) -> Result<()> {
        let outcome = self.sender.encode_vec(&value, &mut self.frame).map(|()| {
            output.extend_from_slice(&self.frame);
            self.write_buffer.note_frame(self.frame.len(), output);
        });
        release_if_large(&mut self.frame);
        outcome
    }
}

impl<In, Out> Default for Codec<In, Out> {
    fn default() -> Self {
        Self::new()
    }
}

/// The clone has the same settings, for another link.
impl<In, Out> Clone for Codec<In, Out> {
    fn clone(&self) -> Self {
        Self::of(self.receiver.format())
    }
}

impl<In, Out> fmt::Debug for Codec<In, Out> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Codec").field("sender", &self.sender).finish_non_exhaustive()
    }
}
