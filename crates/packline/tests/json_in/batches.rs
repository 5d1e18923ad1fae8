//! Rows in JSON to the columns of a batch.

use crate::{assert_inverse, encode, json_of, schema};
use packline::columns::{Batch, Columns};
use packline::schema::Schema;
use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Serialize, Describe, Columnar)]
struct Row {
    id: u64,
    #[packline(fixed)]
    stamp: i32,
    numbers: (i8, i16, f32, f64, bool, char, [u8; 2], Duration),
    user: Option<String>,
    huge: Vec<u128>,
    tags: BTreeMap<String, Vec<u8>>,
    shape: Result<Shape, u8>,
    children: Vec<Row>,
    jobs: Columns<Job>,
}

#[derive(Serialize, Describe, Columnar)]
#[packline(open)]
enum Shape {
    Point,
    Job(Job),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 2)]
struct Job {
    id: u16,
    #[packline(since = 2)]
    name: String,
}

fn row(id: u64) -> Row {
    let job = || Job { id: id as u16, name: format!("job {}", id % 3) };
    let time = Duration::from_millis(id * 77);
    Row {
        id: id * 1000,
        stamp: -(id as i32),
        numbers: (
            id as i8,
            -3,
            id as f32 / 7.0,
            f64::NAN,
            id.is_multiple_of(5),
            'é',
            [id as u8, 1],
            time,
        ),
        user: (id % 4 != 1).then(|| format!("user {}", id % 6)),
        huge: vec![u128::MAX; id as usize % 2],
        tags: (0..id % 3).map(|it| ("k".repeat(3 - it as usize), vec![7; it as usize])).collect(),
        shape: [Ok(Shape::Point), Ok(Shape::Job(job())), Err(4)]
            .into_iter()
            .nth(id as usize % 3)
            .unwrap(),
        children: (id % 50 == 9).then(|| row(id + 1)).into_iter().collect(),
        jobs: Columns((0..id % 3).map(|_| job()).collect()),
    }
}

#[test]
fn a_batch_gets_the_columns_that_its_type_writes() {
    for len in [0, 1, 2, 300] {
        assert_inverse(Columns((0..len).map(row).collect()));
    }
    assert_inverse(Columns(vec![7u8; 5000]));
    assert_inverse(Columns(vec![(); 3]));
}

#[test]
fn rows_keep_their_versions_and_tails() {
    let schema = Schema::of::<Columns<Job>>();
    let (old, own) = (r#"{"$version":1,"id":1}"#, r#"{"$version":2,"id":2,"name":"a"}"#);
    let newer = r#"{"$version":3,"id":3,"name":"b","$unknown":"ee"}"#;
    for rows in [[old, old], [old, own], [own, newer], [newer, newer]] {
        let json = format!("[{}]", rows.join(","));
        let payload = encode(&schema, &json).unwrap();
        assert_eq!(json_of(&schema, &payload), json);
        assert_eq!(packline::columns::decode::<Job>(&payload).unwrap().len(), 2);
    }
    let payload = encode(&schema, &format!("[{old},{old}]")).unwrap();
    let batch = Batch::<Job>::open(&payload).unwrap();
    assert_eq!(batch.column(Job::FIELDS.id).unwrap().get(1).unwrap(), 1);
}

#[test]
fn other_crates_types_have_columns() {
    let types =
        r#""uuid","zoned_time","date_time","time_of_day","signed_duration","decimal","json""#;
    let schema = schema(&format!(r#"{{"batch":{{"tuple":[{types}]}}}}"#));
    let row = concat!(
        r#"["67e55044-10b1-426f-9247-bb680e5fe0c8","1969-01-01T01:00:01-01:00","#,
        r#""2024-02-29T23:59:59.5","00:00:01",{"secs":-2,"nanos":5},"1.50",[null]]"#,
    );
    let json = format!("[{}]", [row; 100].join(","));
    let payload = encode(&schema, &json).unwrap();
    assert_eq!(json_of(&schema, &payload), json);
    // As rows they take over 6000 bytes.
    assert!(payload.len() < 2500, "{}", payload.len());
}
