//! Reading from a plain `Read` without reading ahead.

use alloc::vec::Vec;
use packline_codec::__backend::{ChunkProvider, read_some};
use packline_codec::Result;
use std::io::Read;

const LARGEST_READ: usize = 32 << 10;

/// Asks its reader only for bytes that the value is known to have, so each chunk is used up.
pub(crate) struct ExactRead<R> {
    reader: R,
    chunk: Vec<u8>,
}

impl<R> ExactRead<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { reader, chunk: Vec::new() }
    }
}

impl<R: Read> ChunkProvider for ExactRead<R> {
    fn next_chunk(&mut self, _: usize, needed: usize) -> Result<&[u8]> {
        let wanted = needed.min(LARGEST_READ);
        if self.chunk.len() < wanted {
            self.chunk.resize(wanted, 0);
        }
        let len = read_some(&mut self.reader, &mut self.chunk[..wanted])?;
        Ok(&self.chunk[..len])
    }

    fn consume(&mut self, _: usize) {}
}
