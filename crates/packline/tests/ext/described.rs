//! Schemas of fields and types that are not written by their own derive.

use chrono::NaiveDate;
use packline::schema::{Schema, compare};
use packline::serde::Serde;
use packline::{Describe, Deserialize, Serialize, encode};

use crate::json_of;

/// Stands for another crate's type, which has serde impls and none of ours.
#[derive(serde::Serialize, serde::Deserialize)]
struct Foreign<T>(T, String);

mod as_text {
    use packline::{Decoder, Encoder, Error, Result, Sink, Source};

    pub fn serialize<S: Sink>(value: &u8, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&value.to_string())
    }

    pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u8> {
        decoder.read::<String>()?.parse().map_err(Error::custom)
    }
}

/// Stands for another crate's type, which has our impls but no `Describe`.
#[derive(Serialize, Deserialize)]
struct Undescribed(u8);

#[test]
fn a_field_says_which_type_has_its_bytes() {
    #[derive(Serialize, Deserialize, Describe)]
    struct Row<T> {
        #[packline(serde, describe = "(T, String)")]
        bridged: Foreign<T>,
        #[packline(with = "as_text", describe = "String")]
        custom: u8,
        #[packline(describe = "u8")]
        plain: Undescribed,
    }
    #[derive(Serialize, Describe)]
    struct Native {
        bridged: (u16, String),
        custom: String,
        plain: u8,
    }

    let row = Row { bridged: Foreign(300u16, "a".into()), custom: 7, plain: Undescribed(8) };
    let bytes = encode(&row).unwrap();
    assert_eq!(json_of::<Row<u16>>(&bytes), r#"{"bridged":[300,"a"],"custom":"7","plain":8}"#);
    let native = Native { bridged: (300, "a".into()), custom: "7".into(), plain: 8 };
    assert_eq!(encode(&native).unwrap(), bytes);
    assert!(compare(&Schema::of::<Row<u16>>(), &Schema::of::<Native>()).is_compatible());
    assert!(!compare(&Schema::of::<Row<bool>>(), &Schema::of::<Native>()).is_compatible());
}

#[test]
fn the_serde_wrapper_is_described_as_its_content_where_the_bytes_are_the_same() {
    #[derive(serde::Serialize, serde::Deserialize, Describe)]
    enum Event {
        Moved { to: (i32, i32) },
    }
    #[derive(Describe)]
    #[packline(version = 1)]
    struct Versioned;

    let bytes = encode(&Serde(Event::Moved { to: (1, -1) })).unwrap();
    assert_eq!(json_of::<Serde<Event>>(&bytes), r#"{"Moved":{"to":[1,-1]}}"#);

    fn is_opaque<T: Describe>() -> bool {
        Schema::of::<(T, Serde<T>)>().to_json().contains("by serde")
    }
    assert!(is_opaque::<Vec<NaiveDate>>() && is_opaque::<Versioned>());
    assert!(is_opaque::<std::ops::Range<packline::Fixed<u32>>>());
    assert!(!is_opaque::<(url::Url, std::time::SystemTime)>());
}
