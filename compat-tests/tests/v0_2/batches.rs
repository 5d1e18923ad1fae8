//! Batches. A later writer may choose other bytes, so only the reading of the stored ones is held.

use crate::rows::{Event, OldEvent, Trade, trades, unnamed};
use crate::{json_of, stored, stored_schema, unchanged};
use packline::columns::{self, Batch, Builder, Column, Columns, Goal};
use packline::{Columnar, Config, Describe, Deserialize, ErrorKind, Result, Serialize};

fn built(goal: Goal) -> Vec<u8> {
    let (rows, mut bytes) = (trades(), Vec::new());
    let mut builder = Builder::<Trade>::new().with_goal(goal).with_config(Config::new());
    builder.push(&rows[5]).unwrap();
    builder.clear();
    assert!(builder.is_empty());
    builder.push(&rows[0]).unwrap();
    builder.extend(&rows[1..]).unwrap();
    assert_eq!(builder.len(), rows.len());
    builder.finish(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_way_of_reading() {
    let rows = trades();
    for (name, today) in [("trades.batch", Goal::Size), ("trades-speed.batch", Goal::Speed)] {
        let today = built(today);
        for bytes in [stored(name, &today), today] {
            assert_eq!(columns::decode::<Trade>(&bytes).unwrap(), rows);
            assert_eq!(packline::decode::<Columns<Trade>>(&bytes).unwrap().0, rows);
            let mut reused = rows[100..200].to_vec();
            columns::decode_in_place(&mut reused, &bytes).unwrap();
            assert_eq!(reused, rows);

            let batch: Batch<Trade> = Batch::open(&bytes).unwrap();
            assert_eq!((batch.len(), batch.is_empty()), (600, false));
            assert_eq!(batch.get(599).unwrap(), rows[599]);
            assert_eq!(batch.get(600).unwrap_err().kind(), ErrorKind::Absent);
            assert_eq!(batch.iter().collect::<Result<Vec<_>>>().unwrap(), rows);
            assert_eq!(columns::decode::<Trade>(&packline::encode(&batch).unwrap()).unwrap(), rows);

            let times: Column<_> = batch.column(Trade::FIELDS.time).unwrap();
            assert_eq!((times.len(), times.is_empty()), (600, false));
            assert_eq!(times.get(300).unwrap(), rows[300].time);
            assert!(times.iter().map(Result::unwrap).eq(rows.iter().map(|row| row.time)));
        }
    }
}

#[test]
fn a_stored_batch_opens_by_its_stored_schema() {
    let schema = stored_schema::<Columns<Trade>>("trades");
    let as_rows =
        json_of(&stored_schema::<Vec<Trade>>("trade-rows"), &packline::encode(&trades()).unwrap());
    assert!(json_of(&schema, &stored("trades.batch", &built(Goal::Size))) == as_rows);
}

#[test]
fn batches_of_nothing() {
    let empty = stored("empty.batch", &columns::encode::<Trade>(&[]).unwrap());
    assert_eq!(columns::decode::<Trade>(&empty).unwrap(), []);
    let zeros = stored("zeros.batch", &columns::encode(&vec![0u8; 100_000]).unwrap());
    assert_eq!(columns::decode::<u8>(&zeros).unwrap(), vec![0; 100_000]);
}

#[test]
fn versions_read_each_other() {
    let old = stored("version-1.batch", &columns::encode(&[OldEvent { id: 7 }]).unwrap());
    assert_eq!(columns::decode::<Event>(&old).unwrap(), [Event { id: 7, name: unnamed() }]);
    let new = [Event { id: 8, name: "eight".into() }];
    let new = stored("version-2.batch", &columns::encode(&new).unwrap());
    assert_eq!(columns::decode::<OldEvent>(&new).unwrap(), [OldEvent { id: 8 }]);
}

#[test]
fn a_batch_in_a_message() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
    struct Upload {
        #[packline(columns)]
        lines: Vec<(String, u16)>,
        last: bool,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize, Columnar)]
    struct Line<'a>(&'a str, u16);
    #[derive(Deserialize)]
    struct View<'a> {
        lines: Batch<'a, Line<'a>>,
        last: bool,
    }

    let upload = Upload { lines: vec![("GET /".into(), 200), ("PUT /".into(), 405)], last: true };
    let bytes = stored("upload.bin", &packline::encode(&upload).unwrap());
    assert_eq!(packline::decode::<Upload>(&bytes).unwrap(), upload);
    let view: View = packline::decode(&bytes).unwrap();
    assert_eq!((view.lines.get(1).unwrap(), view.last), (Line("PUT /", 405), true));
    unchanged("upload.value.json", &json_of(&stored_schema::<Upload>("upload"), &bytes));
}

#[test]
fn a_type_that_is_stored_as_rows() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Plain(u16, String);
    impl Columnar for Plain {}

    let rows = [Plain(300, "a".into()), Plain(0, String::new())];
    let bytes = stored("plain.batch", &columns::encode(&rows).unwrap());
    assert_eq!(columns::decode::<Plain>(&bytes).unwrap(), rows);
}

/// The release stored such types whole, as row bytes.
#[test]
fn types_that_keep_what_they_do_not_know() {
    #[derive(Debug, PartialEq, packline::Serialize, packline::Deserialize, packline::Columnar)]
    #[packline(version = 1)]
    struct Relay {
        id: u8,
        #[packline(unknown)]
        rest: packline::schema::Unknown,
    }

    #[derive(Debug, PartialEq, packline::Serialize, packline::Deserialize, packline::Columnar)]
    #[packline(open)]
    enum Open {
        Known(u8),
        #[packline(other)]
        Other(packline::schema::UnknownVariant),
    }

    let payload = |row: u16| [2, 2, row as u8, 9, (row % 3) as u8, 1, 5, 0, 1, 6];
    let rows: Vec<(Relay, Open, Open)> =
        (0..300).map(|row| packline::decode(&payload(row)).unwrap()).collect();
    let bytes = crate::stored("kept.batch", &packline::columns::encode(&rows).unwrap());
    assert_eq!(packline::columns::decode::<(Relay, Open, Open)>(&bytes).unwrap(), rows);
}
