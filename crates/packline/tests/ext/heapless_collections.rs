//! The collections of heapless that are not one slice, against the standard ones.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use packline::ErrorKind::{Invalid, NonCanonical, Unsupported};
use packline::schema::Schema;
use packline::{Config, Describe, Deserialize, DeserializeOwned, Fixed, Serialize};
use packline::{columns, decode, encode, max_size};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::common::{CANONICAL, assert_fails, failure, hex};
use crate::read_as;

/// Asserts that a `T` of capacity 4 is read from the bytes of `like`, and writes them again.
#[track_caller]
fn assert_like<T>(like: &impl Serialize, max: usize) -> T
where
    T: Serialize + DeserializeOwned + Describe + packline::Columnar,
{
    let bytes = encode(like).unwrap();
    let mut value: T = CANONICAL.with_max_alloc(0).decode(&bytes).unwrap();
    packline::decode_in_place(&mut value, &bytes).unwrap();
    assert_eq!(encode(&value).unwrap(), bytes);
    assert_eq!(packline::encoded_len(&value).unwrap(), bytes.len());
    assert_eq!(max_size::<T>(), Some(max));
    crate::json_of::<T>(&bytes);
    let batch = columns::encode(std::slice::from_ref(&value)).unwrap();
    assert_eq!(encode(&columns::decode::<T>(&batch).unwrap()[0]).unwrap(), bytes);

    assert_fails(decode::<T>(&hex("05 01*10")), Invalid, "capacity of 4");
    assert!((0..bytes.len()).all(|len| decode::<T>(&bytes[..len]).is_err()));
    let after = packline::field::whole::<[(T, u8); 2]>().at(1);
    let two = [&bytes[..], &[7], &bytes, &[8]].concat();
    assert_eq!(packline::get(&two, after).unwrap().1, 8);
    value
}

/// Ordered by its first field alone.
#[derive(Debug, Serialize, Deserialize, PartialEq, Eq)]
struct Task(u8, char);

impl Ord for Task {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Task {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Serialize, PartialEq, Eq, Hash, Debug)]
struct Alike(u8, #[packline(skip)] u8);

macro_rules! each_version {
    ($name:ident, $h:ident, $history:ident, $maps:path, $sets:path, $list:ty) => {
        mod $name {
            use super::*;
            use $h::binary_heap::Min;
            use $h::{Deque, LinearMap, spsc::Queue, $history as History};
            use {$maps as IndexMap, $sets as IndexSet};

            type List<T> = $list;

            #[test]
            fn sequences_are_written_oldest_first() {
                let items = VecDeque::from([300u16, 1, 2, 3]);
                let mut deque: Deque<u16, 4> = assert_like(&items, 13);
                let mut history: History<u16, 4> = assert_like(&items, 13);
                let mut queue: Queue<u16, 5> = assert_like(&items, 13);
                deque.pop_front();
                deque.push_back(4).unwrap();
                history.write(4);
                queue.dequeue();
                queue.enqueue(4).unwrap();
                assert_eq!(encode(&(&deque, history, queue)).unwrap(), [4, 1, 2, 3, 4].repeat(3));

                let fixed: Fixed<Deque<u16, 4>> = assert_like(&Fixed(items), 9);
                assert_eq!(fixed.front(), Some(&300));
                assert_eq!(Schema::of::<Deque<u16, 4>>(), Schema::of::<$h::Vec<u16, 4>>());
                assert_eq!(Schema::of::<Queue<u16, 5>>(), Schema::of::<$h::Vec<u16, 4>>());
            }

            #[test]
            fn a_sorted_list_keeps_the_order_of_equal_items() {
                assert_like::<List<u16>>(&vec![1u16, 2, 300], 13);
                let tasks = vec![Task(1, 'b'), Task(1, 'a'), Task(1, 'c'), Task(2, 'a')];
                assert!(read_as::<List<Task>>(&tasks).unwrap().iter().eq(&tasks));
                assert!(decode::<List<u8>>(&[2, 9, 1]).unwrap().iter().eq(&[1, 9]));
                assert_fails(
                    CANONICAL.decode::<List<u8>>(&[2, 9, 1]).map(drop),
                    NonCanonical,
                    "sorted",
                );
            }

            #[test]
            fn a_heap_and_a_linear_map_are_sorted_by_their_bytes() {
                type Heap = $h::BinaryHeap<u16, Min, 4>;
                type Map = LinearMap<u16, u8, 4>;

                let heap: Heap = assert_like(&BinaryHeap::from([129u16, 256, 7, 7]), 13);
                assert_eq!(heap.peek(), Some(&7));
                assert_eq!(Schema::of::<Heap>(), Schema::of::<BinaryHeap<u16>>());

                let like = BTreeMap::from([(129u16, 1u8), (256, 2), (3, 3)]);
                assert_eq!(assert_like::<Map>(&like, 17), Map::from_iter(like));
                assert_eq!(Schema::of::<Map>(), Schema::of::<BTreeMap<u16, u8>>());
                for other_spelling in [[2, 9, 0, 1, 5], [2, 1, 0, 1, 5]] {
                    assert_eq!(decode::<Map>(&other_spelling).unwrap()[&1], 5);
                    assert_fails(CANONICAL.decode::<Map>(&other_spelling), NonCanonical, "keys");
                }
                assert_eq!(
                    failure(decode::<LinearMap<u8, bool, 1>>(&[1, 0, 2])).path(),
                    "[0].value"
                );
            }

            #[test]
            fn index_maps_keep_their_order() {
                let map = indexmap::IndexMap::from([(9u16, 1u8), (300, 2), (1, 3)]);
                assert!(assert_like::<IndexMap<u16, u8, 4>>(&map, 17).iter().eq(&map));
                let set = indexmap::IndexSet::from([9u16, 300, 1]);
                assert!(assert_like::<IndexSet<u16, 4>>(&set, 13).iter().eq(&set));
                assert_eq!(Schema::of::<IndexSet<u8, 4>>(), Schema::of::<indexmap::IndexSet<u8>>());
                assert_fails(
                    CANONICAL.decode::<IndexSet<u8, 4>>(&[2, 1, 1]),
                    NonCanonical,
                    "equal",
                );
            }

            #[test]
            fn keys_must_differ_in_their_bytes() {
                let keys = || [Alike(9, 0), Alike(1, 0), Alike(9, 1)];
                let map = LinearMap::<_, _, 4>::from_iter(keys().into_iter().zip(0u8..));
                assert_fails(encode(&map), Unsupported, "the same encoding");
                assert_fails(encode(&IndexSet::<_, 4>::from_iter(keys())), Unsupported, "the same");
            }
        }
    };
}

each_version!(
    v0_9,
    heapless,
    HistoryBuf,
    heapless::index_map::FnvIndexMap,
    heapless::index_set::FnvIndexSet,
    heapless::sorted_linked_list::SortedLinkedList<T, heapless::sorted_linked_list::Min, 4, u8>
);
each_version!(
    v0_8,
    heapless08,
    HistoryBuffer,
    heapless08::FnvIndexMap,
    heapless08::FnvIndexSet,
    heapless08::sorted_linked_list::SortedLinkedList<
        T,
        heapless08::sorted_linked_list::LinkedIndexU8,
        heapless08::sorted_linked_list::Min,
        4,
    >
);

#[test]
fn a_c_string_has_room_for_its_nul() {
    type Text = heapless::CString<5>;

    assert_eq!(assert_like::<Text>(&c"abcd", 5).as_c_str(), c"abcd");
    assert_fails(decode::<Text>(b"\x02a\0"), Invalid, "NUL");
    assert_eq!(Schema::of::<Text>(), Schema::of::<std::ffi::CString>());
}

#[test]
fn sorting_without_the_heap_gives_the_order_of_sorting_with_it() {
    /// Has bodies, whose lengths come first and may take two bytes.
    #[derive(Clone, Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
    #[packline(version = 1)]
    struct Key<T>(String, T);

    let key = (prop_oneof!["a{9}[ab]{0,2}", "a{120}[ab]{2,6}"], 126..130u16);
    let check = |keys: Vec<(String, u16)>| {
        let keys = keys.into_iter().map(|(text, number)| Key(text, Key("b".into(), number)));
        let keys = Vec::from_iter(keys);
        let mut heap = heapless::BinaryHeap::<_, heapless::binary_heap::Max, 70>::new();
        keys.iter().for_each(|key| heap.push(key).unwrap());
        assert_eq!(encode(&heap).unwrap(), encode(&BinaryHeap::from_iter(&keys)).unwrap());

        let entries = || keys.iter().zip(0u8..);
        let mut map = heapless::LinearMap::<_, _, 70>::new();
        entries().for_each(|(key, value)| _ = map.insert(key, value).unwrap());
        assert_eq!(encode(&map).unwrap(), encode(&BTreeMap::from_iter(entries())).unwrap());
        Ok(())
    };
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(40) };
    let random = TestRunner::deterministic().new_rng();
    TestRunner::new_with_rng(config, random)
        .run(&prop::collection::vec(key, 0..70), check)
        .unwrap();
}

#[test]
fn a_collection_keeps_to_the_depth_limit() {
    let flat = Config::new().with_max_depth(1);
    type Nested = heapless::LinearMap<u8, heapless::Deque<u8, 1>, 1>;
    let nested: Nested = decode(&[1, 0, 0]).unwrap();
    crate::common::assert_limit(failure(flat.encode(&nested)), "max_depth");
    crate::common::assert_limit(failure(flat.decode::<Nested>(&[1, 0, 0])), "max_depth");
}
