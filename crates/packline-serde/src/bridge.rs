//! Where serde values enter and leave an `Encoder` and a `Decoder`.

use crate::dialect::Dialect;
use crate::{deserializer, serializer};
use core::marker::PhantomData;
use packline_codec::{Config, Decoder, Encoder, Result, Serialize, Sink, fault};
use serde::de::DeserializeSeed;

/// serde tells nothing of a value's length, so a new buffer starts with this much.
pub(crate) const FIRST_CAPACITY: usize = 240;

/// A `T` in the dialect `D`, for every entry point that encodes.
pub(crate) struct In<D, T>(T, PhantomData<D>);

impl<D, T> In<D, T> {
    #[inline]
    pub(crate) fn new(value: T) -> Self {
        Self(value, PhantomData)
    }
}

impl<D: Dialect + Default, T: serde::Serialize> Serialize for In<D, T> {
    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        serializer::write(D::default(), &self.0, encoder, serializer::Frame::ENTRY)
    }

    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        FIRST_CAPACITY
    }
}

/// Reads the value at the start of `input`, and puts its length in `len`. Returning the two together
/// would cost another copy of the value on the stack.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_prefix<'de, D: Dialect + Default, T: DeserializeSeed<'de>>(
    seed: T,
    input: &'de [u8],
    config: &Config,
    len: &mut usize,
) -> Result<T::Value> {
    let decoder = &mut Decoder::from_slice(input, config);
    let value = deserializer::read(D::default(), seed, decoder);
    *len = decoder.position();
    value
}

/// Fails unless a value of `len` bytes is all of `input`.
#[inline]
pub(crate) fn expect_end(input: &[u8], len: usize) -> Result<()> {
    match input.len() - len {
        0 => Ok(()),
        left => {
            Err(fault!(TrailingBytes, "{left} trailing byte(s) after the value", left = left)
                .at(len))
        }
    }
}
