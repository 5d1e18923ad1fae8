//! The step to a field of a struct.

use crate::field::traits::{FieldPath, Locate, Member, Slot, Visit};
use crate::{Decoder, Error, Result, Sealed, Source};
use core::marker::PhantomData;

/// The field of type `T` in the struct `O`. The other parameters say which it is and how it is encoded.
/// They may change in any release, so leave this type to inference.
pub struct Field<O, T, const N: usize, const FIXED: bool, C>(
    PhantomData<fn() -> (O, T)>,
    PhantomData<C>,
);

impl<O, T, const N: usize, const FIXED: bool, C> Field<O, T, N, FIXED, C> {
    #[doc(hidden)]
    pub const HANDLE: Self = Self(PhantomData, PhantomData);
}

impl<O, T, const N: usize, const FIXED: bool, C> FieldPath for Field<O, T, N, FIXED, C> {
    type Root = O;
    type Target = T;
    type Codec = C;
    const FIXED: bool = FIXED;
    const FIRST_FIELD: Option<usize> = Some(N);
    const SEALED: Sealed = Sealed;
}

impl<'de, O: Member<'de, T, N>, T, const N: usize, const FIXED: bool, C> Locate<'de>
    for Field<O, T, N, FIXED, C>
{
    #[inline(always)]
    fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, T>>(
        self,
        decoder: &mut Decoder<S>,
        mut visitor: V,
    ) -> Result<V::Output> {
        let start = decoder.position();
        let Slot { body, has_value } =
            if FOUND { Slot { body: None, has_value: true } } else { O::seek(decoder, N)? };
        if const { O::DEFAULT.is_some() } && !has_value {
            let outcome = if V::WRITES { Err(no_slot(start)) } else { visitor.absent::<O, N>() };
            return outcome.map_err(|error| error.moved_to(start).in_field(O::NAME));
        }
        let Some(body) = body else {
            return visitor.present(decoder).map_err(|error| error.in_field(O::NAME));
        };
        visitor.enter(body);
        let start = decoder.position();
        let outcome = visitor.present(decoder).map_err(|error| error.in_field(O::NAME));
        body.field(O::NAME, start, outcome, decoder)
    }

    fn add_to_error(self, error: Error) -> Error {
        error.in_field(O::NAME)
    }

    fn skip_root<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<bool> {
        O::seek(decoder, usize::MAX).map(|_| true)
    }
}

#[cold]
#[inline(never)]
fn no_slot(start: usize) -> Error {
    fault!(
        Absent,
        "the field is absent or retired at this payload's version";
        "decode the value and encode it again to bring it up to date",
    )
    .at(start)
}
