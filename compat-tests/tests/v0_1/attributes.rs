//! The derives on each shape of type, and the attributes outside evolution.

use crate::{check_stored, unchanged};
use packline::{Describe, Deserialize, Fields, Result, Serialize};
use std::{borrow::Cow, marker::PhantomData};

mod big_endian {
    use packline::{Decoder, Encoder, Result, Sink, Source};

    pub fn serialize<S: Sink>(value: &u16, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&value.to_be_bytes())
    }

    pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u16> {
        decoder.read().map(u16::from_be_bytes)
    }
}

mod renamed {
    pub use packline as inner;
}

fn seven() -> u8 {
    7
}

#[derive(Debug, serde::Serialize, serde::Deserialize)]
struct Foreign(u32, String);

#[derive(Debug, Serialize, Deserialize, Describe, Fields)]
#[packline(crate = "renamed::inner")]
struct OnFields {
    #[packline(fixed)]
    hash: u64,
    #[packline(fixed)]
    ids: Vec<i16>,
    #[packline(skip)]
    seen: bool,
    #[packline(skip, default = "seven")]
    lucky: u8,
    #[packline(with = "big_endian")]
    port: u16,
    #[packline(serde)]
    foreign: Foreign,
    r#type: Unit,
}

#[derive(Debug, Serialize, Deserialize, Describe)]
struct Unit;

#[derive(Debug, Serialize, Deserialize, Describe, Fields)]
#[packline(fixed)]
struct AllFixed(u32, [i16; 2], Option<u32>, f32);

#[derive(Clone, Copy, Debug, Serialize, Deserialize, Describe)]
#[repr(C, packed)]
struct Packed(u8, f32);

#[derive(Debug, Serialize, Deserialize, Describe)]
enum Shape {
    Dot,
    #[packline(index = 200)]
    Line(u32, #[packline(fixed)] u16),
    Group {
        members: Vec<Shape>,
        first: Option<Box<Shape>>,
    },
}

#[derive(Debug, Serialize, Deserialize, Describe)]
#[packline(tag = "position")]
enum ByPosition {
    Low = 10,
    High = 20,
}

#[derive(Debug, Serialize, Deserialize, Describe)]
#[packline(tag = "discriminant")]
enum ByDiscriminant {
    Low = 10,
    High = 1 << 10,
}

#[test]
fn stored() -> Result<()> {
    let fields = OnFields {
        hash: 1,
        ids: vec![-1, 2],
        seen: false,
        lucky: 7,
        port: 443,
        foreign: Foreign(300, "x".into()),
        r#type: Unit,
    };
    let bytes = packline::encode(&fields)?;
    assert_eq!(packline::get(&bytes, OnFields::FIELDS.port)?, 443);
    assert_eq!((fields.seen, packline::decode::<OnFields>(&bytes)?.lucky), (false, 7));
    assert_eq!(packline::get(&[9, 0, 0, 0], AllFixed::FIELDS.0)?, 9);

    let members = vec![Shape::Dot, Shape::Line(300, 1)];
    let value = (
        fields,
        AllFixed(1, [2, -3], Some(4), 0.5),
        vec![Packed(1, 2.0), Packed(3, 4.0)],
        Shape::Group { members, first: Some(Box::new(Shape::Dot)) },
        [ByPosition::Low, ByPosition::High],
        [ByDiscriminant::Low, ByDiscriminant::High],
    );
    check_stored("attributes", &value);
    Ok(())
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct View<'a> {
    text: &'a str,
    bytes: &'a [u8],
    array: &'a [u8; 2],
    path: &'a std::path::Path,
    #[packline(borrow)]
    borrowed: Cow<'a, str>,
    #[packline(borrow)]
    several: Vec<Cow<'a, [u8]>>,
    owned: Cow<'a, str>,
}

#[test]
fn borrowing() -> Result<()> {
    let view = View {
        text: "a",
        bytes: b"b",
        array: b"cd",
        path: "e".as_ref(),
        borrowed: "f".into(),
        several: vec![b"g".into()],
        owned: "h".into(),
    };
    let bytes = unchanged("view.bin", &packline::encode(&view)?);
    let read: View<'_> = packline::decode_view(&bytes)?;
    assert_eq!(read, view);
    assert!(matches!((read.borrowed, read.owned), (Cow::Borrowed(_), Cow::Owned(_))));
    Ok(())
}

trait Table {
    type Id;
}

struct Users;

impl Table for Users {
    type Id = u8;
}

#[derive(Serialize, Deserialize)]
struct Inferred<T: Table, V, const N: usize>(T::Id, [V; N], PhantomData<T>);

#[derive(Serialize, Deserialize)]
#[packline(bound = "")]
struct Unbounded<T>(Marker<T>);

#[derive(Serialize, Deserialize)]
struct Marker<T>(PhantomData<T>);

#[derive(Serialize, Deserialize)]
#[packline(bound = "T: Serialize, T: Deserialize<'de>")]
struct Bounded<T>(T);

type Children<T> = Vec<Tree<T>>;

#[derive(Serialize, Deserialize)]
struct Tree<T>(T, Children<T>);

#[test]
fn generics() -> Result<()> {
    type All = (Inferred<Users, u8, 2>, Unbounded<Users>, Bounded<u8>, Tree<u8>);
    let bytes = [1, 2, 3, 4, 5, 1, 6, 0];
    assert_eq!(packline::encode(&packline::decode::<All>(&bytes)?)?, bytes);
    Ok(())
}
