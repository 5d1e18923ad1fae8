//! Reading maps and sets.

use super::source::Captured;
use super::{Decoder, Deserialize, Source};
use crate::impls::Keys;
use crate::{Error, Result};

/// A collection that entries are read into. A set has `()` for values.
pub(crate) trait Table<K, V> {
    /// The most memory that reserving one more entry can take.
    const RESERVE_COST: usize;

    /// The heap that the finished collection holds.
    fn heap_size(count: usize) -> Option<usize>;
    fn make_room(&mut self, more: usize) -> Option<()>;
    fn add(&mut self, key: K, value: V);
    /// Called once all entries are added. Gives how many the collection kept.
    fn finish(&mut self) -> usize;
}

impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads a count and that many entries into `table`, which is empty.
    pub(crate) fn read_entries<K, V, T>(&mut self, keys: Keys, table: &mut T) -> Result<()>
    where
        K: Deserialize<'de>,
        V: Deserialize<'de>,
        T: Table<K, V>,
    {
        let size = K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size);
        let (start, count) = (self.position(), self.read_len()?);
        self.charge(1, T::heap_size(count).unwrap_or(usize::MAX), start)?;
        self.expect_elements(count, size, start)?;
        self.behind_pointer::<(K, V), ()>(count > 0, |decoder| {
            let (mut done, mut last_key) = (0, None);
            while done < count {
                let batch = decoder.batch_len(count - done, T::RESERVE_COST, done);
                table.make_room(batch).ok_or_else(Error::out_of_memory)?;
                decoder.reserving(batch.saturating_mul(T::RESERVE_COST), |decoder| {
                    (done..done + batch).try_for_each(|index| {
                        decoder.element(size, index, |decoder| {
                            let key = decoder.read_key(keys, &mut last_key)?;
                            table.add(key, V::read_field::<false, S>(decoder, "value")?);
                            Ok(())
                        })
                    })
                })?;
                done += batch;
            }
            Ok(())
        })?;
        if table.finish() != count && self.is_canonical() {
            return Err(fault!(NonCanonical, "two keys are equal").at(start));
        }
        Ok(())
    }

    #[inline]
    fn read_key<K>(&mut self, keys: Keys, last: &mut Option<Captured<'de>>) -> Result<K>
    where
        K: Deserialize<'de>,
    {
        let (checks_order, start) = (keys.sorted && self.is_canonical(), self.position());
        if checks_order {
            self.source.start_capture();
        }
        let key = self.read_as::<K, false>();
        let bytes = checks_order.then(|| self.source.end_capture(start));
        let key = key.map_err(|error| keys.locate(error))?;
        if checks_order {
            if bytes < *last {
                return Err(keys.locate(fault!(NonCanonical, "keys are not sorted").at(start)));
            }
            *last = bytes;
        }
        Ok(key)
    }

    /// Skips a count and that many entries of the collection `C`.
    pub(crate) fn skip_entries<C, K, V>(&mut self, keys: Keys) -> Result<()>
    where
        C: Deserialize<'de>,
        K: Deserialize<'de>,
        V: Deserialize<'de>,
    {
        // Only the collection can tell whether two keys are equal.
        if self.is_canonical() {
            return self.read_as::<C, false>().map(drop);
        }
        let size = K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size);
        let (start, count) = (self.position(), self.read_len()?);
        self.expect_elements(count, size, start)?;
        self.behind_pointer::<(K, V), ()>(false, |decoder| {
            (0..count).try_for_each(|index| {
                decoder.element(size, index, |decoder| {
                    decoder.skip_as::<K, false>().map_err(|error| keys.locate(error))?;
                    V::skip_field::<false, S>(decoder, "value")
                })
            })
        })
    }
}
