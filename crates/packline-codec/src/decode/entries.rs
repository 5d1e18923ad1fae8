//! Reading maps and sets.

use super::source::Captured;
use super::{Decoder, Deserialize, ReadField, Source};
use crate::keys::Keys;
use crate::raw::Filled;
use crate::stack::own_frame;
use crate::{Error, Result};
use core::mem::MaybeUninit;

/// A collection that entries are read into. A set has `()` for values.
pub trait Table<K, V> {
    /// The most memory that reserving one more entry can take.
    const RESERVE_COST: usize;

    /// The heap that the finished collection holds.
    fn heap_size(count: usize) -> Option<usize>;
    fn try_reserve(&mut self, more: usize) -> Option<()>;
    fn insert(&mut self, key: Filled<'_, K>, value: Filled<'_, V>);
    /// Called once all entries are added, unless there are none. Gives how many the collection kept.
    fn finish(&mut self) -> Option<usize>;

    /// When reading in place: the old entry with this key, which is then overwritten instead of added.
    #[inline]
    fn reuse(&mut self, _key: &K) -> Option<(&mut K, &mut V)> {
        None
    }

    /// Whether `reuse` may give any. Then `finish` is always called, to drop the others.
    #[inline]
    fn has_old_entries(&self) -> bool {
        false
    }
}

/// Whether old entries are worth finding: their values may hold memory, and are cheap to move.
pub(crate) const fn is_reusable<K, V>() -> bool {
    core::mem::needs_drop::<V>() && size_of::<(K, V)>() <= 1024
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads a count and that many entries into `table`.
    #[inline]
    pub fn read_entries<K, V, T>(&mut self, keys: Keys, table: &mut T) -> Result<()>
    where
        K: Deserialize<'de>,
        V: Deserialize<'de>,
        T: Table<K, V>,
    {
        let size = const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size) };
        let (start, count) = (self.position(), self.read_len()?);
        self.charge(1, T::heap_size(count).unwrap_or(usize::MAX), start)?;
        self.expect_elements(count, size, start)?;
        let kept = self.behind_pointer(|decoder| {
            if count > 0 {
                decoder.check_stack(keys.build_size)?;
                decoder.moving::<(K, V), ()>(|decoder| decoder.fill_table(keys, count, table))?;
            } else if !table.has_old_entries() {
                return Ok(0);
            }
            own_frame(|| table.finish()).ok_or_else(Error::out_of_memory)
        })?;
        if kept != count && self.is_canonical() {
            return Err(fault!(NonCanonical, "two keys are equal").at(start));
        }
        Ok(())
    }

    fn fill_table<K, V, T>(&mut self, keys: Keys, count: usize, table: &mut T) -> Result<()>
    where
        K: Deserialize<'de>,
        V: Deserialize<'de>,
        T: Table<K, V>,
    {
        let size = const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size) };
        let (mut done, mut last_key, mut spare_key) = (0, None, None);
        while done < count {
            let portion = self.portion_len(count - done, T::RESERVE_COST, done);
            table.try_reserve(portion).ok_or_else(Error::out_of_memory)?;
            self.reserving(portion.saturating_mul(T::RESERVE_COST), |decoder| {
                for index in done..done + portion {
                    let start = decoder.position();
                    let outcome = if const { is_reusable::<K, V>() } && table.has_old_entries() {
                        decoder.reread_entry(keys, &mut last_key, &mut spare_key, table)
                    } else {
                        decoder.read_entry(keys, &mut last_key, table)
                    };
                    decoder.finish_element(size, index, start, outcome)?;
                }
                Ok::<_, Error>(())
            })?;
            done += portion;
        }
        Ok(())
    }

    #[inline]
    fn read_entry<K: Deserialize<'de>, V: Deserialize<'de>>(
        &mut self,
        keys: Keys,
        last_key: &mut Option<Captured<'de>>,
        table: &mut impl Table<K, V>,
    ) -> Result<()> {
        let mut key_stage = MaybeUninit::uninit();
        let mut value_stage = MaybeUninit::uninit();
        let key = self.read_key(
            keys,
            last_key,
            #[inline(always)]
            |decoder| decoder.read_into::<K, false>(&mut key_stage),
        )?;
        table.insert(key, <V as ReadField>::fill_field(self, "value", &mut value_stage)?);
        Ok(())
    }

    /// As `read_entry`, over the old entry with the same key if there is one. The key that this
    /// replaces is kept in `spare`, for the next one to be read into.
    #[inline(never)]
    fn reread_entry<K: Deserialize<'de>, V: Deserialize<'de>>(
        &mut self,
        keys: Keys,
        last_key: &mut Option<Captured<'de>>,
        spare: &mut Option<K>,
        table: &mut impl Table<K, V>,
    ) -> Result<()> {
        let mut key = self.read_key(keys, last_key, |decoder| match spare.take() {
            Some(mut key) => decoder.read_over::<K, false>(&mut key).map(|()| key),
            None => decoder.read_as::<K, false>(),
        })?;
        if let Some((old_key, value)) = table.reuse(&key) {
            core::mem::swap(old_key, &mut key);
            *spare = Some(key);
            return <V as ReadField>::overwrite_field(self, "value", value);
        }
        let (mut key_stage, mut value_stage) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        let value = <V as ReadField>::fill_field(self, "value", &mut value_stage)?;
        table.insert(Filled::new(&mut key_stage, key), value);
        Ok(())
    }

    /// Runs `read` for a key. In canonical mode its bytes must not be below those of the `last` one.
    #[inline(always)]
    fn read_key<R>(
        &mut self,
        keys: Keys,
        last: &mut Option<Captured<'de>>,
        read: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let (checks_order, start) = (keys.sorted && self.is_canonical(), self.position());
        if checks_order {
            self.source.start_capture();
        }
        let key = read(self);
        let bytes = checks_order.then(|| self.source.end_capture(start));
        let key = key.map_err(|error| keys.in_key(error))?;
        if checks_order {
            if bytes < *last {
                return Err(keys.in_key(fault!(NonCanonical, "keys are not sorted").at(start)));
            }
            *last = bytes;
        }
        Ok(key)
    }

    /// Skips a count and that many entries of the collection `C`.
    pub fn skip_entries<C, K, V>(&mut self, keys: Keys) -> Result<()>
    where
        C: Deserialize<'de>,
        K: Deserialize<'de>,
        V: Deserialize<'de>,
    {
        // Only the collection can tell whether two keys are equal.
        if self.is_canonical() {
            return self.read_as::<C, false>().map(drop);
        }
        let size = const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size) };
        let (start, count) = (self.position(), self.read_len()?);
        self.expect_elements(count, size, start)?;
        self.behind_pointer(|decoder| {
            (0..count).try_for_each(|index| {
                let start = decoder.position();
                let key = decoder.skip_as::<K, false>().map_err(|error| keys.in_key(error));
                let entry = key.and_then(|()| <V as ReadField>::skip_field(decoder, "value"));
                decoder.finish_element(size, index, start, entry)
            })
        })
    }
}
