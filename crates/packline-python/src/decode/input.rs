//! The unread bytes. Each read that they do not allow is malformed.

use crate::failure::{Failure, Result};
use packline_wire::{Reader, Zigzag, varint};

pub struct Input<'a>(Reader<'a>);

impl<'a> Input<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes, true))
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.0.position()
    }

    #[inline]
    pub fn left(&mut self) -> usize {
        self.0.window().rest().len()
    }

    /// What was read from `start` on.
    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.0.consumed()[start..]
    }

    #[inline]
    pub fn take(&mut self, len: u64) -> Result<&'a [u8]> {
        let bytes = len.try_into().ok().and_then(|len| self.0.window().take(len));
        bytes.ok_or_else(Failure::malformed)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.0.window().array().copied().ok_or_else(Failure::malformed)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool> {
        self.0.window().byte_below(2).map(|byte| byte == 1).ok_or_else(Failure::malformed)
    }

    #[inline]
    pub fn varint<const BITS: u32>(&mut self) -> Result<u64> {
        match self.0.window().varint::<BITS>() {
            Some(number) => Ok(number),
            None => self.any_varint(BITS).map(|number| number as u64),
        }
    }

    #[inline]
    pub fn signed<const BITS: u32>(&mut self) -> Result<i64> {
        self.varint::<BITS>().map(|number| i64::unzigzag(number.into()))
    }

    #[inline(never)]
    pub fn any_varint(&mut self, bits: u32) -> Result<u128> {
        let mut window = self.0.window();
        let decoded = varint::decode(window.rest().iter().copied(), bits);
        let decoded = decoded.map_err(|_| Failure::malformed())?;
        window.take(decoded.len);
        Ok(decoded.value)
    }

    /// A length or a count of at most `max`.
    #[inline]
    pub fn count(&mut self, max: u64) -> Result<u64> {
        let count = match self.0.window().small_varint() {
            Some(count) => count as u64,
            None => self.any_varint(64)? as u64,
        };
        if count <= max { Ok(count) } else { Err(Failure::malformed()) }
    }

    /// A length of at most `max`, and that many bytes.
    #[inline]
    pub fn counted(&mut self, max: u64) -> Result<&'a [u8]> {
        let len = self.count(max)?;
        self.take(len)
    }

    /// Reads the length of a body, and gives where that ends.
    #[inline]
    pub fn open_body(&mut self) -> Result<usize> {
        match self.count(u64::MAX)? {
            len if len <= self.left() as u64 => Ok(self.position() + len as usize),
            _ => Err(Failure::malformed()),
        }
    }

    /// Takes the unread bytes of the body that ends at `end`.
    #[inline]
    pub fn rest_of_body(&mut self, end: usize) -> Result<&'a [u8]> {
        self.take(end.checked_sub(self.position()).ok_or_else(Failure::malformed)? as u64)
    }

    #[inline]
    pub fn close_body(&self, end: usize) -> Result<()> {
        if self.position() == end { Ok(()) } else { Err(Failure::malformed()) }
    }
}
