//! The readers of the standard library's containers and strings.

use super::map::table_size;
use crate::columns::read::{self, ArrayReader, BytesReader, OptionReader, PointerReader};
use crate::columns::read::{Choice, Enum, StrReader, StringReader, VariantReader};
use crate::columns::read::{build, collection, mapped};
use crate::columns::reader::{Reader, overwrite_from};
use crate::raw::Raw;
use crate::{Deserialize, Fixed};
use alloc::borrow::{Cow, ToOwned};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::num::{Saturating, Wrapping};
use core::{cell::Cell, cmp::Reverse, marker::PhantomData, ops::Range};

readable!([] String, |_, _| StringReader::default());
#[cfg(feature = "std")]
readable!([] std::path::PathBuf, |_, _| read::text(|text| Some(text.into())));

/// Implements `ReadColumns` for a reference into the batch.
macro_rules! borrowed {
    ($target:ty, $reader:ident) => {
        impl<'de: 'b, 'b> crate::columns::ReadColumns<'de> for &'b $target {
            #[inline]
            fn reader<'a>(input: Option<&'de [u8]>, _: bool) -> impl Reader<'a, Self> {
                $reader::new(input)
            }
        }
    };
}

borrowed!(str, StrReader);
borrowed!([u8], BytesReader);

readable!([T: Deserialize<'de>] Option<T>, |input, _| {
    OptionReader::new(T::column_reader(input, false))
});

readable!([T: Deserialize<'de>, E: Deserialize<'de>] Result<T, E>, |input, _| {
    let ok = VariantReader::new(0, move || T::column_reader(input, false));
    let error = VariantReader::new(1, move || E::column_reader(input, false));
    build(
        Choice::new(&Enum { open: false, tags: &[0, 1], with_fields: &[0, 1] }, (ok, error)),
        |Choice { ranks, variants: (ok, error), .. }, index, heap| match ranks.tag(index) {
            0 => Ok(ok.fields().take(ranks.rank(index).into(), heap)),
            _ => Err(error.fields().take(ranks.rank(index).into(), heap)),
        },
        |Choice { ranks, variants: (ok, error), .. }, index, heap, target| {
            match (ranks.tag(index), ranks.rank(index).into(), target) {
                (0, rank, Ok(value)) => ok.fields().overwrite(rank, heap, value),
                (1, rank, Err(value)) => error.fields().overwrite(rank, heap, value),
                (0, rank, target) => *target = Ok(ok.fields().take(rank, heap)),
                (_, rank, target) => *target = Err(error.fields().take(rank, heap)),
            }
        },
    )
});

readable!([T: Deserialize<'de>] Vec<T>, |input, fixed| read::vec(T::column_reader(input, fixed)));
readable!([T: Deserialize<'de>] VecDeque<T>, |input, fixed| {
    mapped(Vec::<T>::column_reader(input, fixed), Self::from)
});
readable!([T: Deserialize<'de>] LinkedList<T>, |input, fixed| {
    collection(T::column_reader(input, fixed), |count| count.checked_mul(size_of::<(T, [usize; 2])>()))
});

readable!([T: Deserialize<'de>, const N: usize] [T; N], |input, fixed| build(
    ArrayReader::<_, N>(T::column_reader(input, fixed)),
    |ArrayReader(elements), index, heap| {
        if let Some((raw, bytes)) = elements.raw()
            && let Some(raw) = Raw::array::<N>(Some(raw))
            && let mut input = packline_wire::Reader::new(&bytes[index.at() * size_of::<Self>()..], false)
            && let Some(array) = raw.take(input.window())
        {
            return array;
        }
        core::array::from_fn(|offset| elements.take((index.at() * N + offset).into(), heap))
    },
    |ArrayReader(elements), index, heap, target| overwrite_from(elements, index.at() * N, heap, target),
));

/// Implements `ReadColumns` for a map or a set of `$entry`.
macro_rules! keyed {
    ($([$($generics:tt)*] $type:ty: $entry:ty;)*) => {$(
        readable!([$($generics)*] $type, |input, _| {
            collection(<$entry>::column_reader(input, false), table_size::<$entry>)
        });
    )*};
}

keyed! {
    [K: Deserialize<'de> + Ord, V: Deserialize<'de>] BTreeMap<K, V>: (K, V);
    [K: Deserialize<'de> + Ord] BTreeSet<K>: K;
    [K: Deserialize<'de> + Ord] BinaryHeap<K>: K;
}

#[cfg(feature = "std")]
const _: () = {
    use core::hash::{BuildHasher, Hash};
    use std::collections::{HashMap, HashSet};

    keyed! {
        [K: Deserialize<'de> + Eq + Hash, V: Deserialize<'de>, H: BuildHasher + Default] HashMap<K, V, H>: (K, V);
        [K: Deserialize<'de> + Eq + Hash, H: BuildHasher + Default] HashSet<K, H>: K;
    }
};

/// Makes a list of pairs of its arguments, as an expression or a pattern.
macro_rules! pairs {
    () => { () };
    ($only:tt) => { $only };
    ($first:tt $($rest:tt)*) => { ($first, pairs!($($rest)*)) };
}

macro_rules! tuple {
    ($($member:ident $index:tt)*) => {
        #[allow(non_snake_case, reason = "each reader has the name of its member's type")]
        #[allow(unused_variables, clippy::unused_unit, reason = "`()` has no members")]
        const _: () = {
            readable!([$($member: Deserialize<'de>),*] ($($member,)*), |input, _| {
                $(let $member = $member::column_reader(input, false);)*
                build(
                    pairs!($($member)*),
                    |pairs!($($member)*), index, heap| ($($member.take(index, heap),)*),
                    |pairs!($($member)*), index, heap, target| {
                        $($member.overwrite(index, heap, &mut target.$index);)*
                    },
                )
            });
        };
    };
}

crate::tuples::for_each_tuple!(tuple);

readable!([T: ?Sized] PhantomData<T>, |_, _| build((), |(), _, _| PhantomData, |(), _, _, _| ()));
readable!([T: Deserialize<'de>] Range<T>, |input, _| {
    mapped(<(T, T)>::column_reader(input, false), |(start, end)| start..end)
});
readable!([T: Deserialize<'de>] Cell<T>, |input, fixed| mapped(T::column_reader(input, fixed), Cell::new));

macro_rules! newtypes {
    ($($newtype:ident: $is_fixed:literal),*) => {$(
        readable!([T: Deserialize<'de>] $newtype<T>, |input, fixed| build(
            T::column_reader(input, fixed || $is_fixed),
            |inner, index, heap| $newtype(inner.take(index, heap)),
            |inner, index, heap, target| inner.overwrite(index, heap, &mut target.0),
        ));
    )*};
}

newtypes!(Wrapping: false, Saturating: false, Reverse: false, Fixed: true);

/// `$header` is what the pointer allocates beside its value, and `$unique` opens it for reuse.
macro_rules! smart_pointer {
    ($pointer:ident, $header:expr, |$this:ident| $unique:expr) => {
        readable!([T: Deserialize<'de>] $pointer<T>, |input, fixed| build(
            PointerReader { reader: T::column_reader(input, fixed), size: size_of::<T>(), header: $header, nests: true },
            |inner, index, heap| Self::new(inner.reader.take(index, heap)),
            |inner, index, heap, $this| match $unique {
                Some(value) => inner.reader.overwrite(index, heap, value),
                None => *$this = Self::new(inner.reader.take(index, heap)),
            },
        ));
        smart_pointer!([] $pointer<str>: String, $header);
        smart_pointer!([T: Deserialize<'de>] $pointer<[T]>: Vec<T>, $header);
    };
    ([$($generics:tt)*] $pointer:ty: $owned:ty, $header:expr) => {
        readable!([$($generics)*] $pointer, |input, fixed| build(
            PointerReader { reader: <$owned>::column_reader(input, fixed), size: 0, header: $header, nests: false },
            |owned, index, heap| owned.reader.take(index, heap).into(),
            |owned, index, heap, target| *target = owned.reader.take(index, heap).into(),
        ));
    };
}

/// The strong and the weak count.
const COUNTS: usize = 2 * size_of::<usize>();

smart_pointer!(Box, 0, |this| Some(&mut **this));
smart_pointer!(Rc, COUNTS, |this| Rc::get_mut(this));
#[cfg(target_has_atomic = "ptr")]
const _: () = {
    use alloc::sync::Arc;
    smart_pointer!(Arc, COUNTS, |this| Arc::get_mut(this));
};

readable!([T: ToOwned<Owned: Deserialize<'de>> + ?Sized] Cow<'_, T>, |input, fixed| build(
    T::Owned::column_reader(input, fixed),
    |owned, index, heap| Cow::Owned(owned.take(index, heap)),
    |owned, index, heap, target| match target {
        Cow::Owned(value) => owned.overwrite(index, heap, value),
        Cow::Borrowed(_) => *target = Cow::Owned(owned.take(index, heap)),
    },
));
