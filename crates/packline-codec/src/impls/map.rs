//! Maps, sets and `BinaryHeap`.

use super::prelude::*;
use super::tree::{TreeTable, presort, take_entries};
use crate::decode::{Table, is_reusable};
use crate::encode::estimate;
use crate::keys::Keys;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec::Vec;

/// Implements both traits. `$fill` gives the `Table` that replaces the entries of `$target`.
macro_rules! keyed {
    (
        $type:ty, $value:ty, $keys:expr,
        write [$($write_generics:tt)*] |$item:ident| $entry:expr,
        read [$($read_generics:tt)*] |$target:ident, $decoder:ident| $fill:expr
    ) => {
        impl<K: Serialize, $($write_generics)*> Serialize for $type {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.write_entries($keys, self.iter().map(|$item| $entry))
            }

            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                estimate::entries::<K, $value, false>(self.iter().map(|$item| $entry), samples)
            }
        }

        impl<'de, $($read_generics)*> Deserialize<'de> for $type {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                let mut collection = Self::default();
                collection.deserialize_in_place(decoder)?;
                Ok(collection)
            }

            fn deserialize_in_place<S: Source<'de>>(&mut self, $decoder: &mut Decoder<S>) -> Result<()> {
                let $target = self;
                let table = $fill;
                $decoder.read_entries::<K, $value, _>($keys, table)
            }

            fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                decoder.skip_entries::<Self, K, $value>($keys)
            }
        }
    };
}

keyed!(
    BTreeMap<K, V>, V, Keys { copies: Copies::TREE_MAP, ..Keys::MAP },
    write [V: Serialize] |entry| entry,
    read [K: Deserialize<'de> + Ord, V: Deserialize<'de>] |map, decoder| {
        let old = if const { is_reusable::<K, V>() } { take_entries(map) } else { Vec::new() };
        map.clear();
        &mut TreeTable::new(old, |mut entries| {
            presort(&mut entries);
            *map = entries.into_iter().collect();
            map.len()
        })
    }
);

keyed!(
    BTreeSet<K>, (), Keys { copies: Copies::TREE_SET, ..Keys::SET },
    write [] |key| (key, &()),
    read [K: Deserialize<'de> + Ord] |set, decoder| {
        set.clear();
        &mut TreeTable::new(Vec::new(), |mut entries| {
            presort(&mut entries);
            *set = entries.into_iter().map(|(key, ())| key).collect();
            set.len()
        })
    }
);

/// Implements `Table` for a collection that takes entries as they come.
macro_rules! table {
    (
        [$($generics:tt)*] $type:ty, $value:ty, $cost:expr, $heap_size:expr, $reserve:ident,
        |$this:ident, $key:ident, $item:pat_param| $add:expr
    ) => {
        impl<$($generics)*> Table<K, $value> for $type {
            const RESERVE_COST: usize = $cost;

            fn heap_size(count: usize) -> Option<usize> {
                $heap_size(count, size_of::<(K, $value)>())
            }

            fn try_reserve(&mut self, more: usize) -> Option<()> {
                self.$reserve(more).ok()
            }

            fn insert(&mut self, $key: Filled<'_, K>, $item: Filled<'_, $value>) {
                let $this = self;
                $add;
            }

            fn finish(&mut self) -> Option<usize> {
                Some(self.len())
            }
        }
    };
}

table!(
    [K: Ord] BinaryHeap<K>, (), size_of::<K>(), usize::checked_mul, try_reserve_exact,
    |heap, key, _| heap.push(key.take())
);
keyed!(
    BinaryHeap<K>, (), Keys::HEAP,
    write [] |key| (key, &()),
    read [K: Deserialize<'de> + Ord] |heap, decoder| { heap.clear(); heap }
);

#[cfg(feature = "std")]
mod hashed {
    use super::*;
    use crate::decode::{Lookup, Refill};
    use crate::keys::hash_table_size;
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    impl<K: Eq + Hash, V, H: BuildHasher> Lookup<K, V> for HashMap<K, V, H> {
        fn count(&self) -> usize {
            self.len()
        }

        fn remove(&mut self, key: &K) -> Option<(K, V)> {
            self.remove_entry(key)
        }

        fn clear(&mut self) {
            // `clear` leaves the marks of removed entries in an empty table, which would then grow.
            self.drain();
        }
    }

    table!(
        [K: Eq + Hash, V, H: BuildHasher] HashMap<K, V, H>, V,
        3 * (size_of::<(K, V)>() + 1), hash_table_size, try_reserve,
        |map, key, value| map.insert(key.take(), value.take())
    );
    table!(
        [K: Eq + Hash, H: BuildHasher] HashSet<K, H>, (),
        3 * (size_of::<K>() + 1), hash_table_size, try_reserve,
        |set, key, _| set.insert(key.take())
    );
    keyed!(
        HashMap<K, V, H>, V, Keys::MAP,
        write [V: Serialize, H] |entry| entry,
        read [K: Deserialize<'de> + Eq + Hash, V: Deserialize<'de>, H: BuildHasher + Default]
            |map, decoder| &mut Refill::new(map)
    );
    keyed!(
        HashSet<K, H>, (), Keys::SET,
        write [H] |key| (key, &()),
        read [K: Deserialize<'de> + Eq + Hash, H: BuildHasher + Default] |set, decoder| {
            set.clear();
            set
        }
    );
}
