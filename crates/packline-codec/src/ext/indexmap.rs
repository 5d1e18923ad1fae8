//! The map and set of indexmap 2, which keep their own order.

use core::hash::{BuildHasher, Hash};
use indexmap::{IndexMap, IndexSet};

hash_tables!(
    IndexMap, IndexSet, clear: clear, remove: swap_remove_entry,
    /// An index in the table, and an entry with its hash in the list.
    const ENTRY_SIZE: usize = size_of::<usize>() + size_of::<(usize, K, Self::Value)>();
);
impl_map!(impl[K, V, H] IndexMap<K, V, H> => K, V, in own order);
impl_set!(impl[K, H] IndexSet<K, H> => K, in own order);
