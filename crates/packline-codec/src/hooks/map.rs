//! Maps and sets.

use super::refill::{Map, Refill};
use crate::keys::Keys;
use crate::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};

/// Gives a [`Map`] the bytes of `HashMap` and every trait that `HashMap` has here. Its `iter()` must
/// be an `ExactSizeIterator` of pairs of references.
///
/// The entries are written sorted by their encoded keys. With `in own order` they are written as
/// `iter()` gives them, and that order is part of the value.
///
/// ```
/// use packline::ext::{Map, impl_map};
/// use std::collections::BTreeMap;
///
/// #[derive(Default)]
/// struct Scores(BTreeMap<String, u8>);
///
/// impl Scores {
///     fn iter(&self) -> impl ExactSizeIterator<Item = (&String, &u8)> { self.0.iter() }
/// }
///
/// impl Map for Scores {
///     type Key = String;
///     type Value = u8;
///     fn count(&self) -> usize { self.0.len() }
///     fn clear(&mut self) { self.0.clear() }
///     fn try_reserve(&mut self, _: usize) -> bool { true }
///     fn insert(&mut self, key: String, value: u8) { self.0.insert(key, value); }
/// }
/// impl_map!(impl[] Scores => String, u8);
///
/// assert_eq!(packline::decode::<Scores>(b"\x01\x01a\x07")?.0["a"], 7);
/// # Ok::<(), packline::Error>(())
/// ```
#[macro_export]
macro_rules! impl_map {
    (impl[$($generics:tt)*] $type:ty => $key:ty, $value:ty) => {
        $crate::impl_map!(@any [$($generics)*] $type, $key, $value, true, true, |entry| entry);
    };
    (impl[$($generics:tt)*] $type:ty => $key:ty, $value:ty, in own order) => {
        $crate::impl_map!(@any [$($generics)*] $type, $key, $value, false, true, |entry| entry);
    };
    (
        @any [$($generics:tt)*] $type:ty, $key:ty, $value:ty,
        $sorted:literal, $has_values:literal, $entry:expr
    ) => {
        impl<$($generics)*> $crate::Serialize for $type
        where
            $key: $crate::Serialize,
            $value: $crate::Serialize,
        {
            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::Layout::of($crate::__backend::Size::COUNTED);

            fn serialize<__S: $crate::Sink>(
                &self,
                encoder: &mut $crate::Encoder<__S>,
            ) -> $crate::Result<()> {
                encoder.write_map::<$key, $value>($sorted, $has_values, self.iter().map($entry))
            }

            fn estimate_len<const __FIXED: bool>(&self, samples: usize) -> usize {
                $crate::__backend::estimate::entries::<$key, $value, false>(
                    self.iter().map($entry),
                    samples,
                )
            }
        }

        impl<'de, $($generics)*> $crate::Deserialize<'de> for $type
        where
            Self: $crate::Map<Key = $key, Value = $value>,
            $key: $crate::Deserialize<'de>,
            $value: $crate::Deserialize<'de>,
        {
            $crate::column_reader!('de);

            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::Layout::of($crate::__backend::Size::COUNTED);

            fn deserialize<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<Self> {
                let mut map = <Self as ::core::default::Default>::default();
                decoder.read_map(&mut map, $sorted, $has_values).map(|()| map)
            }

            fn deserialize_in_place<__S: $crate::Source<'de>>(
                &mut self,
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<()> {
                decoder.read_map(self, $sorted, $has_values)
            }

            fn skip<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<()> {
                decoder.skip_map::<Self>($sorted, $has_values)
            }
        }

        $crate::impl_columnar!(
            [$($generics)*] $type where [
                Self: $crate::Map<Key = $key, Value = $value>,
                for<'__x> $key: $crate::Columnar + $crate::Serialize,
                for<'__x> $value: $crate::Columnar
            ],
            <($key, $value) as $crate::Columnar>::PLAN.splits,
            |rows, columns, _| $crate::__backend::columns::gather_maps::<$key, $value>(
                rows.iter().map(|map| map.iter().map($entry)),
                columns,
                $sorted,
                $has_values,
            ),
            |signature, _| $crate::__backend::columns::sign_map::<$key, $value>(signature, $sorted, $has_values),
            where [
                Self: $crate::Map<Key = $key, Value = $value>,
                ($key, $value): $crate::Deserialize<'__de>
            ] |input, _| $crate::__backend::columns::map_reader(input)
        );

        $crate::if_describe! {
            impl<$($generics)*> $crate::Describe for $type
            where
                for<'__x> $key: $crate::Describe,
                for<'__x> $value: $crate::Describe,
            {
                fn describe(
                    registry: &mut $crate::__backend::Registry,
                    _: bool,
                ) -> $crate::__backend::Shape {
                    $crate::__backend::describe_map::<$key, $value>(registry, $sorted, $has_values)
                }

                $crate::default_is_empty_in_ext!();
            }
        }
    };
}

/// As [`impl_map!`], for a set: its `iter()` gives references to its keys.
///
/// Write `impl_set!(impl[K] MySet<K> => K)`, with `, in own order` at the end if its order matters.
#[macro_export]
macro_rules! impl_set {
    (impl[$($generics:tt)*] $type:ty => $key:ty) => {
        $crate::impl_map!(@any [$($generics)*] $type, $key, (), true, false, |key| (key, &()));
    };
    (impl[$($generics:tt)*] $type:ty => $key:ty, in own order) => {
        $crate::impl_map!(@any [$($generics)*] $type, $key, (), false, false, |key| (key, &()));
    };
}

pub(super) const fn keys(sorted: bool, have_values: bool) -> Keys {
    Keys { sorted, have_values, ..Keys::SET }
}

#[doc(hidden)]
impl<S: Sink> Encoder<S> {
    #[inline]
    pub fn write_map<'a, K: Serialize + 'a, V: Serialize + 'a>(
        &mut self,
        sorted: bool,
        has_values: bool,
        entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    ) -> Result<()> {
        self.write_entries(keys(sorted, has_values), entries)
    }
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    #[inline]
    pub fn read_map<M>(&mut self, map: &mut M, sorted: bool, has_values: bool) -> Result<()>
    where
        M: Map<Key: Deserialize<'de>, Value: Deserialize<'de>>,
    {
        self.read_entries(keys(sorted, has_values), &mut Refill::new(map))
    }

    #[inline]
    pub fn skip_map<M>(&mut self, sorted: bool, has_values: bool) -> Result<()>
    where
        M: Map<Key: Deserialize<'de>, Value: Deserialize<'de>> + Deserialize<'de>,
    {
        self.skip_entries::<M, M::Key, M::Value>(keys(sorted, has_values))
    }
}

/// The shape of a map, or of a set.
#[cfg(feature = "describe")]
pub fn describe_map<K: crate::Describe, V: crate::Describe>(
    registry: &mut crate::describe::Registry,
    sorted: bool,
    has_values: bool,
) -> crate::describe::Shape {
    use crate::describe::{Keys, Shape};

    let order = if sorted { Keys::Sorted } else { Keys::Ordered };
    let key = K::describe(registry, false).into();
    Shape::Keyed(order, key, has_values.then(|| V::describe(registry, false).into()))
}
