//! The step into an `Option`.

use crate::decode::Body;
use crate::field::traits::{FieldPath, Locate, Own, Visit, open_option};
use crate::{Decoder, Error, Result, Sealed, Source};

/// The path of `some`.
///
/// ```
/// let value = packline::field::whole::<Option<u8>>().some();
/// assert_eq!(packline::get(&[1, 7], value)?, 7);
/// assert_eq!(packline::get(&[0], value).unwrap_err().kind(), packline::ErrorKind::Absent);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InSome<P>(pub(super) P);

impl<P: FieldPath<Target = Option<T>>, T> FieldPath for InSome<P> {
    type Root = P::Root;
    type Target = T;
    type Codec = Own;
    const FIXED: bool = false;
    const FIRST_FIELD: Option<usize> = P::FIRST_FIELD;
    const SEALED: Sealed = Sealed;
}

impl<'de, P: Locate<'de, Target = Option<T>>, T> Locate<'de> for InSome<P> {
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, T>>(
        self,
        decoder: &mut Decoder<S>,
        visitor: V,
    ) -> Result<V::Output> {
        self.0.visit::<FOUND, S, _>(decoder, Unwrap { visitor })
    }

    fn add_to_error(self, error: Error) -> Error {
        self.0.add_to_error(error)
    }

    fn skip_root<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<bool> {
        if P::skip_root(decoder)? {
            return Ok(true);
        }
        open_option(decoder).map(|()| false)
    }
}

/// Runs `visitor` on the value in the `Option` that it visits.
struct Unwrap<V> {
    visitor: V,
}

impl<'de, T, V> Visit<'de, Option<T>> for Unwrap<V>
where
    V: Visit<'de, T>,
{
    type Output = V::Output;
    const WRITES: bool = V::WRITES;

    #[inline]
    fn enter(&mut self, body: Body) {
        self.visitor.enter(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<V::Output> {
        open_option(decoder)?;
        self.visitor.present(decoder)
    }
}
