//! Scripts written against the command of release 0.1.

use std::io::{Seek, Write};
use std::process::Command;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compat-tests/data/0.1");

fn data(name: &str) -> Vec<u8> {
    std::fs::read(format!("{DATA}/{name}")).unwrap()
}

/// The exit code and standard output of the command, run beside the stored files.
fn run(arguments: &str, input: &[u8]) -> (i32, String) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).unwrap();
    stdin.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_packline"));
    let output =
        command.args(arguments.split(' ')).current_dir(DATA).stdin(stdin).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn order_line() -> String {
    String::from_utf8(data("order.value.json")).unwrap() + "\n"
}

#[test]
fn json_of_a_value() {
    for arguments in
        ["json -s order.json order.bin", "json --schema order.json -", "json -s order.json"]
    {
        assert_eq!(run(arguments, &data("order.bin")), (0, order_line()), "{arguments}");
    }
}

#[test]
fn json_of_frames() {
    let lines = [3, 200, 17_000].map(|len| order_line().replace("Zoë", &"b".repeat(len))).concat();
    assert_eq!(run("json -s order.json -f plain plain.frames", b""), (0, lines.clone()));
    assert_eq!(run("json -s order.json --frames checked checked.frames", b""), (0, lines));
    for flag in ["-k", "--keep-going"] {
        let output = run(&format!("json -s u32.json -f plain {flag}"), b"\x01\x80\x01\x07");
        assert_eq!(output, (1, "7\n".into()));
    }
}

#[test]
fn inspect() {
    for arguments in ["order.bin", "-f plain -k plain.frames", "--frames checked checked.frames"] {
        let (code, output) = run(&format!("inspect --schema order.json {arguments}"), b"");
        assert!(
            code == 0 && output.contains("items[1].name") && output.contains("jam"),
            "{output}"
        );
    }
}

#[test]
fn verify() {
    let mut log = data("checked.frames");
    assert_eq!(run("verify", &log).0, 0);
    assert_eq!(run("verify -", &log[..100]).0, 3);
    log[10] ^= 1;
    assert_eq!(run("verify", &log).0, 1);
}

#[test]
fn exit_codes() {
    let limits = "--max-frame-len 1MiB --max-alloc 1GiB --max-depth 9 --max-empty-elements 0";
    for (arguments, code) in [
        ("--help", 0),
        ("-h", 0),
        ("--version", 0),
        ("-V", 0),
        ("help json", 0),
        ("diff order.json order.json", 0),
        ("diff proxy.json newer.json", 0),
        ("diff - order.json", 0),
        ("diff order.json u32.json", 1),
        ("diff order.json missing.json", 2),
        ("verify -s order.json checked.frames", 0),
        ("verify --schema u32.json checked.frames", 1),
        (&format!("verify {limits} checked.frames"), 0),
        (&format!("inspect -s order.json {limits} order.bin"), 0),
        (&format!("json -s order.json {limits} order.bin"), 0),
        ("json -s u32.json order.bin", 1),
        ("json order.bin", 2),
        ("json -s order.json --max-alloc 1 order.bin", 4),
        ("json -s order.json --max-depth 0 order.bin", 4),
        ("json -s order.json -f plain --max-frame-len 1KiB plain.frames", 4),
    ] {
        assert_eq!(run(arguments, &data("order.json")).0, code, "{arguments}");
    }
}

#[test]
fn every_stored_payload_opens_by_its_stored_schema() {
    let names = "collections events newer old-events order os-string other-crates proxy scalars \
                 system version-1 version-3 wrappers";
    for name in names.split(' ') {
        let (code, json) = run(&format!("json -s {name}.json {name}.bin"), b"");
        assert_eq!(code, 0, "{name}");
        assert_eq!(json.trim_end().as_bytes(), data(&format!("{name}.value.json")), "{name}");
    }
}
