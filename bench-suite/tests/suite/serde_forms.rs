//! Types that pack-io lacks take the bytes of their compact serde form, which postcard writes.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::LinkedList;
use std::ffi::CString;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::Bound;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use arrayvec::{ArrayString, ArrayVec};
use indexmap::{IndexMap, IndexSet};
use proptest::collection::vec;
use proptest::prelude::*;
use smallvec::SmallVec;
use uuid::Uuid;

use crate::agreement::text;

/// serde drops the flow label and the scope, so only addresses without them have a serde form.
fn unscoped_v6() -> impl Strategy<Value = SocketAddrV6> {
    (any::<Ipv6Addr>(), integers!(u16)).prop_map(|(ip, port)| SocketAddrV6::new(ip, port, 0, 0))
}

fn socket_addresses() -> impl Strategy<Value = SocketAddr> {
    prop_oneof![
        any::<SocketAddrV4>().prop_map(SocketAddr::V4),
        unscoped_v6().prop_map(SocketAddr::V6)
    ]
}

fn bounds() -> impl Strategy<Value = Bound<i32>> {
    prop_oneof![
        Just(Bound::Unbounded),
        integers!(i32).prop_map(Bound::Included),
        integers!(i32).prop_map(Bound::Excluded),
    ]
}

agreement_tests! {
    [Postcard]
    times_from_1970_on: (integers!(u32), 0..1_000_000_000u32)
        .prop_map(|(secs, nanos)| UNIX_EPOCH + Duration::new(u64::from(secs) * 3, nanos));
    the_epoch: Just(UNIX_EPOCH);
    ip_addresses: any::<(Ipv4Addr, Ipv6Addr, IpAddr)>();
    socket_addresses_of_each_kind: (any::<SocketAddrV4>(), unscoped_v6(), socket_addresses());
    paths: text().prop_map(PathBuf::from);
    c_strings: vec(1..=u8::MAX, 0..200).prop_map(|bytes| CString::new(bytes).unwrap());
    ranges: (integers!(i32), integers!(i32)).prop_map(|(a, b)| (a..b, a..=b, a.., ..b));
    range_bounds: bounds();
    number_wrappers: integers!(i64).prop_map(|n| (Wrapping(n), Saturating(n), Reverse(n)));
    cells: (integers!(u32).prop_map(Cell::new), text().prop_map(RefCell::new));
    linked_lists: vec(integers!(u32), 0..9).prop_map(LinkedList::from_iter);
    uuids: any::<u128>().prop_map(Uuid::from_u128);
    small_vecs: vec(integers!(u32), 0..9).prop_map(SmallVec::<[u32; 4]>::from_vec);
    array_vecs: vec(integers!(u32), 0..=8).prop_map(ArrayVec::<u32, 8>::from_iter);
    array_strings: ".{0,8}".prop_map(|text| ArrayString::<32>::from(&text).unwrap());
    heapless_vecs: vec(integers!(u32), 0..=8).prop_map(heapless::Vec::<u32, 8>::from_iter);
    heapless_strings: ".{0,8}".prop_map(|text| text.parse::<heapless::String<32>>().unwrap());
    index_maps: vec((text(), integers!(u32)), 0..9).prop_map(IndexMap::<_, _>::from_iter);
    index_sets: vec(integers!(i32), 0..20).prop_map(IndexSet::<_>::from_iter);
}
