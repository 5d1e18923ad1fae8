//! Percentiles of single calls, from the command line to the report.

use std::process::Command;

#[test]
fn percentiles_are_by_nearest_rank() {
    assert_eq!(bench_suite::latency::percentiles((1..=200).rev().collect()), [100, 190, 198]);
    assert_eq!(bench_suite::latency::percentiles(vec![7]), [7; 3]);
}

#[test]
fn latency_reaches_the_report() {
    let path = format!("{}/latency-{}.tsv", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let arguments = ["latency", "blocks-u8-1kib/decode", "--records", &path];
    let output = Command::new(env!("CARGO_BIN_EXE_bench-suite")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let results = xtask::results::Results::read(path.as_ref()).unwrap();
    std::fs::remove_file(path).unwrap();

    let names: Vec<_> = results.latency.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["packline", "wincode", "bincode1", "memcpy", "clone"]);
    assert!(results.latency.iter().all(|it| it.percentiles.is_sorted()));
    assert!(
        xtask::report::tables::latency(&results.latency)
            .contains("| blocks-u8-1kib/decode | packline | ")
    );
}
