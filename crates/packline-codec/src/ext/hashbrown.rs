//! The map and set of hashbrown 0.17.

use core::hash::{BuildHasher, Hash};
use hashbrown::{HashMap, HashSet};

hash_tables!(HashMap, HashSet, clear: drain, remove: remove_entry);
impl_map!(impl[K, V, H] HashMap<K, V, H> => K, V);
impl_set!(impl[K, H] HashSet<K, H> => K);
