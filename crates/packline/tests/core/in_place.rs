//! `decode_in_place` where the old value could show through.

use std::rc::Rc;
use std::sync::Arc;

use packline::{Deserialize, Serialize, decode_in_place};

use crate::common::hex;

#[test]
fn other_owners_of_a_shared_pointer_see_no_change() {
    let original = (Rc::new(1u8), Arc::new(String::from("a")));
    let mut value = original.clone();
    decode_in_place(&mut value, &hex("02 01 62")).unwrap();
    assert_eq!((*value.0, value.1.as_str()), (2, "b"));
    assert_eq!((*original.0, original.1.as_str()), (1, "a"));
}

#[test]
fn a_skipped_field_of_the_same_variant_is_reset() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Entry {
        Loaded(u8, #[packline(skip)] u8),
    }

    let mut entries = vec![Entry::Loaded(1, 9)];
    decode_in_place(&mut entries, &hex("01 00 02")).unwrap();
    assert_eq!(entries, [Entry::Loaded(2, 0)]);
}

#[test]
fn a_string_is_still_text_after_bad_input() {
    let mut text = String::from("héllo");
    assert!(decode_in_place(&mut text, &hex("03 61 61 ff")).is_err());
    assert!(std::str::from_utf8(text.as_bytes()).is_ok());
}

#[test]
fn a_type_with_drop_decodes_in_place() {
    #[derive(Serialize, Deserialize)]
    struct Secret(String);
    impl Drop for Secret {
        fn drop(&mut self) {
            self.0.clear();
        }
    }

    let mut secret = Secret("old".into());
    decode_in_place(&mut secret, &hex("01 61")).unwrap();
    assert_eq!(secret.0, "a");
}

/// Equal to any other with the same first byte.
#[derive(Debug, Clone, Copy, packline::Serialize, packline::Deserialize)]
struct Loose(u8, u8);

impl PartialEq for Loose {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Loose {}

impl std::hash::Hash for Loose {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl PartialOrd for Loose {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Loose {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

#[track_caller]
fn assert_as_decoded<M: packline::Serialize + packline::DeserializeOwned>(old: &[u8], new: &[u8]) {
    let mut map = packline::decode::<M>(old).unwrap();
    packline::decode_in_place(&mut map, new).unwrap();
    let expected = packline::decode::<M>(new).unwrap();
    assert_eq!(packline::encode(&map).unwrap(), packline::encode(&expected).unwrap());
}

proptest::proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn a_map_over_another_has_the_keys_and_values_of_a_new_one(
        maps in proptest::array::uniform2(proptest::collection::vec((0..8u8, 0..3u8, "[a-c]{0,3}"), 0..9)),
    ) {
        let [old, new] = maps.map(|entries| packline::encode(&entries).unwrap());
        assert_as_decoded::<std::collections::HashMap<Loose, String>>(&old, &new);
        assert_as_decoded::<std::collections::BTreeMap<Loose, String>>(&old, &new);
        #[cfg(feature = "indexmap")]
        assert_as_decoded::<indexmap::IndexMap<Loose, String, std::hash::RandomState>>(&old, &new);
    }
}
