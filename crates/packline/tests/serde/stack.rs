//! Large, wide and deep values on a 2 MiB stack: a round trip or an error, and never an abort.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use packline::Config;
use packline::serde::{Serde, SerdeRef, to_vec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::common::{assert_limit, failure, on_stack};
use crate::dialects::{DIALECTS, Dialect};

type Kib = [[u8; 32]; 32];
const KIB: Kib = [[7; 32]; 32];

serde_types! {
    struct Planes { id: u8, red: [Kib; 32], green: [Kib; 32], blue: [Kib; 32] }
    struct Pixels { all: [[Kib; 32]; 3] }
    struct InOption<T>(T, Option<Box<Self>>);
    struct InVec<T> { children: Vec<Self>, last: T }
    enum InEnum<T> { End, Link(T, Box<Self>) }
}

#[test]
fn a_flat_96_kib_struct_is_read() {
    fn check<T: Serialize + DeserializeOwned>(len: usize) {
        fn read_and_write<T: Serialize>(
            dialect: Dialect,
            bytes: &[u8],
            read: fn(Dialect, &[u8], &Config) -> packline::Result<T>,
        ) {
            let value = read(dialect, bytes, &Config::new());
            let value = value.as_ref().unwrap_or_else(|error| panic!("{dialect:?}: {error}"));
            assert!(dialect.bytes(value) == bytes);
        }
        let bytes: Vec<_> = (0..len).map(|index| (index % 251) as u8).collect();
        for dialect in DIALECTS {
            read_and_write(dialect, &bytes, Dialect::read_with::<T>);
        }
        for dialect in [Dialect::Bincode1, Dialect::Bincode2] {
            read_and_write(dialect, &bytes, Dialect::stream_with::<T>);
        }
    }
    on_stack(2, || {
        check::<Planes>(1 + (96 << 10));
        check::<Pixels>(96 << 10);
    });
}

#[test]
fn a_large_struct_decodes_through_the_traits_if_it_encodes_through_them() {
    fn round_trips<T: Serialize + DeserializeOwned>(value: &T) -> bool {
        let Ok(bytes) = packline::encode(&SerdeRef(value)) else { return false };
        assert!(packline::decode_from::<Serde<T>>(&bytes[..]).is_ok());
        true
    }
    static PLANES: Planes = Planes { id: 1, red: [KIB; 32], green: [KIB; 32], blue: [KIB; 32] };
    static PIXELS: Pixels = Pixels { all: [[KIB; 32]; 3] };
    on_stack(2, || {
        assert!(round_trips(&PLANES));
        assert_eq!(round_trips(&PIXELS), !cfg!(debug_assertions));
    });
}

/// Nests a value ever deeper. Each that encodes must decode, and the rest must be refused. The greatest
/// depth that encodes must be in `expected`.
fn assert_round_trips<T>(expected: Range<usize>, end: fn() -> T, wrap: fn(T) -> T)
where
    T: Serialize + DeserializeOwned + PartialEq,
{
    let nested = |depth| (0..depth).fold(end(), |inner, _| wrap(inner));
    let depths: Vec<_> = (0..expected.end).collect();
    let refused = depths.partition_point(|&depth| to_vec(&nested(depth)).is_ok());
    assert!(refused > expected.start, "the checked writer refuses {refused} levels");
    assert_limit(failure(to_vec(&nested(refused))), "max_depth");
    for dialect in DIALECTS {
        let refused = depths.partition_point(|&depth| dialect.write(&nested(depth)).is_ok());
        assert!(refused > expected.start, "{dialect:?} refuses {refused} levels");
        assert_limit(failure(dialect.write(&nested(refused))), "max_depth");

        let deepest = nested(refused - 1);
        let bytes = dialect.bytes(&deepest);
        assert!(dialect.read::<T>(&bytes).unwrap() == deepest);
        assert!(dialect.stream_with::<T>(&bytes, &Config::new()).unwrap() == deepest);
    }
}

#[test]
fn a_deep_value_of_a_large_type_decodes_if_it_encodes() {
    const LARGE: [Kib; 4] = [KIB; 4];
    on_stack(2, || {
        let [option, variant, vec] = if cfg!(debug_assertions) {
            [35..50, 30..40, 20..32]
        } else {
            [85..100, 115..130, 55..70]
        };
        assert_round_trips(option, || InOption(LARGE, None), |it| InOption(LARGE, Some(it.into())));
        assert_round_trips(variant, || InEnum::End, |it| InEnum::Link(LARGE, it.into()));
        assert_round_trips(
            vec,
            || InVec { children: Vec::new(), last: LARGE },
            |it| InVec { children: vec![it], last: LARGE },
        );
    });
}

macro_rules! wide_enums {
    ($($variant:ident)*) => {
        #[derive(PartialEq, Serialize, Deserialize)]
        enum WithFields { Leaf, Rec(Vec<Self>), $($variant { a: u8, b: String, c: u64, d: bool },)* }

        #[derive(PartialEq, Serialize, Deserialize)]
        enum WithNewtypes { Leaf, Rec(Vec<Self>), $($variant(String),)* }
    };
}

wide_enums!(
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9
    C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5 D6 D7 D8 D9
);

#[test]
fn a_deep_value_of_a_wide_enum_decodes_if_it_encodes() {
    on_stack(2, || {
        assert_round_trips(50..200, || WithFields::Leaf, |it| WithFields::Rec(vec![it]));
        assert_round_trips(127..200, || WithNewtypes::Leaf, |it| WithNewtypes::Rec(vec![it]));
    });
}

#[test]
fn a_cycle_through_no_option_enum_or_collection_is_refused() {
    #[derive(Serialize)]
    struct Newtype(&'static Newtype);
    static NEWTYPE: Newtype = Newtype(&NEWTYPE);

    #[derive(Serialize)]
    struct Struct {
        next: &'static Struct,
    }
    static STRUCT: Struct = Struct { next: &STRUCT };

    struct Pair(OnceCell<Rc<Self>>);
    impl Serialize for Pair {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            (1u8, &**self.0.get().unwrap()).serialize(serializer)
        }
    }

    on_stack(2, || {
        let pair = Rc::new(Pair(OnceCell::new()));
        pair.0.get_or_init(|| Rc::clone(&pair));
        for dialect in DIALECTS {
            assert_limit(failure(dialect.write(&STRUCT)), "max_depth");
            assert_limit(failure(dialect.write(&*pair)), "max_depth");
            assert_limit(failure(dialect.write(&NEWTYPE)), "max_depth");
        }
    });
}
