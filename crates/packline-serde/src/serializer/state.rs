//! What the serializer holds, and where it starts.

use super::stack::{Frame, StackUse};
use crate::dialect::Dialect;
use crate::nesting::Nesting;
use packline_codec::{Encoder, Result, Sink};
use serde::Serialize;

/// Passed by value, so that nesting needs no undoing.
pub(super) struct Serializer<'a, D, S> {
    pub(super) encoder: &'a mut Encoder<S>,
    pub(super) nesting: Nesting,
    pub(super) dialect: D,
}

#[inline]
pub(crate) fn write<D: Dialect, T: Serialize + ?Sized, S: Sink>(
    dialect: D,
    value: &T,
    encoder: &mut Encoder<S>,
    entry: Frame,
) -> Result<()> {
    let nesting = Nesting::new(encoder.levels_left());
    encoder.with_whole_stack(
        #[inline(always)]
        |encoder, stack| {
            let mut serializer = Serializer::<D, S> { encoder, nesting, dialect };
            serializer.write(dialect, value)?.check(entry, stack)
        },
    )
}

impl<D: Dialect, S: Sink> Serializer<'_, D, S> {
    #[inline(always)]
    pub(super) fn write<T: Serialize + ?Sized>(
        &mut self,
        dialect: D,
        value: &T,
    ) -> Result<StackUse> {
        let (encoder, nesting) = (&mut *self.encoder, self.nesting);
        let inner = Serializer::<D, S> { encoder, nesting, dialect };
        value.serialize(inner).map_err(|failure| failure.0)
    }

    /// Refuses to enter a level of [`Nesting`] once the stack is used up. Only the frames of a debug
    /// build are large enough to fill it within `max_depth`.
    #[inline]
    pub(super) fn check_level(&self) -> Result<()> {
        if cfg!(debug_assertions) { self.encoder.check_stack() } else { Ok(()) }
    }
}
