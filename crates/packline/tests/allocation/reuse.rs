//! The calls that promise not to allocate.

use std::collections::{BTreeMap, HashMap, VecDeque};

use packline::{Config, Deserialize, Serialize, encode};
use proptest::prelude::*;

use crate::common::model::{Message, Pixel, Shape, message};
use crate::common::{seeded, skip};
use crate::counting::measure;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Log {
    lines: Vec<(u64, String, Option<Vec<u8>>)>,
    pixels: Vec<Pixel>,
    shapes: Vec<Shape>,
    flags: Vec<bool>,
    queue: VecDeque<String>,
    pair: Box<[String; 2]>,
    outcome: Result<String, u8>,
}

/// Logs of different seeds have the same shape and different contents.
fn log(seed: u8) -> Log {
    let text = |len: usize| char::from(b'a' + seed).to_string().repeat(len);
    Log {
        lines: (0..100).map(|n| (u64::from(seed) << 40, text(n), Some(vec![seed; n]))).collect(),
        pixels: vec![Pixel { depth: seed.into(), rgba: [seed; 4] }; 9],
        shapes: vec![Shape::Group(vec![Shape::Boxed(Box::new(Shape::Label(text(5))))])],
        flags: vec![seed == 0; 70],
        queue: [text(3)].into(),
        pair: Box::new([text(1), text(2)]),
        outcome: Ok(text(4)),
    }
}

#[test]
fn the_allocator_counts() {
    let (_block, usage) = measure(|| std::hint::black_box(vec![0u8; 100]));
    assert_eq!((usage.calls, usage.live, usage.peak), (1, 100, 100));
}

#[test]
fn encoding_into_a_reused_buffer() {
    let log = log(0);
    let expected = encode(&log).unwrap();
    let mut buffer = Vec::with_capacity(expected.len());
    let ((), usage) = measure(|| {
        packline::encode_append(&log, &mut buffer).unwrap();
        packline::encode_slice(&log, &mut buffer).unwrap();
        packline::encoded_len(&log).unwrap();
    });
    assert_eq!(usage.calls, 0);
    assert_eq!(buffer, expected);
}

#[test]
fn decoding_in_place_over_a_like_value() {
    let (mut value, bytes) = (log(0), encode(&log(1)).unwrap());
    let ((), usage) = measure(|| packline::decode_in_place(&mut value, &bytes).unwrap());
    assert_eq!(usage.calls, 0);
    assert_eq!(value, log(1));
}

/// 1,000 entries with `key`s from `first` on, whose values differ in length and hold `byte`.
fn entries<K, M: FromIterator<(K, Vec<u8>)>>(first: usize, byte: u8, key: fn(usize) -> K) -> M {
    (first..first + 1000).map(|index| (key(index), vec![byte; 1 + index % 300])).collect()
}

#[test]
fn decoding_a_hash_map_in_place_keeps_its_table_and_the_values_of_its_keys() {
    let map = |first, byte| entries::<_, HashMap<_, _>>(first, byte, |index| format!("{index:05}"));
    let (mut value, bytes) = (map(0, 1), encode(&map(10, 2)).unwrap());
    let (kept, capacity) = (value["00500"].as_ptr(), value.capacity());
    let ((), usage) = measure(|| packline::decode_in_place(&mut value, &bytes).unwrap());
    // A list of the entries, the first key, and ten new entries.
    assert!(usage.calls <= 2 + 2 * 10, "{usage:?}");
    assert_eq!((value["00500"].as_ptr(), value.capacity()), (kept, capacity));
    assert_eq!(value, map(10, 2));
}

#[test]
fn decoding_a_tree_in_place_keeps_the_values_of_its_keys() {
    let map = |first, byte| entries::<_, BTreeMap<_, _>>(first, byte, |index| index * 77);
    let (mut value, bytes) = (map(0, 1), encode(&map(10, 2)).unwrap());
    let kept = value[&(500 * 77)].as_ptr();
    let ((), usage) = measure(|| packline::decode_in_place(&mut value, &bytes).unwrap());
    // The nodes are new.
    assert!(usage.calls <= 120, "{usage:?}");
    assert_eq!(value[&(500 * 77)].as_ptr(), kept);
    assert_eq!(value, map(10, 2));
}

#[test]
fn decoding_a_view() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Record<'a> {
        id: u64,
        name: &'a str,
        body: Option<&'a [u8]>,
    }

    let record = Record { id: 7, name: "Zoë", body: Some(&[1; 300]) };
    let bytes = encode(&record).unwrap();
    let (view, usage) = measure(|| packline::decode_view::<Record>(&bytes).unwrap());
    assert_eq!(usage.calls, 0);
    assert_eq!(view, record);
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn skipping(value in message()) {
        let bytes = encode(&value).unwrap();
        let ((), usage) = measure(|| skip::<Message>(&Config::new(), &bytes).unwrap());
        prop_assert_eq!(usage.calls, 0);
    }
}
