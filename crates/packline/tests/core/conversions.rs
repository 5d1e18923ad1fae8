//! `into`, `from` and `try_from`.

use std::collections::BTreeMap;

use packline::{Deserialize, ErrorKind, Serialize, decode, encode, max_size};

use crate::common::{assert_limit, assert_refused, assert_wire, failure};

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(packline::Describe))]
#[packline(into = "u16", try_from = "u16")]
enum Status {
    Ok = 200,
    Missing = 404,
}

impl From<Status> for u16 {
    fn from(status: Status) -> Self {
        status as u16
    }
}

impl TryFrom<u16> for Status {
    type Error = String;

    fn try_from(code: u16) -> Result<Self, String> {
        let known = [Self::Ok, Self::Missing].into_iter().find(|it| u16::from(it.clone()) == code);
        known.ok_or_else(|| format!("{code} is no status"))
    }
}

#[test]
fn the_bytes_and_the_size_are_those_of_the_wire_type() {
    assert_wire(vec![Status::Ok, Status::Missing], "02 c8 01 94 03");
    assert_eq!(max_size::<Status>(), Some(3));
    #[cfg(feature = "schema")]
    assert_eq!(packline::schema::Schema::of::<Status>(), packline::schema::Schema::of::<u16>());
}

#[test]
fn a_failed_conversion_has_its_offset_its_path_and_its_message() {
    #[derive(Deserialize, Debug)]
    #[packline(fixed)]
    struct Reply {
        id: u16,
        hops: Vec<Status>,
    }

    let error = assert_refused::<Reply>("01 00 02 c8 01 07", ErrorKind::Custom);
    assert_eq!(error.to_string(), "7 is no status at byte 5, in hops[1]");
}

#[test]
fn one_conversion_leaves_the_other_direction_to_the_fields() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(try_from = "&'a str")]
    struct Email<'a>(&'a str);

    impl<'a> TryFrom<&'a str> for Email<'a> {
        type Error = &'static str;

        fn try_from(text: &'a str) -> Result<Self, &'static str> {
            text.contains('@').then_some(Self(text)).ok_or("no @")
        }
    }

    let bytes = encode(&Email("a@b")).unwrap();
    assert_eq!(decode::<Email>(&bytes).unwrap(), Email("a@b"));
    assert_eq!(failure(decode::<Email>(b"\x01a")).to_string(), "no @ at byte 0");
}

#[test]
fn a_converted_type_may_be_generic_and_recursive() {
    #[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "schema", derive(packline::Describe))]
    #[packline(into = "Vec<(K, Trie<K>)>", from = "Vec<(K, Trie<K>)>")]
    struct Trie<K>(BTreeMap<K, Trie<K>>);

    impl<K> From<Trie<K>> for Vec<(K, Trie<K>)> {
        fn from(trie: Trie<K>) -> Self {
            trie.0.into_iter().collect()
        }
    }

    impl<K: Ord> From<Vec<(K, Trie<K>)>> for Trie<K> {
        fn from(entries: Vec<(K, Trie<K>)>) -> Self {
            Self(entries.into_iter().collect())
        }
    }

    assert_wire(Trie::from(vec![(7u8, Trie::from(vec![]))]), "01 07 00");
    assert_limit(failure(decode::<Trie<u8>>(&[1; 1000])), "max_depth");
    #[cfg(feature = "schema")]
    assert!(packline::schema::Schema::of::<Trie<u8>>().to_json().contains("Recursive"));
}
