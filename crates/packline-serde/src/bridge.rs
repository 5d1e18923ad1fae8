//! serde types as packline types, so that every entry point and limit serves them too.

use crate::dialect::Dialect;
use crate::{deserializer, serializer};
use core::marker::PhantomData;
use packline_codec::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};

/// serde tells nothing of a value's length, so a new buffer starts with this much.
const FIRST_CAPACITY: usize = 240;

/// A `T` in the dialect `D`.
pub(crate) struct In<D, T>(pub(crate) T, PhantomData<D>);

impl<D, T> In<D, T> {
    #[inline(always)]
    pub(crate) fn new(value: T) -> Self {
        Self(value, PhantomData)
    }
}

impl<D: Dialect, T: serde::Serialize> Serialize for In<D, T> {
    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        serializer::write::<D, T, S>(&self.0, encoder)
    }

    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        FIRST_CAPACITY
    }
}

impl<'de, D: Dialect, T: serde::Deserialize<'de>> Deserialize<'de> for In<D, T> {
    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        deserializer::read::<D, T, S>(decoder).map(Self::new)
    }
}
