//! `SmallVec` of smallvec 1.

use crate::{Vector, impl_vector};
use smallvec::{Array, SmallVec};

impl<A: Array> Vector for SmallVec<A> {
    type Item = A::Item;

    fn inline_capacity() -> usize {
        A::size()
    }

    fn capacity(&self) -> usize {
        self.capacity()
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }

    fn push(&mut self, item: A::Item) {
        self.push(item);
    }

    fn from_vec(items: alloc::vec::Vec<A::Item>) -> Self {
        items.into()
    }
}

impl_vector!(impl[A: Array] SmallVec<A> => A::Item);
