//! A schema takes a batch by its columns only if it takes each of its rows.

use crate::sample::{Random, encode_for, samples};
use packline::columns::{Columns, Goal};
use packline::schema::Schema;
use packline::{Columnar, Config, Describe, Serialize};
use packline_reflect::Reader;
use std::{collections::BTreeMap, num::NonZero, time::Duration};

#[derive(Serialize, Describe, Columnar)]
#[packline(version = 1)]
struct Row {
    id: (i16, bool, NonZero<u8>, char, Duration),
    name: Option<String>,
    parts: BTreeMap<u8, Result<Shape, [u16; 2]>>,
    wide: u128,
}

#[derive(Serialize, Describe, Columnar)]
#[packline(open)]
enum Shape {
    Dot,
    Line(Vec<bool>),
}

samples! { |r|
    [] Row => Self {
        id: (r.next(), r.next(), NonZero::<u8>::MIN.saturating_add(r.next()), r.next(), r.next()),
        name: r.next(), parts: r.next(), wide: r.next(),
    };
    [] Shape => r.next::<Option<_>>().map_or(Self::Dot, Self::Line);
}

#[test]
fn every_flip_gets_the_verdict_of_the_rows_or_none() {
    let (row, batch, config) = (Schema::of::<Row>(), Schema::of::<Columns<Row>>(), Config::new());
    let (by_columns, by_rows) = (Reader::new(&row, &config), Reader::new(&batch, &config));
    let (mut accepted, mut valid) = (0, 0);
    for (seed, count, goal) in [(0, 5, Goal::Speed), (1, 20, Goal::Size), (3, 20, Goal::Size)] {
        let bytes = encode_for(goal, &Random::new(seed).rows::<Row>(count));
        assert!(by_columns.accepts_columns(&bytes));
        for (index, flip) in (0..bytes.len()).flat_map(|index| [(index, 1), (index, 0x82)]) {
            let mut damaged = bytes.clone();
            damaged[index] ^= flip;
            let verdicts =
                (by_columns.accepts_columns(&damaged), by_rows.validate(&damaged[..]).is_ok());
            assert!(verdicts != (true, false), "seed {seed}, byte {index}");
            (accepted, valid) = (accepted + u32::from(verdicts.0), valid + u32::from(verdicts.1));
        }
    }
    assert!(accepted > valid * 9 / 10, "{accepted} of {valid}");
}

#[test]
fn the_limits_hold_for_columns_too() {
    let rows = vec![vec![vec!["text"; 2]; 2]; 300];
    let (schema, bytes) = (Schema::of::<Vec<Vec<String>>>(), encode_for(Goal::Size, &rows));
    let accepts = |config: Config| Reader::new(&schema, &config).accepts_columns(&bytes);
    assert!(accepts(Config::new()));
    assert!(!accepts(Config::new().with_max_depth(1)));
    assert!(!accepts(Config::new().with_max_frame_len(300 * 23)));
}
