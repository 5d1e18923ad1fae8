//! Writing maps and sets.

use super::{Encoder, Serialize, Sink};
use crate::keys::Keys;
use crate::{Error, Result};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::{Store, Writer, heap};

struct Entry<'a, V> {
    /// The key's first bytes, big-endian, which settle most comparisons.
    prefix: u64,
    key: Range<usize>,
    value: &'a V,
}

impl<S: Sink> Encoder<S> {
    /// Writes a count and then `entries`, in the order that `keys` asks for.
    pub(crate) fn write_entries<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        self.check_stack()?;
        self.nested(size_of::<(K, V)>(), |encoder| {
            encoder.write_len(entries.len());
            let size = if entries.len() == 0 { 0 } else { size_of::<(K, V)>() };
            encoder.with_room_for(size, keys.copies, |encoder| {
                let must_compare = keys.sorted || !K::WIRE_LAYOUT.is_injective;
                if S::ONLY_COUNTS || !must_compare || entries.len() < 2 {
                    encoder.write_as_they_come(keys, entries)
                } else {
                    encoder.write_compared(keys, entries)
                }
            })
        })
    }

    fn write_as_they_come<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl Iterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        let size = K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size);
        for (index, (key, value)) in entries.enumerate() {
            let written = self.write_element(size, |encoder| {
                encoder.write_as::<K, false>(key).map_err(|error| keys.in_key(error))?;
                encoder.write_named::<V, false>("value", value)
            });
            written.map_err(|error| error.in_element(index))?;
        }
        Ok(())
    }

    fn write_compared<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        let size = K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size);
        let (key_bytes, mut entries) = self.sort_entries(keys, entries)?;
        if !keys.sorted {
            entries.sort_unstable_by_key(|entry| (entry.key.start, entry.key.end));
        }
        for (index, entry) in entries.into_iter().enumerate() {
            let written = self.write_element(size, |encoder| {
                encoder.sink.put_bytes(&key_bytes[entry.key]);
                encoder.write_named::<V, false>("value", entry.value)
            });
            written.map_err(|error| error.in_element(index))?;
        }
        Ok(())
    }

    /// Encodes each key once, into the buffer that it gives back with the sorted entries.
    fn sort_entries<'a, K: Serialize + 'a, V>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<(Vec<u8>, Vec<Entry<'a, V>>)> {
        let mut sorted = heap::vec(entries.len()).ok_or_else(Error::out_of_memory)?;
        let mut key_bytes = heap::vec(16 * entries.len()).unwrap_or_default();
        let mut store = Store::vec(&mut key_bytes);
        let mut scratch = self.with_sink(Writer::new(&mut store));
        for (index, (key, value)) in entries.enumerate() {
            let start = scratch.sink.position();
            scratch
                .write_as::<K, false>(key)
                .map_err(|error| keys.in_key(error).in_element(index))?;
            sorted.push(Entry { prefix: 0, key: start..scratch.sink.position(), value });
        }
        self.limits = scratch.limits;
        // Padding, so that every key has a whole prefix to load.
        scratch.sink.array([0; 8]);
        scratch.sink.finish().map_err(|_| Error::out_of_memory())?;

        for entry in &mut sorted {
            let first = key_bytes[entry.key.start..].first_chunk().copied().unwrap_or_default();
            let past_key = u64::MAX.unbounded_shr(8 * entry.key.len().min(8) as u32);
            entry.prefix = u64::from_be_bytes(first) & !past_key;
        }
        let key = |entry: &Entry<'a, V>| &key_bytes[entry.key.clone()];
        sorted.sort_unstable_by_key(|entry| entry.prefix);
        for ties in sorted.chunk_by_mut(|left, right| left.prefix == right.prefix) {
            if ties.len() > 1 {
                ties.sort_unstable_by_key(key);
                if keys.distinct && ties.windows(2).any(|pair| key(&pair[0]) == key(&pair[1])) {
                    return Err(crate::keys::same_keys());
                }
            }
        }
        Ok((key_bytes, sorted))
    }
}
