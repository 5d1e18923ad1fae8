//! Logs as Arrow, and logs that no Rust type wrote.

use crate::layout::blocks;
use crate::rows::{Sale, sales};
use crate::{path_of, stored_log};
use packline::Result;
use packline::arrow::array::{ArrayRef, RecordBatch, StringArray, UInt64Array};
use packline::arrow::schema::TimeUnit;
use packline::arrow::{Scan, ScanOptions, Writer};
use packline::logfile::Reader;
use std::{fs, sync::Arc};

fn table() -> RecordBatch {
    let ids: ArrayRef = Arc::new(UInt64Array::from_iter_values(sales().iter().map(|it| it.id)));
    let items: ArrayRef = Arc::new(StringArray::from_iter(sales().into_iter().map(|it| it.item)));
    RecordBatch::try_from_iter([("id", ids), ("item", items)]).unwrap()
}

#[test]
fn a_log_from_record_batches() -> Result<()> {
    let table = table();
    let (path, _directory) = stored_log("arrow.plog", |path| {
        let mut log = Writer::create(path, &table.schema(), &Writer::OPTIONS)?;
        log.write(&table)?;
        log.finish().map(drop)
    });
    let mut log = Writer::append(&path, &table.schema(), &Writer::OPTIONS)?;
    log.write(&table)?;
    log.finish()?;
    assert_eq!(Reader::open(path)?.collect::<Result<Vec<Sale>>>()?, [sales(), sales()].concat());
    Ok(())
}

/// The command's tests record the second, and those of the Python package the last two.
#[test]
fn each_writer_stored_the_same_table() -> Result<()> {
    for name in ["arrow.plog", "parquet.plog", "python-records.plog", "python-table.plog"] {
        let path = path_of(name);
        assert!(blocks(&fs::read(&path)?).iter().any(|block| block.kind == 4), "{name}");
        assert_eq!(Reader::open(&path)?.collect::<Result<Vec<Sale>>>()?, sales(), "{name}");
        let scan = Scan::open([&path], &ScanOptions::new())?;
        assert_eq!(
            scan.batches().map(|batch| batch.unwrap()).collect::<Vec<_>>(),
            [table()],
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn each_setting_of_a_scan() -> Result<()> {
    let options = ScanOptions::new()
        .with_columns(["item"])
        .with_range("id", Some("10000"), Some("13000"))
        .with_time_unit(TimeUnit::Microsecond)
        .with_truncate_times(true)
        .with_decimal_scale(2)
        .with_as_stored(true)
        .with_skip_damage(true)
        .with_accept_rename(true);
    let scan = Scan::open([path_of("arrow.plog")], &options)?;
    let expected = table().slice(10, 3).project(&[1]).unwrap();
    assert_eq!(scan.schema(), expected.schema());
    let [split] = &scan.splits(16 << 20)?[..] else { panic!("several splits") };
    let mut batches = split.batches();
    assert_eq!(batches.next().unwrap().unwrap(), expected);
    assert!(batches.next().is_none() && batches.skipped().is_empty());
    Ok(())
}
