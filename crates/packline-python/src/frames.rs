//! Plain and checked frames.

use crate::budget::config_of;
use crate::codec::Codec;
use crate::encode::as_bytes;
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use packline_codec::{Config, ErrorKind};
use packline_frame::{FrameWriter, SliceReader};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::ops::Range;

fn is_checked(framing: Option<&Object<'_>>) -> Result<bool> {
    match framing {
        Some(framing) if framing.eq(pyo3::intern!(framing.py(), "checked"))? => Ok(true),
        Some(framing) if framing.ne(pyo3::intern!(framing.py(), "plain"))? => {
            Err(Failure::expected("the framing 'plain' or 'checked'", framing))
        }
        _ => Ok(false),
    }
}

/// `value` in one frame.
#[pyfunction]
#[pyo3(signature = (codec, value, framing = None, limits = None))]
pub fn encode_frame<'py>(
    codec: &Object<'py>,
    value: &Object<'py>,
    framing: Option<&Object<'py>>,
    limits: Option<&Object<'py>>,
) -> Result<Object<'py>> {
    let (codec, config) = (Codec::cast(codec)?, config_of(limits)?);
    let new = if is_checked(framing)? { FrameWriter::checked } else { FrameWriter::new };
    codec.get().with_payload(value, &config, |payload| {
        let mut frames = new(Vec::new()).with_config(config);
        frames.write_payload(payload)?;
        object::bytes(value.py(), frames.get_ref())
    })
}

/// Takes a stream of frames in pieces of any size. Iterating gives the values that are complete.
///
/// A frame that does not decode raises PacklineError, and iterating again goes on with the next.
/// An error in a frame's length or checksum is final. Offsets count from the start of the stream.
#[pyclass(generic, subclass, module = "packline")]
pub struct FrameReader {
    codec: Py<Codec>,
    is_checked: bool,
    config: Config,
    buffer: Vec<u8>,
    /// Where the buffer starts in the stream, and how much of it has been read.
    offset: u64,
    read: usize,
}

#[pymethods]
impl FrameReader {
    #[new]
    #[pyo3(signature = (codec, framing = None, limits = None))]
    fn new(
        codec: &Object<'_>,
        framing: Option<&Object<'_>>,
        limits: Option<&Object<'_>>,
    ) -> Result<Self> {
        let (codec, is_checked, config) =
            (Codec::cast(codec)?, is_checked(framing)?, config_of(limits)?);
        Ok(Self { codec, is_checked, config, buffer: Vec::new(), offset: 0, read: 0 })
    }

    /// Adds the next bytes of the stream.
    fn push(&mut self, piece: &Object<'_>) -> Result<()> {
        let piece = as_bytes(piece)?;
        let piece = piece.as_bytes();
        // Waiting for half keeps the moves linear, however many frames are unread.
        if self.read > self.buffer.len() / 2 {
            self.buffer.drain(..self.read);
            self.buffer.shrink_to(2 * (self.buffer.len() + piece.len()).max(64 << 10));
            (self.offset, self.read) = (self.offset + self.read as u64, 0);
        }
        self.buffer.try_reserve(piece.len()).map_err(|_| Failure::out_of_memory())?;
        self.buffer.extend_from_slice(piece);
        Ok(())
    }

    /// Says that the stream has ended. Raises PacklineError if that is inside a frame.
    fn finish(&self) -> Result<()> {
        let mut start = self.read;
        while let Some((_, end)) = self.frame_at(start)? {
            start = end;
        }
        if start == self.buffer.len() {
            return Ok(());
        }
        let failure = Failure::new(ErrorKind::Truncated, "the stream ends inside a frame");
        Err(self.locate(failure, start))
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        let Some((payload, end)) = self.frame_at(self.read)? else { return Ok(None) };
        let outcome = self.codec.get().read(py, &self.buffer[payload.clone()], &self.config);
        // After Ctrl-C, the frame is still there.
        if !outcome.as_ref().is_err_and(Failure::is_raised) {
            self.read = end;
        }
        outcome.map(Some).map_err(|failure| self.locate(failure.in_whole_payload(), payload.start))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.codec)
    }
}

impl FrameReader {
    /// The payload and the end of the frame at `start` of the buffer, unless some of it is to come.
    fn frame_at(&self, start: usize) -> Result<Option<(Range<usize>, usize)>> {
        let new = if self.is_checked { SliceReader::checked } else { SliceReader::new };
        let mut frames = new(&self.buffer[start..]).with_config(self.config);
        match frames.read_payload() {
            Ok(payload) => Ok(payload.map(|payload| {
                let first = payload.as_ptr().addr() - self.buffer.as_ptr().addr();
                (first..first + payload.len(), start + frames.position())
            })),
            Err(error) if error.kind() == ErrorKind::Truncated => Ok(None),
            Err(error) => Err(self.locate(error.into(), start)),
        }
    }

    /// For a failure whose offset counts from `start` of the buffer.
    fn locate(&self, failure: Failure, start: usize) -> Failure {
        let offset = self.offset + start as u64 + failure.offset().unwrap_or(0);
        failure.moved_to(offset)
    }
}
