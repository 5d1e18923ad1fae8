//! The writer. The Python tests give it each Arrow type.

use crate::support::*;
use arrow_array::{ArrayRef, BinaryArray, Int64Array, IntervalYearMonthArray, RecordBatch};
use packline::Config;
use packline::arrow::Writer;
use packline::logfile::{self, Reader};
use packline::{Columnar, Describe, Deserialize, Serialize};
use std::fs;
use std::sync::Arc;

fn batch(name: &str, array: impl arrow_array::Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([(name, Arc::new(array) as ArrayRef)]).unwrap()
}

#[derive(Serialize, Deserialize, Describe, Columnar)]
struct Row {
    id: u32,
}

#[test]
fn a_log_gets_all_rows_or_none() {
    let folder = Folder::new();
    let path = folder.log(true, [Row { id: 7 }]);
    let (before, good) =
        (fs::read(&path).unwrap(), batch("id", Int64Array::from_iter_values(0..40_000)));
    let faults = [
        (
            batch("id", Int64Array::from(vec![1, -1])),
            r#"record 40001, column "id": the number is outside"#,
        ),
        (batch("id", Int64Array::from(vec![None])), "a null, where the type is no option"),
        (
            batch("key", Int64Array::from(vec![1])),
            r#"column "key": the log's type has no such field"#,
        ),
    ];
    for (bad, text) in faults {
        let mut writer = Writer::append(&path, &good.schema(), &Writer::OPTIONS).unwrap();
        writer.write(&good).unwrap();
        let error = writer.write(&bad).unwrap_err().to_string();
        assert!(error.contains(text) && writer.finish().is_err(), "{error}");
    }
    Writer::append(&path, &good.schema(), &Writer::OPTIONS).unwrap().write(&good).unwrap();
    Writer::create(&path, &good.schema(), &Writer::OPTIONS).unwrap().write(&good).unwrap();
    assert!(fs::read(&path).unwrap() == before && fs::read_dir(&folder.0).unwrap().count() == 1);

    let mut writer = Writer::append(&path, &good.schema(), &Writer::OPTIONS).unwrap();
    writer.write(&good).and_then(|()| writer.finish()).unwrap();
    let read = Reader::<Row>::open(&path).unwrap().map(|row| row.unwrap().id);
    assert!(read.eq([7].into_iter().chain(0..40_000)));
}

#[test]
fn a_log_that_is_being_written_is_not_replaced() {
    let folder = Folder::new();
    let (path, rows) = (folder.path(), batch("id", Int64Array::from(vec![1])));
    let _other = logfile::Writer::<Row>::open(&path).unwrap();
    let error = Writer::create(&path, &rows.schema(), &Writer::OPTIONS).unwrap_err();
    assert!(error.to_string().contains("another writer has it open"), "{error}");
}

#[test]
fn long_rows_get_blocks_within_the_limit() {
    let (folder, config) = (Folder::new(), Config::new().with_max_frame_len(40_000));
    let write = |lens: &[usize]| {
        let (path, rows) = (
            folder.path(),
            batch("b", BinaryArray::from_iter_values(lens.iter().map(|&len| vec![7; len]))),
        );
        let mut writer =
            Writer::create(&path, &rows.schema(), &Writer::OPTIONS.with_config(config))?;
        writer.write(&rows).and_then(|()| writer.finish())?;
        assert_eq!(table(&path, &ALL.with_config(config)), rows);
        Ok::<_, packline::Error>(())
    };
    write(&[[10; 900].as_slice(), &[30_000, 9000, 9000, 30_000], &[300; 500]].concat()).unwrap();
    let error = write(&[1, 50_000]).unwrap_err().to_string();
    assert!(error.contains("records 1..2") && error.contains("max_frame_len"), "{error}");
}

#[test]
fn a_type_with_no_packline_form_is_refused_by_name() {
    let (folder, rows) = (Folder::new(), batch("span", IntervalYearMonthArray::from(vec![1])));
    let error = Writer::create(folder.path(), &rows.schema(), &Writer::OPTIONS).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"column "span": the type Interval(YearMonth) has no packline form"#
    );
}

#[test]
fn a_uuid_may_come_as_text_and_a_duration_as_an_interval() {
    let folder = Folder::new();
    let append = |root: &str, first: &str, rows: RecordBatch| {
        let path = folder.json(root, "", first);
        let mut writer = Writer::append(&path, &rows.schema(), &Writer::OPTIONS).unwrap();
        let written = writer.write(&rows).and_then(|()| writer.finish());
        written.map_or_else(|error| error.to_string(), |_| lines(&[&path], &ALL).remove(1))
    };
    let key = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let uuid = |text| {
        let rows = batch("value", arrow_array::StringArray::from(vec![text]));
        append(r#""uuid""#, &format!("{key:?}"), rows)
    };
    assert_eq!(uuid(key), format!(r#"{{"value":"{key}"}}"#));
    assert!(uuid("sixteen letters!").contains("the text is no UUID"));

    let span = |months, days, nanos| {
        let span = arrow_array::types::IntervalMonthDayNano::new(months, days, nanos);
        let rows = batch("value", arrow_array::IntervalMonthDayNanoArray::from(vec![span]));
        append(r#""duration""#, r#"{"secs":0,"nanos":0}"#, rows)
    };
    assert_eq!(span(0, 1, -1), r#"{"value":{"secs":86399,"nanos":999999999}}"#);
    assert!(span(1, 0, 0).contains("has months") && span(0, 0, -1).contains("is negative"));
}
