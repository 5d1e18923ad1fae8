//! Appending to real files, also after the writer was killed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use packline::ErrorKind;
use packline::frame::{FrameReader, FrameWriter, Scanned, Scanner, Tail, recover};

use crate::common::rerun;
use crate::{assert_error, checked_frame, kind_of, pattern, plain_frame};

/// A path in a folder that is removed afterwards.
struct TemporaryFile {
    path: PathBuf,
    folder: tempfile::TempDir,
}

impl TemporaryFile {
    fn new() -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { path: folder.path().join("events.log"), folder }
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.folder).unwrap().count()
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
fn a_tail_is_saved_before_it_is_cut_and_no_earlier_one_is_overwritten() {
    let (file, kept) = (TemporaryFile::new(), checked_frame(b"\x01a").repeat(2));
    let mut flipped = checked_frame(&pattern(20_000));
    flipped[900] ^= 1;
    let plain_frames = plain_frame(b"\x05hello").repeat(30_000);
    let nearly_blank = [vec![0; 20_000], vec![1]].concat();
    let tails = [(flipped, "cut-22"), (plain_frames, "cut-22.2"), (nearly_blank, "cut-22.3")];
    for (tail, extension) in &tails {
        fs::write(&file.path, [&kept[..], tail].concat()).unwrap();
        let cut = FrameWriter::append(&file.path).unwrap().cut_tail().cloned().unwrap();
        assert_eq!(cut.range, 22..22 + tail.len() as u64);
        assert_eq!(cut.saved_to, Some(file.path.with_added_extension(extension)));
        assert_eq!(fs::read(&file.path).unwrap(), kept);
    }
    for (tail, extension) in &tails {
        assert!(fs::read(file.path.with_added_extension(extension)).unwrap() == *tail);
    }
    assert_eq!(FrameWriter::append(&file.path).unwrap().cut_tail(), None);
}

#[test]
fn a_blank_tail_is_reported_and_not_saved() {
    let file = TemporaryFile::new();
    fs::write(&file.path, [checked_frame(b"\x01a"), vec![0xff; 500]].concat()).unwrap();
    let cut = FrameWriter::append(&file.path).unwrap().cut_tail().cloned().unwrap();
    assert_eq!((cut.range, cut.saved_to, file.files()), (11..511, None, 1));
}

#[test]
fn a_log_whose_tail_cannot_be_saved_is_left_alone() {
    let file = TemporaryFile::new();
    // No longer name is allowed.
    let path = file.path.with_file_name("n".repeat(255));
    let torn = &checked_frame(b"\x01a").repeat(2)[..20];
    fs::write(&path, torn).unwrap();
    let error = FrameWriter::append(&path).unwrap_err();
    assert!(error.to_string().contains("cannot save the torn tail from byte 11"), "{error}");
    assert_eq!((&fs::read(&path).unwrap()[..], file.files()), (torn, 1));
}

#[cfg(unix)]
#[test]
fn a_saved_tail_is_as_private_as_its_log() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    for (mode, expected) in [(0o600, 0o600), (0o640, 0o640), (0o604, 0o600)] {
        let file = TemporaryFile::new();
        fs::write(&file.path, &checked_frame(b"secret")[..12]).unwrap();
        fs::set_permissions(&file.path, fs::Permissions::from_mode(mode)).unwrap();
        // Only root can give it a group that a new file would not have.
        let _ = chown(&file.path, None, Some(4321));
        let cut = FrameWriter::append(&file.path).unwrap().cut_tail().cloned().unwrap();
        let [log, tail] = [file.path, cut.saved_to.unwrap()].map(|it| it.metadata().unwrap());
        assert_eq!(tail.mode() & 0o777, expected);
        assert!(tail.gid() == log.gid() || expected == 0o600);
    }
}

#[test]
fn a_reader_follows_a_log_whose_torn_tail_is_replaced() {
    fn check<R: Read>(path: &Path, open: impl Fn() -> FrameReader<R>) {
        let torn = checked_frame(&pattern(60));
        for tail in [&torn[..2], &torn[..9], &torn[..50], &[0; 30]] {
            for meets_the_tail in [true, false] {
                fs::write(path, [&checked_frame(b"\x03old"), tail].concat()).unwrap();
                let mut reader = open();
                assert_eq!(reader.read().unwrap(), Some("old"));
                if meets_the_tail {
                    assert_eq!(reader.read::<&str>().unwrap_err().offset(), Some(13));
                }
                for word in ["new", "newer"] {
                    append(path, word).unwrap();
                    assert_eq!(reader.read().unwrap(), Some(word));
                }
                assert_eq!((reader.read::<u8>().unwrap(), reader.position()), (None, 41));
            }
        }
    }
    let file = TemporaryFile::new();
    let open = || File::open(&file.path).unwrap();
    check(&file.path, || FrameReader::checked(open()));
    check(&file.path, || FrameReader::checked(BufReader::new(open())));
    let shared = open();
    check(&file.path, || {
        std::io::Seek::rewind(&mut &shared).unwrap();
        FrameReader::checked(&shared)
    });
}

#[test]
fn any_reader_that_seeks_can_be_told_to_read_again() {
    let mut reader =
        FrameReader::checked(std::io::Cursor::new(checked_frame(&[7; 9])[..8].to_vec()));
    assert_eq!(kind_of(reader.read_payload()), ErrorKind::Truncated);
    *reader.get_mut().get_mut() = checked_frame(b"\x03new");
    reader.reread().unwrap();
    assert_eq!(reader.read().unwrap(), Some("new"));
}

#[test]
fn a_scanner_takes_no_replaced_tail_for_damage() {
    let file = TemporaryFile::new();
    fs::write(&file.path, &[checked_frame(b"\x03old"), checked_frame(&[7; 9])].concat()[..22])
        .unwrap();
    let mut opened = File::open(&file.path).unwrap();
    let mut scanner = Scanner::new(&mut opened);
    let mut next = || match scanner.read().unwrap()? {
        Scanned::Frame(frame) => Some(frame.decode::<String>().unwrap()),
        Scanned::Damage(damage) => panic!("{damage:?}"),
    };
    assert_eq!(next().unwrap(), "old");
    ["new", "newer"].iter().for_each(|word| append(&file.path, word).unwrap());
    assert_eq!(std::iter::from_fn(next).collect::<Vec<_>>(), ["new", "newer"]);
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

/// A process that is being spawned holds such a copy of every descriptor.
#[cfg(unix)]
#[test]
fn a_copy_of_the_descriptor_does_not_keep_the_lock() {
    let file = TemporaryFile::new();
    let mut first = FrameWriter::append(&file.path).unwrap();
    let _inherited = first.get_ref().get_ref().try_clone().unwrap();
    first.write("a").unwrap();
    drop(first);
    append(&file.path, "b").unwrap();
    assert_eq!(recover(File::open(&file.path).unwrap()).unwrap().frames, 2);
}

#[test]
fn the_lock_goes_with_the_file_and_lets_readers_read() {
    let file = TemporaryFile::new();
    append(&file.path, "a").unwrap();
    let inner = FrameWriter::append(&file.path).unwrap().into_inner();
    assert_eq!(kind_of(append(&file.path, "b")), ErrorKind::Io);
    assert_eq!(fs::read(&file.path).unwrap(), checked_frame(b"\x01a"));
    drop(inner);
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
