//! `cargo xtask bench-check`'s own counting and judging, on real rows under valgrind.

#![cfg(target_os = "linux")]

use std::path::Path;

use xtask::gate::compare::{Comparison, Figures, Metric};
use xtask::gate::count;

fn count_rows(scratch: &str, arguments: &[&str]) -> Figures {
    let program = Path::new(env!("CARGO_BIN_EXE_bench-count"));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(scratch);
    count::with_instructions(program, arguments, &scratch).unwrap()
}

#[test]
fn a_slowed_row_fails_the_gate_and_an_unchanged_one_passes() {
    let Some(_) = xtask::programs::find_or_skip("valgrind") else { return };
    let rows = ["record/encode-reused", "record-4kib/decode"];
    let baseline = count_rows("gate", &rows);
    assert_eq!(baseline[rows[1]][&Metric::Allocations], 1.0);
    assert_eq!(baseline[rows[1]][&Metric::Bytes], 4098.0);

    let again = count_rows("gate-at-another-and-longer-path", &rows);
    Comparison::new(&baseline, &again).verdict().unwrap();
    for row in rows {
        let ratio = again[row][&Metric::Instructions] / baseline[row][&Metric::Instructions];
        assert!((0.99..1.01).contains(&ratio), "two counts of {row} differ: {ratio}");
    }

    let slowed = count_rows("gate", &[rows[0], rows[1], "--slow", rows[0]]);
    let comparison = Comparison::new(&baseline, &slowed);
    assert!(comparison.verdict().is_err());
    let text = comparison.to_string();
    assert!(text.starts_with("WORSE  record/encode-reused: instructions "), "{text}");
    assert!(!text.contains(rows[1]), "{text}");
}
