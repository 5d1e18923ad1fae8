//! Each way that a header or a body can be wrong, and where the error points.

use packline::{Deserialize, ErrorKind};

use crate::common::assert_refused;

#[derive(Deserialize)]
#[packline(version = 2)]
struct Inner {
    on: bool,
    #[packline(since = 2)]
    name: String,
}

#[derive(Deserialize)]
#[packline(version = 1)]
struct Outer {
    items: Vec<Inner>,
    last: u8,
}

#[track_caller]
fn assert_invalid(input: &str, words: &str, path: &str, offset: usize) {
    let error = assert_refused::<Outer>(input, ErrorKind::Invalid);
    assert!(error.to_string().contains(words), "`{error}` should say `{words}`");
    assert_eq!((&*error.path().to_string(), error.offset()), (path, Some(offset)), "{error}");
}

#[test]
fn version_zero() {
    assert_invalid("00 02 00 07", "version 0", "", 0);
    assert_invalid("01 05 01 00 01 01 07", "version 0", "items[0]", 3);
}

#[test]
fn a_body_longer_than_its_fields() {
    assert_invalid("01 07 01 02 03 01 00 ee 07", "raising the version", "items[0]", 7);
    assert_invalid("01 06 01 01 02 01 00 07", "longer than the fields of version 1", "items[0]", 6);
}

#[test]
fn a_body_shorter_than_its_fields() {
    // Whatever follows the body, it is not the field.
    for next in ["00", "07", "ff"] {
        assert_invalid(&format!("01 05 01 02 01 01 {next}"), "shorter", "items[0].name", 6);
        assert_invalid(&format!("01 04 01 01 00 {next}"), "shorter", "items[0].on", 5);
    }
    assert_invalid("01 07 01 02 03 01 02 61 62", "shorter", "items[0].name", 6);
    // The inner body is the one at fault, also where both end together.
    assert_invalid("01 04 01 02 01 01", "shorter", "items[0].name", 6);
    assert_invalid("01 01 00", "shorter", "last", 3);
}

#[test]
fn a_newer_body_must_hold_the_known_fields_too() {
    assert_invalid("01 05 01 09 01 01 00", "shorter", "items[0].name", 6);
}

#[test]
fn a_body_that_overruns_its_parent() {
    assert_invalid("01 04 01 09 03 01 00 ee 07", "overruns", "items[0]", 4);
}

#[test]
fn a_bad_field_is_blamed_for_itself() {
    assert_invalid("01 05 01 01 01 07 07", "invalid bool", "items[0].on", 5);
    assert_invalid("01 07 01 02 03 01 01 ff 07", "UTF-8", "items[0].name", 6);
}

#[test]
fn a_cut_payload_is_never_taken_for_an_older_one() {
    for input in ["02", "02 02", "02 02 01", "03 03 01 00", "02 ff*4 0f 01 00"] {
        assert_refused::<Inner>(input, ErrorKind::Truncated);
    }
}

/// Asserts that each cut of `value` after its header of two bytes names the body of `name`.
#[track_caller]
fn assert_cut_is_named<T: packline::DeserializeOwned>(bytes: &[u8], name: &str) {
    for cut in 2..bytes.len() {
        let (missing, len, input) = (bytes.len() - cut, bytes.len() - 2, &bytes[..cut]);
        let expected = format!(
            "truncated input: {missing} of {len} byte(s) are missing from the body of `{name}` at byte 1"
        );
        let stream = std::io::BufReader::with_capacity(3, input);
        for outcome in [packline::decode::<T>(input), packline::decode_from::<T>(stream)] {
            crate::common::assert_fails(outcome, ErrorKind::Truncated, &expected);
        }
    }
}

#[test]
fn a_cut_body_is_named_with_what_it_lacks() {
    use packline::schema::{Unknown, UnknownVariant};

    #[derive(packline::Deserialize)]
    #[packline(version = 1)]
    struct User(u8, String, Inner);
    #[derive(packline::Deserialize)]
    #[packline(version = 1)]
    struct Proxy(u8, #[packline(unknown)] Unknown);
    #[derive(packline::Deserialize)]
    #[packline(open)]
    enum Event {
        Said(String),
        #[packline(other)]
        Other(UnknownVariant),
    }

    let newer = crate::common::hex("02 0b 07 04 61*4 01 01 01 ee ee");
    assert_cut_is_named::<User>(&newer, "User");
    assert_cut_is_named::<Proxy>(&newer, "Proxy");
    assert_cut_is_named::<Event>(b"\x00\x04\x03abc", "Event");
    assert_cut_is_named::<Event>(&newer, "Event");
}

#[test]
fn a_huge_length_or_version_does_not_wrap() {
    assert_refused::<Inner>("81 80*3 10 01 01", ErrorKind::Invalid);
    assert!(packline::decode::<Inner>(&crate::common::hex("03 ff*9 01 01 00")).is_err());
}
