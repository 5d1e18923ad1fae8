//! Canonical mode refuses each second spelling that the default mode takes.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

use packline::{Deserialize, DeserializeOwned, ErrorKind, Serialize, decode, encode};

use crate::common::model::Shape;
use crate::common::{CANONICAL, failure, hex, skip};

#[track_caller]
fn assert_second_spelling<T: Serialize + DeserializeOwned>(input: &str, canonical: &str) {
    let bytes = hex(input);
    assert_eq!(encode(&decode::<T>(&bytes).unwrap()).unwrap(), hex(canonical));
    let mut value = CANONICAL.decode::<T>(&hex(canonical)).unwrap();
    let with_spare = [bytes.clone(), vec![0; 80]].concat();
    for (how, error) in [
        ("decode", failure(CANONICAL.decode::<T>(&bytes))),
        ("with input to spare", failure(CANONICAL.decode::<T>(&with_spare))),
        ("in place", failure(CANONICAL.decode_in_place(&mut value, &bytes))),
        ("skip", failure(skip::<T>(&CANONICAL, &bytes))),
    ] {
        assert_eq!(error.kind(), ErrorKind::NonCanonical, "{how}: {error}");
    }
}

#[test]
fn padded_integers() {
    assert_second_spelling::<u16>("80 00", "00");
    assert_second_spelling::<i32>("81 80 80 80 00", "01");
    assert_second_spelling::<u64>("ac 82 00", "ac 02");
    assert_second_spelling::<u64>("81 80*7 00", "01");
    assert_second_spelling::<u64>("81 80*8 00", "01");
    assert_second_spelling::<u128>("81 80*17 00", "01");
    assert_second_spelling::<char>("e1 00", "61");
    assert_second_spelling::<Vec<u64>>("02 01 82 00", "02 01 02");
}

#[test]
fn padded_lengths_and_tags() {
    assert_second_spelling::<String>("81 00 61", "01 61");
    assert_second_spelling::<Vec<u8>>("80 00", "00");
    assert_second_spelling::<Shape>("80 00", "00");
}

#[test]
fn unsorted_keys() {
    assert_second_spelling::<BTreeMap<u16, u8>>("02 02 0a 01 0b", "02 01 0b 02 0a");
    assert_second_spelling::<HashMap<u16, u8>>("02 02 0a 01 0b", "02 01 0b 02 0a");
    assert_second_spelling::<HashSet<i8>>("02 02 01", "02 01 02");
    assert_second_spelling::<BinaryHeap<u16>>("02 02 01", "02 01 02");
    // In order as numbers, but not as bytes.
    assert_second_spelling::<BTreeSet<i8>>("02 ff 00", "02 00 ff");
}

#[test]
fn repeated_keys() {
    assert_second_spelling::<BTreeMap<u16, u8>>("02 01 0a 01 0b", "01 01 0b");
    assert_second_spelling::<HashSet<i8>>("02 01 01", "01 01");
}

#[test]
fn keys_that_differ_in_bytes_and_decode_equal() {
    #[derive(Serialize, Deserialize, Eq)]
    struct Caseless(u8);
    impl PartialEq for Caseless {
        fn eq(&self, other: &Self) -> bool {
            self.0.eq_ignore_ascii_case(&other.0)
        }
    }
    impl std::hash::Hash for Caseless {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            state.write_u8(self.0.to_ascii_lowercase());
        }
    }

    let bytes = hex("02 41 61");
    assert_eq!(decode::<HashSet<Caseless>>(&bytes).unwrap().len(), 1);
    let error = failure(CANONICAL.decode::<HashSet<Caseless>>(&bytes));
    assert_eq!(error.kind(), ErrorKind::NonCanonical);
}
