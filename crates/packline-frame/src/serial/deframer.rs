//! What every receiver does, wherever its buffer is.

use super::checksum;
use crate::format::FrameFormat;
use packline_codec::{Error, Result, fault};
use packline_wire::cobs;
use packline_wire::frame::Framing;

#[derive(Clone, Copy, Debug)]
pub(super) struct Deframer {
    pub(super) format: FrameFormat,
    pub(super) cobs: cobs::Decoder,
}

impl Deframer {
    pub(super) const fn new(format: FrameFormat) -> Self {
        Self { format, cobs: cobs::Decoder::START }
    }

    /// Consumes `input` to the end of a frame, if it has one. Gives the length of the payload, which
    /// then starts `buffer`. Errors have the offset 0.
    pub(super) fn feed(&mut self, input: &mut &[u8], buffer: &mut [u8]) -> Option<Result<usize>> {
        Some(match self.cobs.feed(input, buffer)? {
            Ok(len) => self.check(len, buffer).map_err(|error| error.at(0)),
            Err(cobs::ShortBlock) => Err(fault!(Invalid, "a frame ends inside a COBS block").at(0)),
        })
    }

    fn check(&self, len: usize, buffer: &[u8]) -> Result<usize> {
        let crc_len = self.format.framing.crc_len();
        self.format.check_len(len.saturating_sub(crc_len))?;
        let data = buffer.get(..len).ok_or_else(|| too_long(len, buffer.len()))?;
        match (self.format.framing, data.split_last_chunk()) {
            (Framing::Plain, _) => Ok(len),
            (_, Some((payload, &stored))) if checksum::matches(payload, stored) => {
                Ok(payload.len())
            }
            _ => Err(FrameFormat::bad_checksum()),
        }
    }
}

#[cold]
fn too_long(len: usize, available: usize) -> Error {
    fault!(
        LimitExceeded,
        "a frame of {len} bytes does not fit in a receiver of {available} bytes";
        "enlarge the receiver, unless noise joined two frames",
        available = available,
        len = len,
    )
}
