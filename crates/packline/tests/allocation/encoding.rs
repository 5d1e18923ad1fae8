//! The memory that `encode` takes, and what it leaves in its vector.

use std::collections::{BTreeMap, LinkedList, VecDeque};

use packline::{Serialize, encode};

use crate::counting::measure;

#[track_caller]
fn assert_thrifty(value: &impl Serialize, times: usize) {
    let (bytes, usage) = measure(|| encode(value).unwrap());
    let (len, capacity) = (bytes.len(), bytes.capacity());
    assert!(usage.peak as usize <= times * len + 4096, "{usage:?} for {len} bytes");
    assert!(capacity <= len + len / 4 + 4096, "room for {capacity} with {len} bytes");
}

/// 100,000 strings, of which those that `is_long` picks have `len` bytes and the others none.
fn strings(len: usize, is_long: impl Fn(usize) -> bool) -> Vec<String> {
    (0..100_000).map(|index| "x".repeat(if is_long(index) { len } else { 0 })).collect()
}

#[test]
fn a_few_long_elements_do_not_stand_for_the_rest() {
    for strings in [
        strings(1 << 20, |index| index == 0),
        strings(1 << 20, |index| index == 99_999),
        strings(4000, |index| index % 6250 == 0),
        strings(4000, |index| index < 100),
        strings(4000, |index| index < 7000),
    ] {
        assert_thrifty(&strings, 3);
        assert_thrifty(&strings.iter().collect::<VecDeque<_>>(), 3);
        assert_thrifty(&strings.iter().collect::<LinkedList<_>>(), 3);
    }
}

#[test]
fn nor_do_the_first_values_of_a_map() {
    let map: BTreeMap<_, _> =
        strings(40_000, |index| index < 100).into_iter().enumerate().collect();
    assert_thrifty(&map, 3);
}

#[test]
fn a_large_element_with_few_bytes_reserves_few() {
    let cells: Vec<_> = (0..2000).map(|_| std::sync::Mutex::new(None::<[u8; 200]>)).collect();
    let (bytes, usage) = measure(|| encode(&cells).unwrap());
    assert!(usage.peak as usize <= 40 * bytes.len(), "{usage:?}");
}

#[test]
fn the_vector_has_little_room_to_spare() {
    for count in [0, 1, 17, 1000, 30_000] {
        let uneven: Vec<_> = (0..count).map(|index| "x".repeat(index * index % 97)).collect();
        assert_thrifty(&uneven, 3);
    }
}
