//! Every shape of type that the derives take with no attribute.

use std::borrow::Cow;
use std::marker::PhantomData;

use packline::{Deserialize, ErrorKind, Serialize, decode, decode_view};

use crate::common::{assert_encodes, assert_refused, assert_wire, hex};

#[test]
fn structs() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Unit;
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Braces {}
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Tuple(u16, Unit, Braces);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Named {
        first: Tuple,
        second: String,
    }

    assert_wire(Named { first: Tuple(300, Unit, Braces {}), second: "a".into() }, "ac 02 01 61");
}

#[test]
fn enums() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Kind {
        Unit,
        Tuple(u8, u16),
        Named { flag: bool },
        Empty(),
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Single {
        Only,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Never {}

    let all = [Kind::Unit, Kind::Tuple(1, 300), Kind::Named { flag: true }, Kind::Empty()];
    assert_wire(all, "00 01 01 ac 02 02 01 03");
    assert_wire(vec![Single::Only], "01 00");
    assert_wire(None::<Never>, "00");
    assert_refused::<Kind>("04", ErrorKind::Invalid);
    assert_refused::<Kind>("80*4 10", ErrorKind::Invalid);
    assert_refused::<Never>("00", ErrorKind::Invalid);
}

trait Keyed {
    type Id;
}

/// Has no impls of packline's traits.
#[derive(Debug, PartialEq)]
struct Marker;

impl Keyed for Marker {
    type Id = u16;
}

#[test]
fn parameters_that_are_not_encoded_need_no_impl() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Row<T: Keyed, M> {
        id: T::Id,
        others: Vec<<T as Keyed>::Id>,
        marker: PhantomData<M>,
    }

    let row = Row::<Marker, Marker> { id: 300, others: vec![1], marker: PhantomData };
    assert_wire(row, "ac 02 01 01");
}

#[test]
fn recursive_types() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Tree<T> {
        v: T,
        kids: Vec<Tree<T>>,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Ping<T>(T, Option<Box<Pong<T>>>);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Pong<T> {
        Back(Vec<Ping<T>>),
        Again(Box<Self>),
    }

    assert_wire(Tree { v: 1u8, kids: vec![Tree { v: 2, kids: vec![] }] }, "01 01 02 00");
    let pong = Pong::Again(Box::new(Pong::Back(vec![Ping(2, None)])));
    assert_wire(Ping(1u8, Some(Box::new(pong))), "01 01 01 00 01 02 00");
}

#[test]
fn a_type_both_recursive_and_keyed() {
    #[derive(Serialize, Deserialize)]
    struct Node<T: Keyed> {
        id: T::Id,
        kids: Vec<Node<T>>,
    }

    let node: Node<Marker> = decode(&hex("01 01 02 00")).unwrap();
    assert_eq!((node.id, node.kids[0].id), (1, 2));
    assert_encodes(&node, "01 01 02 00");
}

#[test]
fn const_parameters_defaults_and_where_clauses() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Grid<const N: usize, T = u16>([T; N])
    where
        T: Copy;

    assert_wire::<Grid<2>>(Grid([1, 300]), "01 ac 02");
}

#[test]
fn several_lifetimes() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct C<'a, 'b>(Cow<'a, [String]>, &'b str, Cow<'static, str>);

    let strings = [String::from("a")];
    let value = C(Cow::Borrowed(&strings), "b", "c".into());
    assert_encodes(&value, "01 01 61 01 62 01 63");
    assert_eq!(decode::<C>(&hex("01 01 61 01 62 01 63")).unwrap(), value);
}

#[test]
fn views_point_into_the_input() {
    #[derive(Serialize, Deserialize)]
    enum Part<'de> {
        Text(&'de str),
        Bytes(Option<&'de [u8]>),
    }
    #[derive(Serialize, Deserialize)]
    struct Parts<'a>(Part<'a>, Part<'a>);

    let bytes = hex("00 01 61 01 01 01 07");
    let Parts(Part::Text(text), Part::Bytes(Some(body))) = decode_view(&bytes).unwrap() else {
        panic!("wrong variants");
    };
    assert!(std::ptr::eq(text.as_bytes(), &bytes[2..3]));
    assert!(std::ptr::eq(body, &bytes[6..]));
}

mod hostile_names {
    #![allow(dead_code, non_upper_case_globals, reason = "these only stand in the derives' way")]

    struct Result;
    struct Option;
    struct Default;
    struct Ok;
    struct Err;
    struct Some;
    struct None;
    struct Vec;
    trait Sized {}
    mod core {}
    const value: u8 = 0;
    const error: u8 = 0;
    const decoder: u8 = 0;

    #[derive(packline::Serialize, packline::Deserialize, Debug, PartialEq)]
    pub enum M<D, S> {
        V { encoder: D, tag: S, r#type: u8 },
        Ok(#[packline(skip)] u8),
    }

    #[derive(packline::Serialize, packline::Deserialize, Debug, PartialEq)]
    pub struct Sink {
        pub encoder: u8,
        pub r#fn: f32,
    }
}

#[test]
fn no_name_collides() {
    use hostile_names::{M, Sink};

    let value = M::V { encoder: 1u8, tag: Sink { encoder: 2, r#fn: 0.0 }, r#type: 3 };
    assert_wire([value, M::Ok(0)], "00 01 02 00*4 03 01");
}

#[test]
fn types_made_by_a_macro() {
    macro_rules! wrapper {
        ($name:ident, $field:ident, $type:ty) => {
            #[derive(Serialize, Deserialize, Debug, PartialEq)]
            struct $name<T> {
                $field: $type,
                own: T,
            }
        };
    }
    wrapper!(Made, given, Vec<u16>);

    assert_wire(Made { given: vec![300], own: 1u8 }, "01 ac 02 01");
}

#[test]
fn packed_structs() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Clone, Copy)]
    #[repr(C, packed)]
    struct H(u8, u32);
    #[derive(Serialize, Deserialize, Debug, PartialEq, Clone, Copy)]
    #[repr(C, packed)]
    struct Dense(u8, f32);

    assert_wire(vec![H(1, 300), H(2, 3)], "02 01 ac 02 02 03");
    assert_wire(vec![Dense(1, 1.5), Dense(2, 0.0)], "02 01 00 00 c0 3f 02 00*4");
}

#[test]
fn padding_is_never_copied() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[repr(C)]
    struct Q(u8, f32);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[repr(C, align(8))]
    struct Aligned(f32);

    assert_wire(vec![Q(1, 1.5), Q(2, 0.0)], "02 01 00 00 c0 3f 02 00*4");
    assert_wire(vec![Aligned(1.5), Aligned(0.0)], "02 00 00 c0 3f 00*4");
}

#[test]
fn memory_that_only_resembles_the_wire_form_is_not_copied() {
    /// Has no padding, because the compiler reorders it.
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Reordered(u8, f32, [u8; 3]);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[repr(C)]
    struct Flagged(u8, bool);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[repr(C)]
    struct Cached(u8, #[packline(skip)] u8);

    assert_wire(vec![Reordered(1, 1.5, [2, 3, 4])], "01 01 00 00 c0 3f 02 03 04");
    assert_wire(vec![Flagged(7, true)], "01 07 01");
    assert_refused::<Vec<Flagged>>("01 07 02", ErrorKind::Invalid);
    assert_wire(vec![Cached(1, 0), Cached(2, 0)], "02 01 02");
}
