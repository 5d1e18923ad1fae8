//! Byte order, integer encoding, limits, trailing bytes and seeds. Each program is compiled against
//! the real crate and against packline, and must observe the same.

use std::fmt;

use bench_suite::random::Random;
use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::model::{Value, value};

fn values() -> impl Iterator<Item = Value> {
    (0..400).map(|seed| value(&mut Random::new(seed), 3))
}

/// Appends a sequence to a vector that exists, and gives its new length.
struct Extend<'a>(&'a mut Vec<u32>);

impl<'de> DeserializeSeed<'de> for Extend<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Extend<'_> {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<usize, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
        }
        Ok(self.0.len())
    }
}

/// What a program saw. Errors are all alike, since their types differ.
#[derive(Default)]
struct Observed(Vec<String>);

impl Observed {
    fn see<T: fmt::Debug, E>(&mut self, outcome: Result<T, E>) {
        self.0.push(format!("{:?}", outcome.ok()));
    }

    #[track_caller]
    fn assert_same(&self, real: &Self) {
        assert_eq!(self.0.len(), real.0.len());
        for (index, (ours, real)) in self.0.iter().zip(&real.0).enumerate() {
            assert_eq!(ours, real, "observation {index}");
        }
        assert!(real.0.iter().any(|it| it == "None") && real.0.iter().any(|it| it != "None"));
    }
}

const RECORD: (u32, &str, [i16; 2]) = (70_000, "limit", [-1, 300]);
type Record = (u32, String, [i16; 2]);

macro_rules! bincode1_program {
    () => {
        use bincode::{DefaultOptions, Options};

        use super::*;

        fn wire_format() -> impl Options + Copy {
            DefaultOptions::new().with_big_endian().with_fixint_encoding().allow_trailing_bytes()
        }

        fn model(options: impl Options + Copy, seen: &mut Observed) {
            for value in values() {
                let bytes = options.serialize(&value).unwrap();
                seen.see(options.deserialize::<Value>(&bytes));
                seen.0.push(format!("{bytes:?}"));
            }
        }

        fn edges(mut options: impl Options + Copy, seen: &mut Observed) {
            let mut bytes = Options::serialize(&mut options, &RECORD).unwrap();
            bytes.push(9);
            seen.see(options.deserialize::<(u32, &str, [i16; 2])>(&bytes));
            seen.see(options.reject_trailing_bytes().deserialize::<Record>(&bytes));
            seen.see(options.with_native_endian().serialize(&RECORD));
            seen.see(options.with_little_endian().with_varint_encoding().serialize(&RECORD));
            for limit in 0..=bytes.len() as u64 {
                let (limited, mut written, mut reader) =
                    (options.with_limit(limit), vec![], &*bytes);
                seen.see(limited.serialize(&RECORD));
                seen.see(limited.serialized_size(&RECORD));
                seen.see(limited.with_no_limit().serialized_size(&RECORD));
                seen.see(limited.serialize_into(&mut written, &RECORD));
                seen.0.push(format!("{written:?}"));
                seen.see(limited.allow_trailing_bytes().deserialize::<Record>(&bytes));
                seen.see(limited.deserialize_from::<_, Record>(&mut reader).map(|it| (it, reader)));
            }

            let (bytes, mut all) = (options.serialize(&[1u32, 70_000][..]).unwrap(), vec![5]);
            seen.see(options.deserialize_seed(Extend(&mut all), &bytes));
            seen.see(options.deserialize_from_seed(Extend(&mut all), &bytes[..]));
            assert_eq!(all, [5, 1, 70_000, 1, 70_000]);
        }

        pub fn run() -> Observed {
            let mut seen = Observed::default();
            model(wire_format(), &mut seen);
            model(bincode::options().with_big_endian(), &mut seen);
            edges(wire_format(), &mut seen);
            edges(DefaultOptions::default(), &mut seen);
            seen
        }
    };
}

macro_rules! bincode2_program {
    () => {
        use config::{BigEndian, Config, Configuration, Fixint, Limit, legacy, standard};

        use super::*;

        const WIRE: Configuration<BigEndian, Fixint, Limit<{ 1 << 20 }>> =
            standard().with_big_endian().with_fixed_int_encoding().with_limit();

        fn model(config: impl Config, seen: &mut Observed) {
            for value in values() {
                let bytes = functions::encode_to_vec(&value, config).unwrap();
                seen.see(functions::decode_from_slice::<Value, _>(&bytes, config));
                seen.0.push(format!("{bytes:?}"));
            }
        }

        fn edges<C: Config>(config: C, seen: &mut Observed) {
            let mut bytes = Vec::new();
            seen.see(functions::encode_into_std_write(RECORD, &mut bytes, config));
            bytes.push(9);
            for len in 0..50 {
                let mut slice = vec![0xee; len];
                seen.see(
                    functions::encode_into_slice(RECORD, &mut slice, config).map(|it| (it, slice)),
                );
            }
            seen.see(functions::borrow_decode_from_slice::<(u32, &str), _>(&bytes, config));
            seen.see(functions::decode_from_slice::<Record, _>(&bytes, config));
            let mut reader = &bytes[..];
            seen.see(
                functions::decode_from_std_read(&mut reader, config).map(|it: Record| (it, reader)),
            );

            let (bytes, mut all) = (functions::encode_to_vec(vec![1u32], config).unwrap(), vec![5]);
            seen.see(functions::seed_decode_from_slice(Extend(&mut all), &bytes, config));
            assert_eq!(all, [5, 1]);
        }

        pub fn run() -> Observed {
            let mut seen = Observed::default();
            model(WIRE, &mut seen);
            model(WIRE.with_variable_int_encoding().with_no_limit(), &mut seen);
            edges(standard(), &mut seen);
            // The record takes 21 bytes.
            edges(legacy().with_limit::<21>(), &mut seen);
            edges(WIRE.with_little_endian().with_limit::<20>(), &mut seen);
            seen
        }
    };
}

mod real_1 {
    use ::bincode1 as bincode;
    bincode1_program!();
}

mod ours_1 {
    use packline::serde::bincode1 as bincode;
    bincode1_program!();
}

mod real_2 {
    use bincode::{config, serde as functions};
    bincode2_program!();
}

mod ours_2 {
    use packline::serde::bincode2::{self as functions, config};
    bincode2_program!();
}

#[test]
fn options_act_as_in_bincode_1() {
    ours_1::run().assert_same(&real_1::run());
}

#[test]
fn configurations_act_as_in_bincode_2() {
    ours_2::run().assert_same(&real_2::run());
}

/// docs/migrating.md says so.
#[test]
fn the_limit_counts_the_bytes_of_a_varint_where_bincode_2_counts_its_full_width() {
    use packline::serde::bincode2::{config::standard, decode_from_slice};

    let real = bincode::config::standard().with_limit::<3>();
    assert!(bincode::serde::decode_from_slice::<u64, _>(&[7], real).is_err());
    assert_eq!(decode_from_slice::<u64, _>(&[7], standard().with_limit::<3>()).unwrap(), (7, 1));
    let over = decode_from_slice::<u64, _>(&[0xfc, 0, 0, 1, 0], standard().with_limit::<3>());
    assert_eq!(over.unwrap_err().kind(), packline::ErrorKind::LimitExceeded);
}

#[test]
fn a_seed_reads_the_native_dialect_as_it_reads_postcard() {
    let bytes = postcard::to_stdvec(&vec![1u32, 70_000]).unwrap();
    let (mut ours, mut real) = (vec![5], vec![5]);
    Extend(&mut real).deserialize(&mut postcard::Deserializer::from_bytes(&bytes)).unwrap();
    assert_eq!(packline::serde::from_slice_seed(Extend(&mut ours), &bytes).unwrap(), 3);
    assert_eq!(ours, real);

    let longer = [&bytes[..], &[0]].concat();
    let error = packline::serde::from_slice_seed(Extend(&mut ours), &longer).unwrap_err();
    assert_eq!(error.kind(), packline::ErrorKind::TrailingBytes);
}
