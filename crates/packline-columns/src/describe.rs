//! The schema of a batch.

use crate::batch::Batch;
use crate::list::Columns;
use packline_codec::__backend::{Registry, Shape};
use packline_codec::Describe;

impl<T: Describe> Describe for Columns<T> {
    fn describe(registry: &mut Registry, _: bool) -> Shape {
        Shape::Batch(T::describe(registry, false).into())
    }

    fn default_is_zero() -> bool {
        true
    }
}

impl<T: Describe> Describe for Batch<'_, T> {
    fn describe(registry: &mut Registry, _: bool) -> Shape {
        Columns::<T>::describe(registry, false)
    }
}
