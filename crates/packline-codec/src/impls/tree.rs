//! Reading B-trees, which are built much faster, and with full nodes, from all their entries at once.

use crate::decode::Table;
use crate::raw::Filled;
use crate::{Deserialize, radix};
use alloc::{collections::BTreeMap, vec::Vec};

/// An entry from before a read in place.
pub(super) struct Old<K, V> {
    entry: (K, V),
    is_reused: bool,
}

/// Empties `map` into a sorted list. Where memory is short it gives none, and nothing is reused.
pub(super) fn take_entries<K, V>(map: &mut BTreeMap<K, V>) -> Vec<Old<K, V>> {
    let Some(mut old) = packline_wire::heap::vec(map.len()) else { return Vec::new() };
    old.extend(core::mem::take(map).into_iter().map(|entry| Old { entry, is_reused: false }));
    old
}

/// Sorts `entries` where that can be done faster than by comparing their keys, as building would.
#[inline]
pub(super) fn presort<'de, K: Deserialize<'de>, V>(entries: &mut [(K, V)]) {
    if const { K::WIRE_LAYOUT.integer.is_some() } {
        let ordinal = |key: &K| const { K::WIRE_LAYOUT.integer }.map_or(0, |it| (it.ordinal)(key));
        radix::presort(entries, |(key, _)| ordinal(key));
    }
}

/// Gathers entries for `build`, which makes the tree and gives its length.
pub(super) struct TreeTable<K, V, F> {
    old: Vec<Old<K, V>>,
    new: Vec<(K, V)>,
    build: F,
}

impl<K, V, F: FnMut(Vec<(K, V)>) -> usize> TreeTable<K, V, F> {
    pub(super) fn new(old: Vec<Old<K, V>>, build: F) -> Self {
        Self { old, new: Vec::new(), build }
    }

    /// Adds the old entries that were reused to the new ones, for which there is room.
    fn keep_reused(&mut self) {
        let reused = core::mem::take(&mut self.old).into_iter().filter(|old| old.is_reused);
        self.new.extend(reused.map(|old| old.entry));
    }
}

impl<K: Ord, V, F: FnMut(Vec<(K, V)>) -> usize> Table<K, V> for TreeTable<K, V, F> {
    const RESERVE_COST: usize = size_of::<(K, V)>();

    /// The standard library's nodes hold 11 entries, and one in 12 holds 12 pointers as well.
    fn heap_size(count: usize) -> Option<usize> {
        let nodes =
            if count <= 11 { count.min(1) } else { count / 11 + count.ilog2() as usize / 3 + 2 };
        let node = (size_of::<K>() + size_of::<V>()).checked_mul(11)? + 4 * size_of::<usize>();
        nodes.checked_mul(node)
    }

    fn try_reserve(&mut self, more: usize) -> Option<()> {
        // Room that reused entries have left free is still needed for them in `finish`.
        let unused =
            if size_of::<(K, V)>() == 0 { 0 } else { self.new.capacity() - self.new.len() };
        self.new.try_reserve_exact(unused.checked_add(more)?).ok()
    }

    #[inline]
    fn insert(&mut self, key: Filled<'_, K>, value: Filled<'_, V>) {
        self.new.push((key.take(), value.take()));
    }

    fn finish(&mut self) -> Option<usize> {
        if self.has_old_entries() {
            self.keep_reused();
        }
        Some((self.build)(core::mem::take(&mut self.new)))
    }

    #[inline]
    fn reuse(&mut self, key: &K) -> Option<(&mut K, &mut V)> {
        let index = self.old.binary_search_by(|old| old.entry.0.cmp(key)).ok()?;
        let Old { entry: (key, value), is_reused } = &mut self.old[index];
        *is_reused = true;
        Some((key, value))
    }

    #[inline]
    fn has_old_entries(&self) -> bool {
        !self.old.is_empty()
    }
}
