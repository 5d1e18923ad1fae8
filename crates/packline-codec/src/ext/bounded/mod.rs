//! Collections of a fixed capacity that are not one slice. Nothing here needs the heap.

mod order;

use crate::impls::prelude::*;
use crate::keys::{Keys, same_keys};

/// A collection with room for `CAPACITY` entries. A sequence or a set has `()` for values.
pub(super) trait Bounded {
    type Key;
    type Value;
    /// `None` for a sequence.
    const KEYS: Option<Keys>;
    const CAPACITY: usize;

    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;

    /// Adds an entry, for which there is room. False if no writer would have given it here.
    fn add(&mut self, key: Self::Key, value: Self::Value) -> bool;

    /// Runs after the last `add`.
    fn finish(&mut self) {}
}

/// Implements [`Bounded`] and packline's traits. `$entries` iterates over pairs, or if there is no
/// `$value` over keys.
macro_rules! bounded {
    (
        [$($generics:tt)*] $type:ty => $key:ident, $keys:expr, max $max:expr, new $new:expr,
        |$this:ident| $entries:expr, |$target:ident, $added:ident| $add:expr $(, $($finish:item)?)?
    ) => {
        bounded!(
            [$($generics)*] $type => $key => (), $keys, max $max, new $new,
            |$this| $entries.map(|key| (key, &())), |$target, $added, _| $add, $($($finish)?)?
        );
    };
    (
        [$($generics:tt)*] $type:ty => $key:ident => $value:ty, $keys:expr, max $max:expr, new $new:expr,
        |$this:ident| $entries:expr, |$target:ident, $added:ident, $held:pat_param| $add:expr
        $(, $($finish:item)?)?
    ) => {
        const _: () = {
            use crate::ext::bounded::{self, Bounded};
            use crate::hooks::vector::vector_layout;
            use crate::impls::prelude::*;

            impl<$($generics)*> Bounded for $type {
                type Key = $key;
                type Value = $value;
                const KEYS: Option<crate::keys::Keys> = $keys;
                const CAPACITY: usize = $max;

                fn entries(&self) -> impl Iterator<Item = (&$key, &$value)> {
                    let $this = self;
                    $entries
                }

                fn add(&mut self, $added: $key, $held: $value) -> bool {
                    let $target = self;
                    $add
                }

                $($($finish)?)?
            }

            impl<$($generics)*> Serialize for $type where $key: Serialize, $value: Serialize {
                const WIRE_LAYOUT: Layout<Self> = match Self::KEYS {
                    Some(_) => vector_layout(<($key, $value)>::WIRE_LAYOUT, Some($max)),
                    None => vector_layout($key::WIRE_LAYOUT, Some($max)),
                };

                write_methods!(|this, encoder| bounded::write::<_, _, FIXED>(this, encoder));
            }

            impl<'de, $($generics)*> Deserialize<'de> for $type
            where
                $key: Deserialize<'de>,
                $value: Deserialize<'de>,
            {
                const WIRE_LAYOUT: Layout<Self> = match Self::KEYS {
                    Some(_) => vector_layout(<($key, $value)>::WIRE_LAYOUT, Some($max)),
                    None => vector_layout($key::WIRE_LAYOUT, Some($max)),
                };

                read_methods! {
                    into: |decoder, place| {
                        let mut collection = Filled::build(place, || $new);
                        bounded::read::<Self, _, FIXED>(collection.get_mut(), decoder)?;
                        Ok(collection)
                    },
                    skip: |decoder| match Self::KEYS {
                        // Only the collection can tell whether its entries are canonical.
                        _ if decoder.is_canonical() => decoder.discard::<Self, FIXED>(),
                        Some(_) => decoder.skip_sequence::<($key, $value), false>(Some($max)),
                        None => decoder.skip_sequence::<$key, FIXED>(Some($max)),
                    },
                }
            }

            #[cfg(feature = "columns")]
            impl<$($generics)*> crate::Columnar for $type {}

            impl_describe!(
                [$($generics)*] $type where [$key: crate::Describe, $value: crate::Describe]
                => |registry, fixed| match Self::KEYS {
                    // A schema file has no place for the capacity of a map or a set.
                    Some(keys) => keys.shape::<$key, $value>(registry),
                    None => <[$key]>::describe(registry, fixed).up_to(Some($max)),
                },
                zero true
            );
        };
    };
}

/// The impls that are alike in heapless 0.8 and 0.9, for the types of these names.
macro_rules! heapless_collections {
    () => {
        use crate::fixed::fixed_width;
        use crate::keys::Keys;
        use core::hash::{BuildHasher, Hash};

        const ORDERED_MAP: Keys = Keys { sorted: false, ..Keys::MAP };
        const ORDERED_SET: Keys = Keys { sorted: false, ..Keys::SET };

        fixed_width!([T: crate::FixedWidth, const N: usize] Deque<T, N>);
        bounded!(
            [T, const N: usize] Deque<T, N> => T, None, max N, new Self::new(),
            |deque| deque.iter(), |deque, item| deque.push_back(item).is_ok()
        );

        fixed_width!([T: crate::FixedWidth, const N: usize] HistoryBuf<T, N>);
        bounded!(
            [T, const N: usize] HistoryBuf<T, N> => T, None, max N, new Self::new(),
            |history| history.oldest_ordered(), |history, item| { history.write(item); true }
        );

        // One of a queue's places is always free.
        #[cfg(target_has_atomic = "ptr")]
        fixed_width!([T: crate::FixedWidth, const N: usize] spsc::Queue<T, N>);
        #[cfg(target_has_atomic = "ptr")]
        bounded!(
            [T, const N: usize] spsc::Queue<T, N> => T, None, max N - 1, new Self::new(),
            |queue| queue.iter(), |queue, item| queue.enqueue(item).is_ok()
        );

        bounded!(
            [T: Ord, O: binary_heap::Kind, const N: usize] BinaryHeap<T, O, N> => T,
            Some(Keys::HEAP), max N, new Self::new(),
            |heap| heap.iter(), |heap, item| heap.push(item).is_ok()
        );
        bounded!(
            [K: Eq, V, const N: usize] LinearMap<K, V, N> => K => V,
            Some(Keys::MAP), max N, new Self::new(),
            |map| map.iter(), |map, key, value| matches!(map.insert(key, value), Ok(None))
        );
        bounded!(
            [K: Eq + Hash, V, H: BuildHasher + Default, const N: usize] IndexMap<K, V, H, N> => K => V,
            Some(ORDERED_MAP), max N, new Self::default(),
            |map| map.iter(), |map, key, value| matches!(map.insert(key, value), Ok(None))
        );
        bounded!(
            [K: Eq + Hash, H: BuildHasher + Default, const N: usize] IndexSet<K, H, N> => K,
            Some(ORDERED_SET), max N, new Self::default(),
            |set| set.iter(), |set, key| matches!(set.insert(key), Ok(true))
        );
    };
}

/// The impls for a `SortedLinkedList` of `N` of `T` in the order `O`. It is a sequence and not a
/// multiset, so that equal items keep their order.
macro_rules! sorted_list {
    ($type:ty, new $new:expr) => {
        crate::fixed::fixed_width!(
            [T: Ord + crate::FixedWidth, O: sorted_linked_list::Kind, const N: usize] $type
        );
        bounded!(
            [T: Ord, O: sorted_linked_list::Kind, const N: usize] $type => T,
            None, max N, new $new,
            |list| list.iter(),
            |list, item| {
                let is_in_order = list.iter().all(|earlier| item.cmp(earlier) != O::ordering());
                list.push(item).is_ok() && is_in_order
            },
            // `push` puts an item before its equals, so pushing each once more restores their order.
            fn finish(&mut self) {
                let mut reversed = core::mem::replace(self, $new);
                while let Some(item) = reversed.pop().into_iter().next() {
                    let _ = self.push(item);
                }
            }
        );
    };
}

pub(super) fn write<C, S: Sink, const FIXED: bool>(
    collection: &C,
    encoder: &mut Encoder<S>,
) -> Result<()>
where
    C: Bounded<Key: Serialize, Value: Serialize>,
{
    let size = <(C::Key, C::Value)>::WIRE_LAYOUT.size;
    let mut index = 0;
    let mut write_entry = |encoder: &mut Encoder<S>, (key, value): (&C::Key, &C::Value)| {
        let start = encoder.sink.position();
        let written = match C::KEYS {
            Some(keys) => (encoder.write(key).map_err(|error| keys.in_key(error)))
                .and_then(|()| encoder.write(value).map_err(|error| error.in_field("value"))),
            None => encoder.write_as::<_, FIXED>(key),
        };
        let written = written.and_then(|()| encoder.count_if_empty(size, start));
        index += 1;
        written.map_err(|error| error.in_element(index - 1))
    };
    encoder.check_stack()?;
    encoder.nested(|encoder| {
        encoder.write_len(collection.entries().count());
        let keys = C::KEYS.filter(|_| !S::ONLY_COUNTS).map(|keys| encoder.key_order(keys));
        if keys.is_none_or(|keys| !keys.sorted) {
            collection.entries().try_for_each(|entry| write_entry(encoder, entry))?;
        }
        let must_compare = |keys: &Keys| keys.sorted || !C::Key::IS_LOSSLESS;
        let Some(keys) = keys.filter(must_compare) else { return Ok(()) };
        order::for_each_by_key(
            encoder,
            || collection.entries(),
            |encoder, entry, is_repeat| match keys {
                Keys { distinct: true, .. } if is_repeat => Err(same_keys()),
                Keys { sorted: true, .. } => write_entry(encoder, entry),
                _ => Ok(()),
            },
        )
    })
}

/// Fills an empty `collection`.
pub(super) fn read<'de, C, S: Source<'de>, const FIXED: bool>(
    collection: &mut C,
    decoder: &mut Decoder<S>,
) -> Result<()>
where
    C: Bounded<Key: Deserialize<'de>, Value: Deserialize<'de>>,
{
    let (start, size) = (decoder.position(), <(C::Key, C::Value)>::WIRE_LAYOUT.size);
    let checks_order = decoder.is_canonical() && C::KEYS.is_some_and(|keys| keys.sorted);
    let (mut last_key, mut is_canonical) = (None, true);
    let mut read_entry = |decoder: &mut Decoder<S>| {
        let key_start = decoder.position();
        if checks_order {
            decoder.source.start_capture();
        }
        let key = match C::KEYS {
            Some(keys) => decoder.read().map_err(|error| keys.in_key(error)),
            None => decoder.read_as::<_, FIXED>(),
        };
        if checks_order {
            let bytes = Some(decoder.source.end_capture(key_start));
            is_canonical &= last_key <= bytes;
            last_key = bytes;
        }
        let key = key?;
        let value = decoder.read().map_err(|error| error.in_field("value"))?;
        is_canonical &= collection.add(key, value);
        Ok(())
    };
    decoder.check_stack(0)?;
    let count = decoder.enter_sequence::<(C::Key, C::Value), false>(Some(C::CAPACITY))?;
    let outcome = (0..count).try_for_each(|index| {
        let (start, entry) = (decoder.position(), read_entry(decoder));
        decoder.finish_element(size, index, start, entry)
    });
    decoder.leave(outcome)?;
    if decoder.is_canonical() && !is_canonical {
        return Err(fault!(NonCanonical, "keys are not sorted, or two are equal").at(start));
    }
    collection.finish();
    Ok(())
}
