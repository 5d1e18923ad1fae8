//! The native dialect writes the derive's bytes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{CString, OsString};
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::num::{NonZero, Wrapping};
use std::ops::Bound;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use packline::ErrorKind;
use packline::serde::{SerdeRef, from_slice, from_slice_prefix, to_vec};
use proptest::prelude::*;

use crate::common::{failure, seeded};
use crate::dialects::DIALECTS;

#[track_caller]
fn assert_same_bytes<T>(value: T)
where
    T: packline::Serialize + packline::DeserializeOwned + PartialEq + Debug,
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let bytes = packline::encode(&value).unwrap();
    assert_eq!(to_vec(&value).unwrap(), bytes, "{value:?}");
    assert_eq!(packline::encoded_len(&SerdeRef(&value)).unwrap(), bytes.len());
    assert_eq!(from_slice::<T>(&bytes).unwrap(), value);
}

serde_types! {
    #[derive(packline::Serialize, packline::Deserialize)]
    enum Shape {
        Unit,
        Newtype(i64),
        Tuple(char, Option<String>),
        Named { sides: Vec<Shape>, wide: u128 },
    }
}

#[test]
fn a_byte_array_has_no_length() {
    assert_eq!(to_vec(&[5u8; 4]).unwrap(), [5; 4]);
    assert_same_bytes([5u8; 4]);
}

#[test]
fn standard_types_have_the_same_bytes() {
    assert_same_bytes((Duration::new(1 << 40, 999_999_999), UNIX_EPOCH + Duration::new(300, 7)));
    assert_same_bytes((Ok::<u8, String>(1), Err::<u8, String>("no".into()), Box::new(300u16), ()));
    assert_same_bytes((PathBuf::from("a/é"), CString::from(c"hi"), OsString::from("x")));
    assert_same_bytes((1..300u32, -1..=300i32, [Bound::Unbounded, Bound::Excluded(300u16)]));
    assert_same_bytes((NonZero::new(300u32).unwrap(), Wrapping(-300i16), usize::MAX, isize::MIN));
    assert_same_bytes((VecDeque::from([1u16, 300]), BTreeSet::from([1u8, 200])));
    for text in ["10.0.0.200:8080", "[2001:db8::ff]:443"] {
        let address: SocketAddr = text.parse().unwrap();
        assert_same_bytes::<(SocketAddr, IpAddr)>((address, address.ip()));
    }
}

#[test]
fn a_map_keeps_its_own_order_and_each_side_reads_the_other() {
    let map = BTreeMap::from([(129u16, 1u8), (256, 2)]);
    let (bridged, derived) = (to_vec(&map).unwrap(), packline::encode(&map).unwrap());
    assert_eq!(bridged, [2, 0x81, 1, 1, 0x80, 2, 2]);
    assert_eq!(derived, [2, 0x80, 2, 2, 0x81, 1, 1]);
    assert_eq!(packline::decode::<BTreeMap<u16, u8>>(&bridged).unwrap(), map);
    assert_eq!(from_slice::<BTreeMap<u16, u8>>(&derived).unwrap(), map);
}

#[test]
fn only_the_native_dialect_refuses_trailing_bytes() {
    let [native, bincodes @ ..] = DIALECTS;
    let error = failure(native.read::<u8>(&[1, 2]));
    assert_eq!((error.kind(), error.offset()), (ErrorKind::TrailingBytes, Some(1)));
    assert_eq!(from_slice_prefix::<u8>(&[1, 2]).unwrap(), (1, &[2][..]));
    for dialect in bincodes {
        assert_eq!(dialect.read::<u8>(&[1, 2]).unwrap(), 1);
    }
}

#[test]
fn text_and_bytes_are_borrowed() {
    let bytes = packline::encode(&("é", &[1u8, 2][..])).unwrap();
    let (text, data): (&str, &[u8]) = from_slice(&bytes).unwrap();
    assert!(std::ptr::eq(text.as_bytes(), &bytes[1..3]) && std::ptr::eq(data, &bytes[4..]));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn derived_types_have_the_same_bytes(
        (number, wide, shift) in (any::<i64>(), any::<u128>(), 0..64u32),
        (letter, text) in any::<(char, Option<String>)>(),
        scalars in any::<(bool, i8, u16, i32, i128, f32, f64)>(),
    ) {
        let sides = vec![Shape::Unit, Shape::Newtype(number >> shift), Shape::Tuple(letter, text)];
        assert_same_bytes((Shape::Named { sides, wide: wide >> (2 * shift) }, scalars));
    }
}
