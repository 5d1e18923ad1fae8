//! The bytes of other crates' types, each behind its feature.

#[cfg(feature = "uuid")]
#[test]
fn a_uuid_is_sixteen_counted_bytes() {
    use crate::common::{assert_refused, assert_wire};

    assert_wire(uuid::Uuid::from_u128(0x0102), "10 00*14 01 02");
    assert_refused::<uuid::Uuid>("0f 00*16", packline::ErrorKind::Invalid);
    assert_eq!(packline::max_size::<uuid::Uuid>(), Some(17));
}

#[cfg(feature = "smallvec")]
#[test]
fn a_small_vec_is_a_sequence_inline_or_spilled() {
    use crate::common::assert_wire;

    assert_wire(smallvec::SmallVec::<[u16; 2]>::from_slice(&[300]), "01 ac 02");
    assert_wire(smallvec::SmallVec::<[u16; 2]>::from_slice(&[1, 2, 3]), "03 01 02 03");
}

/// The two crates' bounded vectors and strings must behave alike.
macro_rules! bounded_collections {
    ($feature:literal, $name:ident, $vec:ty, $string:ty) => {
        #[cfg(feature = $feature)]
        #[test]
        fn $name() {
            use packline::ErrorKind::Invalid;

            use crate::common::{assert_refused, assert_wire};

            assert_wire(<$vec>::from_iter([1, 300]), "02 01 ac 02");
            assert_wire(<$string>::try_from("ab").unwrap(), "02 61 62");
            assert_refused::<$vec>("03 01 02 03", Invalid);
            assert_refused::<$string>("03 61 62 63", Invalid);
            assert_refused::<$string>("01 ff", Invalid);
            assert_eq!(packline::max_size::<$vec>(), Some(7));
            assert_eq!(packline::max_size::<$string>(), Some(3));
        }
    };
}

bounded_collections!(
    "arrayvec",
    arrayvec_holds_to_its_capacity,
    arrayvec::ArrayVec<u16, 2>,
    arrayvec::ArrayString<2>
);
bounded_collections!(
    "heapless",
    heapless_holds_to_its_capacity,
    heapless::Vec<u16, 2>,
    heapless::String<2>
);

#[cfg(feature = "indexmap")]
#[test]
fn index_maps_keep_their_order() {
    use indexmap::{IndexMap, IndexSet};

    use crate::common::{CANONICAL, assert_wire, failure, hex};

    assert_wire(IndexMap::from([('z', 1u8), ('a', 2), ('m', 3)]), "03 7a 01 61 02 6d 03");
    assert_wire(IndexSet::from(['z', 'a', 'm']), "03 7a 61 6d");

    // Equality of these maps ignores order.
    let mut map: IndexMap<char, u8> = packline::decode(&hex("03 7a 01 61 02 6d 03")).unwrap();
    assert_eq!(String::from_iter(map.keys()), "zam");
    packline::decode_in_place(&mut map, &hex("02 6d 01 7a 02")).unwrap();
    assert_eq!(String::from_iter(map.keys()), "mz");

    let repeated = failure(CANONICAL.decode::<IndexSet<char>>(&hex("03 7a 61 7a")));
    assert_eq!(repeated.kind(), packline::ErrorKind::NonCanonical);
}

#[cfg(feature = "indexmap")]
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
