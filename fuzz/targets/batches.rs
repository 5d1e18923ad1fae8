//! The direct reader of a batch agrees with rebuilding its rows, and what is written reads back.

#![no_main]

use arbitrary::{Arbitrary, Unstructured};
use packline::columns::{Batch, Builder, Columns, Goal};
use packline::{Columnar, Deserialize, Fields, Serialize};
use packline_fuzz::{LIMITS, exact};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize, Columnar, Fields, Arbitrary, Clone, Debug, PartialEq)]
#[packline(version = 2)]
struct Row<'a> {
    time: i64,
    name: &'a str,
    flags: Vec<bool>,
    event: Option<Event>,
    #[packline(since = 2)]
    bytes: &'a [u8],
    #[packline(since = 2, columns)]
    inner: Vec<(u16, String)>,
}

#[derive(Serialize, Deserialize, Columnar, Arbitrary, Clone, Debug, PartialEq)]
#[packline(open)]
enum Event {
    Ping,
    Move([u32; 2], char),
    Set(BTreeMap<u8, String>, u128),
}

/// Has no columns of its own, so every row is rebuilt for it.
#[derive(Deserialize)]
struct Rebuilt<'a>(Row<'a>);

impl Columnar for Rebuilt<'_> {}

fn read(bytes: &[u8]) -> Option<Vec<Row<'_>>> {
    let direct = LIMITS.decode::<Columns<Row>>(bytes).ok().map(|rows| rows.0);
    let rebuilt = LIMITS.decode::<Columns<Rebuilt>>(bytes).ok();
    let rebuilt = rebuilt.map(|rows| Vec::from_iter(rows.0.into_iter().map(|row| row.0)));
    // The direct reader does not look at the columns of a newer version.
    assert!(direct == rebuilt || rebuilt.is_none() && is_newer(bytes));

    let batch = LIMITS.decode::<Batch<Row>>(bytes).ok()?;
    let iterated = batch.iter().collect::<Result<Vec<_>, _>>().ok();
    let names = batch
        .column(Row::FIELDS.name)
        .ok()
        .and_then(|it| it.iter().collect::<Result<Vec<_>, _>>().ok());
    let middle = batch.get(batch.len() / 2).ok();
    if let Some(rows) = &rebuilt {
        assert_eq!(iterated.as_ref(), Some(rows));
        assert_eq!(names, Some(rows.iter().map(|row| row.name).collect()));
        assert_eq!(middle.as_ref(), rows.get(rows.len() / 2));
    }
    direct
}

/// Whether the first column has a version above 2.
fn is_newer(bytes: &[u8]) -> bool {
    matches!(packline::decode_prefix::<(u64, u64, u8, u64, u32)>(bytes), Ok(((_, _, 5, _, 3..), _)))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read(input);
    let mut input = Unstructured::new(input);
    let Ok((is_for_speed, repeats, damage)) = input.arbitrary::<(bool, u8, [(u16, u8); 2])>()
    else {
        return;
    };
    let Ok(rows) = Vec::<Row>::arbitrary_take_rest(input) else { return };
    // Repeats reach dictionaries, and blocks after the first.
    let count = rows.len() + if repeats < 16 { 40 * usize::from(repeats) } else { 0 };
    let rows = Vec::from_iter(rows.iter().cycle().take(count).cloned());
    let (mut builder, mut bytes) =
        (Builder::new().with_goal(if is_for_speed { Goal::Speed } else { Goal::Size }), Vec::new());
    builder.extend(&rows).and_then(|()| builder.finish(&mut bytes)).unwrap();
    let mut bytes = exact(&bytes);
    assert_eq!(read(&bytes), Some(rows));
    for (place, flip) in damage {
        bytes[usize::from(place) % bytes.len()] ^= flip;
        read(&bytes);
    }
});
