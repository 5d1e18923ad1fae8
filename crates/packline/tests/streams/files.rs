//! Appending to real files, also after the writer was killed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard, PoisonError};

use packline::ErrorKind;
use packline::frame::{FrameReader, FrameWriter, Tail, recover};

use crate::common::rerun;
use crate::{assert_error, checked_frame, kind_of, pattern, plain_frame};

/// A file that is removed afterwards. There is one at a time, since a process that is being
/// spawned briefly holds the file locks of all threads.
struct TemporaryFile {
    path: PathBuf,
    _turn: MutexGuard<'static, ()>,
}

impl TemporaryFile {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let path = format!("{}/log-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
        Self { path: path.into(), _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn append(path: &Path, word: &str) -> packline::Result<()> {
    let mut writer = FrameWriter::append(path)?;
    writer.write(word)?;
    writer.sync()
}

#[test]
fn appending_creates_the_file_and_then_adds_to_it() {
    let file = TemporaryFile::new();
    append(&file.path, "a").unwrap();
    append(&file.path, "b").unwrap();
    let expected = [checked_frame(b"\x01a"), checked_frame(b"\x01b")].concat();
    assert_eq!(fs::read(&file.path).unwrap(), expected);
}

#[test]
fn appending_cuts_off_a_torn_tail() {
    let file = TemporaryFile::new();
    let frame = checked_frame(b"\x04torn");
    let cuts = (1..frame.len()).map(|cut| frame[..cut].to_vec());
    for tail in cuts.chain([vec![0; 5000], vec![0xff; 5000]]) {
        for kept in [&[][..], &frame] {
            fs::write(&file.path, [kept, &tail].concat()).unwrap();
            append(&file.path, "b").unwrap();
            assert_eq!(fs::read(&file.path).unwrap(), [kept, &checked_frame(b"\x01b")].concat());
        }
    }
}

#[test]
fn a_corrupt_file_is_left_alone() {
    let file = TemporaryFile::new();
    let mut bytes = checked_frame(b"\x01a").repeat(3);
    bytes[17] ^= 1;
    fs::write(&file.path, &bytes).unwrap();
    let error = assert_error(append(&file.path, "b"), ErrorKind::Checksum, 11);
    assert!(error.to_string().contains("byte 22"), "{error}");
    assert_eq!(fs::read(&file.path).unwrap(), bytes);
}

#[test]
fn another_kind_of_file_is_left_alone() {
    let file = TemporaryFile::new();
    let disk_image = [vec![0; 32 << 10], pattern(500)].concat();
    for bytes in [b"[package]\n".to_vec(), plain_frame(b"\x05hello"), disk_image] {
        fs::write(&file.path, &bytes).unwrap();
        assert_eq!(kind_of(append(&file.path, "b")), ErrorKind::Invalid);
        assert!(fs::read(&file.path).unwrap() == bytes);
    }
}

#[test]
fn a_file_has_one_writer_at_a_time() {
    let file = TemporaryFile::new();
    let first = FrameWriter::append(&file.path).unwrap();
    assert_eq!(kind_of(append(&file.path, "b")), ErrorKind::Io);
    drop(first);
    append(&file.path, "b").unwrap();
}

/// Set in the copy of this program that the test below spawns and kills.
const WRITER_PATH: &str = "PACKLINE_TEST_WRITER_PATH";

/// Some fit the writer's buffer, and some do not.
fn entry(number: u64) -> (u64, String) {
    (number, "entry".repeat((number * 7919 % 4000) as usize))
}

/// Ends at the latest when nobody reads its output, which makes printing panic.
fn write_until_killed(path: &Path) {
    let mut writer = FrameWriter::append(path).unwrap();
    for number in recover(File::open(path).unwrap()).unwrap().frames.. {
        writer.write(&entry(number)).unwrap();
        if number % 3 == 0 {
            writer.flush().unwrap();
            println!("flushed {}", number + 1);
        }
    }
}

#[test]
fn a_killed_writer_loses_no_flushed_frame() {
    if let Some(path) = std::env::var_os(WRITER_PATH) {
        return write_until_killed(path.as_ref());
    }
    let file = TemporaryFile::new();
    for round in 0..20 {
        let mut writer = rerun("files::a_killed_writer_loses_no_flushed_frame")
            .env(WRITER_PATH, &file.path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut reports =
            lines.filter_map(|line| line.unwrap().split_once("flushed ")?.1.parse::<u64>().ok());
        // The writer runs on meanwhile, so the scheduler picks the moment.
        let seen = reports.nth(round * 5 % 7);
        writer.kill().unwrap();
        writer.wait().unwrap();
        let flushed = reports.last().or(seen).expect("the writer should have flushed");

        let found = recover(File::open(&file.path).unwrap()).unwrap();
        assert!(found.frames >= flushed, "{found:?} after {flushed} were flushed");
        assert!(matches!(found.tail, Tail::Clean | Tail::Torn), "{found:?}");
        let mut reader = FrameReader::checked(File::open(&file.path).unwrap());
        for number in 0..found.frames {
            assert!(reader.read().unwrap() == Some(entry(number)), "entry {number} differs");
        }
    }
}

#[test]
fn append_leaves_a_tiny_file_of_another_kind_alone() {
    let file = TemporaryFile::new();
    fs::write(&file.path, "123\n").unwrap();
    assert_eq!(kind_of(FrameWriter::append(&file.path)), ErrorKind::Invalid);
    assert_eq!(fs::read(&file.path).unwrap(), b"123\n");
}

#[test]
fn append_keeps_to_its_limits_in_the_file_and_in_new_frames() {
    let (file, config) = (TemporaryFile::new(), packline::Config::new().with_max_frame_len(3));
    let mut log = FrameWriter::append_with(&file.path, &config).unwrap();
    assert_eq!(kind_of(log.write("long")), ErrorKind::LimitExceeded);
    drop(log);
    fs::write(&file.path, checked_frame(b"long")).unwrap();
    assert_eq!(kind_of(FrameWriter::append_with(&file.path, &config)), ErrorKind::LimitExceeded);
}
