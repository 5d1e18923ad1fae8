//! Canonical mode takes one byte string for each value.

use std::collections::BTreeMap;

use packline::{Deserialize, DeserializeOwned, ErrorKind, Serialize, decode};

use crate::common::{CANONICAL, assert_wire, failure, hex, skip};
use crate::history::{ItemV2, StatusV1};

/// Asserts that only canonical mode refuses `input`, and gives the error's path.
#[track_caller]
fn refused<T: DeserializeOwned>(input: &str) -> String {
    let bytes = hex(input);
    let mut value = decode::<T>(&bytes).unwrap();
    let error = failure(CANONICAL.decode::<T>(&bytes));
    assert_eq!(error.kind(), ErrorKind::NonCanonical, "{error}");
    assert_eq!(failure(skip::<T>(&CANONICAL, &bytes)).to_string(), error.to_string());
    let in_place = failure(CANONICAL.decode_in_place(&mut value, &bytes));
    assert_eq!(in_place.to_string(), error.to_string());
    error.path().to_string()
}

#[test]
fn other_versions_and_unknown_variants_are_refused() {
    assert_eq!(refused::<Vec<ItemV2>>("01 01 01 05"), "[0]");
    assert_eq!(refused::<Vec<ItemV2>>("01 03 02 05 00"), "[0]");
    assert_eq!(refused::<Vec<StatusV1>>("02 00 00 07 00"), "[1]");
}

#[test]
fn padded_headers_are_refused() {
    refused::<ItemV2>("82 00 02 05 00");
    refused::<ItemV2>("02 82 00 05 00");
    refused::<StatusV1>("00 80 00");
}

#[test]
fn a_retired_slot_must_hold_its_default() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Retired {
        #[packline(retired = 2, default = "ab")]
        text: String,
        #[packline(retired = 2)]
        ratio: f32,
    }
    fn ab() -> String {
        "ab".into()
    }

    assert_wire(Retired { text: ab(), ratio: 0.0 }, "02 07 02 61 62 00*4");
    for text in ["05 00", "06 01 61", "07 02 61 63", "08 03 61 62 63"] {
        assert_eq!(refused::<Retired>(&format!("02 {text} 00*4")), "text");
    }
    assert_eq!(refused::<Retired>("02 07 02 61 62 00 00 00 80"), "ratio");
}

#[test]
fn a_retired_default_may_hold_bodies_and_maps() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Text(String);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Retired(#[packline(retired = 2, default = "long")] (Text, BTreeMap<u8, Text>));
    fn long() -> (Text, BTreeMap<u8, Text>) {
        (Text("a".repeat(127)), [(1, Text("b".into()))].into())
    }

    assert_wire(Retired(long()), "02 89 01 01 80 01 7f 61*127 01 01 01 02 01 62");
    refused::<Retired>("02 89 01 01 80 01 7f 61*127 01 01 01 02 01 63");
    refused::<Retired>("02 87 01 01 7f 7e 61*126 01 01 01 02 01 62");
}
