//! `#[packline(serde)]`.

use packline::{Config, Deserialize, ErrorKind, Fields, Serialize};

use crate::common::{CANONICAL, assert_limit, failure, hex, skip};

serde_types! {
    #[derive(Default)]
    struct Foreign { code: u16, label: String }
    struct ForeignView<'a> { label: &'a str }
    struct Wrapper<T>(Vec<T>);
}

fn foreign(label: &str) -> Foreign {
    Foreign { code: 300, label: label.into() }
}

#[derive(Serialize, Deserialize, Fields, Debug, PartialEq)]
struct Host {
    #[packline(serde)]
    foreign: Foreign,
    after: u8,
}

#[test]
fn the_field_has_native_bytes_and_a_path() {
    let (mut host, bytes) = (Host { foreign: foreign("a"), after: 9 }, hex("ac 02 01 61 09"));
    assert_eq!(packline::encode(&host).unwrap(), bytes);
    assert_eq!(packline::decode::<Host>(&bytes).unwrap(), host);
    skip::<Host>(&Config::new(), &bytes).unwrap();
    packline::decode_in_place(&mut host, &hex("01 00 02")).unwrap();
    assert_eq!(host, Host { foreign: Foreign { code: 1, label: String::new() }, after: 2 });
    assert_eq!(packline::max_size::<Host>(), None);

    let error = failure(packline::decode::<Host>(&hex("ac 02 01 ff 09")));
    assert_eq!((error.kind(), &*error.path().to_string()), (ErrorKind::Invalid, "foreign.label"));
    assert_eq!(failure(CANONICAL.decode::<Host>(&bytes)).kind(), ErrorKind::NonCanonical);
}

#[test]
fn a_parameter_needs_only_the_traits_of_its_field() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Either<T, U> {
        Bridged(#[packline(serde)] Wrapper<T>),
        Own(U),
    }
    let value = Either::<Foreign, Host>::Bridged(Wrapper(vec![foreign("")]));
    let bytes = packline::encode(&value).unwrap();
    assert_eq!(bytes, hex("00 01 ac 02 00"));
    assert_eq!(packline::decode::<Either<Foreign, Host>>(&bytes).unwrap(), value);
}

#[test]
fn the_field_can_borrow() {
    #[derive(Serialize, Deserialize)]
    struct View<'a> {
        #[packline(serde)]
        foreign: ForeignView<'a>,
    }
    let bytes = packline::encode(&View { foreign: ForeignView { label: "hi" } }).unwrap();
    let view: View = packline::decode_view(&bytes).unwrap();
    assert!(std::ptr::eq(view.foreign.label.as_bytes(), &bytes[1..]));
}

#[test]
fn the_field_can_be_added_to_a_versioned_struct() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    struct Grown {
        id: u8,
        #[packline(since = 2, serde)]
        foreign: Foreign,
    }
    let read = |input| packline::decode::<(Grown, u8)>(&hex(input));
    let grown = Grown { id: 7, foreign: foreign("a") };
    assert_eq!(packline::encode(&grown).unwrap(), hex("02 05 07 ac 02 01 61"));
    assert_eq!(read("03 06 07 ac 02 01 61 ff 09").unwrap(), (grown, 9));
    assert_eq!(read("01 01 07 09").unwrap(), (Grown { id: 7, foreign: Foreign::default() }, 9));
    // The label would take the byte after the body.
    assert!(read("02 04 07 ac 02 01 61 09").is_err());
}

#[test]
fn paths_reach_the_field_and_pass_it() {
    let mut bytes = packline::encode(&Host { foreign: foreign("a"), after: 9 }).unwrap();
    assert_eq!(packline::get(&bytes, Host::FIELDS.foreign).unwrap(), foreign("a"));
    packline::replace(&mut bytes, Host::FIELDS.foreign, &foreign("longer")).unwrap();
    packline::set(&mut bytes, Host::FIELDS.after, &1).unwrap();
    let expected = Host { foreign: foreign("longer"), after: 1 };
    assert_eq!(packline::decode::<Host>(&bytes).unwrap(), expected);
}

#[test]
fn both_sides_draw_on_the_same_limits() {
    #[derive(Serialize, Deserialize)]
    struct Nested(#[packline(serde)] Wrapper<u8>);

    let (value, config) = (vec![Nested(Wrapper(vec![1]))], Config::new().with_max_depth(1));
    assert_limit(failure(config.encode(&value)), "max_depth");
    let bytes = config.with_max_depth(2).encode(&value).unwrap();
    assert_limit(failure(config.decode::<Vec<Nested>>(&bytes)), "max_depth");
}
