//! A framing with its limits: what the readers, the writers and the tokio codec share.

use core::ops::Range;
use packline_codec::{Config, Error, Result, fault};
use packline_wire::frame::{BadHeader, Framing, Header, LONGEST_HEADER};

/// A framing and the settings for its payloads.
#[derive(Clone, Copy, Debug)]
pub struct FrameFormat {
    /// Plain or checked.
    pub framing: Framing,
    /// The limits.
    pub config: Config,
}

/// What some bytes start with.
pub enum Found {
    /// A whole frame that matches its checksums.
    Frame {
        /// Where in it the payload lies.
        payload: Range<usize>,
        /// Its length.
        len: usize,
    },
    /// The start of a frame of at least this length.
    Part(usize),
}

impl FrameFormat {
    /// Plain frames, with the default settings.
    pub const PLAIN: Self = Self { framing: Framing::Plain, config: Config::new() };
    /// Checked frames, with the default settings.
    pub const CHECKED: Self = Self { framing: Framing::Checked, ..Self::PLAIN };

    /// Looks for a frame at the start of `bytes`. Errors have the offset 0.
    #[inline(always)]
    pub fn find(&self, bytes: &[u8]) -> Result<Found> {
        let header = match self.framing.header(bytes) {
            Ok(header) => header,
            Err(BadHeader::Incomplete) => return Ok(Found::Part(bytes.len() + 1)),
            Err(flaw) => return Err(Self::bad_header(flaw)),
        };
        if header.padded && self.config.is_canonical() {
            return Err(fault!(NonCanonical, "padded frame length").at(0));
        }
        let (payload, len) =
            self.extent(&header).ok_or_else(|| self.too_long(header.payload_len).at(0))?;
        match bytes.get(..len) {
            None => Ok(Found::Part(len)),
            Some(frame) if header.verifies(frame) => Ok(Found::Frame { payload, len }),
            Some(_) => Err(Self::bad_checksum()),
        }
    }

    /// Where the payload lies in the frame, and the frame's length, unless it is over the limit.
    #[inline]
    pub(crate) fn extent(&self, header: &Header) -> Option<(Range<usize>, usize)> {
        header.extent().filter(|(payload, _)| payload.len() <= self.config.max_frame_len())
    }

    /// Appends the frame of `value` to `output`, and gives the length of its header. It needs no
    /// copy if that is the `expected` one and `output` has room.
    #[cfg(feature = "bytes")]
    #[inline(always)]
    pub fn append<T: packline_codec::Serialize + ?Sized>(
        &self,
        value: &T,
        (output, spill): (&mut bytes::BytesMut, &mut std::vec::Vec<u8>),
        expected: usize,
    ) -> Result<usize> {
        let start = output.len();
        let written = packline_wire::write_headed(
            (output, spill),
            expected,
            #[inline(always)]
            |sink| self.config.encode_to_sink(value, sink),
            #[inline(always)]
            |len, room| self.head(len, room),
        );
        packline_wire::heap::release_if_large(spill);
        let head_len = written?.map_err(|_| Error::out_of_memory())?;
        if let Some(trailer) = self.framing.trailer(output, start + head_len) {
            output.extend_from_slice(&trailer);
        }
        Ok(head_len)
    }

    /// What comes before a payload of `len` bytes, built in `room`.
    #[inline]
    pub(crate) fn head<'a>(
        &self,
        len: usize,
        room: &'a mut [u8; LONGEST_HEADER],
    ) -> Result<&'a [u8]> {
        self.check_len(len).map(|()| self.framing.head(len, room))
    }

    #[inline]
    pub(crate) fn check_len(&self, len: usize) -> Result<()> {
        if len > self.config.max_frame_len() { Err(self.too_long(len as u64)) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn too_long(&self, len: u64) -> Error {
        fault!(
            LimitExceeded,
            "a frame of {len} bytes exceeds max_frame_len of {limit}";
            "see Config::with_max_frame_len",
            len = len,
            limit = self.config.max_frame_len(),
        )
    }

    #[cold]
    pub(crate) fn bad_header(flaw: BadHeader) -> Error {
        match flaw {
            BadHeader::Incomplete => Self::truncated(),
            BadHeader::Length => fault!(Invalid, "invalid frame length").at(0),
            BadHeader::Checksum => {
                fault!(Checksum, "a frame's length does not match its checksum").at(0)
            }
        }
    }

    #[cold]
    pub(crate) fn bad_checksum() -> Error {
        fault!(Checksum, "a frame does not match its checksum").at(0)
    }

    /// The error for input that ends inside a frame, at offset 0.
    #[cold]
    pub fn truncated() -> Error {
        fault!(Truncated, "truncated frame").at(0)
    }
}
