//! Pipes, arguments and the terminal.

use crate::support::{Folder, Item, Ran, TEA, TEA_LINE, checked};
use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

#[test]
fn a_closed_pipe_is_quiet_and_keeps_a_verdict() {
    let folder = Folder::new::<Item>(&checked(&[TEA; 5000]));
    folder.write("value", TEA).write("other", packline::schema::Schema::of::<u8>().to_json());
    for (args, code) in [
        ("json -s schema -f checked data", 0),
        ("json -s schema value", 0),
        ("inspect -s schema -f checked -k data", 0),
        ("--help", 0),
        ("verify value", 1),
        ("diff schema other", 1),
    ] {
        let (_, closed) = io::pipe().unwrap();
        assert_eq!(Ran::of(folder.command(args).stdout(closed)).all(), (code, "", ""), "{args}");
    }
    let (_, closed) = io::pipe().unwrap();
    assert_eq!(Ran::of(folder.command("verify absent").stderr(closed)).code, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_once() {
    let folder = Folder::new::<Item>(&checked(&[TEA; 5000]));
    for args in ["json -s schema -f checked -k data", "verify data"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::of(folder.command(args).stdout(full));
        ran.fails(2, "cannot write to standard output");
        assert_eq!(ran.err.lines().count(), 1);
    }
}

/// Checks that the output starts with `expected` while the input is still open.
fn prints_before_the_end(folder: &Folder, args: &str, input: Vec<u8>, expected: &str) {
    let mut child = folder
        .command(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (mut start, (send, receive)) = (vec![0; expected.len()], mpsc::channel());
    thread::spawn(move || {
        stdout.read_exact(&mut start).unwrap();
        send.send(start).unwrap();
        io::copy(&mut stdout, &mut io::sink())
    });
    stdin.write_all(&input).unwrap();
    // The wait only keeps a failure from hanging.
    let start = receive.recv_timeout(Duration::from_secs(60));
    drop(stdin);
    child.wait().unwrap();
    assert_eq!(start.unwrap(), expected.as_bytes());
}

#[test]
fn frames_and_long_values_stream() {
    prints_before_the_end(
        &Folder::new::<Item>(&[]),
        "json -s schema -f checked",
        checked(&[TEA]),
        TEA_LINE,
    );
    let start_of_a_terabyte =
        [packline::encode(&(1u64 << 40)).unwrap(), vec![0xab; 1 << 20]].concat();
    prints_before_the_end(
        &Folder::new::<Vec<u8>>(&[]),
        "json -s schema",
        start_of_a_terabyte,
        "\"abab",
    );
}

#[test]
fn a_long_file_draws_no_bar_into_a_pipe() {
    let folder = Folder::new::<Item>(&checked(&[&vec![0; 9 << 20][..]; 2]));
    folder.run("verify data").says(0, "clean: 2 ");
}

#[test]
fn names_and_arguments_are_escaped() {
    let folder = Folder::new::<Item>(&[]);
    folder.run("verify a\x1b[2J\n\u{202e}b").fails(2, r"packline: a\u{1b}[2J\n\u{202e}b: ");
    let ran = folder.run("verify --a\x1b[2J\x07");
    ran.fails(2, "unexpected argument");
    assert!(!ran.err.contains(['\x1b', '\x07']));
}

#[test]
fn help_lists_the_exit_codes_and_wrong_usage_gives_2() {
    let folder = Folder::new::<Item>(&[]);
    for args in ["--help", "inspect --help", "json -h", "diff --help", "verify --help"] {
        folder.run(args).says(0, "3  verify found a torn tail");
    }
    folder.run("json data").fails(2, "--schema");
    folder.run("verify --max-frame-len 1.5G").fails(2, "whole number");
    folder.run("verify --max-frame-len 99999999999999GiB").fails(2, "too large");
    folder.run("verify .").fails(2, "packline: .: ");
}
