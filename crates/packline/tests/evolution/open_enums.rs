//! Enums whose variants carry a length.

use packline::schema::UnknownVariant;
use packline::{Deserialize, ErrorKind, Serialize, decode_in_place, max_size};

use crate::common::{assert_encodes, assert_refused, assert_wire, hex};
use crate::read;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
enum Event {
    Ping,
    #[packline(other)]
    Other(UnknownVariant),
    Text(String),
    #[packline(index = 300)]
    Move {
        x: u8,
        fast: bool,
    },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
enum Strict {
    Off,
    On,
}

#[test]
fn the_bytes_are_a_tag_a_length_and_the_fields() {
    assert_wire(Event::Ping, "00 00");
    assert_wire(Event::Text("a".into()), "01 02 01 61");
    assert_wire(Event::Move { x: 5, fast: true }, "ac 02 02 05 01");
    assert_wire(Event::Text("a".repeat(127)), "01 80 01 7f 61*127");
    assert_wire([Strict::On, Strict::Off], "01 00 00 00");
    assert_eq!((max_size::<Strict>(), max_size::<Event>()), (Some(2), None));
}

#[test]
fn an_unknown_variant_is_written_back_unchanged() {
    for input in ["02 00 2a", "07 02 ee ff 2a", "ff*4 0f c8 01 ee*200 2a"] {
        let value = read::<(Event, u8)>(input);
        assert!(matches!(value, (Event::Other(_), 42)));
        assert_encodes(&value, input);
    }
    let Event::Other(variant) = read("07 02 ee ff") else { panic!("7 is no known tag") };
    assert_eq!((variant.tag(), variant.as_bytes()), (7, &[0xee, 0xff][..]));
}

#[test]
fn an_enum_may_know_no_variant() {
    #[derive(Serialize, Deserialize)]
    #[packline(open)]
    enum Opaque {
        #[packline(other)]
        Other { kept: UnknownVariant },
    }

    assert_encodes(&read::<Opaque>("00 01 ee"), "00 01 ee");
}

#[test]
fn without_other_an_unknown_tag_is_an_error() {
    let error = assert_refused::<Strict>("02 00", ErrorKind::Invalid);
    assert!(error.to_string().contains("Strict"), "{error}");
}

#[test]
fn a_known_variant_must_fill_its_body() {
    let longer = assert_refused::<Event>("00 01 ee", ErrorKind::Invalid);
    assert!(longer.to_string().contains("versioned struct"), "{longer}");
    assert_eq!((longer.path().to_string(), longer.offset()), ("Ping".into(), Some(2)));
    let shorter = assert_refused::<(Event, bool)>("ac 02 01 05 01", ErrorKind::Invalid);
    assert_eq!(shorter.path(), "0.Move.fast");
    assert_refused::<Event>("07 03 ee ee", ErrorKind::Truncated);
}

#[test]
fn a_variant_evolves_through_a_versioned_struct() {
    #[derive(Deserialize, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Say<'a>(&'a str);
    #[derive(Deserialize, Debug, PartialEq)]
    #[packline(open)]
    enum Command<'a> {
        Say(Say<'a>),
    }

    let bytes = hex("00 05 02 03 01 61 ee");
    assert_eq!(packline::decode_view::<Command>(&bytes).unwrap(), Command::Say(Say("a")));
}

#[test]
fn decoding_in_place_goes_from_any_variant_to_any() {
    let payloads = ["00 00", "01 02 01 61", "01 01 00", "07 02 ee ff", "08 01 aa", "09 00"];
    for first in payloads {
        for second in payloads {
            let mut value = read::<Event>(first);
            decode_in_place(&mut value, &hex(second)).unwrap();
            assert_eq!(value, read(second), "{first}, then {second}");
        }
    }
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[packline(open)]
enum Dropping {
    Ping,
    #[packline(other)]
    Unknown,
    Level(u8),
}

#[test]
fn a_unit_other_variant_skips_what_it_catches() {
    assert_wire(Dropping::Level(9), "01 01 09");
    for input in ["02 00 2a", "07 02 ee ff 2a", "ff*4 0f c8 01 ee*200 2a"] {
        assert_eq!(read::<(Dropping, u8)>(input), (Dropping::Unknown, 42));
    }
    let mut value = Dropping::Level(1);
    for (input, expected) in [("07 01 ee", Dropping::Unknown), ("00 00", Dropping::Ping)] {
        decode_in_place(&mut value, &hex(input)).unwrap();
        assert_eq!(value, expected);
    }
    let kind = |config: packline::Config, input| {
        config.decode::<Dropping>(&hex(input)).unwrap_err().kind()
    };
    assert_eq!(kind(packline::Config::new(), "07 02 ee"), ErrorKind::Truncated);
    assert_eq!(kind(crate::common::CANONICAL, "07 00"), ErrorKind::NonCanonical);
    assert_eq!(max_size::<Dropping>(), Some(3));
}

#[test]
fn a_unit_other_variant_cannot_be_encoded() {
    let error = packline::encode(&[Dropping::Ping, Dropping::Unknown]).unwrap_err();
    assert_eq!(
        (error.kind(), error.path().to_string()),
        (ErrorKind::Unsupported, "[1].Unknown".into())
    );
    assert!(packline::encoded_len(&Dropping::Unknown).is_err());
}

#[test]
fn a_unit_other_variant_may_be_alone_or_among_discriminants() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(open)]
    enum Alone {
        #[packline(other)]
        Unknown,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(open, tag = "discriminant")]
    enum Code {
        Ok = 5,
        #[packline(other)]
        Unknown,
        Busy,
    }

    assert_eq!(read::<Alone>("00 01 ee"), Alone::Unknown);
    assert!(packline::encode(&Alone::Unknown).is_err());
    assert_wire([Code::Ok, Code::Busy], "05 00 07 00");
    assert_eq!(read::<Code>("06 00"), Code::Unknown);
}
