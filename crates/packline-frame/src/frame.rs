//! One whole frame, and where it lies.

use core::ops::Range;
use packline_codec::{Config, Deserialize, Error, Result};

/// A whole frame that matches its checksums, if it has any. Offsets count from the start of the stream.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    /// Where the frame lies.
    pub range: Range<u64>,
    /// Where its payload starts.
    pub payload_start: u64,
    /// The encoded value.
    pub payload: &'a [u8],
    /// Whether a scanner found it within the length that the header of an unreadable frame claims.
    /// It was either written after that frame was cut short, or is a part of that frame's payload.
    pub may_be_embedded: bool,
    config: &'a Config,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(
        range: Range<u64>,
        payload_start: u64,
        payload: &'a [u8],
        config: &'a Config,
    ) -> Self {
        Self { range, payload_start, payload, may_be_embedded: false, config }
    }

    /// Decodes the payload, with the settings of the reader.
    #[inline]
    pub fn decode<T: Deserialize<'a>>(&self) -> Result<T> {
        self.config.decode(self.payload).map_err(|error| self.locate(error))
    }

    /// Makes an error from reading the payload in another way what [`decode`](Self::decode) would
    /// give: its offset counts from the start of the stream, and a value that is cut short is invalid.
    #[doc(hidden)]
    pub fn locate(&self, error: Error) -> Error {
        error.in_whole_frame().shifted(self.payload_start)
    }
}
