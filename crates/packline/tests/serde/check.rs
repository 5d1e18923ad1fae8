//! `check` finds a type that cannot be read back, with no value at hand.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroU8;
use std::time::SystemTime;

use packline::ErrorKind;
use packline::serde::check;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::common::failure;

serde_types! {
    #[serde(untagged)]
    enum Untagged { Number(u8) }

    #[serde(tag = "type")]
    enum Internal { Item { id: u8 } }

    #[serde(tag = "type", content = "content")]
    enum Adjacent { Number(u8), Text(String) }

    struct Flat { #[serde(flatten)] rest: BTreeMap<String, u8> }

    /// Refuses the empty string.
    #[serde(try_from = "String")]
    struct Name(String);

    struct Holder<T> { name: Name, kinds: Vec<Kind<T>> }

    enum Kind<T> {
        Again(Box<Kind<T>>),
        Empty,
        Pair(u8, Name),
        Other { flag: bool },
        Full { flag: bool, values: BTreeMap<u8, Option<(NonZeroU8, T)>> },
    }

    struct Sparse { #[serde(skip_serializing_if = "Option::is_none")] note: Option<u8> }

    struct OneWay { #[serde(skip_deserializing)] cached: u8, id: u8 }

    enum Shifted {
        #[serde(skip)]
        #[expect(dead_code, reason = "only its position matters")]
        Hidden,
        First,
        Second,
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if name.is_empty() { Err("empty") } else { Ok(Self(name)) }
    }
}

#[test]
fn types_that_read_back_pass() {
    check::<Holder<(SystemTime, SocketAddr, Result<char, f64>)>>().unwrap();
    check::<([u128; 32], std::path::PathBuf, Kind<()>)>().unwrap();
}

#[test]
fn a_part_that_needs_a_description_is_named_wherever_it_is() {
    fn path<T: Serialize + DeserializeOwned>() -> String {
        let error = failure(check::<Holder<T>>());
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains("use an ordinary struct or enum"), "{error}");
        error.path().to_string()
    }
    let place = "kinds[0].Full.values.value[1]";
    assert_eq!([path::<Untagged>(), path::<Internal>(), path::<Value>()], [place; 3]);
    assert_eq!(path::<Adjacent>(), format!("{place}.type"));
    assert_eq!(path::<Flat>(), format!("{place}.key"));
}

#[test]
fn what_is_skipped_in_one_direction_is_found() {
    let error = failure(check::<Vec<Option<Sparse>>>());
    assert!(
        error.to_string().contains("skip_serializing_if") && error.path() == "[0].note",
        "{error}"
    );
    assert_eq!(failure(check::<Vec<OneWay>>()).path(), "[0].cached");
    assert!(failure(check::<Option<Shifted>>()).to_string().contains("`First`"));
}
