//! A sink that frames bytes and passes them on as they come.

use super::checksum::{self, BLIND_START};
use crate::format::FrameFormat;
use packline_codec::__backend::Sealed;
use packline_codec::{Result, Sink, fault};
use packline_wire::frame::Framing;
use packline_wire::{cobs, crc, varint};

/// It cannot go back to fill in a body's length. So it only measures a body at first, writes the
/// length, and has the encoder write the body again.
pub(super) struct Stream<'a> {
    format: &'a FrameFormat,
    send: &'a mut dyn FnMut(&[u8]),
    has_sent: bool,
    cobs: cobs::Encoder,
    crc: u32,
    /// The payload's first bytes.
    start: [u8; BLIND_START.len()],
    position: usize,
    /// The bodies that are open and being measured.
    measuring: usize,
    /// The length of the body that was measured last, until the encoder asks for it.
    measured: Option<usize>,
    /// Whether the encoder did not ask, so that a body is missing.
    lacks_body: bool,
}

impl<'a> Stream<'a> {
    pub(super) fn new(format: &'a FrameFormat, send: &'a mut dyn FnMut(&[u8])) -> Self {
        Self {
            format,
            send,
            has_sent: false,
            cobs: cobs::Encoder::default(),
            crc: 0,
            start: [0; _],
            position: 0,
            measuring: 0,
            measured: None,
            lacks_body: false,
        }
    }

    /// Ends the frame: whole if the value was `encoded`, and otherwise so that it is dropped.
    pub(super) fn finish(&mut self, encoded: Result<()>) -> Result<()> {
        let mut outcome = encoded.and_then(|()| self.format.check_len(self.position));
        if outcome.is_ok() && (self.lacks_body || self.measured.is_some()) {
            outcome =
                Err(fault!(Unsupported, "the value cannot be sent in pieces"; "use a buffer"));
        }
        if outcome.is_ok() {
            if self.format.framing == Framing::Checked {
                let start = &self.start[..self.position.min(self.start.len())];
                self.cobs.push(&checksum::trailer(self.crc, start, self.position), self.send);
            }
            self.cobs.finish(self.send);
        } else if self.has_sent {
            (self.send)(&cobs::ABORT);
        }
        outcome
    }
}

impl Sink for &mut Stream<'_> {
    const SEALED: Sealed = Sealed;
    const REPEATS_BODIES: bool = true;

    fn position(&self) -> usize {
        self.position
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        let stream = &mut **self;
        stream.position = stream.position.saturating_add(bytes.len());
        if stream.measuring > 0 || stream.position > stream.format.config.max_frame_len() {
            return;
        }
        if stream.format.framing == Framing::Checked {
            stream.crc = crc::update(stream.crc, bytes);
            let unfilled = stream.start.iter_mut().skip(stream.position - bytes.len());
            unfilled.zip(bytes).for_each(|(kept, byte)| *kept = *byte);
        }
        stream.cobs.push(bytes, &mut |blocks| {
            stream.has_sent = true;
            (stream.send)(blocks);
        });
    }

    fn open_body(&mut self) -> usize {
        self.measuring += 1;
        self.position
    }

    fn close_body(&mut self, start: usize) {
        let len = self.position - start;
        self.measuring -= 1;
        if self.measuring == 0 {
            self.position = start;
            self.lacks_body |= self.measured.replace(len).is_some();
        }
        self.put_bytes(&varint::Encoded::new(len as u128));
    }

    fn body_to_repeat(&mut self) -> Option<usize> {
        self.measured.take()
    }
}
