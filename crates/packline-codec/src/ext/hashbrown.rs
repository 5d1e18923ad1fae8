//! The map and set of hashbrown 0.17.

use crate::{Map, impl_map, impl_set};
use core::hash::{BuildHasher, Hash};
use hashbrown::{HashMap, HashSet};

impl<K: Eq + Hash, V, H: BuildHasher + Default> Map for HashMap<K, V, H> {
    type Key = K;
    type Value = V;

    fn count(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        // `clear` leaves the marks of removed entries in an empty table, which would then grow.
        self.drain();
    }

    fn try_reserve(&mut self, more: usize) -> bool {
        self.try_reserve(more).is_ok()
    }

    fn insert(&mut self, key: K, value: V) {
        self.insert(key, value);
    }

    fn remove(&mut self, key: &K) -> Option<(K, V)> {
        self.remove_entry(key)
    }
}

impl<K: Eq + Hash, H: BuildHasher + Default> Map for HashSet<K, H> {
    type Key = K;
    type Value = ();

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

impl_map!(impl[K, V, H] HashMap<K, V, H> => K, V);
impl_set!(impl[K, H] HashSet<K, H> => K);
