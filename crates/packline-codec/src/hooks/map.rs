//! Maps and sets.

use crate::keys::Keys;

/// Gives a [`Map`](crate::Map) the bytes of `HashMap` and every trait that `HashMap` has here. Its `iter()` must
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
        $crate::impl_entries!(
            [$($generics)*] $type => $key, $value, $crate::__backend::keys($sorted, $has_values), $entry,
            where [Self: $crate::Map<Key = $key, Value = $value>] |map| &mut $crate::__backend::Refill::new(map)
        );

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

/// Implements `Serialize`, `Deserialize` and `Describe` for a map, a set or a heap. `$entry` makes a key and
/// a value of each item of its `iter()`, and `$table` is the `Table` that replaces the entries of `$target`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_entries {
    (
        [$($generics:tt)*] $type:ty => $key:ty, $value:ty, $keys:expr, $entry:expr,
        where [$($bounds:tt)*] |$target:ident| $table:expr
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
                encoder.write_entries::<$key, $value>($keys, self.iter().map($entry))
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
            $key: $crate::Deserialize<'de>,
            $value: $crate::Deserialize<'de>,
            $($bounds)*
        {
            $crate::column_reader!('de);

            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::Layout::of($crate::__backend::Size::COUNTED);

            fn deserialize<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<Self> {
                let mut map = <Self as ::core::default::Default>::default();
                $crate::Deserialize::deserialize_in_place(&mut map, decoder).map(|()| map)
            }

            fn deserialize_in_place<__S: $crate::Source<'de>>(
                &mut self,
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<()> {
                let $target = self;
                let table = $table;
                decoder.read_entries::<$key, $value, _>($keys, table)
            }

            fn skip<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<()> {
                decoder.skip_entries::<Self, $key, $value>($keys)
            }
        }

        $crate::impl_describe!(
            [$($generics)*] $type where [for<'__x> $key: $crate::Describe, for<'__x> $value: $crate::Describe]
            => |registry, _| $keys.shape::<$key, $value>(registry),
            zero $crate::default_is_empty!()
        );
    };
}

/// The rules for the keys of a [`Map`](super::Map).
pub const fn keys(sorted: bool, have_values: bool) -> Keys {
    Keys { sorted, have_values, ..Keys::SET }
}
