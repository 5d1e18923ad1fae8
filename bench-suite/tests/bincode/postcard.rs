//! The postcard dialect against postcard: the same bytes, and the same verdict on damaged ones.

use bench_suite::random::Random;
use packline::serde::postcard as ours;

use crate::model::{Value, damage, value};

const CASES: u64 = 3000;

/// Floats are compared by their bits.
fn fingerprint<E>(read: Result<(Value, impl AsRef<[u8]>), E>) -> Option<(Vec<u8>, usize)> {
    read.ok().map(|(value, rest)| (bincode1::serialize(&value).unwrap(), rest.as_ref().len()))
}

/// Calls each function that writes, and so also shows that the signatures are postcard's.
macro_rules! written {
    ($postcard:ident, $value:expr) => {{
        let size = $postcard::experimental::serialized_size($value).unwrap();
        let frame = $postcard::to_allocvec_cobs($value).unwrap();
        assert!($postcard::to_slice($value, &mut vec![0; size - 1]).is_err());
        assert!($postcard::to_slice_cobs($value, &mut vec![0; frame.len() - 1]).is_err());
        [
            $postcard::to_allocvec::<Value>($value).unwrap(),
            $postcard::to_stdvec($value).unwrap(),
            $postcard::to_slice($value, &mut vec![0; size]).unwrap().to_vec(),
            $postcard::to_extend($value, vec![9]).unwrap(),
            $postcard::to_io($value, vec![9]).unwrap(),
            $postcard::to_slice_cobs($value, &mut vec![0; frame.len()]).unwrap().to_vec(),
            $postcard::to_stdvec_cobs($value).unwrap(),
            frame,
        ]
    }};
}

macro_rules! read {
    ($postcard:ident, $bytes:expr, $frame:expr) => {{
        let buffer = &mut vec![0; $bytes.len()][..];
        let streamed = $postcard::from_io::<Value, _>((&$bytes[..], buffer));
        [
            fingerprint($postcard::take_from_bytes(&$bytes)),
            fingerprint($postcard::take_from_bytes_cobs(&mut $frame.clone())),
            fingerprint($postcard::from_bytes(&$bytes).map(|value| (value, []))),
            fingerprint($postcard::from_bytes_cobs(&mut $frame.clone()).map(|value| (value, []))),
            fingerprint(streamed.map(|(value, (reader, _))| (value, reader))),
        ]
    }};
}

#[test]
fn values_and_damaged_bytes() {
    let mut accepted = [0, 0];
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let value = value(random, 3);
        let expected = written!(postcard, &value);
        assert_eq!(written!(ours, &value), expected, "seed {seed}: {value:?}");
        let [mut bytes, .., mut frame] = expected;
        let whole = fingerprint::<()>(Ok((value, [])));
        assert!(read!(ours, bytes, frame).iter().all(|read| *read == whole), "seed {seed}");

        for input in [&mut bytes, &mut frame] {
            // A tail lets a damaged value run on.
            input.extend(random.some(0..20, |random| random.within(0..3) as u8));
            damage(random, input);
        }
        let expected = read!(postcard, bytes, frame);
        assert_eq!(read!(ours, bytes, frame), expected, "seed {seed}");
        (0..2).for_each(|way| accepted[way] += u64::from(expected[way].is_some()));
    }
    assert!(
        accepted.iter().all(|count| (CASES / 10..CASES * 9 / 10).contains(count)),
        "{accepted:?}"
    );
}

#[test]
fn a_char_is_a_string() {
    let value = ('A', 2u8, vec![9u8]);
    let bytes = postcard::to_allocvec(&value).unwrap();
    assert_eq!(ours::from_bytes::<(char, u8, Vec<u8>)>(&bytes).unwrap(), value);
    for text in ["", "ab", "語a", "abcde"] {
        let bytes = postcard::to_allocvec(text).unwrap();
        assert_eq!(ours::from_bytes::<char>(&bytes).unwrap_err().kind(), ours::ErrorKind::Invalid);
    }
}

#[test]
fn varints_with_needless_bytes() {
    for (len, last) in (0..20).flat_map(|len| [0, 1, 3, 4, 15, 16].map(|last| (len, last))) {
        let bytes = [vec![0x80; len], vec![last]].concat();
        macro_rules! agree {
            ($($type:ty),*) => {$(assert_eq!(
                ours::from_bytes::<$type>(&bytes).ok(),
                postcard::from_bytes::<$type>(&bytes).ok(),
                "{bytes:x?}",
            );)*};
        }
        agree!(u16, i32, u64, u128, String, std::ops::Bound<()>);
    }
}

#[test]
fn frames_that_end_at_a_full_block() {
    for len in (250..258).chain(504..512) {
        let data = vec![7u8; len];
        let mut frame = ours::to_allocvec_cobs(&data).unwrap();
        assert_eq!(frame, postcard::to_allocvec_cobs(&data).unwrap());
        assert_eq!(ours::from_bytes_cobs::<&[u8]>(&mut frame).unwrap(), data);
    }
}
