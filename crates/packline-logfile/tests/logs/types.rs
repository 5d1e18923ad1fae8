//! Which types a log lets in.

use crate::support::*;
use packline::logfile::{Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, DeserializeOwned, ErrorKind, Serialize};
use std::collections::BTreeSet;
use std::fs;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
struct Person {
    id: u64,
    email: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
struct Invoice {
    cents: u64,
    iban: String,
}

#[derive(Serialize, Deserialize, Describe)]
struct Customer {
    id: u64,
    mail: String,
}

#[derive(Serialize, Deserialize, Describe)]
struct Wrapper {
    person: Person,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
enum Light {
    Red,
    Green,
}

#[derive(Serialize, Deserialize, Describe)]
enum MoreLight {
    Red,
    Green,
    Amber,
}

#[derive(Serialize, Deserialize, Describe)]
enum Answer {
    No,
    Yes,
}

/// Whether a reader and a writer of `B` open a log of `A`. Neither may change it.
fn opens<A: Describe + Serialize, B: Describe + Serialize + DeserializeOwned>() -> [bool; 2] {
    let (path, _directory) = scratch();
    drop(Writer::<A>::open(&path).unwrap());
    let before = fs::read(&path).unwrap();
    let opened = [Reader::<B>::open(&path).is_ok(), Writer::<B>::open(&path).is_ok()];
    assert_eq!(fs::read(&path).unwrap(), before);
    opened
}

#[test]
fn a_type_that_shares_no_name_with_the_stored_one_is_refused() {
    assert_eq!(opens::<Person, Invoice>(), [false; 2]);
    assert_eq!(opens::<Light, Answer>(), [false; 2]);
    assert_eq!(opens::<Vec<Person>, Vec<Invoice>>(), [false; 2]);
    assert_eq!(opens::<(u8, Option<Person>), (u8, Option<Invoice>)>(), [false; 2]);
    assert_eq!(opens::<Person, Customer>(), [true; 2]);
    assert_eq!(opens::<Person, Wrapper>(), [true; 2]);
    assert_eq!(opens::<Person, (u64, String)>(), [true; 2]);
}

#[test]
fn the_option_that_the_error_names_accepts_a_rename() {
    let ((path, _directory), options) = (scratch(), Options::new().with_rename(true));
    Writer::open(&path).unwrap().append(&Person { id: 1, email: "a".into() }).unwrap();
    for error in
        [Reader::<Invoice>::open(&path).unwrap_err(), Writer::<Invoice>::open(&path).unwrap_err()]
    {
        let text = error.to_string();
        assert!(text.contains(r#""Person" shares no name with "Invoice""#), "{text}");
        assert!(text.contains("Options::with_rename") && error.kind() == ErrorKind::Invalid);
    }
    let invoices = [1, 2].map(|cents| Invoice { cents, iban: "a".into() });
    Writer::open_with(&path, &options).unwrap().append(&invoices[1]).unwrap();
    for log in [Reader::open_with(&path, options), Reader::open_columns_with(&path, options)] {
        assert_eq!(log.unwrap().collect::<Result<Vec<Invoice>, _>>().unwrap(), invoices);
    }
    let without = Reader::<Invoice>::open(&path).unwrap().map(Result::ok);
    assert_eq!(Vec::from_iter(without), [None, Some(invoices[1].clone())]);
    assert!(Reader::<(u8, u8, u8)>::open_with(&path, options).is_err());
}

#[test]
fn a_narrower_reader_gets_the_values_that_fit() {
    let value = |number: u64| if number % 1000 == 7 { 1 << 32 | number } else { number };
    for open in [Writer::<u64>::open, Writer::<u64>::open_columns] {
        let (path, _directory) = scratch();
        let mut log = open(path.clone()).unwrap();
        (0..5000).for_each(|number| _ = log.append(&value(number)).unwrap());
        drop(log);
        for log in [Reader::<u32>::open(&path), Reader::open_columns(&path)] {
            let expected = (0..5000).map(|number| u32::try_from(value(number)).ok());
            assert!(log.unwrap().map(Result::ok).eq(expected));
        }
    }
}

#[test]
fn a_reader_may_lack_values_but_never_misreads_one() {
    assert_eq!(opens::<u64, u32>(), [true, false]);
    assert_eq!(opens::<Vec<i64>, Vec<i16>>(), [true, false]);
    assert_eq!(opens::<Vec<u8>, String>(), [true, false]);
    assert_eq!(opens::<MoreLight, Light>(), [true, false]);
    assert_eq!(opens::<u64, i64>(), [false; 2]);
    assert_eq!(opens::<u16, u8>(), [false; 2]);
    assert_eq!(opens::<Vec<u32>, BTreeSet<u32>>(), [false; 2]);
}

#[test]
fn a_wider_writer_that_adds_nothing_locks_nobody_out() {
    let (path, _directory) = scratch();
    Writer::open(&path).unwrap().append(&7u32).unwrap();
    let before = fs::read(&path).unwrap();
    Writer::<u64>::open(&path).unwrap().sync().unwrap();
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(Writer::open(&path).unwrap().append(&8u32).unwrap(), 1);
}
