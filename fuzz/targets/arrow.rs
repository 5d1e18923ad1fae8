//! A scan of any batch or row gives an error or valid arrays. What it gives, written back, is the typed reader's records.

#![no_main]

use arbitrary::{Arbitrary, Unstructured};
use packline::arrow::array::{Array, RecordBatch};
use packline::arrow::{Scan, ScanOptions, Writer};
use packline::columns::{Builder, Goal};
use packline::logfile::{Options, Reader};
use packline::schema::Schema;
use packline::{Columnar, Config, Describe, Deserialize, Serialize};
use packline_fuzz::LIMITS;
use packline_logfile::BlockWriter;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

#[derive(Serialize, Deserialize, Describe, Columnar, Arbitrary, Clone, Debug, PartialEq)]
#[packline(version = 1)]
struct Nested {
    id: i32,
    place: Option<(String, Option<Option<bool>>)>,
    events: Vec<Event>,
}

#[derive(Serialize, Deserialize, Describe, Columnar, Arbitrary, Clone, Debug, PartialEq)]
enum Event {
    Ping,
    Move([u16; 2], char),
    Set(BTreeMap<u8, Vec<u8>>),
}

#[derive(Serialize, Deserialize, Describe, Columnar, Arbitrary, Clone, Debug, PartialEq)]
struct Flat {
    id: i32,
    name: String,
    level: Level,
    took: Option<Duration>,
    wide: u128,
    key: [u8; 3],
}

#[derive(Serialize, Deserialize, Describe, Columnar, Arbitrary, Clone, Debug, PartialEq)]
enum Level {
    Low,
    High,
}

/// A short batch can stand for many values, and these limits end it soon.
const SMALL: Config = LIMITS.with_max_alloc(256 << 10).with_max_frame_len(64 << 10);
const OPTIONS: Options = Options::new().with_flush_interval(None).with_config(SMALL);

fn scan(path: &Path, options: ScanOptions) -> packline::Result<Vec<RecordBatch>> {
    let scan = Scan::open([path], &options.with_config(SMALL))?;
    let batches: Vec<_> = scan.batches().collect::<Result<_, _>>()?;
    for column in batches.iter().flat_map(RecordBatch::columns) {
        column.to_data().validate_full().unwrap();
    }
    Ok(batches)
}

fn check<T>(mut input: Unstructured<'_>) -> arbitrary::Result<()>
where
    T: Columnar + Describe + Serialize + for<'a> Deserialize<'a> + for<'a> Arbitrary<'a>,
    T: PartialEq + std::fmt::Debug,
{
    let (goal, count, flips) = input.arbitrary::<(u8, u8, [(u16, u8); 2])>()?;
    let values = input.arbitrary::<[T; 3]>()?;
    // Repeats reach dictionaries and transforms.
    let goal = [Goal::Speed, Goal::Size, Goal::Storage][usize::from(goal % 3)];
    let (mut builder, mut batch) = (Builder::new().with_goal(goal), Vec::new());
    (0..=usize::from(count % 40)).for_each(|it| builder.push(&values[it * it / 3 % 3]).unwrap());
    builder.finish(&mut batch).unwrap();
    let is_row = count >= 192;
    if is_row {
        batch = packline::encode(&values[0]).unwrap();
    }
    for (place, flip) in flips.into_iter().filter(|it| it.1 >= 128) {
        let place = usize::from(place) % batch.len();
        batch[place] ^= 1 << (flip % 8);
    }

    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("a.plog");
    let mut log = BlockWriter::open_as(path, &OPTIONS, &Schema::of::<T>()).unwrap();
    let added = if is_row { log.append(&batch).map(|_| 0..1) } else { log.append_batch(&batch) };
    let Ok(numbers) = added else { return Ok(()) };
    drop(log);

    let range = ScanOptions::new().with_columns(["id"]).with_range("id", Some("0"), None);
    let (some, Ok(all)) = (scan(path, range), scan(path, ScanOptions::new())) else {
        return Ok(());
    };
    let rows = |batches: &[RecordBatch]| batches.iter().map(|it| it.num_rows() as u64).sum::<u64>();
    assert_eq!(rows(&all), numbers.end);
    assert!(rows(&some.unwrap()) <= numbers.end);

    // A scan does not run a type's own rules, such as that a map's keys differ.
    let read = |config| Reader::<T>::open_with(path, config)?.collect::<Result<Vec<T>, _>>();
    let (Ok(records), Some(first)) = (read(&SMALL), all.first()) else { return Ok(()) };
    let roomy = SMALL.with_max_alloc(16 << 20).with_max_frame_len(16 << 20);
    let mut writer = Writer::append(path, &first.schema(), &OPTIONS.with_config(roomy)).unwrap();
    all.iter().for_each(|batch| writer.write(batch).unwrap());
    writer.finish().unwrap();
    assert_eq!(read(&roomy).unwrap()[records.len()..], records);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((way, input)) = input.split_first() else { return };
    let check = if way % 2 == 0 { check::<Nested> } else { check::<Flat> };
    check(Unstructured::new(input)).unwrap_or(());
});
