//! Following a path. This is the only place that sets a decoder's seeking mode, in which skipping
//! finds the end of a string and does not check its text.

use crate::decode::{Body, Budget, SliceSource};
use crate::field::traits::{Locate, Member, Visit};
use crate::{Config, Decoder, Result, Source};

/// Seeks along `path` from the start of `source`, and runs `visitor` on the value there.
#[inline(always)]
pub(super) fn follow<'de, P: Locate<'de>, V: Visit<'de, P::Target>>(
    source: impl Source<'de>,
    budget: Budget,
    path: P,
    visitor: V,
) -> Result<V::Output> {
    path.visit::<false, _, _>(&mut seeking(source, budget), StopSeeking(visitor))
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

/// Leaves seeking mode at the end of a path, unless the visitor inside only seeks.
pub(super) struct StopSeeking<V>(pub(super) V);

impl<'de, T, V: Visit<'de, T>> Visit<'de, T> for StopSeeking<V> {
    type Output = V::Output;
    const WRITES: bool = V::WRITES;

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<V::Output> {
        decoder.is_seeking = V::ONLY_SEEKS;
        self.0.present(decoder)
    }

    #[inline]
    fn enter(&mut self, body: Body) {
        self.0.enter(body);
    }

    #[inline]
    fn absent<M: Member<'de, T, N>, const N: usize>(self) -> Result<V::Output> {
        self.0.absent::<M, N>()
    }
}
