//! What serde can ask and a compact format cannot do, and where bad bytes are reported.

use std::collections::BTreeMap;

use packline::ErrorKind;
use serde::ser::SerializeSeq;

use crate::common::{CANONICAL, failure};
use crate::dialects::{DIALECTS, Dialect};

serde_types! {
    struct Sparse {
        id: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<u8>,
    }

    struct Inner {
        id: u8,
    }

    struct Flat {
        #[serde(flatten)]
        inner: Inner,
    }

    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }

    #[serde(tag = "type")]
    enum Tagged {
        Item { id: u8 },
    }

    struct Order {
        name: String,
        items: Vec<Item>,
    }

    enum Item {
        Nothing,
        Wrapped { notes: BTreeMap<u16, (char, bool)> },
    }
}

fn order() -> Order {
    let notes = BTreeMap::from([(1, ('a', false)), (300, ('語', true))]);
    Order { name: "Ada".into(), items: vec![Item::Nothing, Item::Wrapped { notes }] }
}

#[track_caller]
fn assert_unsupported(error: packline::Error, words: [&str; 2]) {
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

#[test]
fn a_conditionally_skipped_field_is_refused() {
    let sparse = [Some(1), None].map(|note| Sparse { id: 7, note });
    let postcard = packline::serde::postcard::to_allocvec(&sparse);
    for written in DIALECTS.map(|dialect| dialect.write(&sparse)).into_iter().chain([postcard]) {
        let error = failure(written);
        assert_eq!(error.path(), "[1].note");
        assert_unsupported(error, ["skip_serializing_if", "remove it"]);
    }
}

#[test]
fn types_that_need_a_description_name_the_cause_and_the_way_out() {
    for dialect in DIALECTS {
        let flat = Flat { inner: Inner { id: 1 } };
        assert_unsupported(failure(dialect.write(&flat)), ["flatten", "ordinary"]);
        let map = dialect.bytes(BTreeMap::from([("id", 1u8)]));
        for (error, cause) in [
            (failure(dialect.read::<Flat>(&map)), "flatten"),
            (failure(dialect.read::<Untagged>(&dialect.bytes(Untagged::Number(1)))), "untagged"),
            (failure(dialect.read::<Tagged>(&dialect.bytes(Tagged::Item { id: 1 }))), "`tag`"),
            (failure(dialect.read::<serde_json::Value>(&map)), "serde_json::Value"),
        ] {
            assert!(error.to_string().contains("the type asks for them at byte "), "{error}");
            assert_unsupported(error, [cause, "use an ordinary struct or enum"]);
        }
    }
}

#[test]
fn a_bad_byte_has_its_offset_and_path() {
    for dialect in DIALECTS {
        let mut bytes = dialect.bytes(order());
        let last = bytes.len() - 1;
        bytes[last] = 7;
        for read in [Dialect::read_with::<Order>, Dialect::stream_with] {
            let error = failure(read(dialect, &bytes, &packline::Config::new()));
            assert_eq!((error.kind(), error.offset()), (ErrorKind::Invalid, Some(last)));
            assert_eq!(error.path().to_string(), "items[1].Wrapped.notes[1].value[1]");
        }
    }
}

#[test]
fn what_a_visitor_refuses_is_located_too() {
    for dialect in DIALECTS {
        let error = failure(dialect.read::<(u8, Item)>(&dialect.bytes((1u8, 9u32))));
        assert_eq!((error.kind(), error.offset()), (ErrorKind::Invalid, Some(1)), "{error}");
    }
}

#[test]
fn every_cut_is_truncated() {
    for dialect in DIALECTS {
        let bytes = dialect.bytes(order());
        for cut in 0..bytes.len() {
            for read in [Dialect::read_with::<Order>, Dialect::stream_with] {
                let error = failure(read(dialect, &bytes[..cut], &packline::Config::new()));
                assert_eq!(error.kind(), ErrorKind::Truncated, "{dialect:?} at {cut}: {error}");
                assert!(error.offset().is_some_and(|offset| offset <= cut), "{error}");
            }
        }
    }
}

#[test]
fn a_sequence_must_keep_to_the_length_it_announced() {
    struct Short;
    impl serde::Serialize for Short {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut items = serializer.serialize_seq(Some(2))?;
            items.serialize_element(&1u8)?;
            items.end()
        }
    }
    for dialect in DIALECTS {
        assert_unsupported(failure(dialect.write(&Short)), ["announced 2", "gave 1"]);
    }
}

#[test]
fn canonical_mode_refuses_serde() {
    for dialect in DIALECTS {
        let error = failure(dialect.read_with::<u8>(&[1], &CANONICAL));
        assert_eq!(error.kind(), ErrorKind::NonCanonical);
    }
}
