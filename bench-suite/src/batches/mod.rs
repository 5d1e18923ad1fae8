//! Columnar batches, against bitcode, which has columns too, and rkyv, which has random access.

pub mod public;

use std::hint::black_box;

use packline::columns::{self, Batch, Builder, Goal};
use packline::{Columnar, DeserializeOwned, Serialize};

use crate::catalog::RKYV;
#[cfg(feature = "peers")]
use crate::formats::{Bitcode, Encode, Rkyv, rkyv};
use crate::formats::{Format, Packline};
#[cfg(feature = "peers")]
use crate::operations;
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::scale::Scale;
use crate::workloads::{game, log, save, shapes};

pub trait Rows: Columnar + Serialize + DeserializeOwned + Clone + PartialEq + 'static {}

impl<T: Columnar + Serialize + DeserializeOwned + Clone + PartialEq + 'static> Rows for T {}

/// Adds a peer to a row, in a build that has the peers.
macro_rules! against {
    ($row:expr, $peer:expr) => {{
        let row = $row;
        #[cfg(feature = "peers")]
        let row = row.with($peer);
        row
    }};
}

/// The rows of a data set that is not one of the public benchmark.
macro_rules! standard_rows {
    ($name:expr, $rows:expr) => {{
        let data = &Data::new(move || $rows);
        let for_size = sized(encode_reused(data, Goal::Size), encode_new(data, Goal::Size));
        [
            against!(
                row($name, "encode-size", for_size),
                sized(
                    operations::encode_reused::<Bitcode, _>(data),
                    operations::encode_new::<Bitcode, _>(data)
                )
            ),
            against!(
                row($name, "encode-speed", encode_reused(data, Goal::Speed)),
                operations::encode_reused::<Bitcode, _>(data)
            ),
            against!(
                row($name, "decode-size", decode(data, Goal::Size)),
                operations::decode::<Bitcode, _>(data)
            ),
            against!(
                row($name, "decode-speed", decode(data, Goal::Speed)),
                operations::decode::<Bitcode, _>(data)
            ),
            against!(
                row($name, "decode-in-place", decode_in_place(data, Goal::Speed)),
                operations::decode::<Bitcode, _>(data)
            ),
        ]
    }};
}

/// The rows that get one row or sum one column. All but `get-open` open the batch too.
macro_rules! access_rows {
    ($name:expr, $data:expr, $whole:ty, $rows:ident, $row:ty, $field:ident) => {{
        let get = ours($data, |data| get_middle(&data.$rows));
        let sum = |sum: fn(&[u8]) -> u64| {
            ours($data, move |data| {
                let (bytes, expected) = (
                    encoded(&data.$rows, Goal::Size),
                    data.$rows.iter().map(|row| u64::from(row.$field)),
                );
                assert_eq!(sum(&bytes), expected.sum::<u64>(), "packline gives another sum");
                Prepared::new(Some(bytes.len()), bytes, sum)
            })
        };
        let by_values = sum(|bytes| {
            let batch = Batch::<$row>::open(bytes).unwrap();
            let column = batch.column(<$row>::FIELDS.$field).unwrap();
            column.iter().map(|value| u64::from(value.unwrap())).sum()
        });
        let by_chunks = sum(|bytes| {
            let batch = Batch::<$row>::open(bytes).unwrap();
            let (mut chunks, mut sum) = (batch.column(<$row>::FIELDS.$field).unwrap().chunks(), 0);
            while let Some(chunk) = chunks.next() {
                sum += chunk.unwrap().iter().map(|&value| u64::from(value)).sum::<u64>();
            }
            sum
        });
        #[cfg(feature = "peers")]
        let theirs = || {
            operations::contestant::<Rkyv, $whole>($data, |data| {
                let (bytes, expected) =
                    (Rkyv::encode(&*data), data.$rows.iter().map(|row| u64::from(row.$field)));
                let sum = |bytes: &[u8]| {
                    let archived =
                        ::rkyv::access::<::rkyv::Archived<$whole>, ::rkyv::rancor::Failure>(bytes);
                    archived
                        .unwrap()
                        .$rows
                        .iter()
                        .map(|row| u64::from(row.$field.to_native()))
                        .sum::<u64>()
                };
                assert_eq!(sum(&bytes), expected.sum::<u64>(), "rkyv gives another sum");
                Prepared::new(Some(bytes.len()), bytes, sum)
            })
        };
        [
            against!(row($name, "get", get), rkyv::view($data)).against(RKYV),
            row($name, "get-open", ours($data, |data| get_spread(&data.$rows))),
            against!(row($name, "sum", by_values), theirs()).against(RKYV),
            against!(row($name, "sum-chunks", by_chunks), theirs()).against(RKYV),
        ]
    }};
}

pub fn rows(scale: Scale) -> Vec<Row> {
    let log = &Data::new(move || log::generate(scale));
    let save = &Data::new(move || save::generate(scale));
    let game = &Data::new(move || game::generate(scale));
    let mut rows = Vec::new();
    rows.extend(access_rows!("log", log, log::Log, lines, log::Line, size));
    rows.extend(access_rows!("save", save, save::Save, players, save::Player, level));
    rows.extend(access_rows!("game", game, game::Game, updates, game::Update, score));
    rows.extend(standard_rows!("spans", shapes::spans(scale)));
    rows.extend(standard_rows!("trades", shapes::trades(scale)));
    rows.extend(standard_rows!("packages", shapes::packages(scale)));

    // The gate counts the instructions of both, which must stay alike.
    for (name, count) in [("10k", 10_000), ("1m", 1_000_000)] {
        let data = &Data::new(move || scale.of(count));
        let get = ours(data, |count| get_middle(&Vec::from_iter((0..*count as u32).map(numbered))));
        rows.push(row(name, "get", get));
    }
    rows
}

/// A row with a column of each kind that needs sums.
fn numbered(index: u32) -> (u32, Option<u8>, Vec<u8>) {
    (
        3 * index,
        index.is_multiple_of(3).then_some(index as u8),
        vec![7; usize::from(index.is_multiple_of(5))],
    )
}

fn row(workload: &str, operation: &str, ours: Contestant) -> Row {
    let row = Row::new(&format!("batch-{workload}"), operation, vec![ours]);
    if operation == "encode-size" { row.growing() } else { row }
}

fn ours<T: 'static>(data: &Data<T>, setup: impl Fn(Data<T>) -> Prepared + 'static) -> Contestant {
    let data = data.clone();
    Contestant::new(Packline::NAME, Role::Ours, move || setup(data.clone()))
}

fn build<T: Rows>(rows: &[T], goal: Goal) -> Vec<u8> {
    let (mut builder, mut bytes) = (Builder::new().with_goal(goal), Vec::new());
    builder.extend(rows).and_then(|()| builder.finish(&mut bytes)).unwrap();
    bytes
}

fn encoded<T: Rows>(rows: &[T], goal: Goal) -> Vec<u8> {
    let bytes = build(rows, goal);
    assert!(columns::decode::<T>(&bytes).unwrap() == rows, "packline changes the rows");
    bytes
}

/// Encodes with a builder and a buffer that are reused.
fn encode_reused<T: Rows>(data: &Data<Vec<T>>, goal: Goal) -> Contestant {
    ours(data, move |data| {
        let (mut builder, mut bytes) = (Builder::new().with_goal(goal), Vec::new());
        let mut step = move |rows: &[T], bytes: &mut Vec<u8>| {
            bytes.clear();
            builder.extend(rows).and_then(|()| builder.finish(bytes)).unwrap();
        };
        // The second call is checked, to catch anything left over from the first.
        step(&data, &mut bytes);
        step(&data, &mut bytes);
        assert!(bytes == encoded(&data, goal), "a used builder writes other bytes");
        Prepared::new(Some(bytes.len()), data, move |rows| {
            step(rows, &mut bytes);
            black_box(&bytes).len()
        })
    })
}

/// Encodes with a new builder into a new buffer, and frees both. Sizes are compared on these bytes.
fn encode_new<T: Rows>(data: &Data<Vec<T>>, goal: Goal) -> Contestant {
    let mut contestant = ours(data, move |data| {
        Prepared::new(Some(encoded(&data, goal).len()), data, move |rows| build(rows, goal))
    });
    let data = data.clone();
    contestant.encoded = Some(Box::new(move || encoded(&data, goal)));
    contestant
}

/// `timed`, with the bytes of `other` for the table of sizes.
fn sized(mut timed: Contestant, other: Contestant) -> Contestant {
    timed.encoded = other.encoded;
    timed
}

fn decode<T: Rows>(data: &Data<Vec<T>>, goal: Goal) -> Contestant {
    ours(data, move |data| {
        let bytes = encoded(&data, goal);
        Prepared::new(Some(bytes.len()), bytes, |bytes| columns::decode::<T>(bytes).unwrap())
    })
}

fn decode_in_place<T: Rows>(data: &Data<Vec<T>>, goal: Goal) -> Contestant {
    ours(data, move |data| {
        let (bytes, mut rows) = (encoded(&data, goal), Vec::<T>::new());
        // Once into no rows, then into all of them as in the timed loop.
        for _ in 0..2 {
            columns::decode_in_place(&mut rows, &bytes).unwrap();
            assert!(rows == *data, "packline decodes other rows in place");
        }
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            columns::decode_in_place(black_box(&mut rows), bytes).unwrap();
        })
    })
}

fn get_middle<T: Rows>(rows: &[T]) -> Prepared {
    let (bytes, middle) = (columns::encode(rows).unwrap(), rows.len() / 2);
    let get = move |bytes: &[u8]| Batch::<T>::open(bytes).unwrap().get(middle).unwrap();
    assert!(get(&bytes) == rows[middle], "packline gets another row");
    Prepared::new(Some(bytes.len()), bytes, get)
}

/// Gets a hundred rows from all over a batch that is opened once for them.
fn get_spread<T: Rows>(rows: &[T]) -> Prepared {
    let (bytes, count) = (columns::encode(rows).unwrap(), rows.len());
    let get = move |bytes: &[u8], see: &mut dyn FnMut(usize, T)| {
        let batch = Batch::<T>::open(bytes).unwrap();
        (0..100).map(|step| step * 7919 % count).for_each(|at| see(at, batch.get(at).unwrap()));
    };
    get(&bytes, &mut |at, row| assert!(row == rows[at], "packline gets another row"));
    Prepared::new(Some(bytes.len()), bytes, move |bytes| {
        get(bytes, &mut |_, row| drop(black_box(row)))
    })
}
