use super::input::Input;
use crate::format::FrameFormat;
use crate::frame::Frame;
use core::ops::Range;
use packline_codec::{Config, Deserialize, DeserializeOwned, Error, Result, fault};
use std::fmt;
use std::io::{Read, Seek};

/// Reads frames. It has a buffer of its own, so its reader needs none.
///
/// Offsets count from the start of the stream. After a payload that does not decode, the next read
/// gives the next frame. After any other error nothing is consumed: a timeout can be retried, and
/// a bad frame gives its error again. In a file, it is first [read again](Self::reread).
///
/// ```
/// let mut reader = packline::frame::FrameReader::new(&b"\x03\x02hi\x01\x07\x02\x01!"[..]);
/// assert_eq!(reader.read::<&str>()?, Some("hi"));
///
/// // Look at a payload first, and then choose its type.
/// assert_eq!(reader.read_payload()?, Some(&[7][..]));
/// assert_eq!(reader.view::<u8>()?, 7);
///
/// let mut text = String::new();
/// while reader.read_in_place(&mut text)? {
///     assert_eq!(text, "!");
/// }
/// # Ok::<(), packline::Error>(())
/// ```
pub struct FrameReader<R> {
    input: Input<R>,
    format: FrameFormat,
    /// The current payload's offset in the stream, and its range in the buffer.
    current: Option<(u64, Range<usize>)>,
}

impl<R: Read> FrameReader<R> {
    /// Reads plain frames.
    pub fn new(reader: R) -> Self {
        Self { input: Input::new(reader), format: FrameFormat::PLAIN, current: None }
    }

    /// Reads checked frames.
    pub fn checked(reader: R) -> Self {
        Self { format: FrameFormat::CHECKED, ..Self::new(reader) }
    }

    /// Sets the limits, which hold for each frame by itself.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Decodes the next frame, or gives `None` at a clean end. `T` may borrow until the next read.
    #[inline]
    pub fn read<'a, T: Deserialize<'a>>(&'a mut self) -> Result<Option<T>> {
        if self.advance()? { self.view().map(Some) } else { Ok(None) }
    }

    /// As [`read`](Self::read), reusing the allocations of `value`. False at a clean end.
    #[inline]
    pub fn read_in_place<T: DeserializeOwned>(&mut self, value: &mut T) -> Result<bool> {
        let found = self.advance()?;
        if found {
            self.with_payload(|payload| self.format.config.decode_in_place(value, payload))?;
        }
        Ok(found)
    }

    /// The payload of the next frame, or `None` at a clean end.
    #[inline]
    pub fn read_payload(&mut self) -> Result<Option<&[u8]>> {
        self.advance()?;
        Ok(self.current.clone().map(|(_, range)| self.input.payload(range)))
    }

    /// The next frame with its place in the stream, or `None` at a clean end.
    pub fn read_frame(&mut self) -> Result<Option<Frame<'_>>> {
        let start = self.position();
        self.advance()?;
        Ok(self.current.clone().map(|(payload_start, range)| {
            let payload = self.input.payload(range);
            Frame::new(start..self.position(), payload_start, payload, &self.format.config)
        }))
    }

    /// Decodes the frame that was read last, as often and as whatever type is wanted.
    #[inline]
    pub fn view<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        self.with_payload(|payload| self.format.config.decode(payload))
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        self.current = None;
        self.current = self.input.next_frame(&self.format)?;
        Ok(self.current.is_some())
    }

    #[inline]
    fn with_payload<'a, T>(&'a self, decode: impl FnOnce(&'a [u8]) -> Result<T>) -> Result<T> {
        let (offset, range) = self.current.clone().ok_or_else(no_current_frame)?;
        decode(self.input.payload(range)).map_err(|error| error.in_whole_frame().shifted(offset))
    }

    /// The length of the frames read so far.
    pub fn position(&self) -> u64 {
        self.input.position()
    }

    /// The bytes that were taken from the reader but belong to later frames.
    pub fn buffered(&self) -> &[u8] {
        self.input.unread()
    }

    /// Seeks back over the [`buffered`](Self::buffered) bytes, so that they are read again. After an
    /// error, that follows a log whose torn tail a new writer has replaced.
    ///
    /// It happens by itself for a `File`, a reference to one, and a `BufReader<File>`.
    pub fn reread(&mut self) -> Result<()>
    where
        R: Seek,
    {
        Ok(self.input.discard_unread()?)
    }

    /// The reader.
    pub fn get_ref(&self) -> &R {
        &self.input.reader
    }

    /// The reader. Moving its position puts the stream out of step.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.input.reader
    }

    /// Gives the reader back, without what is [`buffered`](Self::buffered).
    pub fn into_inner(self) -> R {
        self.input.reader
    }
}

#[cold]
fn no_current_frame() -> Error {
    fault!(Unsupported, "there is no current frame"; "read one first")
}

impl<R: fmt::Debug> fmt::Debug for FrameReader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FrameReader")
            .field("reader", &self.input.reader)
            .finish_non_exhaustive()
    }
}
