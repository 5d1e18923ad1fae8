//! Slices of numbers and bytes, with one copy.

use std::fmt::Debug;

use packline::serde::bincode1::{
    Pod, deserialize_pod, deserialize_pod_view, deserialize_pod_with, serialize, serialize_pod,
    serialize_pod_into,
};
use packline::{Config, ErrorKind};

use crate::common::{assert_limit, failure};
use crate::counting::measure;
use crate::dialects::DIALECTS;

fn check<T: Pod + serde::Serialize + PartialEq + Debug>(number: fn(u64) -> T) {
    let mut reused = vec![0xaa; 3];
    for len in [0, 1, 3, 8, 17, 65, 1000] {
        let items: Vec<T> = (1..=len).map(|n| number(u64::MAX / n)).collect();
        let bytes = serialize_pod(&items).unwrap();
        assert_eq!(bytes, serialize(&items).unwrap());
        serialize_pod_into(&items, &mut reused).unwrap();
        assert_eq!(reused, bytes);

        let unaligned = &[&[0][..], &bytes, &[0xff]].concat()[1..];
        assert_eq!(deserialize_pod::<T>(unaligned).unwrap(), items);
        let view = deserialize_pod_view::<T>(unaligned).unwrap();
        assert_eq!(view.iter().collect::<Vec<_>>(), items);
        assert_eq!((view.len(), view.as_bytes()), (items.len(), &bytes[8..]));
        for index in [0, 2, items.len(), usize::MAX] {
            assert_eq!(view.get(index), items.get(index).copied());
        }

        let cut = &bytes[..bytes.len() - 1];
        assert_eq!(failure(deserialize_pod::<T>(cut)).kind(), ErrorKind::Truncated);
        assert_eq!(failure(deserialize_pod_view::<T>(cut)).kind(), ErrorKind::Truncated);
    }
}

#[test]
fn every_kind_of_number_has_serdes_bytes() {
    check(|n| n as u8);
    check(|n| n as i16);
    check(|n| n as u32);
    check(|n| n);
    check(|n| n as isize);
    check(|n| -i128::from(n) << 30);
    check(|n| n as f64);
}

#[test]
fn a_huge_block_survives_new_and_reused_buffers() {
    // Odd lengths, so that no copy ends on a cache line or a page.
    let items = Vec::from_iter(0..=250u8).repeat(271_001);
    let mut bytes = serialize_pod(&items).unwrap();
    assert!(deserialize_pod::<u8>(&bytes).unwrap() == items);
    serialize_pod_into(&items[1..], &mut bytes).unwrap();
    assert!(bytes[8..] == items[1..]);
    assert!(packline::encode(&items).unwrap()[4..] == items);
}

#[test]
fn a_block_takes_one_allocation_and_a_view_none() {
    let items = vec![7u64; 10_000];
    let (mut bytes, usage) = measure(|| serialize_pod(&items).unwrap());
    assert_eq!(usage.calls, 1);
    assert_eq!(measure(|| serialize_pod_into(&items, &mut bytes).unwrap()).1.calls, 0);
    assert_eq!(measure(|| deserialize_pod::<u64>(&bytes).unwrap()).1.calls, 1);
    let (last, usage) = measure(|| deserialize_pod_view::<u64>(&bytes).unwrap().get(9_999));
    assert_eq!((last.unwrap(), usage.calls), (7, 0));
}

#[test]
fn lengths_are_claims() {
    for len in [1u64 << 26, 1 << 61, (1 << 61) + 1, u64::MAX] {
        let bytes = [len.to_le_bytes(), [0; 8]].concat();
        let (_, usage) = measure(|| failure(deserialize_pod::<u64>(&bytes)));
        assert!(usage.peak < 1 << 10, "{len}: {usage:?}");
        failure(deserialize_pod_view::<u64>(&bytes));
    }
    let (bytes, config) = (serialize_pod(&[1u64, 2]).unwrap(), Config::new().with_max_alloc(15));
    assert_limit(failure(deserialize_pod_with::<u64>(&bytes, &config)), "max_alloc");
}

#[test]
fn the_bytes_module_changes_no_bytes() {
    serde_types! {
        struct Blob(#[serde(with = "packline::serde::bytes")] Vec<u8>);
    }
    let blob = Blob(Vec::from_iter(0..=255).repeat(20));
    for dialect in DIALECTS {
        let bytes = dialect.bytes(&blob);
        assert_eq!(bytes, dialect.bytes(&blob.0));
        let (read, usage) = measure(|| dialect.read::<Blob>(&bytes).unwrap());
        assert_eq!((&read, usage.calls), (&blob, 1));
    }
    assert_eq!(serde_json::from_str::<Blob>(&serde_json::to_string(&blob).unwrap()).unwrap(), blob);
}

#[test]
fn a_view_never_cuts_a_number_down_to_a_small_targets_usize() {
    let bytes = serialize_pod(&[1, u64::MAX]).unwrap();
    let view = deserialize_pod_view::<usize>(&bytes).map(|view| view.get(1));
    match usize::try_from(u64::MAX) {
        Ok(largest) => assert_eq!(view.unwrap(), Some(largest)),
        Err(_) => assert_eq!(failure(view).kind(), ErrorKind::Invalid),
    }
}
