//! Batches in schemas, in `compare`, in JSON and in `inspect`.

use crate::common::{assert_limit, hex, on_stack, varint};
use crate::json;
use packline::columns::{Batch, Columns};
use packline::schema::__backend::{Coverage, Reader};
use packline::schema::{Schema, compare, describe_as, inspect};
use packline::{Columnar, Config, Describe, Deserialize, ErrorKind, Serialize, decode, encode};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 1)]
struct Line {
    time: u64,
    host: String,
    event: Event,
    tags: BTreeMap<u8, Option<f32>>,
}

#[derive(Clone, Serialize, Deserialize, Describe, Columnar)]
#[packline(open)]
enum Event {
    Opened,
    Moved([i16; 2]),
    Sent(Vec<u8>, u128),
}

fn lines(count: u16) -> Vec<Line> {
    let line = |n: u16| Line {
        time: 1 << 40 | (u64::from(n) * 7),
        host: ["a.example", "é.example"][usize::from(n % 2)].into(),
        event: match n % 3 {
            0 => Event::Opened,
            1 => Event::Moved([n as i16, -1]),
            _ => Event::Sent(vec![n as u8; 2], u128::from(n) << 100),
        },
        tags: (0..n as u8 % 3).map(|tag| (tag, (tag > 0).then_some(f32::from(n)))).collect(),
    };
    (0..count).map(line).collect()
}

fn json_of<T: Serialize + Describe>(value: &T) -> String {
    json(&Schema::of::<T>(), &encode(value).unwrap(), &Config::new()).unwrap()
}

#[test]
fn each_way_to_write_a_batch_has_one_shape() {
    #[derive(Describe)]
    #[allow(dead_code, reason = "only described")]
    struct Field<T>(#[packline(columns)] Vec<T>);

    let schema = Schema::of::<Columns<u16>>();
    let file =
        "{\n  \"packline_schema\": 2,\n  \"root\": { \"batch\": \"u16\" },\n  \"types\": {}\n}\n";
    assert_eq!(schema.to_json(), file);
    assert_eq!(Schema::from_json(file).unwrap(), schema);
    assert_eq!(Schema::of::<Batch<'_, u16>>(), schema);
    assert!(compare(&schema, &Schema::of::<Field<u16>>()).findings().is_empty());
}

#[test]
fn a_batch_is_compared_by_its_rows_and_is_no_sequence() {
    let old = Schema::of::<Columns<(u32, bool)>>();
    let wider = compare(&old, &Schema::of::<Columns<(u64, bool)>>());
    let [finding] = wider.findings() else { panic!("{wider}") };
    assert_eq!((finding.path(), finding.hurts_new_readers()), ("(root)[].0", false));
    assert!(compare(&old, &Schema::of::<Columns<((u32,), [bool; 1])>>()).findings().is_empty());
    let rows = compare(&old, &Schema::of::<Vec<(u32, bool)>>());
    let [finding] = rows.findings() else { panic!("{rows}") };
    assert!(finding.hurts_new_readers() && finding.hurts_old_readers());
    assert!(finding.change().contains("from batch<tuple<u32, bool>> to seq<"), "{finding}");
}

#[test]
fn a_batch_has_the_json_of_its_rows() {
    for count in [0, 1, 2, 600] {
        assert_eq!(json_of(&(Columns(lines(count)), 7u8)), json_of(&(lines(count), 7u8)));
    }
}

#[test]
fn the_schema_refuses_the_damage_that_the_type_refuses() {
    let (schema, good) = (Schema::of::<Columns<Line>>(), encode(&Columns(lines(9))).unwrap());
    let mut refused = 0;
    for (at, mask) in (0..good.len()).flat_map(|at| [1, 2, 0x10, 0x80].map(|mask| (at, mask))) {
        let mut bytes = good.clone();
        bytes[at] ^= mask;
        let error = json(&schema, &bytes, &Config::new()).err();
        assert_eq!(error.is_some(), decode::<Columns<Line>>(&bytes).is_err(), "{at} {mask}");
        assert!(error.iter().all(|it| it.offset().is_some_and(|offset| offset <= bytes.len())));
        refused += usize::from(error.is_some());
    }
    assert!(refused > good.len());
}

#[test]
fn inspect_shows_the_columns_and_then_the_rows() {
    let bytes = hex("09 13 05 02 0c 01 01 01 01 00 03 10 04 10 61 62 63 10 02 00 02");
    let expected = [
        "       0..1         0 = 9",
        "       1..3         1 = batch of 2 row(s)",
        "       3..11        1 = column 0: sequence, 2 value(s)",
        "      11..17        1 = column 0.0: fixed, 3 value(s)",
        "      17..21        1 = column 1: fixed, 2 value(s)",
        "      21..21        1[0].0 = \"ab\"",
        "error: invalid bool 0x02 at byte 17, in 1[0].1",
    ];
    let found = inspect::<(u8, Columns<(String, bool)>)>(&bytes).to_string();
    assert_eq!(found.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn an_opaque_field_in_a_row_is_located_at_its_batch() {
    struct Bitmap;
    describe_as!(Bitmap => opaque "bitmap");
    #[derive(Describe)]
    #[packline(version = 1)]
    #[allow(dead_code, reason = "only described")]
    struct Image(Bitmap);

    let schema = Schema::of::<(u8, Columns<Image>)>();
    let outcome = Reader::new(&schema, &Config::new()).validate(&hex("09 04 02 01 01 aa")[..]);
    let Ok(Coverage::Opaque(error)) = outcome else { panic!("{outcome:?}") };
    assert_eq!((error.offset(), &*error.path().to_string()), (Some(1), "1[0].0"));
}

#[test]
fn the_limits_hold_inside_a_batch() {
    let many = hex("09 ff ff ff ff 0f 10 02 00 07");
    let error = json(&Schema::of::<Columns<u8>>(), &many, &Config::new()).unwrap_err();
    assert_limit(error, "max_empty_elements");
    let (schema, bytes) = (Schema::of::<Columns<Line>>(), encode(&Columns(lines(600))).unwrap());
    assert_limit(
        json(&schema, &bytes, &Config::new().with_max_alloc(99)).unwrap_err(),
        "max_alloc",
    );

    #[derive(Describe)]
    #[allow(dead_code, reason = "only described")]
    struct Nest(Columns<Nest>);
    on_stack(2, || {
        let wrap = |row: Vec<u8>, _| [varint(row.len() as u128 + 1), vec![2], row].concat();
        assert!(inspect::<Nest>(&(0..20).fold(vec![1, 0], wrap)).error().is_none());
        let deep = inspect::<Nest>(&(0..2000).fold(vec![1, 0], wrap));
        assert_eq!(deep.error().unwrap().kind(), ErrorKind::LimitExceeded);
    });
}
