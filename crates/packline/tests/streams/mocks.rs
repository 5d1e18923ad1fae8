//! Readers, writers and buffers that are as awkward as their contracts allow, or worse.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use packline::buf::bytes::{Buf, Bytes};

/// Gives `step` bytes at a time, each after an `Interrupted`.
pub struct Trickle<'a> {
    pub rest: &'a [u8],
    step: usize,
    ready: usize,
    was_interrupted: bool,
    /// Whether it was asked for more than there is, where a socket would have blocked.
    pub met_the_end: bool,
}

impl<'a> Trickle<'a> {
    pub fn new(rest: &'a [u8], step: usize) -> Self {
        Self { rest, step, ready: 0, was_interrupted: false, met_the_end: false }
    }
}

impl BufRead for Trickle<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready == 0 {
            self.was_interrupted ^= true;
            if self.was_interrupted {
                return Err(ErrorKind::Interrupted.into());
            }
            self.ready = self.step.min(self.rest.len());
            self.met_the_end |= self.rest.is_empty();
        }
        Ok(&self.rest[..self.ready])
    }

    fn consume(&mut self, len: usize) {
        self.ready = self.ready.checked_sub(len).expect("consumed more than was given");
        self.rest = &self.rest[len..];
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(room)?;
        self.consume(len);
        Ok(len)
    }
}

/// Fails once, and then is empty. Chain it between two readers.
pub struct Hiccup(pub Option<ErrorKind>);

impl Read for Hiccup {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
    }
}

/// Gives its bytes over and over.
pub struct Repeating<'a> {
    whole: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Repeating<'a> {
    pub fn new(whole: &'a [u8]) -> Self {
        Self { whole, rest: whole }
    }
}

impl Read for Repeating<'_> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() {
            self.rest = self.whole;
        }
        self.rest.read(room)
    }
}

/// Takes `step` bytes at a time, each after an `Interrupted`, until it holds `capacity`.
pub struct Narrow {
    pub written: Vec<u8>,
    pub capacity: usize,
    step: usize,
    was_interrupted: bool,
}

impl Narrow {
    pub fn new(step: usize) -> Self {
        Self { written: Vec::new(), capacity: usize::MAX, step, was_interrupted: false }
    }

    pub fn holding(capacity: usize) -> Self {
        Self { capacity, ..Self::new(usize::MAX) }
    }

    fn room(&self) -> io::Result<usize> {
        let room = self.capacity - self.written.len();
        if room == 0 { Err(ErrorKind::StorageFull.into()) } else { Ok(room) }
    }
}

impl Write for Narrow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.was_interrupted ^= true;
        if self.was_interrupted {
            return Err(ErrorKind::Interrupted.into());
        }
        let len = bytes.len().min(self.step).min(self.room()?);
        self.written.extend_from_slice(&bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.room().map(drop)
    }
}

/// A `Buf` with chunks of `step` bytes, whose `remaining` gives what `claim` makes of the truth.
pub struct Pieces {
    pub rest: Bytes,
    pub step: usize,
    pub claim: fn(usize) -> usize,
}

impl Buf for Pieces {
    fn remaining(&self) -> usize {
        (self.claim)(self.rest.len())
    }

    fn chunk(&self) -> &[u8] {
        &self.rest[..self.step.min(self.rest.len())]
    }

    fn advance(&mut self, len: usize) {
        self.rest.advance(len);
    }
}
