//! What the serializer holds, and where it starts.

use super::stack::Frame;
use super::written::Written;
use crate::dialect::Dialect;
use crate::failure::Outcome;
use crate::form::Form;
use crate::nesting::Nesting;
use packline_codec::{Encoder, Result, Sink};
use serde::Serialize;

/// Each value has its own, so that nesting needs no undoing.
pub(super) struct State<'a, D, S> {
    pub(super) encoder: &'a mut Encoder<S>,
    pub(super) nesting: Nesting,
    pub(super) dialect: D,
}

/// A [`State`] in two words, which a call passes in registers. Most impls need only the encoder.
pub(super) struct Serializer<'a, D, S> {
    pub(super) encoder: &'a mut Encoder<S>,
    place: &'a (Nesting, D),
}

impl<'a, D: Copy, S> Serializer<'a, D, S> {
    #[inline]
    pub(super) fn load(self) -> State<'a, D, S> {
        let (nesting, dialect) = *self.place;
        State { encoder: self.encoder, nesting, dialect }
    }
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
            State { encoder, nesting, dialect }.write(dialect, value)?.stack().check(entry, stack)
        },
    )
}

impl<D: Dialect, S: Sink> State<'_, D, S> {
    #[inline(always)]
    pub(super) fn write<T: Serialize + ?Sized>(
        &mut self,
        dialect: D,
        value: &T,
    ) -> Result<Written> {
        let outcome =
            value.serialize(Serializer { encoder: self.encoder, place: &(self.nesting, dialect) });
        self.finish(dialect, outcome)
    }

    /// Writes the unit variant that an impl has left, if any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&mut self, dialect: D, outcome: Outcome<Written>) -> Result<Written> {
        match outcome {
            Ok(Written::Plain) => Ok(Written::Plain),
            Ok(Written::UnitVariant(tag)) => {
                dialect.wrote(Form::fields(tag, 0));
                D::write_integer(tag, self.encoder).map(|()| Written::Plain)
            }
            other => {
                core::hint::cold_path();
                other.map_err(|failure| failure.0)
            }
        }
    }

    /// Refuses to enter a level of [`Nesting`] once the stack is used up. Only the frames of a debug
    /// build are large enough to fill it within `max_depth`.
    #[inline]
    pub(super) fn check_level(&self) -> Result<()> {
        if cfg!(debug_assertions) { self.encoder.check_stack() } else { Ok(()) }
    }
}
