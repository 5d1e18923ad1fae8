//! Real files: locks, tails, foreign files, and readers beside a writer.

use crate::support::*;
use packline::ErrorKind;
use packline::frame::FrameWriter;
use packline::logfile::__backend::is_log;
use packline::logfile::{Options, Reader, Writer};
use std::{fs, io, thread};

#[test]
fn a_second_writer_is_refused_until_the_first_is_dropped() {
    let (path, _directory) = scratch();
    let mut first = Writer::open(&path).unwrap();
    append(&mut first, 0..3);
    let error = Writer::<Event>::open_columns(&path).unwrap_err();
    assert!(error.to_string().contains("another writer"), "{error}");
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::WouldBlock);
    drop(first);
    append(&mut Writer::open_columns(&path).unwrap(), 3..5);
    assert_eq!(read_all(&fs::read(&path).unwrap()), events(0..5));
}

#[test]
fn opening_a_closed_log_and_dropping_it_changes_nothing() {
    let ((path, _directory), bytes) = (scratch(), log_of(40, &SMALL, false));
    fs::write(&path, &bytes).unwrap();
    let mut log = Writer::<Event>::open(&path).unwrap();
    assert_eq!((log.len(), log.cut_tail()), (40, None));
    log.sync().unwrap();
    drop(log);
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_torn_tail_and_damage_that_loses_no_numbers_are_kept_beside_the_log() {
    let sound = log_of(40, &SMALL, false);
    let (last, numbers) = map(&sound).pop().unwrap();
    let with_garbage = [&sound[..last.start], &[0x80; 99]].concat();
    for bytes in [&sound[..last.end - 1], &with_garbage] {
        let (path, _directory) = scratch();
        fs::write(&path, bytes).unwrap();
        let log = Writer::<Event>::open(&path).unwrap();
        let cut = log.cut_tail().unwrap();
        assert_eq!(
            (log.len(), &cut.range),
            (numbers.start, &(last.start as u64..bytes.len() as u64))
        );
        assert_eq!(fs::read(cut.saved_to.as_ref().unwrap()).unwrap(), bytes[last.start..]);
    }
}

#[test]
fn a_file_that_is_no_log_is_left_alone() {
    let mut frames = FrameWriter::checked(Vec::new());
    frames.write(&log_of(3, &SMALL, false)).unwrap();
    let (path, directory) = scratch();
    for bytes in [
        &b"x"[..],
        b"a line of text that is longer than a header\n",
        &[0; 8],
        &[0; 4096],
        frames.get_ref(),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(!is_log(&path).unwrap());
        for error in
            [Writer::<Event>::open(&path).unwrap_err(), Reader::<Event>::open(&path).unwrap_err()]
        {
            assert!(error.to_string().starts_with("the file is not a packline log"), "{error}");
        }
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
    assert!(!is_log(directory.path()).unwrap());
}

#[test]
fn a_log_is_known_without_its_header_and_is_no_file_of_frames() {
    let ((path, _directory), mut bytes) = (scratch(), log_of(3000, &SMALL, false));
    fs::write(&path, &bytes).unwrap();
    assert!(is_log(&path).unwrap());
    assert!(FrameWriter::append(&path).is_err());
    assert_eq!(fs::read(&path).unwrap(), bytes);
    bytes[..20_000].fill(0);
    fs::write(&path, &bytes).unwrap();
    assert!(is_log(&path).unwrap());
}

#[test]
fn a_missing_file_is_not_created_by_a_reader() {
    let (path, _directory) = scratch();
    let error = io::Error::from(Reader::<Event>::open(&path).unwrap_err());
    assert_eq!((error.kind(), path.exists()), (io::ErrorKind::NotFound, false));
}

#[test]
fn readers_follow_a_running_writer() {
    let (path, _directory) = scratch();
    // The readers start before the log has a header.
    fs::write(&path, []).unwrap();
    thread::scope(|scope| {
        let readers = [Reader::open(&path).unwrap(), Reader::open_columns(&path).unwrap()];
        let writer = scope.spawn(|| {
            for first in (0..3000).step_by(500) {
                append(&mut Writer::open_columns_with(&path, &SMALL).unwrap(), first..first + 500);
            }
        });
        let mut readers = readers.map(|log| (log, Vec::<Event>::new()));
        let mut is_done = false;
        while !is_done {
            is_done = writer.is_finished();
            for (log, seen) in &mut readers {
                log.refresh().unwrap();
                seen.extend(log.by_ref().map(Result::unwrap));
                assert_eq!(seen.len() as u64, log.len());
            }
        }
        readers.iter().for_each(|(_, seen)| assert_eq!(*seen, events(0..3000)));
    });
}

#[test]
fn a_reader_sees_only_what_was_flushed_before_its_refresh() {
    let (path, _directory) = scratch();
    let mut writer = Writer::open_with(&path, &Options::new()).unwrap();
    let mut log = Reader::<Event>::open(&path).unwrap();
    append(&mut writer, 0..2);
    log.refresh().unwrap();
    assert!(log.is_empty() && log.next().is_none());
    writer.flush().unwrap();
    assert!(log.is_empty() && log.next().is_none());
    log.refresh().unwrap();
    assert_eq!((log.len(), losses(log)), (2, vec![]));
}

#[test]
fn a_reader_goes_on_after_a_new_writer_has_mended_the_tail() {
    let sound = log_of(40, &SMALL, false);
    let (last, numbers) = map(&sound).pop().unwrap();
    let mut damaged = sound[..last.end].to_vec();
    damaged[last.start + 50] ^= 1;
    for (bytes, errors, next) in [(&sound[..last.end - 5], 0, numbers.start), (&damaged, 1, 40)] {
        let (path, _directory) = scratch();
        fs::write(&path, bytes).unwrap();
        let mut log = Reader::<Event>::open(&path).unwrap();
        assert_eq!(log.by_ref().filter(Result::is_err).count(), errors);
        append(&mut Writer::open(&path).unwrap(), next..60);
        log.refresh().unwrap();
        assert_eq!(log.map(Result::unwrap).collect::<Vec<_>>(), events(next..60));
    }
}

#[test]
fn a_reader_is_told_when_what_it_read_has_left_the_file() {
    for (len, next) in [(10, 10), (90, 40)] {
        let (path, _directory) = scratch();
        fs::write(&path, log_of(40, &SMALL, false)).unwrap();
        let mut log = Reader::<Event>::open(&path).unwrap();
        assert_eq!(log.by_ref().count(), 40);
        fs::write(&path, log_of(len, &SMALL, true)).unwrap();
        assert_eq!(log.refresh().unwrap_err().kind(), ErrorKind::Invalid);
        log.refresh().unwrap();
        assert_eq!((log.next_number(), log.len(), losses(log)), (next, len, vec![]));
    }
}
