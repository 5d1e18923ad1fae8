use crate::format::FrameFormat;
use packline_codec::{Config, Error, Result, Serialize};
use std::fmt;
use std::io::{self, Write};
use std::vec::Vec;

/// Writes frames, each with one call. Give it a `BufWriter` to gather small ones.
///
/// A value that cannot be encoded or is too long writes nothing. A failed write or flush may leave
/// a part of a frame, so all later ones fail with [`ErrorKind::Poisoned`](packline_codec::ErrorKind::Poisoned).
///
/// ```
/// let mut writer = packline::frame::FrameWriter::new(Vec::new());
/// writer.write("hi")?;
/// writer.write_payload(&packline::encode(&7u8)?)?;
/// assert_eq!(writer.into_inner(), b"\x03\x02hi\x01\x07");
/// # Ok::<(), packline::Error>(())
/// ```
pub struct FrameWriter<W> {
    writer: W,
    format: FrameFormat,
    buffer: Vec<u8>,
    is_torn: bool,
}

impl<W: Write> FrameWriter<W> {
    /// Writes plain frames.
    pub fn new(writer: W) -> Self {
        Self { writer, format: FrameFormat::PLAIN, buffer: Vec::new(), is_torn: false }
    }

    /// Writes checked frames.
    pub fn checked(writer: W) -> Self {
        Self { format: FrameFormat::CHECKED, ..Self::new(writer) }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Writes `value` as one frame.
    #[inline]
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let Self { writer, format, buffer, is_torn } = self;
        let append = |buffer: &mut Vec<u8>| format.config.encode_append(value, buffer);
        format.send(buffer, append, |frame| guarded(is_torn, || writer.write_all(frame)))
    }

    /// Writes bytes that are already encoded as one frame.
    pub fn write_payload(&mut self, payload: &[u8]) -> Result<()> {
        let Self { writer, format, buffer, is_torn } = self;
        let append = |buffer: &mut Vec<u8>| {
            format.check_len(payload.len()).map(|()| buffer.extend_from_slice(payload))
        };
        format.send(buffer, append, |frame| guarded(is_torn, || writer.write_all(frame)))
    }

    /// Flushes the writer. The frames so far then survive the death of this process.
    pub fn flush(&mut self) -> Result<()> {
        self.on_writer(Write::flush)
    }

    pub(super) fn on_writer(&mut self, act: impl FnOnce(&mut W) -> io::Result<()>) -> Result<()> {
        guarded(&mut self.is_torn, || act(&mut self.writer))
    }

    /// The writer.
    pub fn get_ref(&self) -> &W {
        &self.writer
    }

    /// The writer. Moving its position puts the stream out of step.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.writer
    }

    /// Gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }
}

/// Leaves `is_torn` set if `act` fails or unwinds.
#[inline]
fn guarded(is_torn: &mut bool, act: impl FnOnce() -> io::Result<()>) -> Result<()> {
    if core::mem::replace(is_torn, true) {
        return Err(Error::poisoned());
    }
    act()?;
    *is_torn = false;
    Ok(())
}

impl<W: fmt::Debug> fmt::Debug for FrameWriter<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FrameWriter").field("writer", &self.writer).finish_non_exhaustive()
    }
}
