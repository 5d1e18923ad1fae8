//! The spread of single calls, where [`measure`](crate::measure) gives the best batch.

use crate::measure::{time, warm_up};
use crate::row::Row;

/// The rows that the report shows.
pub const ROWS: [&str; 2] = ["blocks-u8-1kib/", "blocks-u64-1kib/"];
/// The percentiles that are quoted.
pub const PERCENTILES: [usize; 3] = [50, 95, 99];

const ROUNDS: usize = 100;
const CALLS_A_ROUND: usize = 200;

/// Each contestant's name and its percentiles in nanoseconds, one reading of the clock included.
pub fn measure(row: &Row) -> Vec<(&'static str, [u64; 3])> {
    let samples = || Vec::with_capacity(ROUNDS * CALLS_A_ROUND);
    let mut runners: Vec<_> =
        row.contestants.iter().map(|it| (it.name, it.prepare(), samples())).collect();
    for _ in 0..ROUNDS {
        for (_, prepared, samples) in &mut runners {
            warm_up(prepared);
            samples.extend((0..CALLS_A_ROUND).map(|_| time(prepared, 1).as_nanos() as u64));
        }
    }
    runners.into_iter().map(|(name, _, samples)| (name, percentiles(samples))).collect()
}

/// The [`PERCENTILES`] of `samples`, which must not be empty, by nearest rank.
pub fn percentiles(mut samples: Vec<u64>) -> [u64; 3] {
    samples.sort_unstable();
    PERCENTILES.map(|percent| samples[(samples.len() * percent).div_ceil(100) - 1])
}
