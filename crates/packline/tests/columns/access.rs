//! Reading one column.

use crate::common::assert_fails;
use crate::sample::COUNTS;
use packline::columns::{self, Batch};
use packline::{Columnar, Deserialize, ErrorKind, Fields, Serialize};

#[derive(Serialize, Deserialize, Columnar, Fields)]
#[packline(version = 1)]
struct Line {
    #[packline(serde)]
    first: (u8, u8),
    code: u16,
    #[packline(fixed)]
    size: u64,
    tags: Vec<String>,
}

#[derive(Serialize, Deserialize, Columnar, Fields)]
#[packline(version = 2)]
struct Later<'a> {
    #[packline(serde)]
    first: (u8, u8),
    #[packline(retired = 2)]
    code: u32,
    #[packline(fixed)]
    size: u64,
    tags: Vec<&'a str>,
    #[packline(since = 2, default = "five")]
    stars: u8,
}

fn five() -> u8 {
    5
}

fn lines(count: usize) -> Vec<Line> {
    let line = |index: usize| Line {
        first: (index as u8, 1),
        code: 200 + index as u16,
        size: 3 * index as u64,
        tags: vec![format!("tag {index}"); index % 3],
    };
    (0..count).map(line).collect()
}

macro_rules! assert_column {
    ($batch:expr, $field:expr, $expected:expr) => {{
        let (column, expected) = ($batch.column($field).unwrap(), Vec::from_iter($expected));
        assert_eq!(column.iter().collect::<Result<Vec<_>, _>>().unwrap(), expected);
        assert_eq!(
            (0..column.len()).map(|index| column.get(index).unwrap()).collect::<Vec<_>>(),
            expected
        );
        let (mut chunks, mut rest) = (column.chunks(), &expected[..]);
        while let Some(chunk) = chunks.next() {
            let chunk = chunk.unwrap();
            assert!(chunk == rest.split_off(..chunk.len()).unwrap());
        }
        assert!(rest.is_empty());
        assert_fails(column.get(expected.len()), ErrorKind::Absent, "out of range");
    }};
}

#[test]
fn a_column_has_one_field_of_every_row() {
    for count in COUNTS {
        let (lines, bytes) = (lines(count), columns::encode(&lines(count)).unwrap());
        let batch = Batch::<Line>::open(&bytes).unwrap();
        assert_column!(batch, Line::FIELDS.first, lines.iter().map(|line| line.first));
        assert_column!(batch, Line::FIELDS.size, lines.iter().map(|line| line.size));

        let batch = Batch::<Later>::open(&bytes).unwrap();
        assert_column!(batch, Later::FIELDS.code, lines.iter().map(|line| u32::from(line.code)));
        assert_column!(batch, Later::FIELDS.tags, lines.iter().map(|line| line.tags.clone()));
        assert_column!(batch, Later::FIELDS.stars, vec![5; count]);

        let retired = columns::encode(&columns::decode::<Later>(&bytes).unwrap()).unwrap();
        let batch = Batch::<Later>::open(&retired).unwrap();
        assert_column!(batch, Later::FIELDS.code, vec![0; count]);
    }
}

#[test]
fn a_column_touches_no_other() {
    let mut bytes = columns::encode(&lines(9)).unwrap();
    *bytes.last_mut().unwrap() = 0xff;
    let batch = Batch::<Line>::open(&bytes).unwrap();
    assert_column!(batch, Line::FIELDS.code, 200..209);
    let tags = batch.column(Line::FIELDS.tags).unwrap();
    assert_eq!(assert_fails(tags.get(8), ErrorKind::Invalid, "UTF-8").path(), "[8].tags[1]");
}

#[test]
fn an_older_batch_of_a_type_with_upgrade_is_refused() {
    #[derive(Serialize, Columnar)]
    #[packline(version = 1)]
    struct Cents(u32);

    #[derive(Serialize, Deserialize, Columnar, Fields)]
    #[packline(version = 2, upgrade = "Self::upgrade")]
    struct Mills(u32);

    impl Mills {
        fn upgrade(&mut self, _: u32) {
            self.0 *= 10;
        }
    }

    for count in [1, 9] {
        let old = columns::encode(&Vec::from_iter((0..count).map(|_| Cents(3)))).unwrap();
        let batch = Batch::<Mills>::open(&old).unwrap();
        assert_fails(batch.column(Mills::FIELDS.0), ErrorKind::Unsupported, "upgrade");
        assert_eq!(batch.get(0).unwrap().0, 30);
        let new = columns::encode(&columns::decode::<Mills>(&old).unwrap()).unwrap();
        let batch = Batch::<Mills>::open(&new).unwrap();
        assert_column!(batch, Mills::FIELDS.0, vec![30; count]);
    }
}

#[test]
fn row_bytes_that_are_grouped_otherwise_are_not_taken_for_a_field() {
    #[derive(Serialize, Columnar)]
    struct Written(#[packline(rows)] (u8, u8), u8, #[packline(rows)] u8);

    #[derive(Deserialize, Columnar, Fields)]
    struct Read(#[packline(rows)] u8, u8, #[packline(rows)] (u8, u8));

    let bytes = columns::encode(&[Written((1, 2), 3, 4), Written((5, 6), 7, 8)]).unwrap();
    let batch = Batch::<Read>::open(&bytes).unwrap();
    assert_column!(batch, Read::FIELDS.1, [2, 6]);
}

#[test]
fn an_untouched_field_of_an_older_batch_is_read_from_its_own_column() {
    #[derive(Serialize, Columnar)]
    #[packline(version = 1)]
    struct Old(String, u32);

    #[derive(Deserialize, Columnar, Fields)]
    #[packline(version = 2, try_upgrade = "Self::upgrade")]
    struct New(String, #[packline(untouched)] u32);

    impl New {
        fn upgrade(&mut self, _: u32) -> packline::Result<()> {
            self.0.push('!');
            Ok(())
        }
    }

    let mut bytes = columns::encode(&[Old("a".into(), 7), Old("#".into(), 8)]).unwrap();
    let text = bytes.iter().position(|&byte| byte == b'#').unwrap();
    bytes[text] = 0xff;
    let batch = Batch::<New>::open(&bytes).unwrap();
    assert_column!(batch, New::FIELDS.1, [7, 8]);
    assert_fails(batch.column(New::FIELDS.0), ErrorKind::Unsupported, "upgrade");
}
