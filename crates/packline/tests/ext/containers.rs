//! The containers of other crates.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::RandomState;

use packline::ErrorKind::{Invalid, NonCanonical};
use packline::schema::Schema;
use packline::{Config, Fixed};

use crate::common::{CANONICAL, assert_limit, assert_refused, assert_wire, failure, hex};

#[test]
fn a_uuid_is_sixteen_counted_bytes() {
    assert_wire(uuid::Uuid::from_u128(0x0102), "10 00*14 01 02");
    assert_refused::<uuid::Uuid>("0f 00*16", Invalid);
    assert_eq!(packline::max_size::<uuid::Uuid>(), Some(17));
}

#[test]
fn a_small_vec_is_a_sequence_inline_or_spilled() {
    assert_wire(smallvec::SmallVec::<[u16; 2]>::from_slice(&[300]), "01 ac 02");
    assert_wire(smallvec::SmallVec::<[u16; 2]>::from_slice(&[1, 2, 3]), "03 01 02 03");
}

/// These crates' bounded vectors and strings must behave alike.
macro_rules! bounded_collections {
    ($name:ident, $vec:ty, $string:ty) => {
        #[test]
        fn $name() {
            assert_wire(<$vec>::from_iter([1, 300]), "02 01 ac 02");
            assert_wire(<$string>::try_from("ab").unwrap(), "02 61 62");
            assert_refused::<$vec>("03 01 02 03", Invalid);
            assert_refused::<$string>("03 61 62 63", Invalid);
            assert_refused::<$string>("01 ff", Invalid);
            assert_eq!(packline::max_size::<$vec>(), Some(7));
            assert_eq!(packline::max_size::<$string>(), Some(3));
            assert_wire(Fixed(<$vec>::from_iter([1, 300])), "02 01 00 2c 01");
            assert_eq!(packline::max_size::<Fixed<$vec>>(), Some(5));
            assert_eq!(Schema::of::<$vec>(), Schema::of::<arrayvec::ArrayVec<u16, 2>>());
            assert_ne!(Schema::of::<$string>(), Schema::of::<String>());

            let no_heap = Config::new().with_max_alloc(0);
            no_heap.decode::<($vec, $string)>(&hex("02 01 02 02 61 62")).unwrap();
            let second = packline::field::whole::<$vec>().at(1);
            assert_eq!(packline::get(&[2, 7, 8], second).unwrap(), 8);
        }
    };
}

bounded_collections!(
    arrayvec_holds_to_its_capacity,
    arrayvec::ArrayVec<u16, 2>,
    arrayvec::ArrayString<2>
);
bounded_collections!(
    heapless_holds_to_its_capacity,
    heapless::Vec<u16, 2>,
    heapless::String<2>
);

#[test]
fn index_maps_keep_their_order() {
    use indexmap::{IndexMap, IndexSet};

    assert_wire(IndexMap::from([('z', 1u8), ('a', 2), ('m', 3)]), "03 7a 01 61 02 6d 03");
    assert_wire(IndexSet::from(['z', 'a', 'm']), "03 7a 61 6d");

    // Equality of these maps ignores order.
    let mut map: IndexMap<char, u8> = packline::decode(&hex("03 7a 01 61 02 6d 03")).unwrap();
    assert_eq!(String::from_iter(map.keys()), "zam");
    packline::decode_in_place(&mut map, &hex("02 6d 01 7a 02")).unwrap();
    assert_eq!(String::from_iter(map.keys()), "mz");

    let repeated = failure(CANONICAL.decode::<IndexSet<char>>(&hex("03 7a 61 7a")));
    assert_eq!(repeated.kind(), NonCanonical);
}

bounded_collections!(
    heapless08_holds_to_its_capacity,
    heapless08::Vec<u16, 2>,
    heapless08::String<2>
);

#[test]
fn hashbrown_has_the_bytes_and_the_limits_of_the_standard_tables() {
    type Map = hashbrown::HashMap<String, u16, RandomState>;
    type Set = hashbrown::HashSet<u16, RandomState>;

    assert_wire(
        Map::from_iter([("aa".into(), 300), ("b".into(), 1)]),
        "02 01 62 01 02 61 61 ac 02",
    );
    assert_wire(Set::from_iter([3, 1, 2]), "03 01 02 03");
    assert_eq!(Schema::of::<Map>(), Schema::of::<BTreeMap<String, u16>>());
    assert_eq!(Schema::of::<Set>(), Schema::of::<BTreeSet<u16>>());
    assert_eq!(failure(CANONICAL.decode::<Set>(&[2, 2, 1])).kind(), NonCanonical);
    assert_eq!(failure(packline::decode::<Map>(&[1, 0, 0xff])).path(), "[0].value");

    let bytes = packline::encode(&Set::from_iter(0..1000)).unwrap();
    assert_limit(failure(Config::new().with_max_alloc(2000).decode::<Set>(&bytes)), "max_alloc");
}

#[test]
fn indexed_keys_keep_their_order_and_must_differ_in_their_bytes() {
    use crate::common::{assert_encodes, assert_fails};
    use packline::ErrorKind::Unsupported;
    use std::hash::RandomState;

    #[derive(packline::Serialize, PartialEq, Eq, Hash)]
    struct Key(u8, #[packline(skip)] u8);

    let set = indexmap::IndexSet::<_, RandomState>::from_iter;
    assert_encodes(&set(vec![Key(9, 0), Key(1, 0), Key(5, 0)]), "03 09 01 05");
    let alike = set(vec![Key(9, 0), Key(1, 0), Key(9, 1)]);
    assert_fails(packline::encode(&alike), Unsupported, "the same encoding");
    let map: indexmap::IndexMap<_, _, RandomState> = alike.into_iter().zip(0u8..).collect();
    assert_fails(packline::encode_slice(&map, &mut [0; 9]), Unsupported, "the same encoding");
    assert_eq!(packline::encoded_len(&map).unwrap(), 7);
}
