use super::lock::Lock;
use super::tail::CutTail;
use crate::format::FrameFormat;
use packline_codec::{Config, Error, Result, Serialize};
use packline_wire::frame::LONGEST_HEADER;
use packline_wire::{downcast, heap};
use std::boxed::Box;
use std::fmt;
use std::io::{self, Write};
use std::vec::Vec;

/// Writes frames, each with one call. Give it a `BufWriter` to gather small ones. In a
/// `Vec<u8>`, a payload is encoded in its place.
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
    /// That of the last frame, which is the best guess at the next one's.
    header_len: usize,
    is_torn: bool,
    /// After `writer`, so that the last frames are flushed before the lock is released.
    pub(super) log: Option<Box<Log>>,
}

/// What a writer from `append` knows of its file.
pub(super) struct Log {
    pub(super) lock: Lock,
    pub(super) cut: Option<CutTail>,
    /// How many of its bytes are known to be synced.
    pub(super) synced: u64,
}

impl<W: Write> FrameWriter<W> {
    /// Writes plain frames.
    pub fn new(writer: W) -> Self {
        let format = FrameFormat::PLAIN;
        Self { writer, format, buffer: Vec::new(), header_len: 1, is_torn: false, log: None }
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
        self.send(
            #[inline(always)]
            |format, output| format.config.encode_append(value, output),
        )
    }

    /// Writes bytes that are already encoded as one frame.
    pub fn write_payload(&mut self, payload: &[u8]) -> Result<()> {
        self.send(|format, output| {
            format.check_len(payload.len())?;
            heap::append(output, &[], payload).ok_or_else(Error::out_of_memory)
        })
    }

    /// Writes a frame around what `append` adds to a vector: the writer if it is one, or the buffer.
    #[inline(always)]
    fn send(
        &mut self,
        append: impl FnOnce(&FrameFormat, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let Self { writer, format, buffer, header_len, is_torn, .. } = self;
        if let Some(output) = downcast::as_vec(writer) {
            return append_in_place(format, output, header_len, append);
        }
        // With room for any header, the payload never has to move.
        buffer.resize(LONGEST_HEADER, 0);
        let outcome = append(format, buffer).and_then(|()| {
            let mut room = [0; LONGEST_HEADER];
            let head = format.head(buffer.len() - LONGEST_HEADER, &mut room)?;
            let start = LONGEST_HEADER - head.len();
            buffer[start..LONGEST_HEADER].copy_from_slice(head);
            append_trailer(format, buffer, LONGEST_HEADER)?;
            guarded(is_torn, || writer.write_all(&buffer[start..]))
        });
        heap::release_if_large(buffer);
        outcome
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

    /// Gives the writer back. A file from [`append`](Self::append) stays locked until it is closed.
    pub fn into_inner(self) -> W {
        if let Some(log) = self.log {
            log.lock.leave_to_file();
        }
        self.writer
    }
}

/// Adds a frame to `output`. The payload moves only if its header is not `header_len` bytes long.
#[inline(always)]
fn append_in_place(
    format: &FrameFormat,
    output: &mut Vec<u8>,
    header_len: &mut usize,
    append: impl FnOnce(&FrameFormat, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let (start, mut room) = (output.len(), [0; LONGEST_HEADER]);
    let mut frame = Unfinished { output, kept: start };
    let gap = start..start + *header_len;
    frame.output.extend_from_slice(&room);
    frame.output.truncate(gap.end);
    append(format, frame.output)?;
    let head = format.head(frame.output.len() - gap.end, &mut room)?;
    if head.len() == gap.len() {
        frame.output[gap].copy_from_slice(head);
    } else {
        frame.output.splice(gap, head.iter().copied());
        *header_len = head.len();
    }
    append_trailer(format, frame.output, start + head.len())?;
    frame.kept = usize::MAX;
    Ok(())
}

/// Takes a part of a frame out of the caller's vector after an error or a panic.
struct Unfinished<'a> {
    output: &'a mut Vec<u8>,
    kept: usize,
}

impl Drop for Unfinished<'_> {
    #[inline]
    fn drop(&mut self) {
        self.output.truncate(self.kept);
    }
}

#[inline]
fn append_trailer(format: &FrameFormat, output: &mut Vec<u8>, payload_start: usize) -> Result<()> {
    let Some(trailer) = format.framing.trailer(output, payload_start) else { return Ok(()) };
    heap::append(output, &trailer, &[]).ok_or_else(Error::out_of_memory)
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
