//! Whatever type wrote a batch, another reads from it just what it reads from each row's bytes. That
//! covers every edit that `compare` passes, and every one that it does not.

use crate::sample::{Random, Sample, encode_for, is_read_directly, read_every_way, samples, spelt};
use packline::columns::Goal;
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Deserialize, DeserializeOwned, Fixed, Serialize};
use std::collections::BTreeMap;

type Spelt = Vec<Vec<u8>>;

struct Release {
    name: &'static str,
    /// Gives rows' bytes, and their batch.
    write: fn(u64, usize) -> (Spelt, Vec<u8>),
    read_rows: fn(&Spelt) -> Option<Spelt>,
    read_batch: fn(&[u8]) -> Option<Spelt>,
}

fn release<T: Sample + Columnar + Serialize + DeserializeOwned>() -> Release {
    Release {
        name: std::any::type_name::<T>(),
        write: |seed, count| {
            let rows = Random::new(seed).rows::<T>(count);
            (spelt(&rows), encode_for(if seed % 3 == 0 { Goal::Speed } else { Goal::Size }, &rows))
        },
        read_rows: |rows| {
            rows.iter()
                .map(|row| packline::decode::<T>(row).ok())
                .collect::<Option<Vec<_>>>()
                .map(spelt)
        },
        read_batch: |bytes| read_every_way::<T>(bytes, &mut Random::new(9).rows(3)),
    }
}

/// Also asserts that at least `readable` pairs of different types read each other, so that the test has something to compare.
fn assert_batches_read_as_rows(releases: &[Release], readable: usize) {
    let mut pairs = std::collections::BTreeSet::new();
    for writer in releases {
        for (seed, count) in [(0, 40), (1, 260), (2, 40), (3, 1), (4, 40)] {
            let (rows, batch) = (writer.write)(seed, count);
            for reader in releases {
                let (expected, pair) = ((reader.read_rows)(&rows), (writer.name, reader.name));
                assert!((reader.read_batch)(&batch) == expected, "{pair:?}, seed {seed}");
                pairs.extend(expected.filter(|_| count > 1 && pair.0 != pair.1).map(|_| pair));
            }
        }
    }
    assert!(pairs.len() >= readable, "only {} pairs", pairs.len());
}

macro_rules! releases {
    ($($type:ty),* $(,)?) => { &[$(release::<$type>()),*] };
}

#[derive(Serialize, Deserialize, Columnar)]
struct Newtype<T>(T);

#[derive(Serialize, Deserialize, Columnar)]
struct PartlyRows(#[packline(rows)] (u16, u16), u16);

#[derive(Serialize, Deserialize, Columnar)]
enum Maybe {
    No,
    Yes(u16),
    Perhaps(u16, u16),
}

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 1)]
struct V1(u32, String);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 1)]
struct V1Keeps(u32, String, #[packline(unknown)] Unknown);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 2, upgrade = "Self::upgrade")]
struct V2(u64, String, #[packline(since = 2)] Vec<u8>);

impl V2 {
    fn upgrade(&mut self, version: u32) {
        self.2.push(version as u8);
    }
}

fn seven() -> Option<u8> {
    Some(7)
}

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 3)]
struct V3(
    u64,
    #[packline(retired = 3, removed = 4)] String,
    #[packline(since = 2)] Vec<u8>,
    #[packline(since = 3, default = "seven")] Option<u8>,
);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 4)]
struct V4(
    u64,
    #[packline(retired = 3, removed = 4)] String,
    #[packline(since = 2)] Vec<u8>,
    #[packline(since = 3)] Option<u8>,
    #[packline(since = 4)] Vec<V1>,
);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum Open1 {
    Idle,
    Busy(V1),
}

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum Open1Catches {
    Idle,
    Busy(V1Keeps),
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum Open2 {
    Idle,
    Busy(V2),
    Gone(String),
}

samples! { |r|
    [T: Sample] Newtype<T> => Self(r.next());
    [] PartlyRows => Self(r.next(), r.next());
    [] Maybe => match r.number() % 3 {
        0 => Self::Perhaps(r.next(), r.next()),
        _ => r.next::<Option<u16>>().map_or(Self::No, Self::Yes),
    };
    [] V1 => Self(r.next(), r.next());
    [] V1Keeps => Self(r.next(), r.next(), Unknown::new());
    [] V2 => Self(r.next(), r.next(), r.next());
    [] V3 => Self(r.next(), r.next(), r.next(), r.next());
    [] V4 => Self(r.next(), r.next(), r.next(), r.next(), r.next());
    [] Open1 => r.next::<Option<V1>>().map_or(Self::Idle, Self::Busy);
    [] Open1Catches => r.next::<Option<V1Keeps>>().map_or(Self::Idle, Self::Busy);
    [] Open2 => r.next::<Option<Result<V2, String>>>().map_or(Self::Idle, |it| it.map_or_else(Self::Gone, Self::Busy));
}

#[test]
fn integers_of_any_width() {
    assert_batches_read_as_rows(
        releases![bool, u8, u16, u64, u128, i16, i64, char, Fixed<u32>, f32],
        40,
    );
}

#[test]
fn regrouped_fields() {
    let releases = releases![
        (u16, u16, u16),
        (Newtype<u16>, (u16, (), u32)),
        [u16; 3],
        PartlyRows,
        (u16, u16)
    ];
    assert_batches_read_as_rows(releases, 12);
}

#[test]
fn collections_and_enums() {
    let collections = releases![String, Vec<u8>, Vec<Newtype<u8>>, Vec<(u8, u8)>, BTreeMap<u8, u8>];
    assert_batches_read_as_rows(collections, 6);
    assert_batches_read_as_rows(
        releases![Option<u16>, Maybe, Result<(), u16>, Option<()>, bool],
        6,
    );
}

#[test]
fn every_writer_and_reader_version() {
    assert_batches_read_as_rows(releases![V1, V1Keeps, V2, V3, V4], 16);
    assert_batches_read_as_rows(releases![Open1, Open1Catches, Open2], 5);
}

#[test]
fn the_usual_edits_do_not_cost_the_direct_reader() {
    fn batch<T: Sample + Columnar + Serialize>() -> Vec<u8> {
        encode_for(Goal::Size, &Random::new(4).rows::<T>(50))
    }
    assert!(is_read_directly::<i64>(&batch::<i16>()));
    assert!(is_read_directly::<(Newtype<u16>, (u16, (), u32))>(&batch::<(u16, u16, u16)>()));
    assert!(is_read_directly::<Maybe>(&batch::<Option<u16>>()));
    assert!(is_read_directly::<V4>(&batch::<V1>()) && is_read_directly::<V2>(&batch::<V3>()));
}

#[test]
fn strings_are_borrowed_whatever_the_columns() {
    let rows = Random::new(1).rows::<[String; 2]>(50);
    let bytes = encode_for(Goal::Size, &rows);
    assert_eq!(read_every_way::<(&str, &[u8])>(&bytes, &mut Vec::new()), Some(spelt(&rows)));
}
