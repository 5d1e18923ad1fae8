//! Reading from a plain `Read` without reading ahead.

use alloc::vec::Vec;
use packline_codec::Result;
use packline_codec::internal::Supply;
use std::io::{self, Read};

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

impl<R: Read> Supply for ExactRead<R> {
    fn next_chunk(&mut self, _: usize, needed: usize) -> Result<&[u8]> {
        let wanted = needed.min(LARGEST_READ);
        if self.chunk.len() < wanted {
            self.chunk.resize(wanted, 0);
        }
        loop {
            match self.reader.read(&mut self.chunk[..wanted]) {
                Ok(len) if len <= wanted => return Ok(&self.chunk[..len]),
                Ok(_) => {
                    return Err(io::Error::other(
                        "the reader claims more bytes than it had room for",
                    )
                    .into());
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn consume(&mut self, _: usize) {}
}
