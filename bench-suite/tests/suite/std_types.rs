//! Every type that pack-io has, against each version that has it and against postcard.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use proptest::collection::{btree_map, btree_set, hash_map, hash_set, vec, vec_deque};
use proptest::prelude::*;
use proptest::{option, result};

use crate::agreement::{PackIo1, PackIo2, Peer, Postcard, assert_interchange, for_all, text};

macro_rules! non_zero {
    ($($type:ty),*) => {
        ($(integers!($type).prop_filter_map("zero", NonZero::<$type>::new)),*)
    };
}

agreement_tests! {
    [PackIo1, PackIo2, Postcard]
    u8s: any::<u8>();
    u16s: integers!(u16);
    u32s: integers!(u32);
    u64s: integers!(u64);
    u128s: integers!(u128);
    usizes: integers!(usize);
    i8s: any::<i8>();
    i16s: integers!(i16);
    i32s: integers!(i32);
    i64s: integers!(i64);
    i128s: integers!(i128);
    isizes: integers!(isize);
    floats: any::<(f32, f64)>();
    bools: any::<bool>();
    unit: Just(());
    strings: text();
    options: option::of(option::of(integers!(u32)));
    results: result::maybe_ok(integers!(i64), text());
    byte_vecs: vec(any::<u8>(), 0..300);
    bool_vecs: vec(any::<bool>(), 0..150);
    float_vecs: vec(any::<f64>(), 0..40);
    integer_vecs: (vec(integers!(u16), 0..40), vec(integers!(i32), 0..40), vec(integers!(u64), 0..40));
    nested_vecs: vec(vec(text(), 0..3), 0..4);
    arrays: any::<([u8; 0], [u8; 32], [i32; 3], [[f32; 2]; 2], [String; 2])>();
    one_tuples: any::<(u16,)>();
    twelve_tuples: (any::<u8>(), any::<i8>(), integers!(u16), integers!(i16), integers!(u32), integers!(i32),
        integers!(u64), integers!(i64), any::<bool>(), any::<f32>(), text(), Just(()));
}

// pack-io 1 lacks these.
agreement_tests! {
    [PackIo2, Postcard]
    boxes: (integers!(u32).prop_map(Box::new), text().prop_map(Box::<str>::from),
        vec(integers!(u16), 0..9).prop_map(Box::<[_]>::from));
    rcs: (integers!(u32).prop_map(Rc::new), text().prop_map(Rc::<str>::from),
        vec(integers!(u16), 0..9).prop_map(Rc::<[_]>::from));
    arcs: (integers!(u32).prop_map(Arc::new), text().prop_map(Arc::<str>::from),
        vec(integers!(u16), 0..9).prop_map(Arc::<[_]>::from));
    cows: (text().prop_map(Cow::<str>::Owned), vec(any::<u8>(), 0..9).prop_map(Cow::<[u8]>::Owned));
    deques: (vec_deque(integers!(u32), 1..20), 0..20usize).prop_map(|(mut deque, turn)| {
        deque.rotate_left(turn % deque.len());
        deque
    });
    phantoms: Just(PhantomData::<String>);
    unsigned_non_zeros: non_zero!(u8, u16, u32, u64, u128, usize);
    signed_non_zeros: non_zero!(i8, i16, i32, i64, i128, isize);
    durations: (integers!(u64), 0..1_000_000_000u32).prop_map(|(secs, nanos)| Duration::new(secs, nanos));
}

// postcard keeps the collection's order.
agreement_tests! {
    [PackIo1, PackIo2]
    btree_maps: (btree_map(integers!(i32), text(), 0..20), btree_map(text(), any::<u8>(), 0..20));
    hash_maps: (hash_map(integers!(u64), text(), 0..20), hash_map(text(), any::<u8>(), 0..20));
    btree_sets: btree_set(integers!(u32), 0..40);
    hash_sets: hash_set((integers!(u16), text()), 0..20);
}

agreement_tests! {
    [PackIo2]
    chars: any::<char>();
}

#[test]
fn every_float_keeps_its_bits() {
    fn check<P: Peer<(f32, f64)>>(bits: (u32, u64)) {
        let value = (f32::from_bits(bits.0), f64::from_bits(bits.1));
        let theirs = P::encode(&value);
        assert_eq!(packline::encode(&value).unwrap(), theirs);
        for (single, double) in [packline::decode(&theirs).unwrap(), P::decode(&theirs)] {
            assert_eq!((single.to_bits(), double.to_bits()), bits);
        }
    }
    let nans = any::<(u32, u64)>().prop_map(|(a, b)| (a | 0xff << 23, b | 0x7ff << 52));
    let infinities = Just((f32::INFINITY.to_bits(), f64::NEG_INFINITY.to_bits()));
    for_all(prop_oneof![any::<(u32, u64)>(), nans, infinities], |&bits| {
        check::<PackIo1>(bits);
        check::<PackIo2>(bits);
        check::<Postcard>(bits);
    });
}

#[test]
fn borrowed_strings_and_bytes() {
    type View<'a> = (&'a str, &'a [u8]);
    for_all((text(), vec(any::<u8>(), 0..200)), |(text, bytes)| {
        let view: View = (text, bytes);
        let ours = packline::encode(&view).unwrap();
        assert_eq!(ours, pack_io::encode(&view).unwrap());
        assert_eq!(ours, pack_io2::encode(&view).unwrap());
        assert_eq!(ours, postcard::to_allocvec(&view).unwrap());
        assert_eq!(packline::decode_view::<View>(&ours).unwrap(), view);
        assert_eq!(pack_io::decode_view::<View>(&ours).unwrap(), view);
        assert_eq!(pack_io2::decode_view::<View>(&ours).unwrap(), view);
        assert_eq!(postcard::from_bytes::<View>(&ours).unwrap(), view);
    });
}

#[test]
fn char_is_a_varint_where_postcard_writes_a_string() {
    for_all(any::<char>(), |&letter| {
        let (ours, theirs) = (packline::encode(&letter).unwrap(), Postcard::encode(&letter));
        assert_eq!(ours, Postcard::encode(&u32::from(letter)));
        assert_eq!(theirs, packline::encode(&letter.to_string()).unwrap());
        assert_ne!(ours, theirs);
    });
}

#[test]
fn map_entries_follow_their_bytes_where_postcard_follows_ord() {
    let map = BTreeMap::from([(129u32, true), (256, false)]);
    let (ours, theirs) = assert_interchange::<Postcard, _>(&map);
    assert_eq!(ours, [2, 0x80, 0x02, 0, 0x81, 0x01, 1]);
    assert_eq!(theirs, [2, 0x81, 0x01, 1, 0x80, 0x02, 0]);
}

#[test]
fn maps_and_sets_differ_from_postcards_only_in_order() {
    for_all(hash_map(text(), integers!(u32), 0..20), |map| {
        let mut entries: Vec<_> = map.clone().into_iter().collect();
        entries.sort_by_key(|(key, _)| Postcard::encode(key));
        assert_eq!(assert_interchange::<Postcard, _>(map).0, Postcard::encode(&entries));
    });
    for_all(btree_set(integers!(i64), 0..40), |set| {
        let mut members: Vec<_> = set.iter().copied().collect();
        members.sort_by_key(Postcard::encode);
        assert_eq!(assert_interchange::<Postcard, _>(set).0, Postcard::encode(&members));
    });
}
