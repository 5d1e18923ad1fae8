//! Reading from a plain `Read` without reading ahead, and counting what is written.

use crate::deserializer;
use crate::dialect::Dialect;
use crate::failure::over_limit;
use alloc::vec::Vec;
use packline_codec::__backend::{ChunkProvider, read_chunked, read_some};
use packline_codec::{Config, Error, ErrorKind, Result};
use serde::de::DeserializeSeed;
use std::io::{self, Read, Write};

const LARGEST_READ: usize = 32 << 10;

/// Reads one value of at most `limit` bytes. A `Truncated` error has offset 0 only if the reader
/// gave no byte, so that a clean end differs from a torn value.
pub(crate) fn read<'de, D: Dialect + Default, T: DeserializeSeed<'de>>(
    seed: T,
    reader: impl Read,
    limit: u64,
    config: &Config,
) -> Result<T::Value> {
    let provider = &mut ExactRead { reader, chunk: Vec::new(), received: 0, limit };
    read_chunked(provider, config, true, &mut 0, |decoder| {
        deserializer::read(D::default(), seed, decoder)
    })
    .map_err(|error| provider.mark_torn(error))
}

/// Asks its reader only for bytes that the value is known to have, so each chunk is used up.
struct ExactRead<R> {
    reader: R,
    chunk: Vec<u8>,
    received: u64,
    limit: u64,
}

impl<R> ExactRead<R> {
    /// Moves a cut inside the first item from that item's start to where the input ends.
    fn mark_torn(&self, error: Error) -> Error {
        let is_first = error.kind() == ErrorKind::Truncated && error.offset() == Some(0);
        if is_first { error.shifted(self.received) } else { error }
    }
}

impl<R: Read> ChunkProvider for ExactRead<R> {
    fn next_chunk(&mut self, _: usize, needed: usize) -> Result<&[u8]> {
        let wanted = needed.min(LARGEST_READ);
        if wanted as u64 > self.limit - self.received {
            return Err(over_limit(self.limit));
        }
        if self.chunk.len() < wanted {
            self.chunk.resize(wanted, 0);
        }
        let len = read_some(&mut self.reader, &mut self.chunk[..wanted])?;
        self.received += len as u64;
        Ok(&self.chunk[..len])
    }

    fn consume(&mut self, _: usize) {}
}

/// A writer, and the bytes that it has taken.
pub(crate) struct Counted<W> {
    pub(crate) writer: W,
    pub(crate) len: usize,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).inspect(|len| self.len += len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
