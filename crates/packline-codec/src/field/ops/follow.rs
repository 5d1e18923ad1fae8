//! Following a path. The decoder is in seeking mode, in which skipping finds the end of a string and does
//! not check its text. A visitor that reads or checks the value at the end turns that off first.

use crate::decode::{Budget, SliceSource};
use crate::field::traits::{Locate, Visit};
use crate::{Config, Decoder, Result, Source};

/// Seeks along `path` from the start of `source`, and runs `visitor` on the value there.
#[inline(always)]
pub(super) fn follow<'de, P: Locate<'de>, V: Visit<'de, P::Target>>(
    source: impl Source<'de>,
    budget: Budget,
    path: P,
    visitor: V,
) -> Result<V::Output> {
    path.visit::<false, _, _>(&mut seeking(source, budget), visitor)
}

/// A decoder in seeking mode.
#[inline]
pub(super) fn seeking<S>(source: S, budget: Budget) -> Decoder<S> {
    let mut decoder = budget.decoder(source);
    decoder.is_seeking = true;
    decoder
}

/// A source that values can borrow from.
#[inline]
pub(super) fn borrowing(bytes: &[u8]) -> SliceSource<'_> {
    SliceSource::new(bytes, &Config::new())
}
