//! Maps, sets and `BinaryHeap`.

use super::prelude::*;
use super::tree::{TreeTable, presort, take_entries};
use crate::decode::{Table, is_reusable};
use crate::keys::Keys;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec::Vec;

impl_entries!(
    [K, V] BTreeMap<K, V> => K, V, Keys::MAP.in_tree::<K, V>(), |entry| entry,
    where [K: Ord] |map| {
        let old = if const { is_reusable::<K, V>() } { take_entries(map) } else { Vec::new() };
        map.clear();
        &mut TreeTable::new(old, |mut entries| {
            presort(&mut entries);
            *map = entries.into_iter().collect();
            map.len()
        })
    }
);

impl_entries!(
    [K] BTreeSet<K> => K, (), Keys::SET.in_tree::<K, ()>(), |key| (key, &()),
    where [K: Ord] |set| {
        set.clear();
        &mut TreeTable::new(Vec::new(), |mut entries| {
            presort(&mut entries);
            *set = entries.into_iter().map(|(key, ())| key).collect();
            set.len()
        })
    }
);

impl<K: Ord> Table<K, ()> for BinaryHeap<K> {
    const RESERVE_COST: usize = size_of::<K>();

    fn heap_size(count: usize) -> Option<usize> {
        count.checked_mul(size_of::<K>())
    }

    fn try_reserve(&mut self, more: usize) -> Option<()> {
        self.try_reserve_exact(more).ok()
    }

    fn insert(&mut self, key: Filled<'_, K>, _: Filled<'_, ()>) {
        self.push(key.take());
    }

    fn finish(&mut self) -> Option<usize> {
        Some(self.len())
    }
}

impl_entries!(
    [K] BinaryHeap<K> => K, (), Keys::HEAP, |key| (key, &()),
    where [K: Ord] |heap| { heap.clear(); heap }
);

#[cfg(feature = "std")]
mod hashed {
    use crate::{hooks::refill::Refill, keys::Keys};
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    hash_tables!(HashMap, HashSet, clear: drain, remove: remove_entry);
    impl_entries!(
        [K, V, H] HashMap<K, V, H> => K, V, Keys::MAP, |entry| entry,
        where [K: Eq + Hash, H: BuildHasher + Default] |map| &mut Refill::new(map)
    );
    impl_entries!(
        [K, H] HashSet<K, H> => K, (), Keys::SET, |key| (key, &()),
        where [K: Eq + Hash, H: BuildHasher + Default] |set| &mut Refill::new(set)
    );
}
