//! `Goal::Storage`.

use crate::counting::measure;
use crate::sample::encode_for;
use packline::columns::{self, Batch, Columns, Goal};
use packline::{Columnar, Config, Deserialize, ErrorKind, Fields, Result, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Columnar, Fields)]
struct Reading<'a> {
    hour: u64,
    price: f64,
    wind: Option<f32>,
    station: [u8; 16],
    key: &'a [u8; 4],
    steps: Vec<i32>,
}

fn readings() -> Vec<Reading<'static>> {
    let noise = |index: u64| (index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20) % 100_003;
    let reading = |index: u64| Reading {
        hour: 3600 * noise(index),
        price: if index == 77 { 0.1 + 0.2 } else { noise(index + 1) as f64 / 100.0 },
        wind: (!index.is_multiple_of(5)).then(|| (noise(index) % 36) as f32 * 1.15078),
        station: (u128::MAX / u128::from(3 + noise(index) % 20)).to_le_bytes(),
        key: [b"east", b"west", b"down"][noise(index) as usize % 3],
        steps: vec![-500 * (noise(index) % 999) as i32; index as usize % 3],
    };
    (0..2000).map(reading).collect()
}

#[test]
fn every_way_of_reading_works_on_transforms() {
    let rows = readings();
    let bytes = encode_for(Goal::Storage, &rows);
    assert!(bytes.len() < encode_for(Goal::Size, &rows).len() / 2);
    assert_eq!(columns::decode::<Reading>(&bytes).unwrap(), rows);
    let batch = Batch::<Reading>::open(&bytes).unwrap();
    assert!((0..rows.len()).step_by(11).all(|index| batch.get(index).unwrap() == rows[index]));
    macro_rules! check {
        ($($field:ident)*) => {$(
            let (column, mut chunked) = (batch.column(Reading::FIELDS.$field).unwrap(), Vec::new());
            let (expected, mut chunks) = (Vec::from_iter(rows.iter().map(|it| it.$field.to_owned())), column.chunks());
            while let Some(chunk) = chunks.next() {
                chunked.extend(chunk.unwrap().iter().map(|it| (*it).to_owned()));
            }
            assert_eq!(chunked, expected);
            assert_eq!(column.get(1234).unwrap(), rows[1234].$field);
            assert_eq!(column.iter().collect::<Result<Vec<_>>>().unwrap().len(), rows.len());
        )*};
    }
    check!(hour price wind station key steps);
}

#[test]
fn a_transform_is_held_to_the_limits() {
    // 2^31 - 1 numbers with a divisor, and a dictionary of 65,536 entries in a few bytes.
    let many = b"\x0c\xff\xff\xff\xff\x0f\x23\x05\x50\x01\x02\x00\x00";
    let wide = b"\x0c\x03\x23\x09\x30\x80\x80\x04\x01\x00\x00\x00\x00";
    for (bytes, kind) in [(many, ErrorKind::LimitExceeded), (wide, ErrorKind::Invalid)] {
        let (outcome, usage) = measure(|| Config::new().decode::<Columns<u64>>(bytes));
        assert!(outcome.unwrap_err().kind() == kind && usage.peak < 4 << 10, "{usage:?}");
    }
    // What packline writes needs no more than the default, however well it packs.
    let steady = Vec::from_iter((0..300_000u64).map(|index| (index as f64 / 4.0, 3600 * index)));
    let config = Config::new().with_max_empty_elements(0);
    assert_eq!(
        config.decode::<Columns<(f64, u64)>>(&encode_for(Goal::Storage, &steady)).unwrap().0,
        steady
    );
}
