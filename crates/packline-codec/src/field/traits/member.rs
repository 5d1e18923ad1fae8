//! What `#[derive(Fields)]` implements for a struct.

use crate::decode::Body;
use crate::{Decoder, Encoder, Error, Result, Sink, Source};

/// What a struct has at one of its fields.
pub struct Slot {
    /// The body around it, if the struct is versioned.
    pub body: Option<Body>,
    /// False if the payload's version gives the field its default.
    pub has_value: bool,
}

/// A struct whose fields can be found.
pub trait Seek<'de> {
    /// Moves from the start of the struct to its field at `index`, or past its last field.
    fn seek<S: Source<'de>>(decoder: &mut Decoder<S>, index: usize) -> Result<Slot>;
}

/// A struct whose field at `N` has the type `T`.
pub trait Member<'de, T, const N: usize>: Seek<'de> {
    /// The field's step in an error's path.
    const NAME: &'static str;
    /// Gives the field's default, if a payload can lack it.
    const DEFAULT: Option<fn() -> T> = None;

    /// Writes that default.
    fn write_default<S: Sink>(_encoder: &mut Encoder<S>) -> Result<()> {
        Ok(())
    }
}

/// The error for an older payload of a type with `upgrade`.
#[cold]
#[inline(never)]
pub fn needs_upgrade(version: u32, start: usize) -> Error {
    fault!(
        Unsupported,
        "the fields of version {version} are not final until `upgrade` has run";
        "call `decode` and `encode` to bring the payload up to date, or mark the field \
         `#[packline(untouched)]` if `upgrade` neither reads nor changes it",
        version = version,
    )
    .at(start)
}
