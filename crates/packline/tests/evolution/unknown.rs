//! Fields that a struct keeps without knowing them.

use packline::schema::{Unknown, UnknownVariant};
use packline::{Deserialize, ErrorKind, Serialize, decode_in_place, encode, max_size};

use crate::common::{assert_encodes, assert_fails, assert_wire, hex};
use crate::read;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct Proxy {
    #[packline(removed = 2)]
    a: u8,
    b: u8,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Default)]
#[packline(version = 3)]
struct Stored {
    #[packline(retired = 3)]
    old: String,
    #[packline(since = 2)]
    new: Vec<u8>,
    #[packline(skip)]
    seen: bool,
    #[packline(unknown)]
    rest: Unknown,
}

#[test]
fn it_is_empty_unless_the_payload_is_newer() {
    assert_wire(Proxy { a: 5, b: 6, rest: Unknown::new() }, "01 02 05 06");
    let older = read::<Stored>("01 01 00");
    assert_eq!((older.rest.is_empty(), older.rest.version()), (true, None));
    assert_encodes(&older, "03 02 00 00");
    assert_eq!(max_size::<Proxy>(), None);
}

#[test]
fn a_proxy_writes_the_slots_of_the_version_that_it_kept() {
    let mut proxy = read::<Proxy>("02 02 05 06");
    assert_eq!((proxy.a, proxy.b), (0, 5));
    assert_eq!((proxy.rest.version(), proxy.rest.as_bytes()), (Some(2), &[6][..]));
    assert_encodes(&proxy, "02 02 05 06");
    proxy.rest.clear();
    assert_encodes(&proxy, "01 02 00 05");
}

#[test]
fn a_newer_version_with_no_tail_is_kept_too() {
    assert_encodes(&read::<Proxy>("07 01 05"), "07 01 05");
}

#[test]
fn a_proxy_passes_on_an_announced_field() {
    #[derive(Serialize, Deserialize)]
    #[packline(version = 1)]
    struct Growing(#[packline(since = 2, inserted)] u8, u8, #[packline(unknown)] Unknown);

    assert_encodes(&read::<Growing>("02 03 05 06 07"), "02 03 05 06 07");
    assert_encodes(&read::<Growing>("01 01 06"), "01 01 06");
}

#[test]
fn an_edit_that_lengthens_the_body_keeps_the_tail() {
    let mut stored = read::<Stored>("04 03 00 00 ee");
    stored.new = vec![7; 200];
    assert_encodes(&stored, "04 cc 01 00 c8 01 07*200 ee");
}

#[test]
fn decoding_in_place_leaves_nothing_of_the_payload_before() {
    let payloads = ["04 05 00 01 07 ee ee", "01 02 01 61", "03 03 00 01 08", "05 02 00 00"];
    for first in payloads {
        for second in payloads {
            let mut value = Stored { seen: true, ..read(first) };
            decode_in_place(&mut value, &hex(second)).unwrap();
            assert_eq!(value, read(second), "{first}, then {second}");
        }
    }
}

#[test]
fn a_tail_from_an_older_type_is_not_written() {
    let rest = read::<Proxy>("03 02 05 06").rest;
    let error = encode(&Stored { rest, ..Stored::default() }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
}

#[test]
fn a_tail_is_not_written_by_a_struct_with_other_fields_than_its_reader() {
    #[derive(Serialize, Deserialize)]
    #[packline(version = 1)]
    struct First(String, #[packline(unknown)] Unknown);
    #[derive(Serialize)]
    #[packline(version = 2)]
    struct Retiring(#[packline(retired = 2)] String, #[packline(unknown)] Unknown);

    let newest = "04 04 00 01 07 ee";
    let repeats_a_field = Stored { rest: read::<First>(newest).1, ..Stored::default() };
    assert_fails(encode(&repeats_a_field), ErrorKind::Unsupported, "that version 1 read");
    let lacks_a_field = First(String::new(), read::<Stored>(newest).rest);
    assert_fails(encode(&lacks_a_field), ErrorKind::Unsupported, "that version 3 read");
    assert_encodes(&Retiring(String::new(), read::<First>(newest).1), newest);
}

#[test]
fn an_unknown_variant_is_not_written_by_an_enum_that_knows_its_tag() {
    #[derive(Deserialize)]
    #[packline(open)]
    enum Old {
        #[packline(other)]
        Other(UnknownVariant),
    }
    #[derive(Serialize)]
    #[packline(open)]
    #[expect(dead_code, reason = "only their tags matter")]
    enum New {
        Ping,
        Level(u8),
        #[packline(index = 300)]
        Far,
        #[packline(other)]
        Other(UnknownVariant),
    }

    let moved = |bytes| {
        let Old::Other(variant) = read(bytes);
        vec![New::Other(variant)]
    };
    let error = assert_fails(encode(&moved("01 01 09")), ErrorKind::Unsupported, "with tag 1");
    assert_eq!(error.path().to_string(), "[0]");
    assert_fails(packline::encoded_len(&moved("ac 02 00")), ErrorKind::Unsupported, "with tag 300");
    assert_encodes(&moved("02 01 09"), "01 02 01 09");
}
