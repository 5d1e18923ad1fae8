//! Arrow's values against the row decoder's, on random schemas.

use crate::random::Type;
use crate::support::{ALL, Folder, SMALL_BLOCKS, collect, table};
use arrow_array::{RecordBatch, StructArray};
use fastrand::Rng;
use packline::Config;
use packline::arrow::{Scan, Writer};
use packline::columns::Goal;
use packline::schema::Schema;

fn decoded(schema: &Schema, row: &[u8]) -> packline::Result<String> {
    let mut text = Vec::new();
    schema.write_json(row, &mut text, &Config::new()).map(|()| String::from_utf8(text).unwrap())
}

fn values_in(batch: RecordBatch, ty: &Type, schema: &Schema) -> Vec<String> {
    let records = StructArray::from(batch);
    let value = |index| {
        let mut row = Vec::new();
        ty.put_back(&records, index, &mut row);
        decoded(schema, &row).unwrap()
    };
    (0..arrow_array::Array::len(&records)).map(value).collect()
}

/// A type, its schema, some rows, and what the row decoder makes of those at the highest version.
fn case(seed: u64) -> (Type, Schema, Vec<Vec<u8>>, Vec<String>) {
    let rng = &mut Rng::with_seed(seed);
    let (ty, count) = (Type::record(rng, 4), rng.choice([1, 2, 30, 30, 70, 300]).unwrap());
    let schema = ty.schema();
    let each = (0..count)
        .map(|_| ty.value(rng))
        .map(|[stored, highest]| (stored, decoded(&schema, &highest).unwrap()));
    let (rows, values) = each.unzip();
    (ty, schema, rows, values)
}

#[test]
fn a_scan_has_the_row_decoders_values() {
    let folder = Folder::new();
    for seed in 0..240 {
        let (ty, schema, rows, values) = case(seed);
        let options =
            SMALL_BLOCKS.with_goal([Goal::Storage, Goal::Size, Goal::Speed][seed as usize % 3]);
        let path = folder.raw(&schema, &options, seed % 4 > 0, &rows);
        let whole = table(&path, &ALL);
        assert_eq!(values_in(whole.clone(), &ty, &schema), values, "seed {seed}");
        let some = table(&path, &ALL.with_columns(["f2", "f0"]));
        assert_eq!(some, whole.project(&[2, 0]).unwrap(), "seed {seed}");
    }
}

#[test]
fn what_a_scan_gives_is_written_as_the_logs_own_type() {
    let folder = Folder::new();
    for seed in 1000..1150 {
        let (ty, schema, rows, values) = case(seed);
        if schema.to_json().contains("\"batch\"") {
            continue;
        }
        let path = folder.raw(&schema, &SMALL_BLOCKS, true, &rows);
        let batch = table(&path, &ALL);
        let mut writer = Writer::append(&path, &batch.schema(), &Writer::OPTIONS).unwrap();
        let half = rows.len() / 2;
        for piece in [batch.slice(0, half), batch.slice(half, rows.len() - half)] {
            writer.write(&piece).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        }
        assert_eq!(writer.finish().unwrap(), rows.len() as u64);
        assert_eq!(
            values_in(table(&path, &ALL), &ty, &schema),
            [values.clone(), values].concat(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_changed_row_is_lost_exactly_if_the_row_decoder_refuses_it() {
    let (folder, mut losses) = (Folder::new(), 0);
    for seed in 2000..2300 {
        let ((_, schema, mut rows, _), mut rng) = (case(seed), Rng::with_seed(seed));
        rows.truncate(30);
        let number = rng.usize(..rows.len());
        let place = rng.usize(..rows[number].len());
        rows[number][place] = rng.choice([0, 2, 0x7f, 0xff]).unwrap();
        let verdict = decoded(&schema, &rows[number]);
        let path = folder.raw(&schema, &SMALL_BLOCKS, seed % 2 == 0, &rows);
        let scan = Scan::open([path], &ALL.with_skip_damage(true)).unwrap();
        match collect(&scan) {
            Ok(batch) => {
                assert_eq!(
                    batch.num_rows(),
                    rows.len() - usize::from(verdict.is_err()),
                    "seed {seed}: {verdict:?}"
                );
                losses += usize::from(verdict.is_err());
            }
            // It has become a value that Arrow's unit, or a limit, has no room for.
            Err(error) => {
                let text = error.to_string();
                assert!(
                    ["time_unit", "decimal_scale", "max_"].iter().any(|it| text.contains(it)),
                    "seed {seed}: {text}"
                );
            }
        }
    }
    assert!(losses > 80, "{losses}");
}
