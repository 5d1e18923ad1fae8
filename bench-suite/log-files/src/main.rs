//! Log files beside Avro container files, Parquet and bincode with zstd. It prints the tables of
//! `docs/performance/log-files.md`, and keeps its files in the directory that it is given.

/// What the data set's generator needs of bench-suite, with only the derives of these contestants.
macro_rules! owned_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(packline::Columnar, bincode::Encode, bincode::Decode)]
        #[derive(serde::Serialize, serde::Deserialize)]
        $item
    )*};
}

#[path = "../../src/workloads/log.rs"]
mod log;
#[path = "../../../xtask/src/report/markdown.rs"]
#[expect(dead_code, reason = "xtask uses the rest")]
mod markdown;
#[path = "../../src/random.rs"]
#[expect(dead_code, reason = "bench-suite uses the rest")]
mod random;
#[path = "../../src/scale.rs"]
#[expect(dead_code, reason = "bench-suite uses the rest")]
mod scale;

mod cells;
mod contestants;
mod growth;
mod parquet;
mod queries;
mod rows;
mod tables;
mod timing;
mod whole;

use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [directory, "whole", rounds] => whole::print(Path::new(directory), rounds.parse()?),
        [directory, "tables", rounds] => tables::print(Path::new(directory), rounds.parse()?),
        [directory, "queries", rounds] => queries::print(Path::new(directory), rounds.parse()?),
        [directory, "growth"] => growth::print(Path::new(directory)),
        [path, "peak", task, records] => {
            growth::print_peak(Path::new(path), task, records.parse()?)
        }
        _ => Err(
            "usage: log-files DIRECTORY whole|tables|queries ROUNDS, or log-files DIRECTORY growth"
                .into(),
        ),
    }
}
