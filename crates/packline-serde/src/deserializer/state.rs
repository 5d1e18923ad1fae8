//! What the deserializer holds, and where it starts.

use crate::dialect::Dialect;
use crate::nesting::Nesting;
use packline_codec::{Decoder, Result, Source, fault};
use serde::de::DeserializeSeed;

/// Two words, passed by value, so that nesting needs no undoing.
pub(super) struct Deserializer<'a, D, S> {
    pub(super) decoder: &'a mut Decoder<S>,
    pub(super) nesting: Nesting,
    pub(super) dialect: D,
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, D: Dialect, T: DeserializeSeed<'de>, S: Source<'de>>(
    dialect: D,
    seed: T,
    decoder: &mut Decoder<S>,
) -> Result<T::Value> {
    let start = decoder.position();
    if decoder.is_canonical() {
        let error = fault!(
            NonCanonical,
            "what is read through serde cannot be checked to be canonical";
            "derive packline's own traits",
        );
        return Err(error.at(start));
    }
    let nesting = Nesting::new(decoder.levels_left());
    seed.deserialize(Deserializer::<D, S> { decoder, nesting, dialect })
        .map_err(|failure| failure.0.at(start))
}

impl<'de, D: Dialect, S: Source<'de>> Deserializer<'_, D, S> {
    #[inline]
    pub(super) fn reborrow(&mut self) -> Deserializer<'_, D, S> {
        Deserializer { decoder: self.decoder, nesting: self.nesting, dialect: self.dialect }
    }

    /// A length, and where it starts.
    #[inline(always)]
    pub(super) fn read_len(&mut self) -> Result<(usize, usize)> {
        let start = self.decoder.position();
        Ok((D::read_len(self.decoder)?, start))
    }

    /// Refuses to go into a `T` unless the stack has room for its visitor. Nothing else stops a
    /// struct that holds itself in a box.
    #[inline]
    pub(super) fn check_stack<T>(&self) -> Result<()> {
        // For the first 32 KiB, the stack beyond the decoder's budget is enough.
        self.decoder.check_stack(size_of::<T>().saturating_sub(32 << 10))
    }
}
