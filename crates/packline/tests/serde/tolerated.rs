//! Odd types that the check must let through, quietly and at no lasting cost.

use std::cell::Cell;
use std::collections::{BTreeSet, BinaryHeap, HashSet};
use std::sync::Mutex;

use packline::serde::{WriteOnly, to_vec};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::common::rerun;
use crate::mismatch::{Entry, refusal};

#[track_caller]
fn assert_written<T: Serialize + for<'de> Deserialize<'de>>(value: T) {
    assert_eq!(to_vec(&value).unwrap(), to_vec(&WriteOnly(&value)).unwrap());
}

#[test]
fn readers_that_change_or_complete_a_value() {
    fn sorted<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
        BTreeSet::deserialize(input).map(Vec::from_iter)
    }
    serde_types! {
        struct Sorted(#[serde(deserialize_with = "sorted")] Vec<u8>);
        struct Skipped { #[serde(skip)] cache: u8, #[serde(default, alias = "n")] name: String }
        #[serde(rename_all(serialize = "kebab-case", deserialize = "UPPERCASE"), deny_unknown_fields)]
        enum Renamed { FirstOne, SecondOne { inner_part: u8 }, #[serde(skip)] Last }
        #[serde(transparent)]
        struct Wrapped { inner: Renamed }
        struct Nothing;
    }
    assert_written(Sorted(vec![3, 1, 3]));
    assert_written(Skipped { cache: 9, name: "a".into() });
    assert_written([Renamed::FirstOne, Renamed::SecondOne { inner_part: 2 }]);
    assert_written(Some(Box::new(Wrapped { inner: Renamed::FirstOne })));
    assert_written((vec![Nothing; 5000], [0u8; 0], Some(()), Some(None::<u8>)));
    assert_written((HashSet::from([1u32, 900, 70_000]), BinaryHeap::from([1u8, 5, 3])));
    assert_written((Mutex::new(vec![f32::NAN]), std::time::UNIX_EPOCH, 1u8..=9));
    assert_written("[::1]:80".parse::<std::net::SocketAddr>().unwrap());
    assert!(to_vec(&Renamed::Last).is_err());
}

#[test]
fn a_reader_that_always_objects_is_given_up_on() {
    thread_local!(static READS: Cell<usize> = const { Cell::new(0) });
    #[derive(Serialize)]
    struct Handle(u8);

    impl<'de> Deserialize<'de> for Handle {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            READS.set(READS.get() + 1);
            Err(D::Error::custom("no registry is set up"))
        }
    }
    (0..100).for_each(|id| assert_written((Handle(id), Some(id))));
    assert_eq!(READS.get(), 8);

    #[derive(Serialize, Deserialize)]
    struct Renamed {
        #[serde(rename(serialize = "ID"))]
        id: u8,
        handle: Handle,
    }
    assert_written(Renamed { id: 1, handle: Handle(2) });
}

#[test]
fn a_value_that_its_reader_objects_to_does_not_vouch_for_the_next() {
    serde_types! {
        #[serde(try_from = "u8")]
        struct Even(u8);
    }
    impl TryFrom<u8> for Even {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number.is_multiple_of(2) { Ok(Self(number)) } else { Err("odd") }
        }
    }
    assert_written((Even(1), Entry::Refund(5)));
    refusal(&(Even(2), Entry::Refund(5)));
}

#[test]
fn a_writer_that_gives_its_data_once() {
    #[derive(Deserialize)]
    struct Drain(std::cell::RefCell<Vec<u8>>);

    impl Serialize for Drain {
        fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            output.collect_seq(self.0.take())
        }
    }
    assert_eq!(to_vec(&Drain(vec![7].into())).unwrap(), [1, 7]);
}

#[test]
fn a_panic_in_the_check_is_not_printed() {
    const NAME: &str = "tolerated::a_panic_in_the_check_is_not_printed";
    if std::env::var_os("PACKLINE_PANICS").is_none() {
        let output = rerun(NAME).env("PACKLINE_PANICS", "1").output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && printed.contains("the program's own"), "{printed}");
        assert_eq!(printed.matches("panicked").count(), 1, "{printed}");
        return;
    }
    fn all<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u32>, D::Error> {
        Vec::deserialize(input).inspect(|pixels| assert_eq!(pixels.len(), 9000))
    }
    fn never<'de, D: Deserializer<'de>>(_: D) -> Result<u8, D::Error> {
        unimplemented!()
    }
    serde_types! {
        struct Image(#[serde(deserialize_with = "all")] Vec<u32>);
        struct Stub(#[serde(deserialize_with = "never")] u8);
    }
    assert_written(Image(vec![7; 9000]));
    refusal(&(Image(vec![7; 9000]), Entry::Refund(5)));
    assert_written(Stub(1));
    assert!(std::panic::catch_unwind(|| panic!("the program's own")).is_err());
}
