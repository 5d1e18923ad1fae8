//! The step to one element of a sequence.

use super::sequence::{ToSequence, items_are_fixed};
use crate::decode::Body;
use crate::field::traits::{Container, FieldPath, Item, Locate, Own, Sequence, Visit};
use crate::{Decoder, Deserialize, Error, Result, Sealed, Source};

/// The path of `at`.
#[derive(Clone, Copy, Debug)]
pub struct At<P>(pub(super) P, pub(super) usize);

impl<P: FieldPath<Target: Container<Inner: Sequence>>> FieldPath for At<P> {
    type Root = P::Root;
    type Target = Item<P>;
    type Codec = Own;
    const FIXED: bool = items_are_fixed::<P>();
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>> Locate<'de>
    for At<P>
{
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Item<P>>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        self.0.visit::<FOUND, S, _>(decoder, Index { step: self, visitor })
    }

    fn add_to_error(self, error: Error) -> Error {
        self.0.add_to_error(error.in_element(self.1))
    }

    fn skip_root<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<bool> {
        if !P::skip_root(decoder)? {
            let count = P::open_sequence(decoder)?;
            P::skip_items(decoder, count)?;
        }
        Ok(true)
    }
}

/// Runs `visitor` on one element of the sequence that it visits.
struct Index<P, V> {
    step: At<P>,
    visitor: V,
}

impl<'de, P: ToSequence<'de>, V: Visit<'de, Item<P>>> Visit<'de, P::Target> for Index<P, V> {
    type Output = V::Output;
    const WRITES: bool = V::WRITES;

    #[inline]
    fn enter(&mut self, body: Body) {
        self.visitor.enter(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<V::Output> {
        let (start, index) = (decoder.position(), self.step.1);
        let count = P::open_sequence(decoder)?;
        if index >= count {
            return Err(Error::out_of_range(index, count, start));
        }
        let size = P::ITEM_SIZE;
        if size.exact && size.min > 0 {
            decoder
                .source
                .window()
                .take(index * size.min)
                .ok_or_else(|| Error::truncated(start))?;
        } else {
            P::skip_items(decoder, index)?;
        }
        self.visitor.present(decoder).map_err(|error| error.in_element(index))
    }
}
