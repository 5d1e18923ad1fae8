//! Filling a hash map or a set.

use crate::decode::{Table, is_reusable};
use crate::raw::Filled;
use alloc::vec::Vec;

/// How a map or a set is filled. [`impl_map!`](crate::impl_map) and [`impl_set!`](crate::impl_set)
/// need it.
pub trait Map: Default {
    /// The type of the keys.
    type Key;
    /// The type of the values. A set has `()`.
    type Value;

    /// The bytes that it keeps for each entry. `max_alloc` is charged for a hash table of such slots.
    const ENTRY_SIZE: usize = size_of::<(Self::Key, Self::Value)>();

    /// The number of entries.
    fn count(&self) -> usize;

    /// Drops all entries.
    fn clear(&mut self);

    /// Reserves room for `more` entries. False means that memory ran out, and fails the decoding,
    /// so a type that cannot reserve returns true.
    fn try_reserve(&mut self, more: usize) -> bool;

    /// Adds an entry, or replaces the value of an equal key.
    fn insert(&mut self, key: Self::Key, value: Self::Value);

    /// Takes out the entry with `key`, and may reorder the others. Override it so that decoding in
    /// place can reuse the memory of old values.
    fn remove(&mut self, key: &Self::Key) -> Option<(Self::Key, Self::Value)> {
        let _ = key;
        None
    }
}

/// Implements [`Map`] for a map and a set that are like the standard library's, by the methods named.
///
/// Where a table has `drain`, that should empty it: `clear` leaves the marks of removed entries in an
/// empty table, which would then grow.
#[allow(unused_macros, reason = "each feature is optional")]
macro_rules! hash_tables {
    ($map:ident, $set:ident, clear: $clear:ident, remove: $remove:ident $(, $entry_size:item)?) => {
        impl<K: Eq + Hash, V, H: BuildHasher + Default> crate::Map for $map<K, V, H> {
            type Value = V;
            hash_tables!(@shared $clear $($entry_size)?);

            #[inline]
            fn insert(&mut self, key: K, value: V) {
                self.insert(key, value);
            }

            fn remove(&mut self, key: &K) -> Option<(K, V)> {
                self.$remove(key)
            }
        }

        impl<K: Eq + Hash, H: BuildHasher + Default> crate::Map for $set<K, H> {
            type Value = ();
            hash_tables!(@shared $clear $($entry_size)?);

            #[inline]
            fn insert(&mut self, key: K, (): ()) {
                self.insert(key);
            }
        }
    };
    (@shared $clear:ident $($entry_size:item)?) => {
        type Key = K;
        $($entry_size)?

        fn count(&self) -> usize {
            self.len()
        }

        fn clear(&mut self) {
            self.$clear();
        }

        fn try_reserve(&mut self, more: usize) -> bool {
            self.try_reserve(more).is_ok()
        }
    };
}

/// Replaces the entries of a map. If its old values may hold memory, each entry that is read first
/// takes the old one with its key out of the map. They all go back in at the end.
pub struct Refill<'a, M: Map> {
    map: &'a mut M,
    /// `None` if entries go straight to the map.
    waiting: Option<Vec<(M::Key, M::Value)>>,
}

impl<'a, M: Map> Refill<'a, M> {
    /// Empties `map`, unless its old entries may be reused.
    #[inline]
    pub fn new(map: &'a mut M) -> Self {
        let waiting = (is_reusable::<M::Key, M::Value>() && map.count() > 0).then(Vec::new);
        if waiting.is_none() {
            map.clear();
        }
        Self { map, waiting }
    }

    #[inline]
    fn waiting(&mut self) -> Option<&mut Vec<(M::Key, M::Value)>> {
        self.waiting.as_mut().filter(|_| const { is_reusable::<M::Key, M::Value>() })
    }

    /// Apart from `insert`, whose frame in a debug build would otherwise hold these copies too.
    fn wait(&mut self, key: Filled<'_, M::Key>, value: Filled<'_, M::Value>) {
        self.waiting.get_or_insert_default().push((key.take(), value.take()));
    }

    fn put_back(&mut self) -> Option<()> {
        let entries = self.waiting.take()?;
        self.map.clear();
        self.map.try_reserve(entries.len()).then_some(())?;
        entries.into_iter().for_each(|(key, value)| self.map.insert(key, value));
        Some(())
    }
}

impl<M: Map> Table<M::Key, M::Value> for Refill<'_, M> {
    const RESERVE_COST: usize = 3 * (M::ENTRY_SIZE + 1);

    fn heap_size(count: usize) -> Option<usize> {
        crate::keys::hash_table_size(count, M::ENTRY_SIZE)
    }

    fn try_reserve(&mut self, more: usize) -> Option<()> {
        match self.waiting() {
            Some(waiting) => waiting.try_reserve_exact(more).ok(),
            None => self.map.try_reserve(more).then_some(()),
        }
    }

    #[inline]
    fn insert(&mut self, key: Filled<'_, M::Key>, value: Filled<'_, M::Value>) {
        if const { is_reusable::<M::Key, M::Value>() } && self.waiting.is_some() {
            self.wait(key, value)
        } else {
            self.map.insert(key.take(), value.take())
        }
    }

    fn finish(&mut self) -> Option<usize> {
        if self.has_old_entries() {
            self.put_back()?;
        }
        Some(self.map.count())
    }

    #[inline]
    fn reuse(&mut self, key: &M::Key) -> Option<(&mut M::Key, &mut M::Value)> {
        let (key, value) = self.waiting.as_mut()?.push_mut(self.map.remove(key)?);
        Some((key, value))
    }

    #[inline]
    fn has_old_entries(&self) -> bool {
        (const { is_reusable::<M::Key, M::Value>() }) && self.waiting.is_some()
    }
}
