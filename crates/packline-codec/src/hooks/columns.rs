//! The columns of the containers that the macros implement.

use super::vector::{Vector, check_len};
use super::{Map, map::keys};
use crate::columns::{
    Columnar, Gather, Input, Reader, Rows, Signature, collection, gather_entries, gather_slices,
    mapped, text,
};
use crate::keys::hash_table_size;
use crate::{Deserialize, Result, Serialize};

/// Appends vectors of up to `max` elements.
#[inline]
pub fn gather_vectors<V: Vector<Item: Columnar>>(
    rows: Rows<'_, V>,
    columns: &mut Gather<'_>,
    fixed: bool,
    max: Option<usize>,
) -> Result<()> {
    rows.iter().try_for_each(|vector| check_len(vector.len(), max))?;
    gather_slices(rows, |vector| vector, columns, fixed)
}

/// Reads them. `heap_size` is [`vector_heap`] with their `max`.
pub fn vector_reader<'a, 'de, V: Vector<Item: Deserialize<'de>>>(
    input: Input<'de>,
    fixed: bool,
    heap_size: fn(usize) -> Option<usize>,
) -> impl Reader<'a, V> {
    struct Pushed<V>(V);

    impl<V: Vector> FromIterator<V::Item> for Pushed<V> {
        fn from_iter<I: IntoIterator<Item = V::Item>>(items: I) -> Self {
            let (items, mut vector) = (items.into_iter(), V::default());
            if items.size_hint().0 > vector.capacity() {
                return Self(V::from_vec(items.collect()));
            }
            items.for_each(|item| vector.push(item));
            Self(vector)
        }
    }

    mapped(collection(V::Item::column_reader(input, fixed), heap_size), |Pushed(vector)| vector)
}

/// The heap that a vector of `count` elements holds. `None` if that is more than its `max`.
pub fn vector_heap<V: Vector>(count: usize, max: Option<usize>) -> Option<usize> {
    match count {
        _ if max.is_some_and(|max| count > max) => None,
        _ if count <= V::inline_capacity() => Some(0),
        _ => count.checked_mul(size_of::<V::Item>()),
    }
}

/// Appends strings of up to `max` bytes.
#[inline]
pub fn gather_strings<T: AsRef<str>>(
    rows: Rows<'_, T>,
    columns: &mut Gather<'_>,
    max: Option<usize>,
) -> Result<()> {
    rows.iter().try_for_each(|text| check_len(text.as_ref().len(), max))?;
    rows.map(T::as_ref, |strings| str::gather(strings, columns, false))
}

/// Reads them.
pub fn string_reader<'a, T: for<'t> TryFrom<&'t str>>(max: Option<usize>) -> impl Reader<'a, T> {
    text(move |text| match max {
        Some(max) if text.len() > max => None,
        _ => T::try_from(text).ok(),
    })
}

/// Appends the entries of maps or sets.
pub fn gather_maps<'r, K: Columnar + Serialize + 'r, V: Columnar + 'r>(
    maps: impl ExactSizeIterator<Item: ExactSizeIterator<Item = (&'r K, &'r V)>> + Clone,
    columns: &mut Gather<'_>,
    sorted: bool,
    has_values: bool,
) -> Result<()> {
    gather_entries(maps, keys(sorted, has_values), columns)
}

/// Reads them.
pub fn map_reader<'a, 'de, M: Map>(input: Input<'de>) -> impl Reader<'a, M>
where
    (M::Key, M::Value): Deserialize<'de>,
{
    struct Added<M>(M);

    impl<M: Map> FromIterator<(M::Key, M::Value)> for Added<M> {
        fn from_iter<I: IntoIterator<Item = (M::Key, M::Value)>>(entries: I) -> Self {
            let (entries, mut map) = (entries.into_iter(), M::default());
            // Without the room, it grows as it is filled.
            map.try_reserve(entries.size_hint().0);
            entries.for_each(|(key, value)| map.insert(key, value));
            Self(map)
        }
    }

    let entries = <(M::Key, M::Value)>::column_reader(input, false);
    mapped(collection(entries, |count| hash_table_size(count, M::ENTRY_SIZE)), |Added(map)| map)
}

/// Adds a type that is a `T` of up to `max` items.
pub fn sign_bounded<T: Columnar + ?Sized>(
    signature: &mut Signature,
    fixed: bool,
    max: Option<usize>,
) {
    T::sign(signature, fixed);
    if let Some(max) = max {
        signature.word(max);
    }
}

/// Adds a map or a set.
pub fn sign_map<K: Columnar, V: Columnar>(
    signature: &mut Signature,
    sorted: bool,
    has_values: bool,
) {
    signature.entries::<K, V>(keys(sorted, has_values));
}
