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
    BTreeMap<K, V>, V, Keys::MAP.in_tree::<K, V>(),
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
    BTreeSet<K>, (), Keys::SET.in_tree::<K, ()>(),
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

keyed!(
    BinaryHeap<K>, (), Keys::HEAP,
    write [] |key| (key, &()),
    read [K: Deserialize<'de> + Ord] |heap, decoder| { heap.clear(); heap }
);

#[cfg(feature = "std")]
mod hashed {
    use super::*;
    use crate::Map;
    use crate::hooks::refill::Refill;
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    macro_rules! hash_table {
        ([$($generics:ident)?] $type:ty, $value:ty, |$key:ident, $item:pat_param| ($($entry:ident),*) $(, $remove:item)?) => {
            impl<K: Eq + Hash, H: BuildHasher + Default, $($generics)?> Map for $type {
                type Key = K;
                type Value = $value;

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

                #[inline]
                fn insert(&mut self, $key: K, $item: $value) {
                    self.insert($($entry),*);
                }

                $($remove)?
            }
        };
    }

    hash_table!([] HashSet<K, H>, (), |key, ()| (key));
    hash_table!([V] HashMap<K, V, H>, V, |key, value| (key, value),
        fn remove(&mut self, key: &K) -> Option<(K, V)> {
            self.remove_entry(key)
        }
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
        read [K: Deserialize<'de> + Eq + Hash, H: BuildHasher + Default] |set, decoder| &mut Refill::new(set)
    );
}
