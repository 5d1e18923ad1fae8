//! The lines of `log` in a log file without compression, as rows and as batches, and through Arrow.
//! `bench-suite/log-files` and `bench-suite/arrow` have the peers.

use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use packline::arrow::{self, Scan, ScanOptions, array::RecordBatch};
use packline::logfile::{Options, Reader, Writer};
use tempfile::NamedTempFile;

use crate::formats::Packline;
use crate::operations::{contestant, decode, encode_reused, floor};
use crate::row::{Data, Prepared, Row};
use crate::workloads::log::{Line, Log};

pub fn rows(data: &Data<Log>) -> [Row; 7] {
    let row = |workload, operation, ours: fn(Data<Log>) -> Prepared, on_slice| {
        let contestants = vec![contestant::<Packline, _>(data, ours), floor("slice", on_slice)];
        Row::new(workload, operation, contestants)
    };
    [
        row("logfile-rows", "append", append::<false>, encode_reused::<Packline, _>(data)),
        row("logfile-rows", "read", read::<false>, decode::<Packline, _>(data)),
        row("logfile-columns", "append", append::<true>, encode_reused::<Packline, _>(data)),
        row("logfile-columns", "read", read::<true>, decode::<Packline, _>(data)),
        row("logfile-arrow", "append", write_arrow, encode_reused::<Packline, _>(data)),
        row("logfile-arrow", "read", read_arrow::<true>, decode::<Packline, _>(data)),
        row("logfile-arrow", "read-rows", read_arrow::<false>, decode::<Packline, _>(data)),
    ]
}

/// Makes the file a new log of `lines`, and syncs it.
fn write<const COLUMNS: bool>(path: &Path, lines: &[Line]) {
    fs::write(path, []).unwrap();
    // It costs what the default does, and ends no block early in a slow run.
    let options = Options::new().with_flush_interval(Some(Duration::from_secs(3600)));
    let open = if COLUMNS { Writer::open_columns_with } else { Writer::open_with };
    let mut log = open(path, &options).unwrap();
    lines.iter().for_each(|line| _ = log.append(line).unwrap());
    log.sync().unwrap();
}

fn lines(path: &Path) -> impl Iterator<Item = Line> {
    Reader::open_columns(path).unwrap().map(Result::unwrap)
}

/// Gives a log that reads back, and its length.
fn checked<const COLUMNS: bool>(log: &Log) -> (NamedTempFile, Option<usize>) {
    let file = NamedTempFile::new().unwrap();
    write::<COLUMNS>(file.path(), &log.lines);
    assert!(lines(file.path()).eq(log.lines.iter().cloned()), "the log changes the lines");
    let len = file.as_file().metadata().unwrap().len();
    (file, Some(len as usize))
}

fn append<const COLUMNS: bool>(data: Data<Log>) -> Prepared {
    let (file, len) = checked::<COLUMNS>(&data);
    Prepared::new(len, data, move |log| write::<COLUMNS>(file.path(), &log.lines))
}

fn read<const COLUMNS: bool>(data: Data<Log>) -> Prepared {
    let (file, len) = checked::<COLUMNS>(&data);
    Prepared::new(len, Rc::new(file), |file| lines(file.path()).map(std::hint::black_box).count())
}

fn scan(path: &Path) -> Vec<RecordBatch> {
    Scan::open([path], &ScanOptions::new()).unwrap().batches().map(Result::unwrap).collect()
}

fn read_arrow<const COLUMNS: bool>(data: Data<Log>) -> Prepared {
    let (file, len) = checked::<COLUMNS>(&data);
    let rows: usize = scan(file.path()).iter().map(RecordBatch::num_rows).sum();
    assert_eq!(rows, data.lines.len(), "the scan loses lines");
    Prepared::new(len, Rc::new(file), |file| scan(file.path()))
}

fn write_arrow(data: Data<Log>) -> Prepared {
    let (file, _) = checked::<true>(&data);
    let batches = scan(file.path());
    let write = |path: &Path, batches: &[RecordBatch]| {
        let mut log = arrow::Writer::create(path, &batches[0].schema(), &Options::new()).unwrap();
        batches.iter().for_each(|batch| log.write(batch).unwrap());
        log.finish().unwrap()
    };
    assert_eq!(write(file.path(), &batches), data.lines.len() as u64, "the writer loses lines");
    let len = fs::metadata(file.path()).unwrap().len() as usize;
    Prepared::new(Some(len), Rc::new(batches), move |batches| write(file.path(), batches))
}
