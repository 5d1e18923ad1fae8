//! The collections of heapless 0.8.

use crate::impl_string;
use heapless08::sorted_linked_list::{
    self, LinkedIndexU8, LinkedIndexU16, LinkedIndexUsize, SortedLinkedList,
};
#[cfg(target_has_atomic = "ptr")]
use heapless08::spsc;
use heapless08::{BinaryHeap, Deque, HistoryBuffer as HistoryBuf, IndexMap, IndexSet, LinearMap};
use heapless08::{String, Vec, binary_heap};

inline_vector!([T, const N: usize] Vec<T, N>, push);
impl_string!(impl[const N: usize] String<N>, max N);
heapless_collections!();
sorted_list!(SortedLinkedList<T, LinkedIndexU8, O, N>, new Self::new_u8());
sorted_list!(SortedLinkedList<T, LinkedIndexU16, O, N>, new Self::new_u16());
sorted_list!(SortedLinkedList<T, LinkedIndexUsize, O, N>, new Self::new_usize());
