//! Reading a hash map in place.

use super::entries::{Table, is_reusable};
use crate::raw::Filled;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// A table whose entries can be found by their keys.
pub(crate) trait Lookup<K, V>: Table<K, V> {
    fn count(&self) -> usize;
    fn remove(&mut self, key: &K) -> Option<(K, V)>;
    /// Drops all entries and keeps the memory.
    fn clear(&mut self);
}

/// Replaces the entries of a table. If its old values may hold memory, each entry that is read first
/// takes the old one with its key out of the table. They all go back in at the end.
pub(crate) struct Refill<'a, T, K, V> {
    table: &'a mut T,
    /// `None` if entries go straight to the table.
    waiting: Option<Vec<(K, V)>>,
}

impl<'a, T: Lookup<K, V>, K, V> Refill<'a, T, K, V> {
    #[inline]
    pub(crate) fn new(table: &'a mut T) -> Self {
        let waiting = (is_reusable::<K, V>() && table.count() > 0).then(Vec::new);
        if waiting.is_none() {
            table.clear();
        }
        Self { table, waiting }
    }

    #[inline(always)]
    fn waiting(&mut self) -> Option<&mut Vec<(K, V)>> {
        self.waiting.as_mut().filter(|_| const { is_reusable::<K, V>() })
    }

    fn put_back(&mut self) -> Option<()> {
        let Some(entries) = self.waiting.take() else { return Some(()) };
        self.table.clear();
        self.table.try_reserve(entries.len())?;
        for (key, value) in entries {
            let (mut key_place, mut value_place) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            self.table
                .insert(Filled::new(&mut key_place, key), Filled::new(&mut value_place, value));
        }
        Some(())
    }

    fn wait(&mut self, key: Filled<'_, K>, value: Filled<'_, V>) {
        self.waiting.get_or_insert_default().push((key.take(), value.take()));
    }
}

impl<T: Lookup<K, V>, K, V> Table<K, V> for Refill<'_, T, K, V> {
    const RESERVE_COST: usize = T::RESERVE_COST;

    fn heap_size(count: usize) -> Option<usize> {
        T::heap_size(count)
    }

    fn try_reserve(&mut self, more: usize) -> Option<()> {
        match self.waiting() {
            Some(waiting) => waiting.try_reserve_exact(more).ok(),
            None => self.table.try_reserve(more),
        }
    }

    #[inline]
    fn insert(&mut self, key: Filled<'_, K>, value: Filled<'_, V>) {
        if self.has_old_entries() { self.wait(key, value) } else { self.table.insert(key, value) }
    }

    fn finish(&mut self) -> Option<usize> {
        if self.has_old_entries() {
            self.put_back()?;
        }
        self.table.finish()
    }

    #[inline]
    fn reuse(&mut self, key: &K) -> Option<(&mut K, &mut V)> {
        let (key, value) = self.waiting.as_mut()?.push_mut(self.table.remove(key)?);
        Some((key, value))
    }

    #[inline(always)]
    fn has_old_entries(&self) -> bool {
        (const { is_reusable::<K, V>() }) && self.waiting.is_some()
    }
}
