//! The fixed-capacity vector and string of arrayvec 0.7.

use crate::{Vector, impl_string, impl_vector};
use arrayvec::{ArrayString, ArrayVec};

impl<T, const N: usize> Vector for ArrayVec<T, N> {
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
        let _ = self.try_push(item);
    }
}

impl_vector!(impl[T, const N: usize] ArrayVec<T, N> => T, max N);
impl_string!(impl[const N: usize] ArrayString<N>, max N);
