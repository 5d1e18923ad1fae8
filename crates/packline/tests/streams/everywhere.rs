//! One suite over every source and sink. The slice path says what is right.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;

use packline::buf::bytes::{Bytes, BytesMut};
use packline::schema::{Unknown, UnknownVariant};
use packline::{Config, Deserialize, DeserializeOwned, ErrorKind, Serialize};
use proptest::prelude::*;

use crate::common::model::{self, List, Message};
use crate::common::{CANONICAL, assert_limit, failure, hex, seeded};
use crate::{pattern, routes};

const DEFAULT: Config = Config::new();

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[packline(version = 2)]
struct Node {
    before: Bytes,
    children: Vec<Node>,
    #[packline(since = 2)]
    after: Bytes,
}

/// `Node` as version 1 knew it.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct OldNode {
    before: Vec<u8>,
    children: Vec<OldNode>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct ProxyNode {
    before: Bytes,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
enum Event {
    Idle,
    Grew(Node),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
enum OldEvent {
    Idle,
    #[packline(other)]
    Other(UnknownVariant),
}

fn node(before: usize, children: Vec<Node>, after: usize) -> Node {
    Node { before: pattern(before).into(), children, after: pattern(after).into() }
}

/// Fields on both sides of each length at which something changes: a second and a third length
/// byte, splicing, and draining.
fn tree() -> impl Strategy<Value = Node> {
    let len = || prop_oneof![8 => 0..9usize, 4 => 118..130usize, 6 => 1015..1030usize, 1 => 16_370..16_390usize];
    (len(), len()).prop_map(|(before, after)| node(before, vec![], after)).prop_recursive(
        4,
        10,
        3,
        move |inner| {
            (len(), prop::collection::vec(inner, 0..3), len())
                .prop_map(|(before, children, after)| node(before, children, after))
        },
    )
}

#[track_caller]
fn assert_reads<T: DeserializeOwned + PartialEq>(config: &Config, bytes: &[u8], expected: &T) {
    for (route, outcome) in routes::read::<T>(config, bytes) {
        let value = outcome.unwrap_or_else(|error| panic!("{route}: {error}"));
        assert!(value == *expected, "{route} reads another value");
    }
}

#[track_caller]
fn assert_travels<T: Serialize + DeserializeOwned + PartialEq>(config: &Config, value: &T) {
    let bytes = config.encode(value).unwrap();
    for written in routes::write(config, value, bytes.len()) {
        let route = written.route;
        written.outcome.unwrap_or_else(|error| panic!("{route}: {error}"));
        assert!(written.bytes == (written.enclose)(&bytes), "{route} writes other bytes");
    }
    assert_reads(config, &bytes, value);
}

/// Every source must refuse as a slice does. Frames only move the offset.
#[track_caller]
fn assert_refused<T: DeserializeOwned>(config: &Config, bytes: &[u8], kind: ErrorKind) {
    let expected = failure(config.decode::<T>(bytes));
    assert_eq!(expected.kind(), kind, "{expected}");
    for (route, outcome, _) in routes::read_unframed::<T>(config, bytes) {
        assert_eq!(failure(outcome).to_string(), expected.to_string(), "{route}");
    }
    for (route, outcome) in routes::read::<T>(config, bytes) {
        let error = failure(outcome);
        assert_eq!(error.kind(), kind, "{route}: {error}");
        assert_eq!(error.path().to_string(), expected.path().to_string(), "{route}");
    }
}

#[track_caller]
fn assert_unwritable<T: Serialize>(config: &Config, value: &T, setting: &str) {
    for written in routes::write(config, value, 1000) {
        assert_limit(failure(written.outcome), setting);
        assert_eq!(written.bytes, b"", "{}", written.route);
    }
}

/// Every source must accept what a slice does, and stop where it stops.
fn assert_agrees<T: DeserializeOwned + PartialEq + Debug>(config: &Config, bytes: &[u8]) {
    let prefix = config.decode_prefix::<T>(bytes).ok().map(|(value, rest)| (value, rest.len()));
    for (route, outcome, left) in routes::read_unframed::<T>(config, bytes) {
        assert_eq!(outcome.ok().map(|value| (value, left)), prefix, "{route}");
    }
    let whole = config.decode::<T>(bytes).ok();
    for (route, outcome) in routes::read_framed::<T>(config, bytes) {
        assert_eq!(outcome.ok(), whole, "{route}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn messages_travel(message in model::message(), canonical: bool) {
        assert_travels(&DEFAULT.with_canonical(canonical), &message);
    }

    #[test]
    fn versioned_trees_travel(tree in tree()) {
        assert_travels(&CANONICAL, &(tree, 7u8));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_messages_get_one_verdict(bytes in model::damaged_bytes(), canonical: bool) {
        assert_agrees::<Message>(&DEFAULT.with_canonical(canonical), &bytes);
    }
}

#[test]
fn damaged_bodies_get_one_verdict() {
    let value = (Event::Grew(node(2, vec![node(0, vec![], 3)], 1)), pattern(5));
    let bytes = packline::encode(&value).unwrap();
    for at in 0..bytes.len() {
        for byte in [0, 1, 3, 9, 0x80] {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            assert_agrees::<(Event, Vec<u8>)>(&DEFAULT, &damaged);
            assert_agrees::<(OldEvent, Vec<u8>)>(&DEFAULT, &damaged);
        }
    }
}

#[test]
fn values_that_end_in_nothing_travel() {
    assert_reads(&DEFAULT, &[], &());
    assert_travels(&DEFAULT, &String::new());
    assert_travels(&DEFAULT, &(1u8, Bytes::new()));
    assert_travels(&DEFAULT, &(Vec::<f32>::new(), [0u8; 0]));
    assert_travels(&DEFAULT, &vec![(); 5]);
    assert_travels(&DEFAULT, &Event::Idle);
}

#[test]
fn long_values_travel() {
    let numbers: Vec<u64> = (0..9000).map(|index| u64::MAX >> (index % 64)).collect();
    let floats: Vec<f32> = (0..9000).map(|index| index as f32).collect();
    assert_travels(&DEFAULT, &(numbers, floats));
    assert_travels(&DEFAULT, &("aé€😀".repeat(4000), BytesMut::from(&pattern(40_000)[..])));
}

#[test]
fn bodies_travel_across_the_drain() {
    for lead in [32_000, 32_760, 32_763, 32_764, 32_765, 32_766] {
        assert_travels(&DEFAULT, &(pattern(lead), node(200, vec![node(1100, vec![], 0)], 3), 7u8));
    }
    let run: Vec<_> = (0..700).map(|index| node(index % 140, vec![], 30)).collect();
    assert_travels(&DEFAULT, &run);
    assert_travels(&DEFAULT, &(node(40_000, run, 5), 7u8));
}

#[test]
fn deep_bodies_travel_with_spliced_bytes() {
    let wrap = |inner, level: usize| node(level % 3 * 600, vec![inner], level % 2 * 1024);
    assert_travels(&DEFAULT, &(0..40).fold(node(0, vec![], 2000), wrap));
}

#[test]
fn other_versions_are_skipped_defaulted_or_kept() {
    let new = (node(3, vec![node(1, vec![], 2000)], 40_000), 7u8);
    let bytes = packline::encode(&new).unwrap();
    let child = OldNode { before: pattern(1), children: vec![] };
    let old = (OldNode { before: pattern(3), children: vec![child] }, 7u8);
    assert_reads(&DEFAULT, &bytes, &old);
    let defaulted = (node(3, vec![node(1, vec![], 0)], 0), 7u8);
    assert_reads(&DEFAULT, &packline::encode(&old).unwrap(), &defaulted);

    let kept: (ProxyNode, u8) = packline::decode(&bytes).unwrap();
    assert!(packline::encode(&kept).unwrap() == bytes);
    assert_travels(&DEFAULT, &kept);
    let event = packline::encode(&Event::Grew(new.0)).unwrap();
    assert_travels(&DEFAULT, &packline::decode::<OldEvent>(&event).unwrap());
}

#[test]
fn canonical_maps_travel() {
    let large: HashMap<_, _> = (0..3000u32).map(|key| (format!("key {key}"), key)).collect();
    assert_travels(&CANONICAL, &large);
    // Keys that are sets nest the comparisons, and keys that are `Bytes` cannot be passed over.
    let sets = (0..20u16).map(|len| (BTreeSet::from_iter((0..len).map(|n| n * 50)), len));
    assert_travels(&CANONICAL, &BTreeMap::from_iter(sets));
    let blobs = [0, 5, 1024, 1152, 2000].map(|len| (pattern(len).into(), node(len, vec![], 1)));
    assert_travels(&CANONICAL, &BTreeMap::<Bytes, _>::from(blobs));
}

#[test]
fn canonical_mode_holds() {
    const KIND: ErrorKind = ErrorKind::NonCanonical;
    assert_refused::<(u16, [u8; 80])>(&CANONICAL, &hex("81 00 00*80"), KIND);
    assert_refused::<Vec<u64>>(&CANONICAL, &hex("64 01*30 81 00 01*69"), KIND);
    assert_refused::<BTreeSet<String>>(&CANONICAL, &hex("02 03 61 61 62 03 61 61 61"), KIND);
    assert_refused::<BTreeSet<Bytes>>(&CANONICAL, &hex("02 02 05 02 02 05 01"), KIND);
    assert_refused::<HashMap<u8, u8>>(&CANONICAL, &hex("02 01 0a 01 0b"), KIND);
    assert_refused::<Node>(&CANONICAL, &hex("01 02 00 00"), KIND);
}

#[test]
fn invalid_bytes_are_located() {
    const KIND: ErrorKind = ErrorKind::Invalid;
    assert_refused::<(String, Vec<bool>)>(&DEFAULT, &hex("01 61 64 01*70 07 00*29"), KIND);
    assert_refused::<Vec<String>>(&DEFAULT, &hex("02 00 05 61 61 e2 82 61"), KIND);
    assert_refused::<u16>(&DEFAULT, &hex("80 80 04"), KIND);
    assert_refused::<(Node, [u8; 9])>(&DEFAULT, &hex("02 02 05 00*12"), KIND);
}

#[test]
fn max_alloc_holds() {
    const KIND: ErrorKind = ErrorKind::LimitExceeded;
    let (tight, bytes) = (DEFAULT.with_max_alloc(8), hex("64 61*100"));
    assert_refused::<String>(&tight, &bytes, KIND);
    assert_refused::<Vec<u8>>(&tight, &bytes, KIND);
    assert_refused::<Bytes>(&tight, &bytes, KIND);
    assert_refused::<BytesMut>(&tight, &bytes, KIND);
    assert_refused::<(String, Bytes)>(&tight, &hex("05 61*5 04 61*4"), KIND);
    assert_travels(&tight, &("a".repeat(4), Bytes::from(pattern(4))));
    assert_refused::<Vec<u64>>(&DEFAULT, &hex("ff*4 0f"), KIND);
}

#[test]
fn max_depth_holds() {
    assert_refused::<List>(&DEFAULT, &List::bytes(200), ErrorKind::LimitExceeded);
    assert_unwritable(&DEFAULT, &List::of(200), "max_depth");
    assert_travels(&DEFAULT.with_max_depth(200), &List::of(200));

    let tree = (0..5).fold(node(1, vec![], 1), |inner, _| node(1, vec![inner], 1));
    let shallow = DEFAULT.with_max_depth(4);
    assert_refused::<Node>(&shallow, &packline::encode(&tree).unwrap(), ErrorKind::LimitExceeded);
    assert_unwritable(&shallow, &tree, "max_depth");
}

#[test]
fn max_empty_elements_holds() {
    assert_refused::<Vec<()>>(&DEFAULT, &hex("80*8 10"), ErrorKind::LimitExceeded);
    let few = DEFAULT.with_max_empty_elements(3);
    assert_refused::<Vec<()>>(&few, &[4], ErrorKind::LimitExceeded);
    assert_unwritable(&few, &vec![(); 4], "max_empty_elements");
    assert_travels(&few, &vec![(); 3]);
}

#[test]
fn max_frame_len_holds() {
    let short = DEFAULT.with_max_frame_len(10);
    assert_travels(&short, &[7u8; 10]);
    for written in routes::write_framed(&short, &[7u8; 11]) {
        assert_limit(failure(written.outcome), "max_frame_len");
        assert_eq!(written.bytes, b"", "{}", written.route);
    }
    for (_, outcome) in routes::read_framed::<[u8; 11]>(&short, &[7; 11]) {
        assert_limit(failure(outcome), "max_frame_len");
    }
}

#[test]
fn a_cut_is_truncation_in_a_stream_and_invalid_in_a_whole_frame() {
    type Value = (u64, String, Vec<u32>, Node, f64);
    let value: Value = (1 << 40, "é".repeat(9), vec![1, 300], node(3, vec![], 2), 0.5);
    let bytes = packline::encode(&value).unwrap();
    for cut in 0..bytes.len() {
        for (route, outcome, _) in routes::read_unframed::<Value>(&DEFAULT, &bytes[..cut]) {
            let error = failure(outcome);
            assert_eq!(error.kind(), ErrorKind::Truncated, "{route}, cut at {cut}: {error}");
            assert!(error.offset().unwrap() <= cut, "{route}, cut at {cut}: {error}");
        }
        for (route, outcome) in routes::read_framed::<Value>(&DEFAULT, &bytes[..cut]) {
            assert_eq!(failure(outcome).kind(), ErrorKind::Invalid, "{route}, cut at {cut}");
        }
    }
}
