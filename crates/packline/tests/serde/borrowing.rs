//! The check of types that borrow, whose readers are given constant text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::Path;

use packline::serde::{from_slice, to_vec};
use serde::{Deserialize, Deserializer, Serialize};
use uuid::Uuid;

use crate::counting::measure;
use crate::mismatch::{Entry, refusal};

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "&'a str")]
struct Address<'a>(&'a str);

impl<'a> TryFrom<&'a str> for Address<'a> {
    type Error = &'static str;

    fn try_from(text: &'a str) -> Result<Self, Self::Error> {
        if text.contains('@') { Ok(Self(text)) } else { Err("no address") }
    }
}

/// `part` is written, and does not hide a mismatch behind it.
#[track_caller]
fn assert_checked<'de, T: Serialize + Deserialize<'de>>(part: T) {
    let mut pair = (part, Entry::Before);
    to_vec(&pair).unwrap();
    for entry in [Entry::Refund(5), Entry::Charge(5)] {
        pair.1 = entry;
        assert_eq!(refusal(&pair).path(), "[1]");
    }
}

#[test]
fn a_mismatch_is_found_behind_what_is_borrowed() {
    #[derive(Serialize, Deserialize)]
    struct Mixed<'a> {
        id: Uuid,
        name: &'a str,
        url: url::Url,
        #[serde(borrow)]
        note: Cow<'a, str>,
        path: &'a Path,
    }
    let (text, data) = ("é".repeat(9000), vec![200u8; 2 << 20]);
    assert_checked(&text[..]);
    assert_checked(&data[..]);
    assert_checked(("", &data[..0], Some(&text[..2]), &data[..3]));
    assert_checked(vec![(&text[..4], vec![&data[..200]]); 3000]);
    assert_checked(vec![Address("me@example.com"); 2]);
    let (url, note) = ("https://example.com/x".parse().unwrap(), text[..8].into());
    assert_checked(Mixed { id: Uuid::max(), name: "Ann", url, note, path: Path::new("/tmp") });
}

#[test]
fn a_reader_may_parse_what_it_borrows() {
    fn parse<'de, D: Deserializer<'de>, T: std::str::FromStr>(input: D) -> Result<T, D::Error> {
        <&str>::deserialize(input)?.parse().map_err(|_| serde::de::Error::custom("unparsed"))
    }
    fn show<S: serde::Serializer>(value: &impl ToString, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(&value.to_string())
    }
    serde_types! {
        struct Parsed {
            #[serde(serialize_with = "show", deserialize_with = "parse")] port: u16,
            #[serde(serialize_with = "show", deserialize_with = "parse")] host: Ipv4Addr,
        }
        /// It refuses every stand-in.
        struct Flag {
            #[serde(rename(serialize = "ID"))] id: u8,
            #[serde(serialize_with = "show", deserialize_with = "parse")] on: bool,
        }
    }
    assert_checked(Parsed { port: 8080, host: Ipv4Addr::new(10, 0, 0, 7) });
    let flag = Flag { id: 3, on: true };
    assert_eq!(from_slice::<Flag>(&to_vec(&flag).unwrap()).unwrap(), flag);
}

#[test]
fn a_skip_beside_what_is_borrowed() {
    #[derive(Serialize, Deserialize)]
    struct Unwritten<'a> {
        #[serde(skip_serializing)]
        _secret: u8,
        name: &'a str,
    }
    #[derive(Serialize, Deserialize)]
    struct Unread<'a> {
        #[serde(skip_deserializing)]
        cached: u8,
        name: &'a str,
    }
    #[derive(Serialize, Deserialize)]
    struct Swapped<'a> {
        #[serde(skip_serializing)]
        _read: &'a str,
        #[serde(skip_deserializing)]
        written: &'a str,
    }
    for name in ["Ann", "\u{2}Bo"] {
        refusal(&Unwritten { _secret: 1, name });
        refusal(&Unread { cached: 4, name });
        refusal(&Swapped { _read: "", written: name });
    }
}

#[test]
fn borrowed_keys_stay_distinct() {
    serde_types! {
        struct Renamed { #[serde(rename(serialize = "ID"))] id: usize }
    }
    let names: Vec<_> = (0..2000).map(|index| format!("name {index}")).collect();
    let entries = names.iter().enumerate().map(|(id, name)| (&name[..], Renamed { id }));
    assert_checked(entries.collect::<HashMap<_, _>>());
}

#[test]
fn nothing_that_was_lent_stays_in_memory() {
    let text = String::from("secret@example.com");
    // The first check of a program wraps its panic hook.
    to_vec(&0u8).unwrap();
    let ((), usage) = measure(|| {
        to_vec(&(7i128, &text[..], text.as_bytes(), Address(&text))).unwrap();
        refusal(&(7i128, &text[..], Entry::Refund(5)));
    });
    assert_eq!(usage.live, 0);
}
