//! The table of widenings in `docs/evolution.md`, against `compare` and against decoding.

use arrayvec::{ArrayString, ArrayVec};
use packline::schema::{Finding, Schema, compare};
use packline::{Describe, DeserializeOwned, Fixed, Serialize, decode, encode};
use std::collections::{BTreeMap, BTreeSet};
use std::{any::type_name, ffi::CString, fmt::Debug, num::NonZero};

trait Release: Describe + Serialize + DeserializeOwned + PartialEq + Debug {}
impl<T: Describe + Serialize + DeserializeOwned + PartialEq + Debug> Release for T {}

/// Whether `compare` says that the edit hurts new readers, and old ones.
fn verdict<Old: Describe, New: Describe>() -> [bool; 2] {
    let report = compare(&Schema::of::<Old>(), &Schema::of::<New>());
    [Finding::hurts_new_readers, Finding::hurts_old_readers]
        .map(|hurts| report.findings().iter().any(hurts))
}

/// `old` reads as `same`, and an old reader cannot give back `beyond`.
#[track_caller]
fn widens<Old: Release, New: Release>(old: Old, same: New, beyond: New) {
    let edit = (type_name::<Old>(), type_name::<New>());
    assert_eq!(verdict::<Old, New>(), [false, true], "{edit:?}");
    assert_eq!(verdict::<Vec<Option<Old>>, Vec<Option<New>>>(), [false, true], "{edit:?}");
    assert_eq!(verdict::<New, Old>(), [true, false], "{edit:?}");
    assert_eq!(decode::<New>(&encode(&old).unwrap()).unwrap(), same);
    assert_eq!(decode::<Old>(&encode(&same).unwrap()).unwrap(), old);
    let beyond = encode(&beyond).unwrap();
    assert_ne!(decode::<Old>(&beyond).and_then(|old| encode(&old)).ok(), Some(beyond));
}

#[track_caller]
fn does_not_widen<Old: Release, New: Release>(old: Old, same: New) {
    assert_eq!(verdict::<Old, New>(), [true, true]);
    assert_ne!(decode::<New>(&encode(&old).unwrap()).ok(), Some(same));
}

#[test]
fn an_integer_widens_to_each_later_one() {
    macro_rules! chain {
        ($last:ty) => {};
        ($old:ty, $($new:ty),+) => {
            $(for edge in [<$old>::MIN, <$old>::MAX] {
                widens(edge, <$new>::from(edge), <$new>::from(<$old>::MAX) + 1);
            })+
            chain!($($new),+);
        };
    }
    chain!(u16, u32, u64, u128);
    chain!(i16, i32, i64, i128);
}

#[test]
fn a_restricted_type_widens_to_the_plain_one() {
    widens(NonZero::<u8>::MAX, u8::MAX, 0);
    widens(NonZero::<i64>::MIN, i64::MIN, 0);
    widens(true, 1u8, 2);
    widens(char::MAX, 0x10_ffffu32, 0xd800);
    widens(char::MAX, 0x10_ffffu64, 0x11_0000);
    widens(char::MAX, 0x10_ffffu128, 0x11_0000);
    widens("é".to_owned(), vec![0xc3u8, 0xa9], vec![0xff]);
    widens(CString::from(c"a"), vec![b'a'], vec![0]);
    widens(uuid::Uuid::max(), vec![0xffu8; 16], vec![0; 15]);
    let short = ArrayString::<1>::from("a").unwrap();
    widens(short, ArrayString::<2>::from("a").unwrap(), "ab".parse().unwrap());
    widens(short, "a".to_owned(), "ab".into());
    widens(ArrayVec::from([300u16]), ArrayVec::from_iter([300u16]), ArrayVec::from([1, 2]));
    widens(ArrayVec::from([300u16]), vec![300u16], vec![1, 2]);
    widens(BTreeSet::from([1u8, 2]), vec![1u8, 2], vec![1, 1]);
    widens(BTreeMap::from([(1u8, 2u8)]), vec![(1u8, 2u8)], vec![(1, 2), (1, 3)]);
}

#[test]
fn other_changes_do_not_keep_the_bytes() {
    does_not_widen(200u8, 200u16);
    does_not_widen(1i8, 1i16);
    does_not_widen(2u32, 2i64);
    does_not_widen(Fixed(1u32), Fixed(1u64));
    does_not_widen(1f32, 1f64);
    does_not_widen(1u32, Some(1u32));
}
