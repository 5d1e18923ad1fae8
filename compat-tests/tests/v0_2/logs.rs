//! Log files. Each has a random marker, so only the reading of the stored ones is held.

use crate::rows::{Event, OldEvent, Trade, trade, trades, unnamed};
use crate::stored;
use packline::frame::CutTail;
use packline::logfile::{Batches, Compression, Options, Reader, Writer};
use packline::{Config, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::{fs, ops::Range};
use tempfile::TempDir;

/// A copy of the log that the release made with `write`.
fn stored_log(name: &str, write: impl FnOnce(&Path) -> Result<()>) -> (PathBuf, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    write(&path).unwrap();
    fs::write(&path, stored(name, &fs::read(&path).unwrap())).unwrap();
    (path, directory)
}

fn options(compression: Compression) -> Options {
    Options::new()
        .with_compression(compression)
        .with_zstd_level(3)
        .with_block_len(8 << 10)
        .with_sync_interval(1 << 20)
        .with_config(Config::new())
}

fn write_trades(mut log: Writer<Trade>) -> Result<()> {
    assert!(log.is_empty());
    for (number, row) in (0..).zip(trades()) {
        assert_eq!(log.append(&row)?, number);
    }
    log.flush()?;
    log.sync()
}

fn check_trades(path: &Path) {
    let (rows, config) = (trades(), Config::new());
    let readers = [
        Reader::<Trade>::open(path),
        Reader::open_with(path, &config),
        Reader::open_columns(path),
        Reader::open_columns_with(path, &config),
    ];
    for mut log in readers.map(Result::unwrap) {
        assert_eq!((log.len(), log.is_empty(), log.torn_tail()), (600, false, None));
        assert_eq!(log.by_ref().collect::<Result<Vec<_>>>().unwrap(), rows);
        log.seek(400).unwrap();
        assert_eq!((log.next().unwrap().unwrap(), log.next_number()), (trade(400), 401));
    }

    let (mut log, mut total) = (Reader::<Trade>::open_columns(path).unwrap(), 0);
    let mut batches: Batches<Trade> = log.batches();
    while let Some(batch) = batches.next() {
        let batch = batch.unwrap();
        total += batch.column(Trade::FIELDS.time).unwrap().iter().sum::<Result<u64>>().unwrap();
    }
    assert_eq!((batches.next_number(), batches.lost().is_empty()), (600, true));
    assert_eq!(total, rows.iter().map(|row| row.time).sum::<u64>());

    // Today's writer goes on in it.
    let mut writer = Writer::<Trade>::open_columns(path).unwrap();
    assert!(writer.cut_tail().is_none());
    assert_eq!((writer.append(&trade(600)).unwrap(), writer.len()), (600, 601));
    writer.sync().unwrap();
    log.refresh().unwrap();
    assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), [trade(600)]);
}

#[test]
fn rows_and_columns_in_each_compression() {
    let compressions =
        [("none", Compression::None), ("lz4", Compression::Lz4), ("zstd", Compression::Zstd)];
    for (name, compression) in compressions {
        let options = options(compression);
        let rows = |path: &Path| write_trades(Writer::open_with(path, &options)?);
        check_trades(&stored_log(&format!("rows-{name}.plog"), rows).0);
        let columns = |path: &Path| write_trades(Writer::open_columns_with(path, &options)?);
        check_trades(&stored_log(&format!("columns-{name}.plog"), columns).0);
    }
}

#[test]
fn versions_take_turns() {
    let (path, _directory) = stored_log("versions.plog", |path| {
        Writer::open(path)?.append(&OldEvent { id: 0 })?;
        Writer::open_columns(path)?.append(&Event { id: 1, name: "one".into() })?;
        Writer::open(path)?.append(&OldEvent { id: 2 }).map(drop)
    });
    let old: Result<Vec<OldEvent>> = Reader::open(&path).unwrap().collect();
    assert_eq!(old.unwrap(), [0, 1, 2].map(|id| OldEvent { id }));
    let names = Reader::<Event>::open(&path).unwrap().map(|event| event.unwrap().name);
    assert_eq!(names.collect::<Vec<_>>(), [unnamed(), "one".into(), unnamed()]);
    assert!(Writer::<String>::open(&path).is_err());
}

/// Three records, each synced in a block of its own.
fn write_words(path: &Path) -> Result<Vec<u8>> {
    let mut log = Writer::<String>::open(path)?;
    for word in ["first", "second", "third"] {
        log.append(&word.into())?;
        log.sync()?;
    }
    drop(log);
    Ok(fs::read(path)?)
}

#[test]
fn a_damaged_log() {
    let (path, _directory) = stored_log("damaged.plog", |path| {
        let mut bytes = write_words(path)?;
        let second = bytes.windows(6).position(|word| word == b"second").unwrap();
        bytes[second] ^= 1;
        Ok(fs::write(path, bytes)?)
    });
    let mut log = Reader::<String>::open(&path).unwrap();
    assert_eq!(log.next().unwrap().unwrap(), "first");
    assert_eq!(log.next().unwrap().unwrap_err().kind(), ErrorKind::Checksum);
    let lost: Range<u64> = log.lost();
    assert_eq!(lost, 1..2);
    assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), ["third"]);
    assert_eq!(Writer::<String>::open(&path).unwrap().len(), 3);
}

#[test]
fn a_log_that_a_crash_has_torn() {
    let (path, _directory) = stored_log("torn.plog", |path| {
        let bytes = write_words(path)?;
        let third = bytes.windows(5).position(|word| word == b"third").unwrap();
        Ok(fs::write(path, &bytes[..third])?)
    });
    let log = Reader::<String>::open(&path).unwrap();
    let tail: Range<u64> = log.torn_tail().unwrap();
    assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), ["first", "second"]);

    let mut log = Writer::<String>::open(&path).unwrap();
    let CutTail { range, saved_to, .. } = log.cut_tail().unwrap();
    assert_eq!(*range, tail);
    assert_eq!(fs::metadata(saved_to.as_ref().unwrap()).unwrap().len(), tail.end - tail.start);
    assert_eq!(log.append(&"again".into()).unwrap(), 2);
}

/// `command/v0_2.rs` records it, since only the command leaves gaps.
#[test]
fn a_salvaged_log() {
    let mut log = Reader::<String>::open(crate::path_of("salvaged.plog")).unwrap();
    assert_eq!(log.by_ref().collect::<Result<Vec<_>>>().unwrap(), ["first", "third"]);
    log.seek(1).unwrap();
    assert_eq!(log.next().unwrap().unwrap_err().kind(), ErrorKind::Absent);
}
