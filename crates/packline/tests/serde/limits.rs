//! Input that aborts a program under bincode's defaults.

use std::collections::HashMap;
use std::fmt;

use packline::{Config, ErrorKind};
use serde::de::{DeserializeOwned, SeqAccess, Visitor};

use crate::common::{assert_limit, failure, on_stack};
use crate::counting::measure;
use crate::dialects::{DIALECTS, Dialect};

serde_types! {
    struct List(Option<Box<List>>);
    struct Tree(Vec<Tree>);
    enum Chain { End, Link(Box<Chain>) }
    struct Endless(Box<Endless>);
    struct Heavy([[u64; 32]; 16], Option<Box<Heavy>>);
    struct Huge([[[u64; 32]; 32]; 8], Option<Box<Huge>>);
    struct Blob(#[serde(with = "packline::serde::bytes")] Vec<u8>);
}

/// The errors from a slice and from a stream.
fn refusals<T: DeserializeOwned>(
    dialect: Dialect,
    bytes: &[u8],
    config: &Config,
) -> [packline::Error; 2] {
    [Dialect::read_with::<T>, Dialect::stream_with]
        .map(|read| failure(read(dialect, bytes, config)))
}

#[test]
fn a_lying_length_reserves_next_to_nothing() {
    fn check<T: DeserializeOwned>() {
        for dialect in DIALECTS {
            for len in [3_000u64, 1 << 29, u32::MAX.into(), 1 << 60, u64::MAX] {
                let bytes = dialect.bytes(len);
                let (errors, usage) = measure(|| refusals::<T>(dialect, &bytes, &Config::new()));
                assert!(usage.peak < 256 << 10, "{dialect:?}, {len}: {usage:?}");
                for error in errors {
                    use ErrorKind::{Invalid, LimitExceeded, Truncated};
                    assert!(matches!(error.kind(), Truncated | LimitExceeded | Invalid), "{error}");
                }
                let (_, usage) = measure(|| failure(dialect.read::<T>(&bytes)));
                assert!(usage.peak < 1 << 10, "{dialect:?}, {len} in a slice: {usage:?}");
            }
        }
    }
    check::<Vec<u64>>();
    check::<Vec<String>>();
    check::<String>();
    check::<Blob>();
    check::<HashMap<u32, String>>();
}

#[test]
fn nested_lying_lengths_share_one_allowance() {
    for dialect in DIALECTS {
        let bytes = [dialect.bytes(3_000u64).repeat(100), vec![0xff; 3_000]].concat();
        let (_, usage) = measure(|| refusals::<Tree>(dialect, &bytes, &Config::new()));
        assert!(usage.peak < 400 << 10, "{dialect:?}: {usage:?}");
    }
}

#[test]
fn a_size_hint_is_the_count_or_nothing() {
    struct Hint(Option<usize>);
    impl<'de> Visitor<'de> for Hint {
        type Value = Self;
        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("bytes")
        }
        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
            let hint = items.size_hint();
            while items.next_element::<u8>()?.is_some() {}
            Ok(Self(hint))
        }
    }
    impl<'de> serde::Deserialize<'de> for Hint {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Self(None))
        }
    }
    for dialect in DIALECTS {
        let bytes = dialect.bytes(vec![0u8; 50_000]);
        assert_eq!(dialect.read::<Hint>(&bytes).unwrap().0, Some(50_000));
        let streamed = dialect.stream_with::<Hint>(&bytes, &Config::new()).unwrap().0;
        assert!(streamed.is_none_or(|hint| hint == 50_000), "{streamed:?}");
    }
}

#[test]
fn max_alloc_covers_text_bytes_and_elements() {
    let (tight, enough) = (Config::new().with_max_alloc(99), Config::new().with_max_alloc(100));
    for dialect in DIALECTS {
        let bytes = dialect.bytes("x".repeat(100));
        for refuse in [refusals::<String>, refusals::<Blob>, refusals::<Vec<u8>>] {
            for error in refuse(dialect, &bytes, &tight) {
                assert_limit(error, "max_alloc");
            }
        }
        assert_eq!(dialect.read_with::<Vec<u8>>(&bytes, &enough).unwrap(), [b'x'; 100]);
    }
}

#[test]
fn elements_without_bytes_are_counted() {
    let config = Config::new().with_max_empty_elements(10);
    for dialect in DIALECTS {
        assert_eq!(dialect.read_with::<Vec<()>>(&dialect.bytes(10u64), &config).unwrap().len(), 10);
        assert_limit(failure(dialect.write_with(&vec![(); 11], &config)), "max_empty_elements");
        for error in refusals::<Vec<()>>(dialect, &dialect.bytes(1u64 << 31), &config) {
            assert_limit(error, "max_empty_elements");
        }
    }
}

#[test]
fn max_depth_holds_both_ways_until_it_is_raised() {
    fn check<T: serde::Serialize + DeserializeOwned + PartialEq>(end: fn() -> T, wrap: fn(T) -> T) {
        let nest = |depth| (0..depth).fold(end(), |inner, _| wrap(inner));
        let raised = Config::new().with_max_depth(256);
        for dialect in DIALECTS {
            assert!(dialect.read::<T>(&dialect.bytes(nest(127))).unwrap() == nest(127));
            assert_limit(failure(dialect.write(&nest(200))), "max_depth");
            let bytes = dialect.write_with(&nest(200), &raised).unwrap();
            assert_limit(failure(dialect.read::<T>(&bytes)), "max_depth");
            assert!(dialect.read_with::<T>(&bytes, &raised).unwrap() == nest(200));
        }
    }
    on_stack(4, || {
        check(|| List(None), |inner| List(Some(Box::new(inner))));
        check(|| Tree(Vec::new()), |inner| Tree(vec![inner]));
        check(|| Chain::End, |inner| Chain::Link(Box::new(inner)));
    });
}

#[test]
fn deep_input_never_exhausts_a_small_stack() {
    on_stack(2, || {
        for dialect in DIALECTS {
            let (config, ones) = (&Config::new(), vec![1; 1 << 20]);
            let errors = [
                refusals::<List>(dialect, &ones, config),
                refusals::<Tree>(dialect, &dialect.bytes(1u64).repeat(100_000), config),
                refusals::<Chain>(dialect, &dialect.bytes(1u32).repeat(100_000), config),
                refusals::<Endless>(dialect, &[], config),
                refusals::<Heavy>(dialect, &ones, config),
            ];
            errors.into_iter().flatten().for_each(|error| assert_limit(error, "max_depth"));
        }
    });
}

#[test]
fn deep_values_of_a_64_kib_type_never_exhaust_a_small_stack() {
    on_stack(2, || {
        let ones = vec![1; 4 << 20];
        assert_limit(failure(Dialect::Bincode1.read::<Box<Huge>>(&ones)), "max_depth");
        let one_level = [&ones[..64 << 10], &[0]].concat();
        assert!(Dialect::Bincode1.read::<Box<Huge>>(&one_level).unwrap().1.is_none());
    });
}

#[test]
fn every_way_to_write_keeps_to_its_config() {
    use packline::serde::bincode2::{
        serialize_append_with, serialize_into_with, serialized_size_with,
    };

    let (nested, shallow) = (vec![vec![1u8]], Config::new().with_max_depth(1));
    assert_limit(failure(serialize_append_with(&nested, &mut Vec::new(), &shallow)), "max_depth");
    assert_limit(failure(serialize_into_with(Vec::new(), &nested, &shallow)), "max_depth");
    assert_limit(failure(serialized_size_with(&nested, &shallow)), "max_depth");
}
