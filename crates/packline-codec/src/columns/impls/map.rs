//! Maps, sets and `BinaryHeap`.

use super::prelude::*;
use super::sequence::gather_references;
use crate::keys::Keys;
use crate::{Serialize, Sink};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec::Vec;

/// Appends collections of entries, each in the order that its row would have.
pub(crate) fn gather_entries<'r, K: Columnar + Serialize + 'r, V: Columnar + 'r>(
    collections: impl ExactSizeIterator<Item: ExactSizeIterator<Item = (&'r K, &'r V)>> + Clone,
    keys: Keys,
    columns: &mut Gather<'_>,
) -> Result<()> {
    columns.sequence(
        collections.clone().map(|entries| entries.len()),
        size_of::<(K, V)>(),
        |columns| {
            let (mut bytes, mut sorted, mut all) =
                (Vec::new(), Vec::new(), (Vec::new(), Vec::new()));
            for mut entries in collections {
                if entries.len() < 2 {
                    all.extend(entries);
                    continue;
                }
                bytes.clear();
                columns.encode(&mut bytes, &mut |encoder| {
                    // The keys are counted against the limits when they are gathered.
                    let limits = encoder.limits;
                    for (key, value) in &mut entries {
                        let start = Sink::position(&encoder.sink);
                        encoder.write(key)?;
                        sorted.push((start..Sink::position(&encoder.sink), (key, value)));
                    }
                    encoder.limits = limits;
                    Ok(())
                })?;
                if !keys.sorted {
                    all.extend(sorted.iter().map(|&(_, entry)| entry));
                }
                let key = |(range, _): &(core::ops::Range<usize>, _)| &bytes[range.clone()];
                sorted.sort_unstable_by_key(key);
                if keys.distinct
                    && sorted.array_windows().any(|[left, right]| key(left) == key(right))
                {
                    return Err(crate::keys::same_keys());
                }
                all.extend(sorted.drain(..).map(|(_, entry)| entry).filter(|_| keys.sorted));
            }
            gather_references(&all.0, columns, false)?;
            gather_references(&all.1, columns, false)
        },
    )
}

/// No less than a table or a tree of `count` entries of `T` holds. Where that exceeds `max_alloc`,
/// the row decoder counts exactly.
pub(crate) fn table_size<T>(count: usize) -> Option<usize> {
    let slots = if count == 0 { 0 } else { count.checked_mul(3)?.checked_add(11)? };
    slots.checked_mul(size_of::<T>() + 3 * size_of::<usize>())
}

/// Implements `Columnar` for a map, or with one parameter for a set.
macro_rules! columnar_keyed {
    ([$($generics:tt)*] $map:ty: $key:ident => $value:ident, $keys:expr) => {
        columnar!(
            [$($generics)*] $map,
            $key::PLAN.splits && $value::PLAN.splits,
            |rows, columns, _| $crate::columns::gather_entries(rows.iter().map(Self::iter), $keys, columns),
            |signature, _| signature.entries::<$key, $value>($keys),
);
    };
    ([$($generics:tt)*] $set:ty: $key:ident, $keys:expr) => {
        columnar!(
            [$($generics)*] $set,
            $key::PLAN.splits,
            |rows, columns, _| {
                let sets = rows.iter().map(|set| set.iter().map(|key| (key, &())));
                $crate::columns::gather_entries(sets, $keys, columns)
            },
            |signature, _| signature.entries::<$key, ()>($keys),
);
    };
}

columnar_keyed!([K: Columnar + Serialize + Ord, V: Columnar] BTreeMap<K, V>: K => V, Keys::MAP);
columnar_keyed!([K: Columnar + Serialize + Ord] BTreeSet<K>: K, Keys::SET);
columnar_keyed!([K: Columnar + Serialize + Ord] BinaryHeap<K>: K, Keys::HEAP);

#[cfg(feature = "std")]
const _: () = {
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    columnar_keyed!(
        [K: Columnar + Serialize + Eq + Hash, V: Columnar, H: BuildHasher + Default] HashMap<K, V, H>: K => V,
        Keys::MAP
    );
    columnar_keyed!(
        [K: Columnar + Serialize + Eq + Hash, H: BuildHasher + Default] HashSet<K, H>: K,
        Keys::SET
    );
};
