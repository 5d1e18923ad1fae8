//! The fixed-capacity vector and string of heapless 0.8.

use crate::{Vector, impl_string, impl_vector};
use heapless08::{String, Vec};

impl<T, const N: usize> Vector for Vec<T, N> {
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

impl_vector!(impl[T, const N: usize] Vec<T, N> => T, max N);
impl_string!(impl[const N: usize] String<N>, max N);
