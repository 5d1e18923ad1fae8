//! The bytes of the standard library's other types.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use packline::ErrorKind::{Invalid, Unsupported};
use packline::{decode, encode};

use crate::common::{assert_encodes, assert_refused, assert_wire, failure, hex};

#[test]
fn wrappers_are_their_contents() {
    assert_wire((Wrapping(300u16), Saturating(1u8), Reverse(2u8)), "ac 02 01 02");
    assert_wire((Cell::new(300u16), RefCell::new(1u8)), "ac 02 01");
    assert_wire(PhantomData::<std::fs::File>, "");
}

#[test]
fn locks_and_atomics_are_their_contents() {
    type Shared = (Mutex<u8>, RwLock<u8>, AtomicBool, AtomicU32, AtomicI64);
    let shared: Shared = decode(&hex("01 02 01 ac 02 01")).unwrap();
    assert_encodes(&shared, "01 02 01 ac 02 01");
    assert_eq!((shared.0.into_inner().unwrap(), shared.1.into_inner().unwrap()), (1, 2));
    assert!(shared.2.into_inner());
    assert_eq!((shared.3.into_inner(), shared.4.into_inner()), (300, -1));
}

#[test]
fn a_borrowed_cell_and_a_poisoned_lock_are_refused() {
    let cell = RefCell::new(1u8);
    let _writer = cell.borrow_mut();
    assert_eq!(failure(encode(&cell)).kind(), Unsupported);

    let (mutex, lock) = (Mutex::new(1u8), RwLock::new(1u8));
    let poisoning = std::panic::catch_unwind(|| {
        let _guards = (mutex.lock(), lock.write());
        panic!("poisons both");
    });
    assert!(poisoning.is_err());
    assert_eq!(failure(encode(&mutex)).kind(), Unsupported);
    assert_eq!(failure(encode(&lock)).kind(), Unsupported);
}

#[test]
fn unsized_text_is_read_behind_every_pointer() {
    macro_rules! check {
        ($($target:ty: $value:expr),*) => {$(
            let value: &$target = $value;
            let bytes = encode(value).unwrap();
            let mut all = decode::<(Box<$target>, Rc<$target>, Arc<$target>, Cow<$target>)>(
                &bytes.repeat(4)
            ).unwrap();
            assert!([&*all.0, &*all.1, &*all.2, &*all.3] == [value; 4]);
            packline::decode_in_place(&mut all, &bytes.repeat(4)).unwrap();
            assert_eq!(encode(&all).unwrap(), bytes.repeat(4));
        )*};
    }
    check!(str: "a", [u16]: &[300], CStr: c"a", Path: Path::new("a"), OsStr: OsStr::new("a"));
}

#[test]
fn ranges_and_bounds() {
    assert_wire((1u16..300, 2u8..=3, 4u8.., ..5u8), "01 ac 02 02 03 04 05");
    assert_wire([Bound::Unbounded, Bound::Included(7u8), Bound::Excluded(8)], "00 01 07 02 08");
    assert_refused::<Bound<u8>>("03 00", Invalid);
}

#[test]
fn an_exhausted_range_is_refused() {
    let mut range = 1u8..=1;
    range.next();
    assert_eq!(failure(encode(&range)).kind(), Unsupported);
}

#[test]
fn durations() {
    assert_wire(Duration::new(300, 5), "ac 02 05");
    assert_wire(Duration::MAX, "ff*9 01 ff 93 eb dc 03");
    assert_refused::<Duration>("00 80 94 eb dc 03", Invalid);
    assert_refused::<Duration>("ff*9 01 80 94 eb dc 03", Invalid);
}

#[test]
fn times_on_both_sides_of_1970() {
    assert_wire(UNIX_EPOCH + Duration::new(300, 100), "ac 02 64");
    assert_wire(UNIX_EPOCH - Duration::from_secs(1), "ff*9 01 00");
    assert_wire(UNIX_EPOCH - Duration::new(1, 999_999_900), "fe ff*8 01 64");
    assert_refused::<SystemTime>("00 80 94 eb dc 03", Invalid);
}

#[test]
fn extreme_times_round_trip_or_are_refused() {
    for input in ["ff*8 7f ff 93 eb dc 03", "80*9 01 00", "80*9 01 64"] {
        match decode::<SystemTime>(&hex(input)) {
            Ok(time) => assert_encodes(&time, input),
            Err(error) => assert_eq!(error.kind(), Invalid),
        }
    }
}

#[test]
fn addresses() {
    assert_wire(Ipv4Addr::LOCALHOST, "7f 00 00 01");
    assert_wire(Ipv6Addr::LOCALHOST, "00*15 01");
    assert_wire(IpAddr::from(Ipv4Addr::LOCALHOST), "00 7f 00 00 01");
    assert_wire(IpAddr::from(Ipv6Addr::LOCALHOST), "01 00*15 01");
    assert_wire(SocketAddr::from((Ipv4Addr::LOCALHOST, 300)), "00 7f 00 00 01 ac 02");
    assert_wire(SocketAddr::from((Ipv6Addr::LOCALHOST, 80)), "01 00*15 01 50");
    assert_refused::<IpAddr>("02 00*16", Invalid);
}

#[test]
fn an_ipv6_scope_or_flow_is_refused() {
    for (flow, scope) in [(0, 3), (3, 0)] {
        let address = SocketAddrV6::new(Ipv6Addr::LOCALHOST, 80, flow, scope);
        assert_eq!(failure(encode(&address)).kind(), Unsupported);
        assert_eq!(failure(encode(&SocketAddr::V6(address))).kind(), Unsupported);
    }
}

#[test]
fn paths_are_strings() {
    assert_wire(PathBuf::from("a/b"), "03 61 2f 62");
    assert_encodes(&Path::new("a"), "01 61");
    assert_eq!(decode::<&Path>(&hex("01 61")).unwrap(), Path::new("a"));
    assert_refused::<PathBuf>("02 66 ff", Invalid);
}

#[cfg(unix)]
#[test]
fn bytes_that_are_not_text_stay_in_an_os_string_and_are_refused_in_a_path() {
    use std::os::unix::ffi::OsStringExt;

    let name = OsString::from_vec(hex("66 ff"));
    assert_wire(name.clone(), "00 02 66 ff");
    assert_eq!(failure(encode(&PathBuf::from(name))).kind(), Unsupported);
}

#[test]
fn c_strings_have_no_nul() {
    assert_wire(CString::from(c"ab"), "02 61 62");
    assert_encodes(&c"ab", "02 61 62");
    assert_refused::<CString>("02 61 00", Invalid);
}
