//! The paths that go nowhere: to a payload itself, and to an element itself.

use super::sequence::items_are_fixed;
use crate::field::traits::{Container, FieldPath, Item, Locate, Own, Sequence, Visit};
use crate::{Decoder, Error, Result, Sealed, Source};
use core::marker::PhantomData;

/// The path of [`whole`].
pub struct Whole<T>(PhantomData<fn() -> T>);

/// The path to a payload itself, for one that is not a struct.
///
/// ```
/// let bytes = packline::encode(&vec!["a", "b"])?;
/// let second = packline::field::whole::<Vec<String>>().at(1);
/// assert_eq!(packline::get_view(&bytes, second)?, "b");
/// # Ok::<(), packline::Error>(())
/// ```
///
/// It cannot go on inside a `fixed` field, whose integers it would take for varints:
///
/// ```compile_fail,E0080
/// #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
/// struct Grid { #[packline(fixed)] rows: Vec<[u32; 2]> }
///
/// let second = packline::field::whole::<[u32; 2]>().at(1);
/// let _ = packline::for_each(&[0], Grid::FIELDS.rows, |row| row.get(second).map(drop));
/// ```
pub const fn whole<T>() -> Whole<T> {
    Whole(PhantomData)
}

/// The path from an element of the sequence at `P` to that element itself.
#[derive(Clone, Copy, Debug)]
pub struct Each<P>(pub(crate) PhantomData<P>);

impl<T> FieldPath for Whole<T> {
    type Root = T;
    type Target = T;
    type Codec = Own;
    const FIXED: bool = false;
    const SEALED: Sealed = Sealed;
}

impl<P: FieldPath<Target: Container<Inner: Sequence>>> FieldPath for Each<P> {
    type Root = Item<P>;
    type Target = Item<P>;
    type Codec = Own;
    const FIXED: bool = items_are_fixed::<P>();
    const SEALED: Sealed = Sealed;
}

macro_rules! locate_in_place {
    ($($path:ident)*) => {$(
        impl<'de, T> Locate<'de> for $path<T> where Self: FieldPath {
            #[inline(always)]
            fn visit<const FOUND: bool, S: Source<'de>, V: Visit<'de, Self::Target>>(
                self,
                decoder: &mut Decoder<S>,
                visitor: V,
            ) -> Result<V::Output> {
                visitor.present(decoder)
            }

            fn add_to_error(self, error: Error) -> Error {
                error
            }

            fn skip_root<S: Source<'de>>(_: &mut Decoder<S>) -> Result<bool> {
                Ok(false)
            }
        }
    )*};
}

locate_in_place!(Whole Each);
