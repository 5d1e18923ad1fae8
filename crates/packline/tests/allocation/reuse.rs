//! The calls that promise not to allocate.

use std::collections::VecDeque;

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
