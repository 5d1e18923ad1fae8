//! The bytes and schemas of the supported types.

use crate::{check_stored, unchanged};
use packline::buf::bytes::{Bytes, BytesMut};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CString, OsString};
use std::net::{IpAddr, SocketAddr};
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::Bound;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, AtomicUsize};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, UNIX_EPOCH};
use std::{borrow::Cow, cmp::Reverse, marker::PhantomData, path::PathBuf, rc::Rc};

#[test]
fn scalars() {
    let unsigned = (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX, 300usize);
    let signed = (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN, -300isize);
    let others = (-0.0f32, f64::MIN_POSITIVE, true, '🦀', (), PhantomData::<u8>);
    let runs: (Vec<u64>, Vec<i32>) =
        ((0..64).map(|bit| 1 << bit).collect(), (-70..70).map(|it| it * 999).collect());
    check_stored("scalars", &(unsigned, signed, others, runs));
}

#[test]
fn collections() {
    let lists = (
        VecDeque::from([1u16, 300]),
        LinkedList::from([-1i8]),
        BinaryHeap::from([5u8, 5]),
        Box::<[f32]>::from([1.5]),
        [[1u8, 2], [3, 4]],
    );
    // By their bytes, 256 sorts before 129.
    let maps = (
        BTreeMap::from([(129u32, 'a'), (256, 'b')]),
        BTreeSet::from(["aa".to_owned(), "b".to_owned()]),
        HashMap::from([(1u8, 2u8)]),
        HashSet::from([3u8]),
    );
    check_stored("collections", &(lists, maps));
}

#[test]
fn hash_maps_and_long_tuples() -> packline::Result<()> {
    let map: HashMap<i32, u8> = (0..200).map(|it| (i32::from(it) * 77 - 5000, it)).collect();
    let bytes = unchanged("hash-map.bin", &packline::encode(&map)?);
    assert_eq!(packline::decode::<HashMap<i32, u8>>(&bytes)?, map);

    type Sixteen = (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8);
    let bytes = b"0123456789abcdef";
    assert_eq!(packline::encode(&packline::decode::<Sixteen>(bytes)?)?, bytes);
    Ok(())
}

#[test]
fn wrappers() {
    let pointers =
        (Box::new(1u8), Rc::<str>::from("a"), Arc::<[u8]>::from([2]), Cow::<str>::from("b"));
    let numbers = (NonZero::<u32>::MAX, Wrapping(300u16), Saturating(-1i32), Reverse(1u8));
    let cells = (Cell::new(1u8), RefCell::new(2u8), Mutex::new(3u8), RwLock::new(4u8));
    let atomics =
        (AtomicBool::new(true), AtomicU8::new(1), AtomicI64::new(-2), AtomicUsize::new(300));
    let choices = ([Some(1u8), None], [Ok(1u8), Err('e')], packline::Fixed(1u32));
    let bounds = [Bound::Unbounded, Bound::Included(1u8), Bound::Excluded(2)];
    let ranges = (1u8..2, 3u8..=4, 5u8.., ..6u8, ..=7u8, bounds);
    check_stored("wrappers", &(pointers, numbers, cells, atomics, choices, ranges));
}

#[test]
fn system() {
    let span = Duration::new(1_700_000_000, 500);
    let times = (span, UNIX_EPOCH + span, UNIX_EPOCH - span);
    let hosts: [IpAddr; 2] = ["192.0.2.1", "2001:db8::1"].map(|it| it.parse().unwrap());
    let sockets = hosts.map(|host| SocketAddr::new(host, 443));
    let texts = (PathBuf::from("a/é"), CString::from(c"c"));
    check_stored("system", &(times, hosts, sockets, texts));
    if cfg!(unix) {
        check_stored("os-string", &OsString::from("name"));
    }
}

#[test]
fn other_crates() {
    let bounded = (
        arrayvec::ArrayVec::from([1u16, 300]),
        arrayvec::ArrayString::<4>::from("ab").unwrap(),
        heapless::Vec::<u8, 4>::from_slice(&[1, 2]).unwrap(),
        heapless::String::<4>::try_from("cd").unwrap(),
    );
    let others = (
        smallvec::SmallVec::from([1u32, 2]),
        indexmap::IndexMap::from([(2u8, 'b'), (1, 'a')]),
        indexmap::IndexSet::from([2u8, 1]),
        uuid::Uuid::from_bytes(*b"0123456789abcdef"),
        Bytes::from_static(b"ef"),
        BytesMut::from("gh"),
    );
    check_stored("other-crates", &(bounded, others));
}
