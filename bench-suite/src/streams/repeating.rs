//! Input without end, and without a system call.

use std::io::{self, Read};

/// Gives the same bytes over and over.
pub struct Repeating {
    bytes: Vec<u8>,
    position: usize,
}

impl Repeating {
    /// Short input is laid out several times, so that a read fills its buffer as a file's would.
    pub fn new(bytes: &[u8]) -> Self {
        Self { bytes: bytes.repeat((64usize << 10).div_ceil(bytes.len())), position: 0 }
    }
}

impl Read for Repeating {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let len = (&self.bytes[self.position..]).read(room)?;
        self.position = (self.position + len) % self.bytes.len();
        Ok(len)
    }
}
