//! Going into an `Option` or a pointer.

use crate::field::traits::Container;
use crate::{Decoder, Result, Source};

/// Goes through the `Option`s and pointers around a `T`'s inner value.
#[inline(always)]
pub(super) fn open<'de, T: Container, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
    for _ in 0..T::POINTERS {
        decoder.limits.enter(0).map_err(|error| error.at(decoder.position()))?;
    }
    (0..T::OPTIONS).try_for_each(|_| open_option(decoder))
}

#[inline(always)]
pub(super) fn open_option<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
    match (decoder.position(), decoder.read_flag(&"Option tag")?) {
        (_, true) => Ok(()),
        (start, false) => Err(fault!(Absent, "the path leads into a None").at(start)),
    }
}
