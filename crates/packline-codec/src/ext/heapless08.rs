//! The collections of heapless 0.8.

use crate::{Vector, impl_string, impl_vector};
use heapless08::sorted_linked_list::{
    self, LinkedIndexU8, LinkedIndexU16, LinkedIndexUsize, SortedLinkedList,
};
#[cfg(target_has_atomic = "ptr")]
use heapless08::spsc;
use heapless08::{BinaryHeap, Deque, HistoryBuffer as HistoryBuf, IndexMap, IndexSet, LinearMap};
use heapless08::{String, Vec, binary_heap};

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
heapless_collections!();
sorted_list!(SortedLinkedList<T, LinkedIndexU8, O, N>, new Self::new_u8());
sorted_list!(SortedLinkedList<T, LinkedIndexU16, O, N>, new Self::new_u16());
sorted_list!(SortedLinkedList<T, LinkedIndexUsize, O, N>, new Self::new_usize());
