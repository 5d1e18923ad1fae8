//! A log of readings, whose columns get each transform: writing it, and reading all or a part.

use std::hint::black_box;
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use packline::logfile::{Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
use tempfile::NamedTempFile;

use crate::random::Random;
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::scale::Scale;

#[derive(Clone, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
struct Reading {
    at: u64,
    price: f64,
    wind: Option<f64>,
}

type Readings = Data<Vec<Reading>>;
type Log = Reader<Reading>;

pub fn rows(scale: Scale) -> [Row; 4] {
    let data = Data::new(move || generate(scale));
    let row = |operation, ours: fn(&Readings) -> Prepared| {
        let (own, copied) = (data.clone(), data.clone());
        let clone = move || Prepared::new(None, copied.clone(), |it: &Vec<Reading>| it.clone());
        let ours = Contestant::new("packline", Role::Ours, move || ours(&own));
        Row::new(
            "logfile-readings",
            operation,
            vec![ours, Contestant::new("clone", Role::Floor, clone)],
        )
    };
    [
        row("append", |data| {
            let (file, len) = (NamedTempFile::new().unwrap(), written(data).len());
            Prepared::new(Some(len), data.clone(), move |it: &Vec<Reading>| write(&file, it))
        }),
        row("read", |data| {
            query(data, data.len(), |log| log.filter(|it| black_box(it).is_ok()).count())
        }),
        row("column", |data| query(data, data.iter().filter(|it| it.price < 10.0).count(), cheap)),
        row("within", |data| {
            query(data, data.len().min(100), |mut log| {
                log.within(Reading::FIELDS.at, ..6000).flatten().count()
            })
        }),
    ]
}

fn generate(scale: Scale) -> Vec<Reading> {
    let mut random = Random::new(30);
    let reading = |index| Reading {
        at: 60 * index as u64,
        price: random.within(0..100_000) as f64 / 100.0,
        wind: random.option(|random| random.within(0..36) as f64 * 1.15078),
    };
    (0..scale.of(50_000)).map(reading).collect()
}

fn write(file: &NamedTempFile, readings: &[Reading]) {
    file.as_file().set_len(0).unwrap();
    // A timed flush would end blocks elsewhere in a slow run.
    let options = Options::new().with_flush_interval(None).with_block_len(64 << 10);
    let mut log = Writer::open_columns_with(file.path(), &options).unwrap();
    readings.iter().for_each(|reading| _ = log.append(reading).unwrap());
    log.sync().unwrap();
}

fn open(bytes: &Arc<[u8]>) -> Log {
    Reader::from_source(Cursor::new(bytes.clone())).unwrap()
}

/// A log that reads back.
fn written(readings: &[Reading]) -> Arc<[u8]> {
    let file = NamedTempFile::new().unwrap();
    write(&file, readings);
    let bytes = std::fs::read(file.path()).unwrap().into();
    assert!(
        open(&bytes).map(Result::unwrap).eq(readings.iter().cloned()),
        "the log changes the readings"
    );
    bytes
}

fn query(readings: &[Reading], expected: usize, count: fn(Log) -> usize) -> Prepared {
    let bytes = written(readings);
    assert_eq!(count(open(&bytes)), expected, "the query gives another count");
    Prepared::new(Some(bytes.len()), Rc::new(bytes), move |bytes| count(open(bytes)))
}

fn cheap(mut log: Log) -> usize {
    let (mut batches, mut count) = (log.batches(), 0);
    while let Some(batch) = batches.next() {
        let batch = batch.unwrap();
        let mut chunks = batch.column(Reading::FIELDS.price).unwrap().chunks();
        while let Some(chunk) = chunks.next() {
            count += chunk.unwrap().iter().filter(|&&price| price < 10.0).count();
        }
    }
    count
}
