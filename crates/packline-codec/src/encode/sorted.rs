//! Writing maps and sets.

use super::{Encoder, Serialize, Sink, WriteField};
use crate::keys::{Keys, same_keys};
use crate::radix;
use crate::stack::{Built, headroom};
use crate::{Error, Result};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;
use packline_wire::{Store, Writer, heap, stack::with_local};

/// An entry up to this long is copied with one move of a fixed size.
const BLOCK: usize = 32;
/// A value up to this long is encoded along with its key. Finding it again in the order of the keys would
/// miss the cache.
const SHORT_VALUE: usize = 64;

/// The entries of a map in its own order, with each key encoded once.
struct Encoded<'a, V> {
    /// The entries, and then a `BLOCK` of zeros so that wide loads stay inside.
    bytes: Vec<u8>,
    /// With one more at the end, where the last one's bytes stop.
    entries: Vec<Entry<'a, V>>,
}

struct Entry<'a, V> {
    /// Where the key lies in the bytes.
    key: Range<usize>,
    /// The value, unless its bytes follow the key's.
    unwritten: Option<&'a V>,
}

impl<V> radix::Bytes for Encoded<'_, V> {
    #[inline]
    fn window(&self, index: usize, offset: usize) -> u64 {
        let Range { start, end } = self.entries[index].key;
        let start = end.min(start + offset);
        let window = self.bytes[start..].first_chunk().copied().unwrap_or_default();
        u64::from_be_bytes(window) & !u64::MAX.unbounded_shr(8 * (end - start).min(8) as u32)
    }

    #[inline]
    fn compare(&self, left: usize, right: usize) -> Ordering {
        let key = |index: usize| &self.bytes[self.entries[index].key.clone()];
        self.window(left, 0).cmp(&self.window(right, 0)).then_with(|| key(left).cmp(key(right)))
    }
}

#[doc(hidden)]
impl<S: Sink> Encoder<S> {
    /// Writes a count and then `entries`, in the order that `keys` asks for.
    pub fn write_entries<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        self.check_stack()?;
        self.nested(|encoder| {
            encoder.write_len(entries.len());
            if entries.len() == 0 {
                return Ok(());
            }
            encoder.stack.check(headroom(keys.build_size))?;
            let keys = encoder.key_order(keys);
            encoder.moving(size_of::<(K, V)>(), Built::Staged, |encoder| {
                let must_compare = keys.sorted || keys.distinct && !K::IS_LOSSLESS;
                if S::ONLY_COUNTS || !must_compare || entries.len() < 2 {
                    with_local(encoder, |local| local.write_as_they_come(keys, entries))
                } else {
                    encoder.write_compared(keys, entries)
                }
            })
        })
    }

    #[inline]
    fn write_as_they_come<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        if const { size_of::<V>() == 0 } && !keys.have_values {
            return K::serialize_items::<_, &K, S>(entries, |(key, _)| key, self).map(drop);
        }
        let size = const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size) };
        for (index, (key, value)) in entries.enumerate() {
            let (start, locate) = (self.sink.position(), |error: Error| error.in_element(index));
            self.write_as::<K, false>(key).map_err(|error| locate(keys.in_key(error)))?;
            <V as WriteField>::write_field(self, "value", value).map_err(locate)?;
            self.count_if_empty(size, start).map_err(locate)?;
        }
        Ok(())
    }

    fn write_compared<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        keys: Keys,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        let encoded = self.encode_entries(keys, entries)?;
        let written = radix::with_room(encoded.entries.len() - 1, |room| {
            let (ranks, has_equal) = radix::sort(&encoded, room);
            if has_equal && keys.distinct {
                return Err(same_keys());
            }
            with_local(
                self,
                #[inline(always)]
                |encoder| {
                    for (position, rank) in ranks.iter().enumerate() {
                        let index = if keys.sorted { rank.index() } else { position };
                        let written = encoder.write_encoded::<K, V>(&encoded, index);
                        written.map_err(|error| error.in_element(position))?;
                    }
                    Ok(())
                },
            )
        });
        written.ok_or_else(Error::out_of_memory)?
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_encoded<K: Serialize, V: Serialize>(
        &mut self,
        encoded: &Encoded<'_, V>,
        index: usize,
    ) -> Result<()> {
        let (entry, next) = (&encoded.entries[index], &encoded.entries[index + 1]);
        let (bytes, len) = (&encoded.bytes[entry.key.start..], next.key.start - entry.key.start);
        let start = self.sink.position();
        match bytes.first_chunk::<BLOCK>() {
            Some(block) if len <= BLOCK => self.sink.put_prefix(*block, len),
            _ => self.sink.put_bytes(&bytes[..len]),
        }
        if let Some(value) = entry.unwritten {
            <V as WriteField>::write_field(self, "value", value)?;
        }
        self.count_if_empty(const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size) }, start)
    }

    fn encode_entries<'a, K: Serialize + 'a, V: Serialize>(
        &mut self,
        keys: Keys,
        source: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<Encoded<'a, V>> {
        let mut entries = heap::vec(source.len() + 1).ok_or_else(Error::out_of_memory)?;
        let each =
            const { K::WIRE_LAYOUT.size.then(V::WIRE_LAYOUT.size).max }.unwrap_or(24).min(24);
        let mut bytes = heap::vec(each * source.len() + 2 * BLOCK).unwrap_or_default();
        let mut store = Store::vec(&mut bytes);
        let mut scratch = self.with_sink(Writer::new(&mut store));
        for (key, value) in source {
            let start = scratch.sink.position();
            let written = scratch.write_as::<K, false>(key);
            written.map_err(|error| keys.in_key(error).in_element(entries.len()))?;
            let key = start..scratch.sink.position();
            // Only types that cannot fail, since an error must name the sorted position.
            let is_short = const { V::WIRE_LAYOUT.size.is_lossless && V::WIRE_LAYOUT.size.weight <= 4 }
                && value.estimate_len::<false>(0) <= SHORT_VALUE;
            if is_short {
                scratch.write_as::<V, false>(value)?;
            }
            entries.push(Entry { key, unwritten: (!is_short).then_some(value) });
        }
        let end = scratch.sink.position();
        entries.push(Entry { key: end..end, unwritten: None });
        self.limits = scratch.limits;
        scratch.sink.array([0; BLOCK]);
        scratch.sink.finish().map_err(|_| Error::out_of_memory())?;
        Ok(Encoded { bytes, entries })
    }
}
