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
