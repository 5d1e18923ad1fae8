//! The bytes of sequences, maps, sets and pointers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use packline::{Deserialize, ErrorKind, Serialize, decode, encode};

use crate::common::{CANONICAL, assert_encodes, assert_wire, failure, hex};

#[test]
fn sequences_are_a_count_and_the_elements() {
    assert_wire(Vec::<u16>::new(), "00");
    assert_wire(vec![1u16, 300], "02 01 ac 02");
    assert_wire(vec![7u8; 200], "c8 01 07*200");
    assert_wire(vec![-1i8, 1], "02 ff 01");
    assert_wire(vec![true, false], "02 01 00");
    assert_wire(vec![1.5f32], "01 00 00 c0 3f");
    assert_wire(vec![vec![1u8], vec![]], "02 01 01 00");
    assert_wire(vec![(); 3], "03");
    assert_wire(LinkedList::from([1u16, 300]), "02 01 ac 02");
    assert_encodes(&&[1u16, 300][..], "02 01 ac 02");
}

#[test]
fn a_deque_that_wraps_around_keeps_its_order() {
    let mut deque = VecDeque::with_capacity(4);
    deque.extend([2u8, 3]);
    deque.push_front(1);
    assert!(!deque.as_slices().1.is_empty());
    assert_wire(deque, "03 01 02 03");
}

#[test]
fn maps_and_sets_are_sorted_by_encoded_key() {
    // As bytes 256 comes before 129, "b" before "aa", and 0 before -1.
    let entries = [(1u16, 10u8), (129, 11), (256, 12)];
    assert_wire(BTreeMap::from(entries), "03 01 0a 80 02 0c 81 01 0b");
    assert_wire(HashMap::from(entries), "03 01 0a 80 02 0c 81 01 0b");
    assert_wire(BTreeSet::from(["aa", "b"].map(String::from)), "02 01 62 02 61 61");
    assert_wire(HashSet::from([-1i8, 0, 1]), "03 00 01 ff");
    assert_wire(BTreeSet::from([-1i8, 0, 1]), "03 00 01 ff");
    assert_wire(BTreeMap::<u16, u8>::new(), "00");
}

#[test]
fn maps_inside_maps_are_sorted_too() {
    let inner = BTreeSet::from([-1i8, 0]);
    let map = BTreeMap::from([(-1i8, inner.clone()), (0, inner)]);
    assert_wire(map, "02 00 02 00 ff ff 02 00 ff");
}

#[test]
fn a_heap_is_sorted_and_may_repeat() {
    assert_encodes(&BinaryHeap::from([129u16, 1, 256, 1]), "04 01 01 80 02 81 01");
    let heap: BinaryHeap<u16> = CANONICAL.decode(&hex("04 01 01 80 02 81 01")).unwrap();
    assert_eq!(heap.into_sorted_vec(), [1, 1, 129, 256]);
}

#[test]
fn of_repeated_keys_the_last_value_wins() {
    let bytes = hex("03 02 0a 01 0b 02 0c");
    assert_eq!(decode::<BTreeMap<u16, u8>>(&bytes).unwrap(), [(1, 11), (2, 12)].into());
    assert_eq!(decode::<HashMap<u16, u8>>(&bytes).unwrap(), [(1, 11), (2, 12)].into());
}

#[test]
fn keys_with_the_same_bytes_are_refused() {
    #[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Key(u8, #[packline(skip)] u8);

    let map = BTreeMap::from([(Key(1, 1), 1u8), (Key(1, 2), 2)]);
    assert_eq!(failure(encode(&map)).kind(), ErrorKind::Unsupported);
}

#[test]
fn pointers_are_their_contents() {
    assert_wire(Box::new(300u16), "ac 02");
    assert_wire(Rc::new(300u16), "ac 02");
    assert_wire(Arc::new(300u16), "ac 02");
    assert_encodes(&&mut 300u16, "ac 02");
    assert_wire(Box::<str>::from("a"), "01 61");
    assert_wire(Rc::<str>::from("a"), "01 61");
    assert_wire(Arc::<str>::from("a"), "01 61");
    assert_wire(Box::<[u16]>::from([300]), "01 ac 02");
    assert_wire(Rc::<[u16]>::from([300]), "01 ac 02");
    assert_wire(Arc::<[u8]>::from([9]), "01 09");
    assert_wire(Cow::Borrowed("a"), "01 61");
    assert_wire(Cow::Borrowed(&[300u16][..]), "01 ac 02");
}

#[test]
fn a_long_map_is_written_in_the_order_of_its_keys_bytes_and_read_back() {
    use std::collections::BTreeMap;

    fn check<K: packline::Serialize + packline::DeserializeOwned + Ord>(key: fn(i64) -> K) {
        let map: BTreeMap<K, i64> = (-1500..1500).map(|number| (key(number), number)).collect();
        let entries = map.iter().map(|entry| packline::encode(&entry).unwrap());
        let mut expected: Vec<_> = entries.collect();
        expected.sort();
        expected.insert(0, crate::common::varint(map.len() as u128));
        assert!(packline::encode(&map).unwrap() == expected.concat());
        assert!(
            crate::common::CANONICAL.decode::<BTreeMap<K, i64>>(&expected.concat()).unwrap() == map
        );
    }
    check(|number| number.wrapping_mul(0x2545_f491_4f6c_dd1d));
    check(|number| number as i16);
    check(|number| format!("https://example.org/users/{number}/profile"));
}

proptest::proptest! {
    #![proptest_config(crate::common::seeded(100))]

    #[test]
    fn a_sequence_of_integer_structs_has_the_bytes_of_each_by_itself(
        numbers in proptest::collection::vec(proptest::prop_oneof![12 => 0..128u32, 1 => 126..70_000u32], 0..200),
    ) {
        use std::num::NonZero;
        type Group = (u32, i64, [u16; 2], NonZero<u128>, char);

        let group = |&[a, b, c, d]: &[u32; 4]| -> Group {
            let letter = char::from_u32(d).unwrap_or('x');
            (a, i64::from(b) - 64, [c as u16, 7], NonZero::new(d.into()).unwrap_or(NonZero::<u128>::MIN), letter)
        };
        let groups: Vec<_> = numbers.as_chunks().0.iter().map(group).collect();
        let each = groups.iter().flat_map(|group| packline::encode(group).unwrap());
        let expected: Vec<u8> = [groups.len() as u8].into_iter().chain(each).collect();
        assert_eq!(packline::encode(&groups).unwrap(), expected);
        assert_eq!(crate::common::CANONICAL.decode::<Vec<Group>>(&expected).unwrap(), groups);
    }
}

#[test]
fn an_error_among_small_integers_has_its_place() {
    let bytes = crate::common::hex("06 01*9 00 01*20");
    let error =
        crate::common::failure(packline::decode::<Vec<([u16; 4], std::num::NonZero<u16>)>>(&bytes));
    assert_eq!(error.to_string(), "zero for a NonZero integer at byte 10, in [1].1");
}

#[test]
fn unsorted_maps_are_written_as_they_iterate() {
    let unsorted = packline::Config::new().with_sorted_maps(false);
    // 255 is `ff 01` and 256 is `80 02`, so the order of the bytes is not that of the numbers.
    let map = BTreeMap::from([(255u16, BTreeSet::from([255u16, 256])), (256, BTreeSet::new())]);
    let bytes = unsorted.encode(&map).unwrap();
    assert_eq!(bytes, hex("02 ff 01 02 ff 01 80 02 80 02 00"));
    assert_eq!(packline::decode::<BTreeMap<u16, BTreeSet<u16>>>(&bytes).unwrap(), map);

    let sorted = hex("02 80 02 00 ff 01 02 80 02 ff 01");
    assert_eq!(packline::encode(&map).unwrap(), sorted);
    assert_eq!(unsorted.with_canonical(true).encode(&map).unwrap(), sorted);
}

#[test]
fn unsorted_maps_still_refuse_keys_with_the_same_bytes() {
    #[derive(packline::Serialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Key(u8, #[packline(skip)] u8);

    let set = BTreeSet::from([Key(1, 1), Key(1, 2)]);
    let error = packline::Config::new().with_sorted_maps(false).encode(&set).unwrap_err();
    assert!(error.to_string().contains("two keys have the same encoding"), "{error}");
}
