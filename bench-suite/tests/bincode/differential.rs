//! The same bytes for every value, and the same verdict on every damaged input.

use bench_suite::random::Random;
use bincode::config::{legacy, standard};
use bincode1::Options;
use packline::serde as ours;

use crate::model::{Value, damage, value};

const CASES: u64 = 3000;

/// A value and the bytes that it took.
type Read = (Value, usize);

struct Dialect {
    /// Each way to write a value.
    write: fn(&Value) -> [Vec<u8>; 3],
    size: fn(&Value) -> u64,
    /// From a slice and from a reader.
    read: fn(&[u8]) -> [packline::Result<Read>; 2],
}

macro_rules! dialect {
    ($module:ident) => {
        Dialect {
            write: |value| {
                let (mut appended, mut written) = (Vec::new(), Vec::new());
                ours::$module::serialize_append(value, &mut appended).unwrap();
                ours::$module::serialize_into(&mut written, value).unwrap();
                [ours::$module::serialize(value).unwrap(), appended, written]
            },
            size: |value| ours::$module::serialized_size(value).unwrap(),
            read: |bytes| {
                let mut reader = bytes;
                let streamed = ours::$module::deserialize_from(&mut reader);
                [ours::$module::deserialize_prefix(bytes), streamed.map(|value| (value, reader))]
                    .map(|read| read.map(|(value, rest)| (value, bytes.len() - rest.len())))
            },
        }
    };
}

struct Real {
    write: fn(&Value) -> Vec<u8>,
    read: fn(&[u8]) -> Option<Read>,
    /// Whether it reads an integer whose marker is wider than its type.
    takes_wide_markers: bool,
}

/// Without a limit the real crates abort on a false length. No input here comes near it.
const LIMIT: usize = 1 << 20;

fn read_with_bincode1(options: impl Options, bytes: &[u8]) -> Option<Read> {
    let mut reader = bytes;
    let value = options.with_limit(LIMIT as u64).deserialize_from(&mut reader).ok()?;
    Some((value, bytes.len() - reader.len()))
}

/// Floats are compared by their bits.
fn fingerprint((value, len): &Read) -> (Vec<u8>, usize) {
    (bincode1::serialize(value).unwrap(), *len)
}

fn assert_agreement(dialect: Dialect, real: Real) {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let value = value(random, 3);
        let mut bytes = (real.write)(&value);
        for written in (dialect.write)(&value) {
            assert_eq!(written, bytes, "seed {seed}: {value:?}");
        }
        assert_eq!((dialect.size)(&value), bytes.len() as u64, "seed {seed}");
        let expected = fingerprint(&(value, bytes.len()));
        for read in (dialect.read)(&bytes) {
            assert_eq!(fingerprint(&read.unwrap()), expected, "seed {seed}");
        }

        // A tail lets a damaged value run on.
        bytes.extend(random.some(0..90, |random| random.within(0..3) as u8));
        damage(random, &mut bytes);
        let expected = (real.read)(&bytes).as_ref().map(fingerprint);
        *if expected.is_some() { &mut accepted } else { &mut refused } += 1;
        for read in (dialect.read)(&bytes) {
            let is_wide = |error: &packline::Error| error.to_string().starts_with("invalid marker");
            if !(real.takes_wide_markers && read.as_ref().is_err_and(is_wide)) {
                assert_eq!(read.as_ref().ok().map(fingerprint), expected, "seed {seed}: {read:?}");
            }
        }
    }
    assert!(accepted.min(refused) > CASES / 10, "{accepted} accepted, {refused} refused");
}

#[test]
fn bincode1_is_the_functions_of_bincode_1() {
    let real = Real {
        write: |value| bincode1::serialize(value).unwrap(),
        read: |bytes| read_with_bincode1(bincode1::options().with_fixint_encoding(), bytes),
        takes_wide_markers: false,
    };
    assert_agreement(dialect!(bincode1), real);
}

#[test]
fn bincode1_is_legacy_of_bincode_2() {
    let real = Real {
        write: |value| bincode::serde::encode_to_vec(value, legacy()).unwrap(),
        read: |bytes| bincode::serde::decode_from_slice(bytes, legacy().with_limit::<LIMIT>()).ok(),
        takes_wide_markers: false,
    };
    assert_agreement(dialect!(bincode1), real);
}

#[test]
fn bincode2_is_standard_of_bincode_2() {
    let real = Real {
        write: |value| bincode::serde::encode_to_vec(value, standard()).unwrap(),
        read: |bytes| {
            bincode::serde::decode_from_slice(bytes, standard().with_limit::<LIMIT>()).ok()
        },
        takes_wide_markers: false,
    };
    assert_agreement(dialect!(bincode2), real);
}

#[test]
fn bincode2_is_the_default_options_of_bincode_1() {
    let real = Real {
        write: |value| bincode1::options().serialize(value).unwrap(),
        read: |bytes| read_with_bincode1(bincode1::options(), bytes),
        takes_wide_markers: true,
    };
    assert_agreement(dialect!(bincode2), real);
}

#[test]
fn a_marker_wider_than_its_type_is_refused_as_bincode_2_does() {
    let bytes = [0xfc, 1, 0, 0, 0];
    assert_eq!(bincode1::options().deserialize::<u16>(&bytes).unwrap(), 1);
    assert!(bincode::serde::decode_from_slice::<u16, _>(&bytes, standard()).is_err());
    assert!(ours::bincode2::deserialize::<u16>(&bytes).is_err());
}

#[test]
fn the_derive_of_bincode_2_is_read_by_borrowing() {
    #[derive(Debug, PartialEq, bincode::Encode, serde::Deserialize)]
    enum Message<'a> {
        Empty,
        Full { id: i64, text: &'a str, data: &'a [u8], pair: [u16; 2] },
    }
    let data = &[7; 70_000];
    let messages =
        vec![Message::Empty, Message::Full { id: -300, text: "é", data, pair: [1, 300] }];
    let bytes = bincode::encode_to_vec(&messages, standard()).unwrap();
    assert!(ours::bincode2::deserialize::<Vec<Message>>(&bytes).unwrap() == messages);
    let bytes = bincode::encode_to_vec(&messages, legacy()).unwrap();
    assert!(ours::bincode1::deserialize::<Vec<Message>>(&bytes).unwrap() == messages);
}
