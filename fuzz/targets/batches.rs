//! The direct readers of a batch agree with rebuilding its rows, and what is written reads back.
//!
//! Each run does one thing, on a few rows of many columns or on many rows of one, so that runs stay short.

#![no_main]

use arbitrary::{Arbitrary, Unstructured};
use packline::columns::{Batch, Builder, Columns, Goal};
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Config, Deserialize, ErrorKind, Fields, Serialize};
use packline_fuzz::{LIMITS, exact};
use std::{collections::BTreeMap, fmt::Debug};

#[derive(Serialize, Deserialize, Columnar, Fields, Arbitrary, Clone, Debug, PartialEq)]
#[packline(version = 2)]
struct Row<'a> {
    time: i64,
    place: Option<Place<'a>>,
    flags: Vec<bool>,
    event: Event,
    #[packline(since = 2)]
    bytes: &'a [u8],
    #[packline(since = 2, columns)]
    inner: Vec<(u16, String)>,
    #[packline(unknown)]
    #[arbitrary(default)]
    rest: Unknown,
}

#[derive(Serialize, Deserialize, Columnar, Fields, Arbitrary, Clone, Debug, PartialEq)]
struct Place<'a> {
    floor: u8,
    name: &'a str,
}

#[derive(Serialize, Deserialize, Columnar, Arbitrary, Clone, Debug, PartialEq)]
#[packline(open)]
enum Event {
    Ping,
    Move([u32; 2], char),
    Set(BTreeMap<u8, String>, u128),
    #[packline(other)]
    #[arbitrary(skip)]
    Other(UnknownVariant),
}

/// Has no columns of its own, so every row is rebuilt for it.
#[derive(Deserialize)]
struct Rebuilt<T>(T);

impl<T> Columnar for Rebuilt<T> {}

/// A short batch can stand for many values, and these limits end it soon.
const SMALL: Config = LIMITS.with_max_alloc(16 << 10);

/// The rows, on which all ways to read them agree.
fn read<'a, T: Columnar + Deserialize<'a> + PartialEq + Debug>(bytes: &'a [u8]) -> Option<Vec<T>> {
    let batch = SMALL.decode::<Batch<T>>(bytes).ok().filter(|batch| batch.len() <= 600)?;
    let direct = SMALL.decode::<Columns<T>>(bytes).map(|rows| rows.0);
    if direct.as_ref().is_err_and(|error| error.kind() == ErrorKind::LimitExceeded) {
        return None;
    }
    let middle = batch.get(batch.len() / 2).ok();
    // After an error, `decode` has already rebuilt the rows.
    let rows = direct.ok()?;
    assert_eq!(middle.as_ref(), rows.get(rows.len() / 2));
    match bytes.iter().fold(0, |sum: u8, byte| sum.wrapping_add(*byte)) % 4 {
        0 => {
            let rebuilt = SMALL.decode::<Columns<Rebuilt<T>>>(bytes).unwrap();
            assert!(rebuilt.iter().map(|row| &row.0).eq(&rows));
        }
        _ => assert_eq!(batch.iter().collect::<Result<Vec<_>, _>>().unwrap(), rows),
    }
    Some(rows)
}

fn read_rows(bytes: &[u8]) {
    let rows = read::<Row>(bytes);
    let Some(batch) = SMALL.decode::<Batch<Row>>(bytes).ok().filter(|it| it.len() <= 40) else {
        return;
    };
    let Ok(names) = batch.column(Row::FIELDS.place.then(Place::FIELDS.name)) else {
        return assert_eq!(rows, None);
    };
    let (mut chunks, mut found) = (names.chunks(), Vec::new());
    while let Some(chunk) = chunks.next() {
        match chunk {
            Ok(names) => found.extend(names.iter().copied().map(Some)),
            Err(_) => found.push(None),
        }
    }
    let first = names.get(0).ok();
    if let Some(rows) = rows {
        assert!(rows.iter().map(|row| Some(row.place.as_ref()?.name)).eq(found.iter().copied()));
        assert_eq!(first, found.first().copied().flatten());
    }
}

/// Writes `rows`, checks that they read back, and has `read` read them with some damage.
fn write<T>(rows: &[T], (goal, place, flip): (Goal, u16, u8), read: impl Fn(&[u8], Option<&[T]>))
where
    T: Columnar + Serialize,
{
    let (mut builder, mut bytes) = (Builder::new().with_goal(goal), Vec::new());
    builder.extend(rows).and_then(|()| builder.finish(&mut bytes)).unwrap();
    let mut bytes = exact(&bytes);
    bytes[usize::from(place) % bytes.len()] ^= flip;
    read(&bytes, (flip == 0).then_some(rows));
}

fn run(mut input: Unstructured<'_>) -> arbitrary::Result<()> {
    let (way, count, goal, place, flip) = input.arbitrary::<(u8, u8, u8, u16, u8)>()?;
    let flip = if flip < 128 { 0 } else { 1 << (flip % 8) | flip >> 3 & 3 };
    let edit = ([Goal::Speed, Goal::Size, Goal::Storage][usize::from(goal % 3)], place, flip);
    macro_rules! round_trip {
        ($rows:expr, $type:ty, $read:expr) => {
            write(&$rows, edit, |bytes, rows| match rows {
                Some(rows) => assert_eq!(*LIMITS.decode::<Columns<$type>>(bytes).unwrap(), rows),
                None => _ = $read(bytes),
            })
        };
    }
    // Repeats reach dictionaries, wide vectors and blocks after the first.
    macro_rules! one_column {
        ($type:ty, |$value:ident, $index:ident| $row:expr) => {{
            let values = input.arbitrary::<[$type; 5]>()?;
            let count = usize::from(count % 64) + if count >= 240 { 230 } else { 0 };
            let rows = (0..count).map(|$index| {
                let $value = &values[$index * $index / 3 % 5];
                $row
            });
            round_trip!(Vec::<$type>::from_iter(rows), $type, read::<$type>)
        }};
    }
    match way % 8 {
        0 => read_rows(&exact(input.take_rest())),
        1 => {
            let mut input = Unstructured::new(input.bytes(input.len().min(160))?);
            let rows: arbitrary::Result<Vec<Row>> =
                (0..count % 4).map(|_| input.arbitrary()).collect();
            round_trip!(rows?, Row, read_rows)
        }
        2 => one_column!(i64, |value, index| (value >> (place % 64)).wrapping_add(index as i64)),
        3 => one_column!(u16, |value, index| value >> (place % 16)),
        4 => one_column!(&str, |value, index| &value[..value.floor_char_boundary(80)]),
        5 => one_column!(Option<bool>, |value, index| *value),
        6 => one_column!(Result<u32, [u8; 2]>, |value, index| *value),
        _ => _ = read::<(u64, &str)>(&exact(input.take_rest())),
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| run(Unstructured::new(input)).unwrap_or(()));
