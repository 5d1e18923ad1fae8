//! A record type, and ways to make and read logs of it.

use crate::disk::Simulated;
use packline::logfile::__backend::{BlockReader, Damage, Entry};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Config, Describe, Deserialize, Fields, Serialize};
use std::io::Cursor;
use std::ops::Range;
use std::path::PathBuf;
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
pub struct Event {
    pub id: u64,
    pub data: Vec<u8>,
}

/// The record that the tests give this number.
pub fn event(id: u64) -> Event {
    Event { id, data: vec![b'a' + (id % 3) as u8; (id * 7 % 23) as usize] }
}

pub fn events(numbers: Range<u64>) -> Vec<Event> {
    numbers.map(event).collect()
}

/// About 15 records a block. Their columns have bounds and parts, as those of a full block do.
pub const SMALL: Options = WHOLE.always_cutting();
/// The same, but they go as batches or rows.
pub const WHOLE: Options = Options::new().with_block_len(200);

/// Those that this build has.
pub fn compressions() -> impl Iterator<Item = Compression> {
    let all = [
        (Compression::None, true),
        (Compression::Lz4, cfg!(feature = "lz4")),
        (Compression::Zstd, cfg!(feature = "zstd")),
    ];
    all.into_iter().filter_map(|(compression, is_built)| is_built.then_some(compression))
}

/// A path, and the directory that is removed with it.
pub fn scratch() -> (PathBuf, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    (directory.path().join("events.log"), directory)
}

pub fn append(log: &mut Writer<Event>, numbers: Range<u64>) {
    numbers.for_each(|number| assert_eq!(log.append(&event(number)).unwrap(), number));
}

/// The bytes of a closed log.
pub fn log_of(count: u64, options: &Options, has_columns: bool) -> Vec<u8> {
    let disk = Simulated::default();
    let log = disk.writer(options).unwrap();
    append(&mut if has_columns { log.with_columns() } else { log }, 0..count);
    disk.bytes()
}

pub fn blocks(bytes: &[u8]) -> BlockReader {
    BlockReader::new(Cursor::new(bytes.to_vec()), &Config::new()).unwrap()
}

pub fn reader(bytes: &[u8]) -> Reader<Event> {
    Reader::new(blocks(bytes)).unwrap()
}

pub fn read_all(bytes: &[u8]) -> Vec<Event> {
    reader(bytes).map(Result::unwrap).collect()
}

/// The kind of each block of records.
pub fn kinds(bytes: &[u8]) -> Vec<u8> {
    let kind =
        |block: &[u8]| block[block.windows(16).position(|it| it == &bytes[9..25]).unwrap() + 16];
    map(bytes).into_iter().map(|(range, _)| kind(&bytes[range])).collect()
}

/// The bytes and the numbers of each block of records.
pub fn map(bytes: &[u8]) -> Vec<(Range<usize>, Range<u64>)> {
    let (mut log, mut found) = (blocks(bytes), Vec::new());
    while let Some(entry) = log.read().unwrap() {
        if let Entry::Block(block) = entry {
            found.push((block.range().start as usize..block.range().end as usize, block.records()));
        }
    }
    found
}

pub fn damage_in(bytes: &[u8]) -> Vec<Damage> {
    let (mut log, mut found) = (blocks(bytes), Vec::new());
    while let Some(entry) = log.read().unwrap() {
        if let Entry::Damage(damage) = entry {
            found.push(damage);
        }
    }
    found
}

/// The numbers of each error. It checks that the records are right, and that they and the errors
/// cover every number in order.
pub fn losses(mut log: Reader<Event>) -> Vec<(u64, u64)> {
    let (mut next, mut lost) = (log.next_number(), Vec::new());
    while let Some(record) = log.next() {
        match record {
            Ok(record) => assert_eq!((record, log.next_number()), (event(next), next + 1)),
            Err(_) => {
                assert_eq!(log.lost(), next..log.next_number());
                lost.push((next, log.next_number()));
            }
        }
        next = log.next_number();
    }
    assert_eq!(next, log.len());
    lost
}

/// Where a writer of release 0.2 would cut a log that ends in an intact block: at the first damage
/// that this block does not know to be synced.
pub fn cut_by_release_0_2(bytes: &[u8]) -> Option<u64> {
    let marker = &bytes[9..25];
    let head = &bytes[bytes.windows(16).rposition(|it| it == marker).unwrap() + 18..];
    let [offset, _, _, _, unsynced_len]: [u64; 5] = packline::decode_from(head).unwrap();
    damage_in(bytes).iter().map(|it| it.range.start).find(|&start| start >= offset - unsynced_len)
}
