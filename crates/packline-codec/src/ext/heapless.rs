//! The fixed-capacity vector and string of heapless 0.9.

use crate::{Vector, impl_string, impl_vector};
use heapless::{LenType, String, Vec};

impl<T, const N: usize, L: LenType> Vector for Vec<T, N, L> {
    type Item = T;

    fn inline_capacity() -> usize {
        N
    }

    fn capacity(&self) -> usize {
        N
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }

    fn push(&mut self, item: T) {
        // It cannot fail, as no more than `N` are pushed.
        let _ = self.push(item);
    }
}

impl_vector!(impl[T, const N: usize, L: LenType] Vec<T, N, L> => T, max N);
impl_string!(impl[const N: usize, L: LenType] String<N, L>, max N);
