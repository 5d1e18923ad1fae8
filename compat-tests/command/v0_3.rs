//! Scripts written against the command of release 0.3.

mod shell;

use shell::Shell;
use std::{env, fs, path::Path};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compat-tests/data/0.3");

/// Holds the log `made` against the one that the release made in the same way, and gives their records.
fn check_stored(shell: &Shell, made: &str, name: &str) -> String {
    let stored = Path::new(DATA).join(name);
    if env::var_os("COMPAT_RECORD").is_some() && !stored.exists() {
        fs::copy(shell.0.path().join(made), &stored).unwrap();
    }
    let records = shell.text("json", fs::read(stored).unwrap());
    assert_eq!(shell.text(&format!("json {made}"), ""), records);
    records
}

#[test]
fn stored_logs_and_batches_have_the_same_rows() {
    let (shell, logs) = (Shell::new(), "columns-none.plog columns-lz4.plog columns-zstd.plog");
    let rows = shell.text("json columns-none.plog", "");
    assert_eq!(rows.lines().count(), 700);
    assert!(shell.text(&format!("json {logs}"), "") == rows.repeat(3));
    let batch = shell.text("json -s readings.json storage.batch", "");
    assert!(batch == format!("[{}]\n", rows.lines().take(600).collect::<Vec<_>>().join(",")));

    let others = "joined-lz4.plog joined-zstd.plog arrow.plog";
    shell.text(&format!("verify {logs} {others}"), "");
    assert_eq!(shell.run(&format!("verify {logs} resumed.plog"), "").0, 1);
    assert!(shell.text(&format!("info {logs}"), "").contains("columns-lz4.plog"));
    let schema = shell.text("info columns-zstd.plog --print-schema newest", "");
    fs::write(shell.0.path().join("newest.json"), schema).unwrap();
    shell.text("diff newest.json reading.json", "");
}

#[test]
fn compact() {
    let shell = Shell::new();
    let sales = shell.text("json arrow.plog", "");
    shell.text("compact arrow.plog arrow.plog both.plog", "");
    assert_eq!(check_stored(&shell, "both.plog", "compacted.plog"), sales.repeat(2));

    shell.text("compact both.plog older.plog --goal size", "");
    shell.text("encode --append --rows -c none -o older.plog", &sales);
    assert_eq!(shell.text("json older.plog", ""), sales.repeat(3));
}

#[test]
fn export_and_import() {
    let shell = Shell::new();
    let sales = shell.text("json arrow.plog", "");
    for format in ["parquet", "arrow"] {
        shell.text(&format!("export arrow.plog -o sales.{format}"), "");
        shell.text(&format!("import sales.{format} -o from-{format}.plog"), "");
        assert_eq!(check_stored(&shell, &format!("from-{format}.plog"), "parquet.plog"), sales);
    }
    let settings = "--time-unit us --truncate-times --decimal-scale 2 --as-stored --keep-going --accept-rename";
    shell.text(
        &format!("export arrow.plog -o two.jsonl --select id --where id=98000..100000 {settings}"),
        "",
    );
    let two = fs::read_to_string(shell.0.path().join("two.jsonl")).unwrap();
    assert_eq!(two, "{\"id\":98000}\n{\"id\":99000}\n");
}

#[test]
fn a_renamed_type() {
    let shell = Shell::new();
    let renamed = fs::read_to_string(shell.0.path().join("sale.json")).unwrap();
    let renamed = renamed.replace("\"id\"", "\"number\"").replace("\"item\"", "\"article\"");
    fs::write(shell.0.path().join("renamed.json"), renamed).unwrap();
    let json = "json -s renamed.json --limit 1 arrow.plog";
    assert_eq!(shell.run(json, "").0, 1);
    assert_eq!(
        shell.text(&format!("{json} --accept-rename"), ""),
        "{\"number\":0,\"article\":null}\n"
    );
}
