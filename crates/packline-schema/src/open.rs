//! The variants of an open enum.

use packline_codec::__backend::Body;
use packline_codec::{Decoder, Error, Result, Source, fault};

/// Leaves the body of the known variant `name`, which must have no bytes left.
#[inline(always)]
pub fn close_variant<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    body: Body,
    name: &'static str,
) -> Result<()> {
    match body.left(decoder) {
        0 => body.close(decoder),
        left => Err(leftover(left, decoder.position()).in_field(name)),
    }
}

/// Enters the body of a variant that the enum `name` does not know, and whose tag is at `start`.
pub(crate) fn open_unknown_variant<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    name: &'static str,
    tag: u32,
    start: usize,
) -> Result<Body> {
    if decoder.is_canonical() {
        return Err(fault!(NonCanonical, "unknown variant {tag}", tag = tag).at(start));
    }
    Body::open(decoder, name)
}

/// Skips the body of such a variant.
pub fn skip_unknown_variant<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    name: &'static str,
    tag: u32,
    start: usize,
) -> Result<()> {
    open_unknown_variant(decoder, name, tag, start)?.close(decoder)
}

/// Encodes the `other` variant `name`, which has no field.
#[cold]
#[inline(never)]
pub fn refuse_dropped_variant(name: &'static str) -> Result<()> {
    let error = fault!(
        Unsupported,
        "an unknown variant cannot be encoded, since its data was not kept";
        "to pass it on, give the `other` variant a field of type schema::UnknownVariant",
    );
    Err(error.in_field(name))
}

#[cold]
#[inline(never)]
fn leftover(left: usize, offset: usize) -> Error {
    fault!(
        Invalid,
        "the body is {left} byte(s) longer than the variant's fields";
        "to let a variant gain fields, put a versioned struct in it",
        left = left,
    )
    .at(offset)
}
