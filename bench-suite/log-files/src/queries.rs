//! Reading a part of a day of readings, and what the flush interval costs.

use crate::Result;
use crate::markdown::{duration, ratio, table};
use crate::random::Random;
use crate::scale::Scale;
use crate::timing::{fastest, time};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
use std::fs;
use std::hint::black_box;
use std::path::Path;

const READINGS: u64 = 10_000_000;
/// In microseconds.
const START: u64 = 1_700_000_000_000_000;
const HOUR: u64 = 3_600_000_000;

#[derive(Serialize, Deserialize, Describe, Columnar, Fields)]
struct Reading {
    at: u64,
    sensor: u16,
    value: f64,
}

fn readings(count: u64) -> impl Iterator<Item = Reading> {
    let (mut random, step) = (Random::new(30), 24 * HOUR / READINGS);
    (0..count).map(move |index| Reading {
        at: START + index * step + random.bits() % step,
        sensor: random.within(0..500) as u16,
        value: random.within(0..100_000) as f64 / 100.0,
    })
}

pub fn print(directory: &Path, rounds: usize) -> Result {
    let path = directory.join("readings.plog");
    let options = Options::new().with_compression(Compression::Zstd).with_flush_interval(None);
    let mut log = Writer::open_columns_with(&path, &options)?;
    readings(READINGS).try_for_each(|reading| log.append(&reading).map(drop))?;
    drop(log);

    let hour = START + 12 * HOUR..START + 13 * HOUR;
    let expected = readings(READINGS).filter(|it| hour.contains(&it.at)).count();
    let open = || Reader::<Reading>::open_columns(&path);
    let filter = || {
        let mut found = 0;
        open()?.try_for_each(|it| {
            it.map(|it| found += usize::from(hour.contains(&black_box(it).at)))
        })?;
        assert_eq!(found, expected);
        Ok(())
    };
    let within = || {
        let mut found = 0;
        open()?
            .within(Reading::FIELDS.at, hour.clone())
            .try_for_each(|it| it.map(|it| found += black_box((1, it)).0))?;
        assert_eq!(found, expected);
        Ok(())
    };
    let column = || {
        let (mut log, mut found) = (open()?, 0);
        let mut batches = log.batches();
        while let Some(batch) = batches.next() {
            let batch = batch?;
            let mut chunks = batch.column(Reading::FIELDS.at)?.chunks();
            while let Some(chunk) = chunks.next() {
                found += chunk?.iter().filter(|at| hour.contains(at)).count();
            }
        }
        assert_eq!(found, expected);
        Ok(())
    };
    let times = race(&[&filter, &within, &column], rounds)?;
    fs::remove_file(&path)?;
    let names =
        ["a filter over all records", "`within`", "counting them in one column, by `batches`"];
    let rows = names
        .iter()
        .zip(&times)
        .map(|(&name, time)| vec![name.into(), duration(*time), ratio(time / times[0])]);
    println!(
        "## One hour of a day\n\nTen million readings of a rising time, a sensor and a value, as columns with zstd.\n"
    );
    print!("{}", table(&["Way", "Time", "Ratio"], rows));

    let (lines, readings) =
        (crate::log::generate(Scale::times(30)).lines, Vec::from_iter(readings(1_000_000)));
    let rows = [
        appending("lines, rows", &path, &lines, false, rounds)?,
        appending("lines, columns", &path, &lines, true, rounds)?,
        appending("readings, rows", &path, &readings, false, rounds)?,
        appending("readings, columns", &path, &readings, true, rounds)?,
    ];
    println!(
        "\n## The flush interval\n\nThe time for each record to append it, uncompressed, and sync the log.\n"
    );
    print!("{}", table(&["Records", "With `None`", "By default", "Ratio"], rows));
    Ok(())
}

fn appending<T: Serialize + Describe + Columnar>(
    name: &str,
    path: &Path,
    records: &[T],
    has_columns: bool,
    rounds: usize,
) -> Result<Vec<String>> {
    let write = |options: Options| -> Result {
        let open = if has_columns { Writer::open_columns_with } else { Writer::open_with };
        let mut log = open(path, &options)?;
        records.iter().try_for_each(|record| log.append(record).map(drop))?;
        log.sync()?;
        Ok(fs::remove_file(path)?)
    };
    let times = race(
        &[&|| write(Options::new().with_flush_interval(None)), &|| write(Options::new())],
        rounds,
    )?;
    let each = |time| duration(time / records.len() as f64);
    Ok(vec![name.into(), each(times[0]), each(times[1]), ratio(times[1] / times[0])])
}

/// The fastest time of each, from runs that take turns.
fn race(ways: &[&dyn Fn() -> Result], rounds: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); ways.len()];
    for _ in 0..rounds {
        for (way, times) in ways.iter().zip(&mut times) {
            times.push(time(way)?);
        }
    }
    Ok(times.into_iter().map(fastest).collect())
}
