//! One path after another.

use crate::decode::Body;
use crate::field::traits::{Container, FieldPath, Inner, Locate, Visit};
use crate::{Decoder, Error, Result, Sealed, Source};

/// The path of `then`.
#[derive(Clone, Copy, Debug)]
pub struct Then<P, Q>(pub(super) P, pub(super) Q);

impl<P: FieldPath, Q: FieldPath> FieldPath for Then<P, Q> {
    type Root = P::Root;
    type Target = Q::Target;
    type Codec = Q::Codec;
    const FIXED: bool = Q::FIXED;
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target: Container>, Q: Locate<'de>> Locate<'de> for Then<P, Q> {
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Q::Target>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        // `whole` knows nothing of the `fixed` before it, and would read varints.
        const {
            assert!(
                Inner::<P>::IS_STRUCT || !P::FIXED || P::Target::OPTIONS > 0,
                "`whole` cannot go on inside a `fixed` field; use `at`, or take the element's `value`"
            );
        }
        self.0.visit::<FOUND, S, _>(decoder, Follow { path: self.1, visitor })
    }

    fn add_to_error(self, error: Error) -> Error {
        self.0.add_to_error(self.1.add_to_error(error))
    }

    fn skip_root<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<bool> {
        if P::skip_root(decoder)? {
            return Ok(true);
        }
        P::Target::open(decoder)?;
        Q::skip_root(decoder)
    }
}

/// Follows `path` from the value that it visits, and runs `visitor` at the end.
struct Follow<Q, V> {
    path: Q,
    visitor: V,
}

impl<'de, T, Q, V> Visit<'de, T> for Follow<Q, V>
where
    T: Container,
    Q: Locate<'de>,
    V: Visit<'de, Q::Target>,
{
    type Output = V::Output;
    const WRITES: bool = V::WRITES;

    #[inline]
    fn enter(&mut self, body: Body) {
        self.visitor.enter(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<V::Output> {
        T::open(decoder)?;
        self.path.visit::<false, S, V>(decoder, self.visitor)
    }
}
