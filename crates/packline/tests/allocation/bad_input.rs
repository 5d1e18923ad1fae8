//! Bad input neither leaks nor reserves memory that it has not paid for in bytes.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use packline::{Deserialize, DeserializeOwned, decode};
use proptest::prelude::*;

use crate::common::model::{Message, damaged_bytes};
use crate::common::{hex, seeded};
use crate::counting::measure;

/// The documented bound on reserved memory, plus room for the error and its path.
fn allowance(input: &[u8]) -> isize {
    ((64 << 10) + 32 * input.len() + (16 << 10)) as isize
}

#[track_caller]
fn assert_cheap_refusal<T: DeserializeOwned>(input: &str) {
    let bytes = hex(input);
    let (refused, usage) = measure(|| decode::<T>(&bytes).is_err());
    assert!(refused);
    assert_eq!(usage.live, 0, "leaked");
    assert!(usage.peak <= allowance(&bytes), "{usage:?} for {} bytes of input", bytes.len());
}

#[test]
fn four_billion_numbers_cost_next_to_nothing() {
    let bytes = hex("ff*4 0f");
    let (refused, usage) = measure(|| decode::<Vec<u64>>(&bytes).is_err());
    assert!(refused && usage.peak < 1024, "{usage:?}");
}

#[test]
fn a_false_count_below_max_alloc_reserves_little() {
    let million = "c0 84 3d 00*20";
    assert_cheap_refusal::<String>(million);
    assert_cheap_refusal::<Vec<f64>>(million);
    assert_cheap_refusal::<Vec<String>>(million);
    assert_cheap_refusal::<Vec<Box<u8>>>(million);
    assert_cheap_refusal::<VecDeque<u64>>(million);
    assert_cheap_refusal::<HashMap<u64, String>>(million);
    assert_cheap_refusal::<HashSet<u64>>(million);
    assert_cheap_refusal::<Box<[u8; 16 << 20]>>(million);
}

#[test]
fn large_elements_that_take_one_byte_are_not_reserved_on_trust() {
    assert_cheap_refusal::<Vec<Option<[u8; 4096]>>>("90 4e 02*10000");
}

#[test]
fn nested_claims_share_one_allowance() {
    #[derive(Deserialize)]
    struct Nest(Vec<Nest>);

    assert_cheap_refusal::<Nest>(&format!("{} ff*2000", "d0 0f ".repeat(100)));
}

#[test]
fn half_built_containers_are_dropped() {
    assert_cheap_refusal::<[String; 3]>("01 61 01 62 01 ff");
    assert_cheap_refusal::<Box<[String; 3]>>("01 61 01 62 01 ff");
    assert_cheap_refusal::<Rc<[String]>>("03 01 61 01 62 01 ff");
    assert_cheap_refusal::<Vec<(String, String)>>("02 01 61 01 62 01 63 01 ff");
    assert_cheap_refusal::<Vec<String>>("01 01 61 00");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn damaged_input_leaks_nothing_and_stays_in_bounds(bytes in damaged_bytes()) {
        let ((), owned) = measure(|| drop(decode::<Message>(&bytes)));
        let ((), in_place) =
            measure(|| drop(packline::decode_in_place(&mut Message::default(), &bytes)));
        for usage in [owned, in_place] {
            prop_assert_eq!(usage.live, 0);
            prop_assert!(usage.peak <= allowance(&bytes), "{:?}", usage);
        }
    }
}
