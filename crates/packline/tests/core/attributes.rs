//! Each `#[packline(...)]` attribute. Their misuse is pinned in `packline-derive/tests/ui`.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::num::NonZeroU16;

use packline::ErrorKind::Invalid;
use packline::{Deserialize, Serialize, decode, decode_in_place};

use crate::common::{assert_encodes, assert_refused, assert_wire, hex};

#[test]
fn fixed_on_a_field() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Numbers {
        #[packline(fixed)]
        signed: i32,
        plain: u32,
        #[packline(fixed)]
        non_zero: NonZeroU16,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Containers(
        #[packline(fixed)] [u16; 2],
        #[packline(fixed)] Vec<[u16; 1]>,
        #[packline(fixed)] VecDeque<u16>,
        #[packline(fixed)] Box<[u16]>,
        #[packline(fixed)] Box<u16>,
    );

    assert_wire(Numbers { signed: -2, plain: 1, non_zero: NonZeroU16::MIN }, "fe ff*3 01 01 00");
    assert_refused::<Numbers>("00*4 00 00 00", Invalid);
    let containers = Containers([1, 2], vec![[3]], [4].into(), [5].into(), 6.into());
    assert_wire(containers, "01 00 02 00 01 03 00 01 04 00 01 05 00 06 00");
}

#[test]
fn fixed_on_a_type_reaches_each_field_that_can_take_it() {
    type Id = u16;
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Inner(u16);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(fixed)]
    struct Outer<T>(Id, T, Vec<u16>, String, Option<u16>, (u16,), Inner, Vec<Inner>);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(fixed)]
    enum Tagged {
        Value(u16),
    }

    let outer = Outer(1, 2u16, vec![3], "a".into(), Some(4), (5,), Inner(6), vec![Inner(7)]);
    assert_wire(outer, "01 00 02 00 01 03 00 01 61 01 04 05 06 01 07");
    assert_wire(Tagged::Value(1), "00 01 00");
}

#[test]
fn a_cow_borrows_only_when_asked() {
    #[derive(Serialize, Deserialize)]
    struct Cows<'a> {
        owned: Cow<'a, str>,
        #[packline(borrow)]
        text: Cow<'a, str>,
        #[packline(borrow)]
        bytes: Cow<'a, [u8]>,
        #[packline(borrow)]
        optional: Option<Cow<'a, str>>,
        #[packline(borrow)]
        many: Vec<Cow<'a, str>>,
    }

    let input = "01 61 01 62 01 07 01 01 63 01 01 64";
    let bytes = hex(input);
    let cows: Cows = decode(&bytes).unwrap();
    assert!(matches!(&cows.owned, Cow::Owned(text) if text == "a"));
    assert!(matches!(cows.text, Cow::Borrowed("b")));
    assert!(matches!(cows.bytes, Cow::Borrowed([7])));
    assert!(matches!(cows.optional, Some(Cow::Borrowed("c"))));
    assert!(matches!(cows.many[..], [Cow::Borrowed("d")]));
    assert_encodes(&cows, input);
}

#[test]
fn a_type_whose_cows_do_not_borrow_outlives_its_input() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Note<'a>(Cow<'a, str>);

    assert_wire::<Note<'static>>(Note("a".into()), "01 61");
}

#[test]
fn skipped_fields_take_no_bytes_and_are_reset() {
    #[derive(Debug, Default, PartialEq)]
    struct Cache(u8);
    #[derive(Debug, PartialEq)]
    struct Handle(u8);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Session<T> {
        #[packline(skip)]
        cache: T,
        id: u8,
        #[packline(skip, default = "closed")]
        handle: Handle,
    }
    fn closed() -> Handle {
        Handle(9)
    }

    let mut session = Session { cache: Cache(1), id: 2, handle: Handle(3) };
    assert_encodes(&session, "02");
    decode_in_place(&mut session, &[5]).unwrap();
    assert_eq!(session, Session { cache: Cache(0), id: 5, handle: Handle(9) });
    assert_wire(session, "05");
}

mod big_endian {
    use packline::{Decoder, Encoder, Result, Sink, Source};

    #[derive(Debug, PartialEq)]
    pub struct Port(pub u16);

    pub fn serialize<S: Sink>(port: &Port, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&port.0.to_be_bytes())
    }

    pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Port> {
        Ok(Port(u16::from_be_bytes(decoder.read()?)))
    }
}

#[test]
fn with_takes_a_type_that_has_no_impl() {
    use big_endian::Port;

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Service(#[packline(with = "big_endian")] Port);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Target {
        Local {
            #[packline(with = "self::big_endian")]
            port: Port,
        },
    }

    assert_wire(vec![Service(Port(0x0102))], "01 01 02");
    assert_wire(Target::Local { port: Port(80) }, "00 00 50");
    assert_eq!(packline::max_size::<Service>(), None);
}

#[test]
fn bound_replaces_the_inferred_bounds() {
    trait Keyed {
        type Id;
    }
    struct User;
    impl Keyed for User {
        type Id = u16;
    }
    // The alias hides from the derive that `T` itself is never encoded.
    type IdOf<T> = <T as Keyed>::Id;
    #[derive(Serialize, Deserialize)]
    #[packline(bound = "T::Id: Serialize, T::Id: Deserialize<'de>")]
    struct Row<T: Keyed>(IdOf<T>);

    assert_encodes(&Row::<User>(300), "ac 02");
    assert_eq!(decode::<Row<User>>(&hex("ac 02")).unwrap().0, 300);
}

mod framework {
    pub use packline as wire;
}

#[test]
fn crate_names_a_re_export() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(crate = "framework::wire")]
    struct Id(u16);

    assert_wire(Id(300), "ac 02");
}

#[test]
fn later_variants_count_on_from_an_index() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Code {
        A,
        #[packline(index = 127)]
        B,
        C(u8),
        #[packline(index = 4294967295)]
        D,
    }

    assert_wire([Code::A, Code::B, Code::C(9), Code::D], "00 7f 80 01 09 ff*4 0f");
    assert_refused::<Code>("01", Invalid);
    assert_eq!(packline::max_size::<Code>(), Some(5));
}

#[test]
fn tag_chooses_between_position_and_discriminant() {
    const BASE: u16 = 100;
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(tag = "position")]
    enum G {
        Low = -2,
        X = 2,
        Y,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(tag = "discriminant")]
    #[repr(u16)]
    enum Status {
        Zero,
        Moved(u8) = BASE * 3,
        Next,
    }

    assert_wire([G::Low, G::X, G::Y], "00 01 02");
    assert_wire([Status::Zero, Status::Moved(7), Status::Next], "00 ac 02 07 ad 02");
    assert_refused::<Status>("01", Invalid);
}
