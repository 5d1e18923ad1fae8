//! What each attribute of a versioned struct writes and reads.

use std::borrow::Cow;

use packline::{Deserialize, ErrorKind, Serialize, decode_in_place, max_size, peek_version};

use crate::common::{assert_encodes, assert_wire, hex};
use crate::read;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct Old {
    a: u8,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 3)]
struct New {
    a: u8,
    #[packline(since = 2)]
    b: u16,
    #[packline(since = 3, default = "nine")]
    c: u8,
}

fn nine() -> u8 {
    9
}

#[test]
fn the_bytes_are_a_version_a_length_and_the_fields() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 4294967295)]
    struct Unit;
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 300, fixed)]
    #[repr(C, packed)]
    #[derive(Clone, Copy)]
    struct Packed(u8, #[packline(since = 200)] u16);

    assert_wire(Old { a: 5 }, "01 01 05");
    assert_wire(New { a: 5, b: 300, c: 1 }, "03 04 05 ac 02 01");
    assert_wire(vec![Old { a: 5 }, Old { a: 6 }], "02 01 01 05 01 01 06");
    assert_wire(Unit, "ff*4 0f 00");
    assert_wire(Packed(1, 2), "ac 02 03 01 02 00");
    assert_eq!((max_size::<Old>(), max_size::<New>()), (Some(3), Some(7)));
}

#[test]
fn an_appended_field_is_defaulted_or_skipped_and_what_follows_is_intact() {
    assert_eq!(read::<(New, u8)>("01 01 05 2a"), (New { a: 5, b: 0, c: 9 }, 42));
    assert_eq!(read::<(New, u8)>("02 02 05 06 2a"), (New { a: 5, b: 6, c: 9 }, 42));
    assert_eq!(read::<(Old, u8)>("03 04 05 ac 02 01 2a"), (Old { a: 5 }, 42));
}

#[test]
fn a_retired_field_keeps_its_slot_until_it_is_removed() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Retired(#[packline(retired = 2, default = "nine")] u8, u8);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 3)]
    struct Removed(#[packline(retired = 2, removed = 3, default = "nine")] u8, u8);

    assert_encodes(&Retired(5, 6), "02 02 09 06");
    assert_eq!(read::<Old>("02 02 09 06"), Old { a: 9 });
    assert_eq!(read::<Retired>("01 02 05 06"), Retired(5, 6));
    assert_eq!(read::<Retired>("02 02 05 06"), Retired(9, 6));

    assert_encodes(&Removed(5, 6), "03 01 06");
    assert_eq!(read::<Removed>("01 02 05 06"), Removed(5, 6));
    assert_eq!(read::<Removed>("02 02 05 06"), Removed(9, 6));
    assert_eq!(read::<Removed>("03 01 06"), Removed(9, 6));
}

#[test]
fn a_shift_can_be_announced_a_version_ahead() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Shrinking(#[packline(removed = 2)] u8, u8);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Growing(#[packline(since = 2, inserted)] u8, u8);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Grown(#[packline(since = 2, inserted)] u8, u8);

    assert_wire(Shrinking(5, 6), "01 02 05 06");
    assert_eq!(read::<Shrinking>("02 01 06"), Shrinking(0, 6));
    assert_encodes(&Growing(5, 6), "01 01 06");
    assert_wire(Grown(5, 6), "02 02 05 06");
    assert_eq!(read::<Growing>("02 02 05 06"), Growing(5, 6));
    assert_eq!(read::<Grown>("01 01 06"), Grown(0, 6));
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 3, upgrade = "Self::upgrade")]
struct Price {
    euros: u8,
    #[packline(since = 3)]
    cents: u32,
    #[packline(skip)]
    upgraded_from: Vec<u32>,
}

impl Price {
    fn upgrade(&mut self, version: u32) {
        self.cents = u32::from(self.euros) * 100;
        self.upgraded_from.push(version);
    }
}

#[test]
fn upgrade_runs_once_for_each_older_payload_at_any_depth() {
    let price = |cents, from: &[u32]| {
        Some(Box::new(Price { euros: 5, cents, upgraded_from: from.to_vec() }))
    };
    let input = "04  01 01 01 05  01 02 01 05  01 03 02 05 07  01 04 03 05 08 ee";
    let expected = vec![price(500, &[1]), price(500, &[2]), price(7, &[]), price(8, &[])];
    let mut prices: Vec<Option<Box<Price>>> = read(input);
    assert_eq!(prices, expected);
    prices.rotate_left(1);
    decode_in_place(&mut prices, &hex(input)).unwrap();
    assert_eq!(prices, expected);
}

#[test]
fn borrowing_types_evolve() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 3)]
    struct View<'a> {
        #[packline(retired = 3, borrow)]
        note: Cow<'a, str>,
        #[packline(since = 2)]
        body: &'a [u8],
    }

    let bytes = hex("02 04 01 61 01 07");
    let view: View = packline::decode_view(&bytes).unwrap();
    assert!(matches!(view.note, Cow::Borrowed("a")));
    assert!(std::ptr::eq(view.body, &bytes[5..]));
    assert_encodes(&view, "03 03 00 01 07");
    let oldest = packline::decode_view::<View>(&[1, 2, 1, 0x61]).unwrap();
    assert_eq!(oldest, View { note: "a".into(), body: &[] });
}

#[test]
fn generic_fixed_and_with_fields_evolve() {
    mod big_endian {
        use packline::{Decoder, Encoder, Result, Sink, Source};

        pub fn serialize<S: Sink>(value: &u16, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.write(&value.to_be_bytes())
        }

        pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u16> {
            decoder.read().map(u16::from_be_bytes)
        }
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Mixed<T, U>(
        #[packline(retired = 2)] T,
        #[packline(retired = 2, with = "big_endian")] u16,
        #[packline(retired = 2, fixed)] u16,
        #[packline(since = 2)] U,
    );

    assert_wire(Mixed(false, 0, 0, 'a'), "02 06 00 00 00 00 00 61");
    assert_eq!(read::<Mixed<bool, char>>("01 05 01 00 02 03 00"), Mixed(true, 2, 3, '\0'));
}

#[test]
fn peek_version_reads_only_the_version() {
    assert_eq!(peek_version(&hex("ac 02")).unwrap(), 300);
    assert_eq!(peek_version(&hex("03 04 05 ac 02 01")).unwrap(), 3);
    for (input, kind) in [
        ("", ErrorKind::Truncated),
        ("80", ErrorKind::Truncated),
        ("00 00", ErrorKind::Invalid),
        ("81 80*3 10", ErrorKind::Invalid),
    ] {
        assert_eq!(peek_version(&hex(input)).unwrap_err().kind(), kind, "{input}");
    }
}
