//! What it means for packline to agree with another format.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub trait Peer<T> {
    fn encode(value: &T) -> Vec<u8>;
    fn decode(bytes: &[u8]) -> T;
}

pub struct PackIo1;
pub struct PackIo2;
pub struct Postcard;

impl<T: pack_io::Serialize + pack_io::Deserialize> Peer<T> for PackIo1 {
    fn encode(value: &T) -> Vec<u8> {
        pack_io::encode(value).unwrap()
    }

    fn decode(bytes: &[u8]) -> T {
        pack_io::decode(bytes).unwrap()
    }
}

impl<T: pack_io2::Serialize + pack_io2::Deserialize> Peer<T> for PackIo2 {
    fn encode(value: &T) -> Vec<u8> {
        pack_io2::encode(value).unwrap()
    }

    fn decode(bytes: &[u8]) -> T {
        pack_io2::decode(bytes).unwrap()
    }
}

impl<T: serde::Serialize + serde::de::DeserializeOwned> Peer<T> for Postcard {
    fn encode(value: &T) -> Vec<u8> {
        postcard::to_allocvec(value).unwrap()
    }

    fn decode(bytes: &[u8]) -> T {
        let (value, rest) = postcard::take_from_bytes(bytes).unwrap();
        assert!(rest.is_empty(), "postcard leaves {} bytes", rest.len());
        value
    }
}

pub trait Value: packline::Serialize + for<'a> packline::Deserialize<'a> + PartialEq {}

impl<T: packline::Serialize + for<'a> packline::Deserialize<'a> + PartialEq> Value for T {}

/// Each side reads what the other wrote. Gives our bytes and theirs.
#[track_caller]
pub fn assert_interchange<P: Peer<T>, T: Value>(value: &T) -> (Vec<u8>, Vec<u8>) {
    let (ours, theirs) = (packline::encode(value).unwrap(), P::encode(value));
    let peer = std::any::type_name::<P>();
    assert!(packline::decode::<T>(&theirs).unwrap() == *value, "packline misreads {peer}");
    assert!(P::decode(&ours) == *value, "{peer} misreads packline");
    (ours, theirs)
}

/// Each side reads what the other wrote, and both wrote the same.
#[track_caller]
pub fn assert_agree<P: Peer<T>, T: Value>(value: &T) {
    let (ours, theirs) = assert_interchange::<P, T>(value);
    // A workload is too large to print whole.
    let at = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let from_there = |bytes: &[u8]| bytes[at..].iter().copied().take(16).collect::<Vec<_>>();
    let peer = std::any::type_name::<P>();
    assert_eq!(from_there(&ours), from_there(&theirs), "{peer} differs at byte {at}");
}

/// Runs `check` on a fixed sequence of values, and shrinks one that fails.
pub fn for_all<T: Debug>(values: impl Strategy<Value = T>, check: impl Fn(&T)) {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&values, |value| {
        check(&value);
        Ok(())
    });
    outcome.unwrap();
}

/// One test for each `name: strategy`, that every listed peer agrees on its values.
macro_rules! agreement_tests {
    ($peers:tt $($name:ident: $values:expr;)*) => {$(
        #[test]
        fn $name() {
            $crate::agreement::for_all($values, |value| assert_all_agree!($peers, value));
        }
    )*};
}

macro_rules! assert_all_agree {
    ([$($peer:ident),*], $value:expr) => {{
        let value = $value;
        $($crate::agreement::assert_agree::<$crate::agreement::$peer, _>(value);)*
    }};
}

/// Integers of every bit length, and the extremes. Uniform ones nearly all take the longest varint.
macro_rules! integers {
    ($type:ty) => {
        prop_oneof![
            8 => (any::<$type>(), 0..<$type>::BITS).prop_map(|(bits, shift)| bits >> shift),
            1 => (0..<$type>::BITS).prop_map(|shift| <$type>::MAX >> shift),
            1 => proptest::sample::select(vec![<$type>::MIN, <$type>::MAX]),
        ]
    };
}

/// ASCII and other text, on both sides of the lengths where the code paths change.
pub fn text() -> impl Strategy<Value = String> {
    prop_oneof!["[ -~]{0,20}", "[ -~]{0,200}", "(?s).{0,70}"]
}

/// One test for each workload but the maps and sets, whose modules and `Scale` must be in scope.
macro_rules! workload_tests {
    ($peers:tt) => {
        workload_tests! {
            $peers
            record: (record::generate(Scale::STANDARD), record::number(), record::string(Scale::STANDARD), record::blob(Scale::STANDARD));
            log: log::generate(Scale::STANDARD);
            text: text::generate(Scale::STANDARD);
            mesh: mesh::generate(Scale::STANDARD);
            save: save::generate(Scale::STANDARD);
            game: game::generate(Scale::STANDARD);
            integers: (others::mixed_u64s(Scale::STANDARD), others::small_integers(Scale::STANDARD));
            flags: others::flagged(Scale::STANDARD, 0.5);
        }
    };
    ($peers:tt $($name:ident: $value:expr;)+) => {$(
        #[test]
        fn $name() {
            assert_all_agree!($peers, &$value);
        }
    )+};
}
