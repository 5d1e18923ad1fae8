//! The `with` module behind `#[packline(serde)]`.

use crate::dialect::Native;
use core::marker::PhantomData;
use packline_codec::{Decoder, Encoder, Result, Sink, Source};

/// Writes the field.
#[inline]
pub fn serialize<T: serde::Serialize + ?Sized, S: Sink>(
    value: &T,
    encoder: &mut Encoder<S>,
) -> Result<()> {
    crate::serializer::write::<Native, T, S>(value, encoder, crate::serializer::Frame::TRAIT_ENTRY)
}

/// Reads the field.
#[inline]
pub fn deserialize<'de, T: serde::Deserialize<'de>, S: Source<'de>>(
    decoder: &mut Decoder<S>,
) -> Result<T> {
    crate::deserializer::read::<Native, _, S>(PhantomData, decoder)
}
