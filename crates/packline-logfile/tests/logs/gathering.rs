//! A log of columns puts records straight into them, and reads them straight from there.

use crate::disk::Simulated;
use crate::support::{SMALL, blocks, event, events, log_of, map, read_all};
use packline::logfile::__backend::Entry;
use packline::logfile::{Options, Reader, Writer};
use packline::{
    Columnar, Config, Describe, Deserialize, Encoder, Error, ErrorKind, Serialize, Sink,
};
use std::collections::BTreeMap;

fn writer<T: Describe + Serialize>(disk: &Simulated, options: &Options) -> Writer<T> {
    Writer::on_disk(Box::new(disk.clone()), options).unwrap()
}

/// The number of records of each block, and whether it is a batch.
fn kinds(bytes: &[u8]) -> Vec<(u64, bool)> {
    let (mut log, mut found) = (blocks(bytes), Vec::new());
    while let Some(Entry::Block(block)) = log.read().unwrap() {
        found.push((block.records().count() as u64, block.is_batch()));
    }
    found
}

#[test]
fn no_record_is_encoded_as_a_row() {
    #[derive(Debug, PartialEq, Deserialize, Describe, Columnar)]
    struct NeverARow(u64, String);

    impl Serialize for NeverARow {
        fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> packline::Result<()> {
            panic!("the row encoder was asked")
        }
    }

    let (disk, record) = (Simulated::default(), |id| NeverARow(id, "text".into()));
    let mut log = writer(&disk, &SMALL).with_columns();
    (0..100).for_each(|id| assert_eq!(log.append(&record(id)).unwrap(), id));
    drop(log);
    let read = Reader::<NeverARow>::new(blocks(&disk.bytes())).unwrap();
    assert!(read.map(Result::unwrap).eq((0..100).map(record)));
}

#[test]
fn blocks_end_where_those_of_rows_do() {
    #[derive(Serialize, Describe, Columnar)]
    #[packline(version = 1)]
    struct Mixed(i32, Option<String>, Vec<(u16, [u8; 2])>, BTreeMap<u8, u128>, Result<(), f32>);

    let [rows, columns] = [false, true].map(|has_columns| {
        let disk = Simulated::default();
        let log = writer(&disk, &SMALL);
        let mut log = if has_columns { log.with_columns() } else { log };
        for id in 0..500i32 {
            let text = (id % 3 > 0).then(|| "x".repeat(id as usize % 40));
            let pairs = vec![((id * 131) as u16, [1, 2]); id as usize % 4];
            let outcome = if id % 5 == 0 { Err(1.0) } else { Ok(()) };
            log.append(&Mixed(300 - id * id, text, pairs, [(1, 1 << (id % 99))].into(), outcome))
                .unwrap();
        }
        drop(log);
        Vec::from_iter(map(&disk.bytes()).into_iter().map(|block| block.1))
    });
    assert!(rows.len() > 50 && rows == columns);
}

#[test]
fn a_view_is_appended_to_either_kind_of_log() {
    mod view {
        #[derive(packline::Serialize, packline::Columnar)]
        pub struct Event<'a> {
            pub id: u64,
            pub data: &'a [u8],
        }
    }

    for has_columns in [false, true] {
        let disk = Simulated::default();
        let log = disk.writer(&SMALL).unwrap();
        let mut log = if has_columns { log.with_columns() } else { log };
        for id in 0..50 {
            let data = event(id).data;
            assert_eq!(log.append_as(&view::Event { id, data: &data }).unwrap(), id);
            assert_eq!(log.append_as(&(&data, id)).unwrap_err().kind(), ErrorKind::Unsupported);
        }
        drop(log);
        assert_eq!(read_all(&disk.bytes()), events(0..50));
        assert_eq!(kinds(&disk.bytes()), kinds(&log_of(50, &SMALL, has_columns)));
    }
}

#[test]
fn a_refused_record_changes_nothing_and_a_long_one_interrupts_the_columns() {
    mod small {
        pub fn serialize<S: super::Sink>(
            value: &u8,
            encoder: &mut super::Encoder<S>,
        ) -> packline::Result<()> {
            if *value < 9 { encoder.write(value) } else { Err(super::Error::custom("too much")) }
        }

        pub fn deserialize<'de, S: packline::Source<'de>>(
            decoder: &mut packline::Decoder<S>,
        ) -> packline::Result<u8> {
            decoder.read()
        }
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
    struct Record(Vec<u8>, Vec<()>, #[packline(with = "small", describe = "u8")] u8);

    let record = |len, empty, last| Record(vec![7; len], vec![(); empty], last);
    let config = Config::new().with_max_frame_len(1000).with_max_empty_elements(50);
    let disk = Simulated::default();
    let options: Options = SMALL.with_config(config);
    let mut log = writer(&disk, &options).with_columns();
    let accepted =
        [(1, 30), (2, 0), (300, 0), (3, 0), (4, 30), (5, 0)].map(|it| record(it.0, it.1, 1));
    for good in &accepted {
        log.append(good).unwrap();
        let before = (log.len(), disk.bytes());
        let errors = [record(1, 0, 9), record(1000, 0, 1), record(1, 51, 1)]
            .map(|bad| log.append(&bad).unwrap_err().kind());
        assert_eq!(errors, [ErrorKind::Custom, ErrorKind::LimitExceeded, ErrorKind::LimitExceeded]);
        assert!((log.len(), disk.bytes()) == before);
    }
    drop(log);
    assert_eq!(kinds(&disk.bytes()), [(2, true), (1, false), (3, true)]);
    assert!(Reader::<Record>::new(blocks(&disk.bytes())).unwrap().map(Result::unwrap).eq(accepted));
}
