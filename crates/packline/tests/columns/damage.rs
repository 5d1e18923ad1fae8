//! Every cut and every damaged byte gives a value or a located error, the same in every way.

use crate::common::{assert_fails, hex};
use crate::sample::{Random, encode_for, read_every_way, samples};
use packline::columns::{self, Batch, Goal};
use packline::{Columnar, Deserialize, ErrorKind, Fields, Serialize};

#[derive(Debug, Serialize, Deserialize, Columnar, Fields)]
#[packline(version = 1)]
struct Row {
    time: u64,
    name: String,
    gifts: Vec<bool>,
    outcome: Result<Option<i16>, [u8; 2]>,
    wide: u128,
}

samples!(|r| [] Row => Self { time: r.next(), name: r.next(), gifts: r.next(), outcome: r.next(), wide: r.next(), };);

/// Gives whether it decodes.
fn read(bytes: &[u8]) -> bool {
    let rows = read_every_way::<Row>(bytes, &mut Vec::new());
    let Ok(batch) = Batch::<Row>::open(bytes) else { return false };
    let names = batch.column(Row::FIELDS.name).and_then(|names| {
        let last = names.len().checked_sub(1).map(|last| names.get(last));
        Ok((names.iter().collect::<Result<Vec<_>, _>>()?, last.transpose()?))
    });
    match (names, &rows) {
        (Ok((names, last)), Some(rows)) => {
            assert!(
                rows.iter()
                    .map(|row| packline::decode::<Row>(row).unwrap().name)
                    .eq(names.iter().cloned())
            );
            assert_eq!(last.as_ref(), names.last());
        }
        (Err(error), rows) => assert!(rows.is_none() && error.offset().is_some(), "{error}"),
        (Ok(_), None) => {}
    }
    rows.is_some()
}

#[test]
fn every_cut_and_flip_of_small_batches() {
    for (seed, count) in [(0, 1), (0, 3), (1, 9), (2, 17)] {
        let bytes = encode_for(Goal::Size, &Random::new(seed).rows::<Row>(count));
        for index in 0..bytes.len() {
            assert_fails(columns::decode::<Row>(&bytes[..index]), ErrorKind::Truncated, "");
            for flip in [1, 0x10, 0xff] {
                let mut damaged = bytes.clone();
                damaged[index] ^= flip;
                read(&damaged);
            }
        }
    }
}

#[test]
fn every_flip_across_blocks() {
    type Row = (Option<u8>, Vec<bool>, Result<(), u8>, String);
    let each = |index: usize| -> Row {
        let rare = index.is_multiple_of(64);
        (rare.then_some(1), vec![true], if rare { Err(2) } else { Ok(()) }, "word".into())
    };
    let bytes = columns::encode(&(0..260).map(each).collect::<Vec<_>>()).unwrap();
    let refused = (0..bytes.len()).filter(|&index| {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        read_every_way::<Row>(&damaged, &mut Vec::new()).is_none()
    });
    // Only the values themselves can change unnoticed: a tag or a count disagrees with its total.
    assert!(refused.count() > bytes.len() - 12);
}

#[test]
fn an_error_names_its_row_its_field_and_its_byte() {
    #[derive(Debug, Serialize, Deserialize, Columnar)]
    struct Note {
        id: u8,
        text: String,
    }

    let notes = ["one", "two", "six"].map(|text| Note { id: 1, text: text.into() });
    let mut bytes = columns::encode(&notes).unwrap();
    let at = bytes.len() - 6;
    bytes[at] = 0xff;
    let error = assert_fails(columns::decode::<Note>(&bytes), ErrorKind::Invalid, "UTF-8");
    assert_eq!(error.path(), "[1].text");
    // The column of texts starts after the length, the head and the four bytes of the ids.
    assert_eq!(error.offset(), Some(6));
    let batch = Batch::<Note>::open(&bytes).unwrap();
    assert_eq!(batch.get(1).unwrap_err().to_string(), error.to_string());
    assert_eq!(batch.get(2).unwrap().text, "six");
    assert_eq!(batch.iter().map(|row| row.is_ok()).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn an_unknown_encoding_and_another_type_are_named() {
    assert_fails(
        columns::decode::<u8>(&hex("05 05 0f 02 00 07")),
        ErrorKind::Invalid,
        "unknown encoding 0x0f",
    );
    let pairs = columns::encode(&[(1u8, 2u8); 9]).unwrap();
    assert_fails(columns::decode::<u8>(&pairs), ErrorKind::Invalid, "is this the type");
    assert_fails(columns::decode::<[u8; 3]>(&pairs), ErrorKind::Invalid, "is this the type");
}
