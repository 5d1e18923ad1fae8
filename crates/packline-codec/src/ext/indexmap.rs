//! The map and set of indexmap 2, which keep their own order.

use crate::{Map, impl_map, impl_set};
use core::hash::{BuildHasher, Hash};
use indexmap::{IndexMap, IndexSet};

/// An index in the table, and an entry with its hash in the list.
const fn entry_size<K, V>() -> usize {
    size_of::<usize>() + size_of::<(usize, K, V)>()
}

impl<K: Eq + Hash, V, H: BuildHasher + Default> Map for IndexMap<K, V, H> {
    type Key = K;
    type Value = V;

    const ENTRY_SIZE: usize = entry_size::<K, V>();

    fn count(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn try_reserve(&mut self, more: usize) -> bool {
        self.try_reserve(more).is_ok()
    }

    fn insert(&mut self, key: K, value: V) {
        self.insert(key, value);
    }

    fn remove(&mut self, key: &K) -> Option<(K, V)> {
        self.swap_remove_entry(key)
    }
}

impl<K: Eq + Hash, H: BuildHasher + Default> Map for IndexSet<K, H> {
    type Key = K;
    type Value = ();

    const ENTRY_SIZE: usize = entry_size::<K, ()>();

    fn count(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn try_reserve(&mut self, more: usize) -> bool {
        self.try_reserve(more).is_ok()
    }

    fn insert(&mut self, key: K, (): ()) {
        self.insert(key);
    }
}

impl_map!(impl[K, V, H] IndexMap<K, V, H> => K, V, in own order);
impl_set!(impl[K, H] IndexSet<K, H> => K, in own order);
