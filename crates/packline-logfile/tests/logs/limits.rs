//! What is written can be read, and reading obeys the limits.

use crate::counting::measure;
use crate::disk::Simulated;
use crate::support::*;
use packline::logfile::__backend::BlockReader;
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Config, Describe, Deserialize, Encoder, ErrorKind, Serialize, Sink};
use std::io::Cursor;

fn limited(bytes: Vec<u8>, config: Config) -> BlockReader {
    BlockReader::new(Cursor::new(bytes), &config).unwrap()
}

/// Its encoding fails or panics midway for some values.
#[derive(Debug, PartialEq, Deserialize, Describe)]
struct Fussy(u8, u8);

impl Columnar for Fussy {}

impl Serialize for Fussy {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> packline::Result<()> {
        encoder.write(&self.0)?;
        match self.1 {
            1 => Err(packline::Error::custom("refused")),
            2 => std::panic::resume_unwind(Box::new(())),
            other => encoder.write(&other),
        }
    }
}

#[test]
fn a_record_that_fails_to_encode_takes_no_number_and_leaves_no_bytes() {
    for has_columns in [false, true] {
        let disk = Simulated::default();
        let log = Writer::on_disk(Box::new(disk.clone()), &SMALL).unwrap();
        let mut log = if has_columns { log.with_columns() } else { log };
        for number in 0..200 {
            assert_eq!(log.append(&Fussy(9, 1)).unwrap_err().kind(), ErrorKind::Custom);
            let panics = std::panic::AssertUnwindSafe(|| log.append(&Fussy(9, 2)));
            std::panic::catch_unwind(panics).unwrap_err();
            assert_eq!(log.append(&Fussy(number, 0)).unwrap(), u64::from(number));
        }
        drop(log);
        let log = Reader::<Fussy>::new(blocks(&disk.bytes())).unwrap();
        assert!(log.map(Result::unwrap).eq((0..200).map(|number| Fussy(number, 0))));
    }
}

#[test]
fn every_record_up_to_the_limit_is_read_back_with_the_same_limits() {
    let config = Config::new().with_max_frame_len(100).with_max_alloc(99);
    for (compression, has_columns) in compressions().flat_map(|it| [(it, false), (it, true)]) {
        let (disk, options) = (Simulated::default(), Options::new().with_config(config));
        let log = disk.writer(&options.with_compression(compression)).unwrap();
        let mut log = if has_columns { log.with_columns() } else { log };
        let sized = |len| Event { id: 1, data: vec![5; len] };
        let records: Vec<_> = (0..=98).flat_map(|len| [sized(len), sized(len % 3)]).collect();
        for record in &records {
            log.append(record).unwrap();
            assert_eq!(log.append(&sized(99)).unwrap_err().kind(), ErrorKind::LimitExceeded);
        }
        drop(log);
        let log = Reader::<Event>::new(limited(disk.bytes(), config)).unwrap();
        assert_eq!(log.map(Result::unwrap).collect::<Vec<_>>(), records);
    }
}

#[test]
fn limits_hold_for_each_record_and_not_for_its_batch() {
    let config = Config::new().with_max_empty_elements(10);
    // The batch itself would be one more level.
    for config in [config, Config::new().with_max_depth(1)] {
        let (disk, options) = (Simulated::default(), SMALL.with_config(config));
        let mut log = Writer::on_disk(Box::new(disk.clone()), &options).unwrap().with_columns();
        (0..300).for_each(|_| _ = log.append(&vec![(); 10]).unwrap());
        log.sync().unwrap();
        let log = Reader::<Vec<()>>::new(limited(disk.bytes(), config)).unwrap();
        assert_eq!(log.map(|record| record.unwrap().len()).sum::<usize>(), 3000);
    }
    let bytes = log_of(100, &Options::new(), true);
    for config in [Config::new().with_max_alloc(22), Config::new().with_canonical(true)] {
        assert_eq!(losses(Reader::new(limited(bytes.clone(), config)).unwrap()), []);
    }
    // Only the records whose data has 22 bytes.
    let log = Reader::new(limited(bytes, Config::new().with_max_alloc(21))).unwrap();
    assert_eq!(losses(log), [(13, 14), (36, 37), (59, 60), (82, 83)]);
}

/// A log whose second record has 2 MiB of zeros.
fn with_large_record(compression: Compression) -> Simulated {
    let disk = Simulated::default();
    let mut log = disk.writer(&SMALL.with_compression(compression)).unwrap().with_columns();
    append(&mut log, 0..1);
    log.append(&Event { id: 1, data: vec![0; 2 << 20] }).unwrap();
    append(&mut log, 2..50);
    log.flush().unwrap();
    Simulated::holding(&disk.bytes())
}

#[test]
fn a_block_over_the_limits_is_refused_before_it_is_decompressed() {
    for compression in compressions().skip(1) {
        for (config, name) in [
            (Config::new().with_max_frame_len(1 << 20), "max_frame_len"),
            (Config::new().with_max_alloc(1 << 20), "max_alloc"),
        ] {
            let blocks = limited(with_large_record(compression).bytes(), config);
            let mut log = Reader::<Event>::new(blocks).unwrap();
            let (error, usage) = measure(|| log.find_map(Result::err).unwrap());
            assert_eq!((error.kind(), log.lost()), (ErrorKind::LimitExceeded, 1..2));
            assert!(error.to_string().contains(name) && usage.peak < 100 << 10, "{error}");
            assert_eq!(losses(log), []);
        }
    }
}

#[test]
fn a_block_over_the_limits_is_no_damage_and_is_never_held() {
    let (disk, raised) = (Simulated::default(), Config::new().with_max_frame_len(17 << 20));
    let huge = Event { id: 0, data: vec![0; 16 << 20 | 100] };
    let error = disk.writer(&SMALL).unwrap().append(&huge).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    let mut log = disk.writer(&SMALL.with_config(raised)).unwrap();
    log.append(&huge).unwrap();
    append(&mut log, 1..3);
    log.flush().unwrap();

    let unsynced = Simulated::holding(&disk.bytes());
    assert_eq!(unsynced.writer(&SMALL).unwrap().len(), 3);
    let log = reader(&unsynced.bytes());
    let (lost, usage) = measure(|| losses(log));
    assert!(lost == [(0, 1)] && usage.peak < 1 << 20, "{lost:?} {usage:?}");
    let mut log = Reader::<Event>::new(limited(unsynced.bytes(), raised)).unwrap();
    assert!(log.next().unwrap().unwrap() == huge);
}

#[test]
fn a_large_record_costs_no_memory_for_good() {
    for compression in compressions() {
        let (path, _directory) = scratch();
        let (log, usage) = measure(|| {
            let mut log =
                Writer::open_columns_with(&path, &SMALL.with_compression(compression)).unwrap();
            log.append(&Event { id: 0, data: vec![0; 2 << 20] }).unwrap();
            append(&mut log, 1..3000);
            log
        });
        assert!(usage.live < 256 << 10, "{usage:?}");
        drop(log);
        let (_log, usage) = measure(|| {
            let mut log = Reader::<Event>::open_columns(&path).unwrap();
            assert_eq!(log.by_ref().map(Result::unwrap).count(), 3000);
            log
        });
        assert!(usage.live < 256 << 10, "{usage:?}");
    }
}

#[test]
fn a_writer_without_the_feature_of_its_compression_names_it_and_creates_nothing() {
    for compression in [Compression::Lz4, Compression::Zstd] {
        let (path, _directory) = scratch();
        let outcome = Writer::<Event>::open_with(&path, &SMALL.with_compression(compression));
        let is_built = compressions().any(|it| it == compression);
        let is_named =
            outcome.is_err_and(|it| it.to_string().contains(&format!("`{compression}` feature")));
        assert_eq!((is_named, path.exists()), (!is_built, is_built));
    }
}
