//! The host's end of a serial link, over `std::io`.

use super::heap::HeapReceiver;
use super::sender::Sender;
use crate::format::FrameFormat;
use crate::frame::Frame;
use crate::io::Input;
use packline_codec::{Config, Deserialize, Result, Serialize};
use packline_wire::{cobs, heap};
use std::fmt;
use std::io::{Read, Write};
use std::vec::Vec;

/// Reads serial frames from a port or a capture. It has a buffer of its own.
///
/// Reading may go on after any error. One of the kind `Io`, such as a timeout, loses nothing. Any other
/// is one frame that came damaged, was above `max_frame_len` or did not decode.
///
/// ```
/// let mut writer = packline::serial::Writer::new(b"noise\x00".to_vec());
/// writer.write("hi")?;
/// let capture = writer.into_inner();
///
/// let mut reader = packline::serial::Reader::new(&capture[..]);
/// assert!(reader.read::<&str>().is_err());
/// assert_eq!(reader.read::<&str>()?, Some("hi"));
/// assert_eq!(reader.read::<&str>()?, None);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Reader<R> {
    input: Input<R>,
    receiver: HeapReceiver,
}

impl<R: Read> Reader<R> {
    /// Reads frames with a CRC.
    pub fn new(reader: R) -> Self {
        Self { input: Input::new(reader), receiver: HeapReceiver::new(FrameFormat::CHECKED) }
    }

    /// Reads frames without one.
    pub fn without_crc(reader: R) -> Self {
        Self { input: Input::new(reader), receiver: HeapReceiver::new(FrameFormat::PLAIN) }
    }

    /// Sets the limits, which hold for each frame by itself.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.receiver.set_config(config);
        self
    }

    /// Decodes the next frame, or gives `None` at the end. `T` may borrow until the next read.
    pub fn read<'a, T: Deserialize<'a>>(&'a mut self) -> Result<Option<T>> {
        self.read_frame()?.map(|frame| frame.decode()).transpose()
    }

    /// The next frame with its place in the stream, or `None` at the end.
    ///
    /// Offsets into its payload do not count the code that COBS adds after 254 bytes without a zero.
    pub fn read_frame(&mut self) -> Result<Option<Frame<'_>>> {
        loop {
            let mut rest = self.input.unread();
            let fed = self.receiver.feed(&mut rest);
            let used = self.input.unread().len() - rest.len();
            self.input.consume(used);
            if let Some(len) = fed? {
                return Ok(Some(self.receiver.frame(len?)));
            }
            if !self.input.read_more(1, 1)? {
                return self.receiver.end().map_or(Ok(None), Err);
            }
        }
    }

    /// The bytes consumed so far.
    pub fn position(&self) -> u64 {
        self.receiver.position()
    }

    /// The reader.
    pub fn get_ref(&self) -> &R {
        &self.input.reader
    }

    /// The reader, for a port that is written to as well.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.input.reader
    }

    /// Gives the reader back, without the bytes that were read ahead.
    pub fn into_inner(self) -> R {
        self.input.reader
    }
}

impl<R: fmt::Debug> fmt::Debug for Reader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reader").field("reader", &self.input.reader).finish_non_exhaustive()
    }
}

/// Writes serial frames, each with one call.
///
/// Writing may go on after any error. If a write failed, the next first ends what may have gone out,
/// so that a receiver drops that alone.
pub struct Writer<W> {
    writer: W,
    sender: Sender,
    buffer: Vec<u8>,
    is_torn: bool,
}

impl<W: Write> Writer<W> {
    /// Writes frames with a CRC.
    pub fn new(writer: W) -> Self {
        Self { writer, sender: Sender::new(), buffer: Vec::new(), is_torn: false }
    }

    /// Writes frames without one.
    pub fn without_crc(writer: W) -> Self {
        Self { sender: Sender::without_crc(), ..Self::new(writer) }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { sender: self.sender.with_config(config), ..self }
    }

    /// Writes `value` as one frame.
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let outcome = self.sender.encode_vec(value, &mut self.buffer).and_then(|()| self.send());
        heap::release_if_large(&mut self.buffer);
        outcome
    }

    fn send(&mut self) -> Result<()> {
        if core::mem::replace(&mut self.is_torn, true) {
            self.writer.write_all(&[&cobs::FILLER[..], &cobs::ABORT].concat())?;
        }
        self.writer.write_all(&self.buffer)?;
        self.is_torn = false;
        Ok(())
    }

    /// Flushes the writer.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }

    /// The writer.
    pub fn get_ref(&self) -> &W {
        &self.writer
    }

    /// The writer, for a port that is read from as well.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.writer
    }

    /// Gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }
}

impl<W: fmt::Debug> fmt::Debug for Writer<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Writer").field("writer", &self.writer).finish_non_exhaustive()
    }
}
