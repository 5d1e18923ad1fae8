//! The gate's rules and the report's text. bench-suite's tests run the gate under valgrind.

use xtask::gate::baseline::Baseline;
use xtask::gate::compare::Comparison;
use xtask::report;
use xtask::results::Results;

fn compare(before: &str, after: &str) -> Comparison {
    let figures = |rows| Baseline::parse(&format!("platform: p\n{rows}")).unwrap().figures;
    Comparison::new(&figures(before), &figures(after))
}

#[test]
fn five_percent_passes_and_more_fails() {
    assert!(compare("a/b 100 20 40", "a/b 105 21 42").verdict().is_ok());
    for (after, line) in [
        ("a/b 106 0 40", "a/b: instructions 100 -> 106 (+6.0%)"),
        ("a/b 100 1 40", "a/b: allocations 0 -> 1\n"),
        ("a/b 50 0 43", "a/b: bytes 40 -> 43 (+7.5%)"),
        ("", "a/b: missing from the suite"),
        ("a/b 100 0 40\na/c 1 1 1", "a/c: missing from the baseline"),
    ] {
        let comparison = compare("a/b 100 0 40", after);
        assert!(comparison.verdict().is_err(), "{after}");
        assert!(comparison.to_string().contains(line), "{comparison}");
    }
}

#[test]
fn a_win_is_reported_and_nothing_is_no_pass() {
    let win = compare("a/b 100 0 40", "a/b 94 0 40");
    assert!(win.verdict().is_ok());
    assert!(win.to_string().starts_with("better a/b: instructions 100 -> 94"));
    assert!(compare("", "").verdict().is_err());
}

#[test]
fn a_worse_or_removed_row_is_frozen_only_if_accepted() {
    assert!(compare("a/b 100 0 4", "a/b 90 0 4\na/c 1 1 1").may_freeze(false).is_ok());
    for after in ["a/b 110 0 4", "a/b 90 1 4", "a/b 90 0 5", ""] {
        let worse = compare("a/b 100 0 4", after);
        let refusal = worse.may_freeze(false).unwrap_err().to_string();
        assert!(refusal.contains("--accept-worse"), "{refusal}");
        assert!(worse.may_freeze(true).is_ok(), "{after}");
    }
}

#[test]
fn a_baseline_reads_back_as_written() {
    let baseline = Baseline::parse("platform: p\na/b 110.25 0 4").unwrap();
    assert_eq!(Baseline::parse(&baseline.to_text()).unwrap(), baseline);
}

#[test]
fn a_damaged_baseline_is_refused() {
    for rows in ["a/b 1 2", "a/b 1 2 3 4", "a/b NaN 2 3", "a/b inf 2 3", "a/b 1 2 3\na/b 1 2 3"] {
        assert!(Baseline::parse(&format!("platform: p\n{rows}")).is_err(), "{rows}");
    }
    assert!(Baseline::parse("a/b 1 2 3").is_err());
}

#[test]
fn the_report_follows_the_records_and_shows_losses() {
    let records = "section\tnovel\tNew data.\n\
        time\tn/view\tpackline\tours\t1500\t0\n\
        time\tn/view\tnarrow\trival\t3000\t0\n\
        time\tn/view\twide\tpeer\t1000\t1234567\n\
        time\tn/view\ttrusting\tunvalidated\t1\t0\n\
        time\tn/view\tmemcpy\tfloor\t500\t0\n\
        size\tn\tpackline\t1200\t1\t1\t1\n\
        size\tn\twide\t1000\t1\t1\t1";
    let results = Results::parse(records).unwrap();
    let text = report::tables::section(&results.sections[0]) + &report::index("", &results);
    for expected in [
        "# novel\n\nNew data.",
        "| [novel](novel.md) | 0 | 1 | n/view **1.50** |",
        "| n/view | 1.50 µs | narrow 3.00 µs | 0.50 | wide **1.50** | memcpy 3.00 |",
        "| n | 1,200 | wide 1,000 | **1.20** |",
    ] {
        assert!(text.contains(expected), "no `{expected}` in {text}");
    }
}

#[test]
fn a_partial_report_replaces_only_its_own_lines_of_the_index() {
    let index = include_str!("../../../docs/performance/README.md").replace("\r\n", "\n");
    assert_eq!(report::index(&index, &Results::default()), index);

    let records = "section\ttext\tLines.\n\
        time\ttext/view\tpackline\tours\t1\t0\n\
        time\ttext/view\tother\trival\t4\t0";
    let old = index.lines().find(|line| line.starts_with("| [text](")).unwrap();
    let new = "| [text](text.md) | 1 | 0 | text/view 0.25 | text/view 0.25 |";
    assert_eq!(report::index(&index, &Results::parse(records).unwrap()), index.replace(old, new));
}
