//! Input that arrives in pieces.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use packline::buf::bytes::Buf;

use crate::exact;

/// Each piece is an allocation of its own, so a load that leaves its piece is seen.
pub struct Pieces {
    pieces: VecDeque<Box<[u8]>>,
    consumed: usize,
    remaining: usize,
}

impl Pieces {
    /// Cuts `bytes` into pieces that are, in turn, one byte longer than each of `sizes`.
    pub fn new(bytes: &[u8], sizes: [u8; 2]) -> Self {
        let (mut pieces, mut rest) = (VecDeque::new(), bytes);
        while !rest.is_empty() {
            let len = rest.len().min(usize::from(sizes[pieces.len() % 2]) + 1);
            pieces.push_back(exact(&rest[..len]));
            rest = &rest[len..];
        }
        Self { pieces, consumed: 0, remaining: bytes.len() }
    }
}

impl Buf for Pieces {
    fn remaining(&self) -> usize {
        self.remaining
    }

    fn chunk(&self) -> &[u8] {
        self.pieces.front().map_or(&[], |piece| &piece[self.consumed..])
    }

    fn advance(&mut self, len: usize) {
        self.remaining = self.remaining.checked_sub(len).expect("advanced past the end");
        self.consumed += len;
        while let Some(piece) = self.pieces.pop_front_if(|piece| piece.len() <= self.consumed) {
            self.consumed -= piece.len();
        }
    }
}

impl Read for Pieces {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let len = self.chunk().read(output)?;
        self.advance(len);
        Ok(len)
    }
}

impl BufRead for Pieces {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(Self::chunk(self))
    }

    fn consume(&mut self, len: usize) {
        assert!(len <= self.chunk().len(), "consumed more than was lent");
        self.advance(len);
    }
}
