//! Each kind of struct and of field.

use std::borrow::Cow;
use std::collections::{BTreeMap, LinkedList, VecDeque};
use std::rc::Rc;

use packline::field::whole;
use packline::{
    Decoder, Deserialize, Encoder, ErrorKind, Fields, Result, Serialize, Sink, Source, get,
    get_seq, get_view, replace, set,
};

use crate::common::hex;
use crate::{assert_fails, bytes_of};

#[test]
fn a_packed_fixed_struct_takes_21_bytes() -> Result<()> {
    #[derive(Clone, Copy, Serialize, Deserialize, Fields)]
    #[packline(fixed)]
    #[repr(C, packed)]
    struct User {
        id: u64,
        age: u32,
        score: f64,
        active: u8,
    }

    let mut bytes = bytes_of(&User { id: 1, age: 2, score: 0.0, active: 3 });
    set(&mut bytes, User::FIELDS.age, &0x0403_0201)?;
    set(&mut bytes, User::FIELDS.score, &2.0)?;
    assert_eq!(bytes, hex("01 00*7  01 02 03 04  00*7 40  03"));
    assert_eq!((get(&bytes, User::FIELDS.id)?, get(&bytes, User::FIELDS.active)?), (1, 3));
    Ok(())
}

#[test]
fn generic_and_recursive_structs() -> Result<()> {
    #[derive(Serialize, Deserialize, Fields)]
    struct Chain<T, const N: usize = 2>
    where
        T: Clone,
    {
        values: [T; N],
        next: Option<Box<Self>>,
    }

    let chain = |last| {
        let next = Some(Box::new(Chain { values: [3, last], next: None }));
        bytes_of(&Chain { values: [1u16, 2], next })
    };
    let (mut bytes, fields) = (chain(4), Chain::<u16>::FIELDS);
    let last = fields.next.then(fields.values).at(1);
    assert_eq!(get(&bytes, last)?, 4);
    replace(&mut bytes, last, &400)?;
    assert_eq!(bytes, chain(400));
    assert_fails(get(&bytes, fields.next.then(fields.next).some()), ErrorKind::Absent, "None");
    Ok(())
}

#[test]
fn a_borrowing_struct_is_read_and_updated() -> Result<()> {
    #[derive(Serialize, Deserialize, Fields)]
    struct Post<'a> {
        title: &'a str,
        #[packline(borrow)]
        text: Cow<'a, str>,
        image: &'a [u8],
        alias: Option<&'a str>,
    }

    let mut bytes = bytes_of(&Post { title: "a", text: "b".into(), image: &[1], alias: Some("c") });
    set(&mut bytes, Post::FIELDS.title, "A")?;
    replace(&mut bytes, Post::FIELDS.text, "BB")?;
    replace(&mut bytes, Post::FIELDS.image, b"xyz")?;
    set(&mut bytes, Post::FIELDS.alias.some(), "C")?;
    assert_eq!(bytes, bytes_of(&("A", "BB", "xyz", Some("C"))));
    assert_eq!(get(&bytes, Post::FIELDS.title)?, "A");
    assert_eq!(get_view(&bytes, Post::FIELDS.text)?, "BB");
    assert_eq!(get_view(&bytes, Post::FIELDS.image)?, b"xyz");
    assert_eq!(get_view(&bytes, Post::FIELDS.alias)?, Some("C"));
    Ok(())
}

#[test]
fn a_tuple_struct_keeps_its_numbers_past_a_skipped_field() -> Result<()> {
    #[derive(Serialize, Deserialize, Fields)]
    struct Row(BTreeMap<String, u8>, #[packline(skip)] (), Result<u8, String>, char);

    let mut bytes = bytes_of(&Row(BTreeMap::from([("k".into(), 1)]), (), Ok(2), 'é'));
    replace(&mut bytes, Row::FIELDS.2, &Err("no".into()))?;
    assert_eq!(bytes, hex("01 01 6b 01  01 02 6e 6f  e9 01"));
    assert_eq!(get(&bytes, Row::FIELDS.3)?, 'é');
    Ok(())
}

#[test]
fn fixed_reaches_exactly_as_far_as_it_does_in_encoding() -> Result<()> {
    #[derive(Serialize, Deserialize, Fields)]
    struct Plain(u32);
    #[derive(Serialize, Deserialize, Fields)]
    #[packline(fixed)]
    struct All {
        slice: Box<[u32]>,
        shared: Rc<[u32; 2]>,
        deque: VecDeque<u32>,
        list: LinkedList<u32>,
        cow: Cow<'static, [u32]>,
        nested: Vec<Vec<u32>>,
        optional: Option<Vec<u32>>,
        options: Vec<Option<u32>>,
        structs: Vec<Plain>,
    }

    let all = |n| {
        bytes_of(&All {
            slice: [1, n].into(),
            shared: [1, n].into(),
            deque: [1, n].into(),
            list: [1, n].into(),
            cow: vec![1, n].into(),
            nested: vec![vec![], vec![1, n]],
            optional: Some(vec![1, n]),
            options: vec![Some(1), Some(n)],
            structs: vec![Plain(1), Plain(n)],
        })
    };
    let (mut bytes, fields) = (all(5), All::FIELDS);
    macro_rules! change {
        ($($path:expr),*) => {$(
            assert_eq!(get(&bytes, $path)?, 5, stringify!($path));
            replace(&mut bytes, $path, &300)?;
        )*};
    }
    change!(fields.slice.at(1), fields.shared.at(1), fields.deque.at(1), fields.list.at(1));
    change!(fields.cow.at(1), fields.nested.at(1).at(1), fields.optional.at(1));
    change!(fields.options.at(1).some(), fields.structs.at(1).then(Plain::FIELDS.0));
    assert_eq!(bytes, all(300));

    replace(&mut bytes, fields.deque, &[9, 8, 7])?;
    assert_eq!(get_seq(&bytes, fields.deque)?.get(2)?, 7);
    Ok(())
}

#[test]
fn a_handle_carries_its_with_module() -> Result<()> {
    mod big_endian {
        use super::*;

        pub fn serialize<S: Sink>(value: &u16, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.write(&value.to_be_bytes())
        }

        pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u16> {
            decoder.read().map(u16::from_be_bytes)
        }
    }
    #[derive(Serialize, Deserialize, Fields)]
    struct Socket(#[packline(with = "big_endian")] u16, u8);

    let mut bytes = bytes_of(&Socket(80, 7));
    set(&mut bytes, Socket::FIELDS.0, &0x0102)?;
    assert_eq!(bytes, [1, 2, 7]);
    assert_eq!((get(&bytes, Socket::FIELDS.0)?, get(&bytes, Socket::FIELDS.1)?), (0x0102, 7));
    Ok(())
}

#[test]
fn an_update_cannot_pass_an_impl_that_only_borrows() -> Result<()> {
    struct Word<'a>(&'a str);
    impl<'de> Deserialize<'de> for Word<'de> {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.read().map(Self)
        }
    }
    struct Skippable<'a>(Word<'a>);
    impl<'de> Deserialize<'de> for Skippable<'de> {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.read().map(Self)
        }

        fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            <&str>::skip(decoder)
        }
    }
    #[derive(Fields)]
    #[expect(dead_code, reason = "only its handles are used")]
    struct Entry<W>(W, u8);

    let mut bytes = bytes_of(&("hi", 1u8));
    let refused = set(&mut bytes, Entry::<Word>::FIELDS.1, &2);
    assert_fails(refused, ErrorKind::Unsupported, "field updates");
    assert_eq!(get(&bytes, Entry::<Word>::FIELDS.1)?, 1);
    set(&mut bytes, Entry::<Skippable>::FIELDS.1, &2)?;
    assert_eq!(get(&bytes, Entry::<Skippable>::FIELDS.0)?.0.0, "hi");
    assert_eq!(bytes, bytes_of(&("hi", 2u8)));
    Ok(())
}

#[test]
fn whole_starts_a_path_at_any_type() -> Result<()> {
    let mut bytes = bytes_of(&vec![Some("a"), None]);
    let second = whole::<Vec<Option<String>>>().at(1);
    replace(&mut bytes, second, &Some("b".into()))?;
    assert_eq!(get_view(&bytes, second.some())?, "b");
    assert_eq!(bytes, bytes_of(&vec![Some("a"), Some("b")]));
    Ok(())
}

/// The derive must give no warning or error for these.
#[forbid(unsafe_code)]
#[deny(warnings)]
mod awkward {
    use packline::{Deserialize, Fields, Serialize};

    #[derive(Serialize, Deserialize, Fields)]
    pub struct Unit;

    #[derive(Serialize, Deserialize, Fields)]
    struct Secret(u8);

    #[derive(Serialize, Deserialize, Fields)]
    pub struct Public<'de, S, V> {
        secret: Secret,
        unit: Unit,
        pub r#type: &'de str,
        pub pair: (S, V),
    }
}

#[test]
fn private_types_and_clashing_names_are_no_obstacle() -> Result<()> {
    let (bytes, fields) = (hex("07 01 61 02 01"), awkward::Public::<u8, bool>::FIELDS);
    assert_eq!((get(&bytes, fields.r#type)?, get(&bytes, fields.pair)?), ("a", (2, true)));
    Ok(())
}

#[test]
fn a_generic_path_goes_through_a_pointer_to_any_container() {
    use packline::field::{Container, whole};

    fn second<T: Container<Inner = [u16]> + ?Sized>(bytes: &[u8]) -> u16
    where
        Box<T>: packline::DeserializeOwned,
    {
        packline::get(bytes, whole::<Box<T>>().at(1)).unwrap()
    }
    let bytes = packline::encode(&[7u16, 300][..]).unwrap();
    assert_eq!(second::<[u16]>(&bytes), 300);
    assert_eq!(second::<Vec<u16>>(&bytes), 300);
}
