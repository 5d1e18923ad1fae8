//! Versioned structs against pack-io 1 and 2: equal bytes, and equal readings of other versions.

use bench_suite::scale::Scale;
use bench_suite::workloads::{log, versioned};
use proptest::prelude::*;

use crate::agreement::{PackIo1, PackIo2, Peer, Value, assert_agree, for_all, text};

/// Declares one type's history, with the `derive` and the attributes of one pack-io.
macro_rules! history {
    ($module:ident, $peer:ident, $pack_io:ident, [$($path:tt)*], $removed:ident) => {
        mod $module {
            use super::*;

            #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
            #[derive($pack_io::Serialize, $pack_io::Deserialize)]
            #[packline(version = 1)]
            #[pack_io(version = 1 $($path)*)]
            struct V1 {
                id: u64,
                note: String,
            }

            #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
            #[derive($pack_io::Serialize, $pack_io::Deserialize)]
            #[packline(version = 2)]
            #[pack_io(version = 2 $($path)*)]
            struct V2 {
                id: u64,
                note: String,
                #[packline(since = 2)]
                #[pack_io(since = 2)]
                parts: Vec<V1>,
            }

            #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
            #[derive($pack_io::Serialize, $pack_io::Deserialize)]
            #[packline(version = 300)]
            #[pack_io(version = 300 $($path)*)]
            struct V300 {
                id: u64,
                #[packline(removed = 300)]
                #[pack_io($removed = 300)]
                note: String,
                #[packline(since = 2)]
                #[pack_io(since = 2)]
                parts: Vec<V1>,
            }

            #[test]
            fn every_version_has_the_same_bytes_and_the_same_readings() {
                let v1 = || (integers!(u64), text()).prop_map(|(id, note)| V1 { id, note });
                for_all((v1(), proptest::collection::vec(v1(), 0..12)), |(v1, parts)| {
                    let (id, note) = (v1.id, v1.note.clone());
                    let v2 = V2 { id, note: note.clone(), parts: parts.clone() };
                    let v300 = V300 { id, note: String::new(), parts: parts.clone() };
                    assert_agree::<$peer, _>(&(v1.clone(), v2.clone(), v300.clone()));

                    assert_both_read::<$peer, _, _>(&v2, v1);
                    assert_both_read::<$peer, _, _>(v1, &V2 { parts: Vec::new(), ..v2.clone() });
                    assert_both_read::<$peer, _, _>(&v2, &V300 { note, ..v300 });
                });
            }
        }
    };
}

history!(pack_io_1, PackIo1, pack_io, [], deprecated);
history!(pack_io_2, PackIo2, pack_io2, [, crate = "pack_io2"], removed);

/// Each library reads what the other wrote of `written` as `expected`, and so does what follows it.
#[track_caller]
fn assert_both_read<P, W, R>(written: &W, expected: &R)
where
    P: Peer<(W, u8)> + Peer<(R, u8)>,
    W: Value + Clone,
    R: Value + Clone,
{
    let (written, expected) = ((written.clone(), 42u8), (expected.clone(), 42u8));
    assert!(packline::decode::<(R, u8)>(&P::encode(&written)).unwrap() == expected);
    assert!(<P as Peer<(R, u8)>>::decode(&packline::encode(&written).unwrap()) == expected);
}

#[test]
fn a_retired_slot_equals_pack_io_2s() {
    #[derive(
        Clone,
        Debug,
        PartialEq,
        packline::Serialize,
        packline::Deserialize,
        pack_io2::Serialize,
        pack_io2::Deserialize,
    )]
    #[packline(version = 2)]
    #[pack_io(version = 2, crate = "pack_io2")]
    struct Retired(
        #[packline(retired = 2)]
        #[pack_io(retired = 2)]
        String,
        u8,
    );

    assert_both_read::<PackIo2, _, _>(&Retired("gone".into(), 7), &Retired(String::new(), 7));
    let value = Retired("gone".into(), 7);
    assert_eq!(packline::encode(&value).unwrap(), PackIo2::encode(&value));
}

#[test]
fn a_field_before_older_ones_opens_with_inserted() {
    #[derive(
        Clone,
        Debug,
        PartialEq,
        packline::Serialize,
        packline::Deserialize,
        pack_io::Serialize,
        pack_io::Deserialize,
    )]
    #[packline(version = 2)]
    #[pack_io(version = 2)]
    struct Inserted {
        #[packline(since = 2, inserted)]
        #[pack_io(since = 2)]
        new: u8,
        old: u8,
    }

    assert_agree::<PackIo1, _>(&Inserted { new: 5, old: 6 });
    let older = [1, 1, 6];
    assert_eq!(packline::decode::<Inserted>(&older).unwrap(), PackIo1::decode(&older));
}

/// docs/migrating.md warns of this.
#[test]
fn leftover_bytes_at_the_same_version_are_refused_where_pack_io_skips_them() {
    #[derive(
        Clone,
        Debug,
        PartialEq,
        packline::Serialize,
        packline::Deserialize,
        pack_io2::Serialize,
        pack_io2::Deserialize,
    )]
    #[packline(version = 1)]
    #[pack_io(version = 1, crate = "pack_io2")]
    struct Short(u8);

    let bytes = [1, 2, 7, 9];
    assert_eq!(pack_io2::decode::<Short>(&bytes).unwrap(), Short(7));
    assert_eq!(packline::decode::<Short>(&bytes).unwrap_err().kind(), packline::ErrorKind::Invalid);
}

#[test]
fn the_workloads_equal_pack_io_2s() {
    assert_agree::<PackIo2, _>(&versioned::log(&log::generate(Scale::STANDARD)));
    assert_agree::<PackIo2, _>(&versioned::chain(&versioned::links(Scale::STANDARD)));
}
