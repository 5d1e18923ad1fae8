//! Plain and checked frames in slices, with no `std` and no allocator.

use crate::format::{Found, FrameFormat};
use packline_codec::{Config, Deserialize, Error, ErrorKind, Result, Serialize};
use packline_wire::frame::LONGEST_HEADER;

/// Writes frames one after another to a slice.
///
/// After an error, the frames so far are as they were, and writing may go on.
///
/// ```
/// use packline::frame::{SliceReader, SliceWriter};
///
/// let mut page = [0; 64];
/// let mut writer = SliceWriter::checked(&mut page);
/// writer.write(&(7u8, "boot"))?;
///
/// let mut reader = SliceReader::checked(writer.written());
/// assert_eq!(reader.read::<(u8, &str)>()?, Some((7, "boot")));
/// assert_eq!(reader.read::<(u8, &str)>()?, None);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Debug)]
pub struct SliceWriter<'a> {
    output: &'a mut [u8],
    len: usize,
    format: FrameFormat,
}

impl<'a> SliceWriter<'a> {
    /// Writes plain frames from the start of `output`.
    pub const fn new(output: &'a mut [u8]) -> Self {
        Self { output, len: 0, format: FrameFormat::PLAIN }
    }

    /// Writes checked frames from the start of `output`.
    pub const fn checked(output: &'a mut [u8]) -> Self {
        Self { output, len: 0, format: FrameFormat::CHECKED }
    }

    /// Sets the limits.
    #[must_use]
    pub const fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Writes `value` as one frame. An exact fit is enough.
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let (config, start) = (self.format.config, self.len + self.shortest_header());
        let len = match config.encode_slice(value, self.output.get_mut(start..).unwrap_or(&mut []))
        {
            // `enclose` then says how much the whole frame needs.
            Err(error) if error.kind() == ErrorKind::BufferTooSmall => {
                let len = config.encoded_len(value)?;
                return Err(self.head(len, &mut [0; _]).err().unwrap_or(error));
            }
            len => len?,
        };
        self.enclose(len)
    }

    /// Writes bytes that are already encoded as one frame.
    pub fn write_payload(&mut self, payload: &[u8]) -> Result<()> {
        self.head(payload.len(), &mut [0; _])?;
        let start = self.len + self.shortest_header();
        self.output[start..][..payload.len()].copy_from_slice(payload);
        self.enclose(payload.len())
    }

    /// The frames so far.
    pub fn written(&self) -> &[u8] {
        &self.output[..self.len]
    }

    fn shortest_header(&self) -> usize {
        1 + self.format.framing.crc_len()
    }

    /// The header for a payload of `len` bytes, if the frame fits.
    fn head<'r>(&self, len: usize, room: &'r mut [u8; LONGEST_HEADER]) -> Result<&'r [u8]> {
        let (head, available) = (self.format.head(len, room)?, self.output.len() - self.len);
        let needed = len.saturating_add(head.len() + self.format.framing.crc_len());
        if needed <= available { Ok(head) } else { Err(Error::buffer_too_small(needed, available)) }
    }

    /// Makes a frame of the payload that follows room for the shortest header.
    fn enclose(&mut self, len: usize) -> Result<()> {
        let (mut room, start) = ([0; _], self.shortest_header());
        let head = self.head(len, &mut room)?;
        let (frame, mut end) = (&mut self.output[self.len..], head.len() + len);
        if head.len() > start {
            frame.copy_within(start..start + len, head.len());
        }
        frame[..head.len()].copy_from_slice(head);
        if let Some(trailer) = self.format.framing.trailer(&frame[..end], head.len()) {
            frame[end..][..trailer.len()].copy_from_slice(&trailer);
            end += trailer.len();
        }
        self.len += end;
        Ok(())
    }
}

/// Reads the frames of a slice. Values may borrow from it.
///
/// After a payload that does not decode, the next read gives the next frame. A bad frame gives its
/// error again, and [`position`](Self::position) is where the intact ones end.
#[derive(Clone, Debug)]
pub struct SliceReader<'a> {
    rest: &'a [u8],
    position: usize,
    format: FrameFormat,
}

impl<'a> SliceReader<'a> {
    /// Reads plain frames.
    pub const fn new(input: &'a [u8]) -> Self {
        Self { rest: input, position: 0, format: FrameFormat::PLAIN }
    }

    /// Reads checked frames.
    pub const fn checked(input: &'a [u8]) -> Self {
        Self { rest: input, position: 0, format: FrameFormat::CHECKED }
    }

    /// Sets the limits, which hold for each frame by itself.
    #[must_use]
    pub const fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// Decodes the next frame, or gives `None` at the end.
    pub fn read<T: Deserialize<'a>>(&mut self) -> Result<Option<T>> {
        let Some(payload) = self.read_payload()? else { return Ok(None) };
        let start = self.position - self.format.framing.crc_len() - payload.len();
        let locate = |error: Error| error.in_whole_frame().shifted(start as u64);
        self.format.config.decode(payload).map(Some).map_err(locate)
    }

    /// The payload of the next frame, or `None` at the end.
    pub fn read_payload(&mut self) -> Result<Option<&'a [u8]>> {
        let (input, position) = (self.rest, self.position as u64);
        match self.format.find(input).map_err(|error| error.shifted(position))? {
            Found::Frame { payload, len } => {
                (self.rest, self.position) = (&input[len..], self.position + len);
                Ok(Some(&input[payload]))
            }
            Found::Part(_) if input.is_empty() => Ok(None),
            Found::Part(_) => Err(FrameFormat::truncated().shifted(position)),
        }
    }

    /// The length of the frames read so far.
    pub fn position(&self) -> usize {
        self.position
    }
}
