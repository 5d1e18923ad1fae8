//! The columns of the containers that the macros implement.

use super::vector::{Vector, check_len};
use super::{Map, map::keys};
use crate::columns::{
    Columnar, Gather, Input, Reader, Rows, collection, gather_entries, gather_slices, mapped, text,
};
use crate::keys::hash_table_size;
use crate::{Deserialize, Result, Serialize};

/// Appends vectors of up to `max` elements.
#[inline]
pub fn gather_vectors<'r, V: Vector<Item: Columnar> + 'r>(
    rows: impl Rows<'r, V>,
    columns: &mut Gather<'_>,
    fixed: bool,
    max: Option<usize>,
) -> Result<()> {
    rows.clone().try_for_each(|vector| check_len(vector.len(), max))?;
    gather_slices(rows.map(|vector| &**vector), columns, fixed)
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
pub fn gather_strings<'r, T: AsRef<str> + 'r>(
    rows: impl Rows<'r, T>,
    columns: &mut Gather<'_>,
    max: Option<usize>,
) -> Result<()> {
    let strings = rows.map(T::as_ref);
    strings.clone().try_for_each(|text| check_len(text.len(), max))?;
    columns.text(strings)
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
