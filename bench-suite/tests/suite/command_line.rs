//! The `bench-suite` binary.

use std::process::Command;

/// Standard output on success, standard error on failure.
fn bench_suite(arguments: &str) -> Result<String, String> {
    let program = env!("CARGO_BIN_EXE_bench-suite");
    let output = Command::new(program).args(arguments.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn first_words(arguments: &str) -> Vec<String> {
    let output = bench_suite(arguments).unwrap();
    output.lines().filter_map(|line| line.split_whitespace().next()).map(String::from).collect()
}

#[test]
fn filters_select_by_the_start_of_a_name_or_operation() {
    assert_eq!(first_words("list log/decode"), ["log/decode", "log/decode-in-place"]);
    assert_eq!(first_words("list log/decode$ mesh/encode-new"), ["log/decode", "mesh/encode-new"]);
    assert_eq!(
        first_words("list round")[..2],
        ["record-u64/round-trip", "record-string64/round-trip"]
    );
}

#[test]
fn a_report_selects_whole_sections() {
    let section = first_words("list text/decode$ --sections");
    assert!(section.len() > 1 && section == first_words("list text/"), "{section:?}");
}

#[test]
fn a_batch_in_a_public_row_is_a_row_of_its_own_for_the_gate() {
    let lines = first_words("run batch-save/encode-speed$ --ours --millis 0");
    assert_eq!(lines, ["row", "batch-save/encode-speed"]);
    assert!(bench_suite("list save/encode-reused").unwrap().contains(" batch-for-speed"));
}

#[test]
fn run_prints_a_row_and_on_request_its_contestants() {
    assert_eq!(first_words("run record/view --millis 0"), ["row", "record/view"]);
    let lines = first_words("run record/view --millis 0 --all");
    for name in ["packline", "rkyv", "postcard", "memcpy"] {
        assert!(lines.iter().any(|it| it == name), "{name} is not in {lines:?}");
    }
}

#[test]
fn repeat_reports_the_size_at_the_given_scale() {
    let output = bench_suite("repeat record-4kib/decode packline 3 --scale 2").unwrap();
    assert!(
        output.starts_with("3 iterations in ") && output.ends_with(", 8194 bytes\n"),
        "{output}"
    );
}

#[test]
fn replay_reports_each_tenth_and_a_small_heap() {
    let output = bench_suite("replay 0.002").unwrap();
    let lines: Vec<Vec<_>> = output.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[10][..2], ["10", "0.002"]);
    assert!((1..64 << 10).contains(&lines[11][2].parse::<usize>().unwrap()), "{output}");
    assert!(bench_suite("replay lots").unwrap_err().contains("`lots` is not a number"));
}

#[test]
fn mistakes_fail_with_a_reason() {
    for (arguments, reason) in [
        ("", "Usage"),
        ("run log nothing", "no row matches `nothing`"),
        ("run --fast", "unknown option `--fast`"),
        ("run --scale 0", "'0'"),
        ("repeat log packline 1", "no row is named `log`"),
        ("repeat log/view nobody 1", "log/view has no `nobody`"),
        ("repeat log/view packline many", "`many` is not a number"),
    ] {
        let error = bench_suite(arguments).unwrap_err();
        assert!(error.contains(reason), "`{arguments}` gave: {error}");
    }
}

#[test]
fn records_reach_the_report() {
    let path = format!("{}/records-{}.tsv", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    for arguments in ["run record-4kib", "sizes user-fixed/", "growth record/decode$"] {
        let status = Command::new(env!("CARGO_BIN_EXE_bench-suite"))
            .args(arguments.split(' '))
            .args(["--millis", "0", "--records", &path])
            .output();
        assert!(status.unwrap().status.success(), "{arguments}");
    }
    let results = xtask::results::Results::read(path.as_ref()).unwrap();
    std::fs::remove_file(path).unwrap();

    let section = &results.sections[0];
    assert_eq!(section.title, "record");
    assert_eq!(section.rows[0].ours().peak, 4096);
    assert_eq!(section.rows[0].find("memcpy").unwrap().peak, 0);
    let sizes = &results.sections[1].sizes[0];
    assert_eq!((&*sizes.workload, &*sizes.name, sizes.plain), ("user-fixed", "packline", 21));
    let names: Vec<_> = results.growth.iter().map(|it| &*it.name).collect();
    assert_eq!((names[0], names.len()), ("packline", 4));
}

#[test]
fn the_peers_that_the_public_table_shows_in_place_reuse_the_value() {
    let output = bench_suite("run log/decode-in-place --all --millis 0").unwrap();
    let reuses = |line| match str::split_whitespace(line).collect::<Vec<_>>()[..] {
        // bincode 1 allocates each string anew, but only one at a time.
        [name, _, _, _, peak, "heap", _, "bytes"] if peak.parse::<u32>().unwrap() < 100_000 => {
            Some(name)
        }
        _ => None,
    };
    let mut names: Vec<_> = output.lines().filter_map(reuses).collect();
    names.retain(|&name| name != "packline" && !name.starts_with("batch-"));
    names.sort_unstable();
    assert_eq!(names, xtask::report::public::PEERS_IN_PLACE);
}
