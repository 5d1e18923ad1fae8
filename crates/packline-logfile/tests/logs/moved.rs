//! Logs whose start is gone or has moved, and logs that share a file.

use crate::disk::Simulated;
use crate::support::*;
use packline::Config;
use packline::frame::FrameWriter;
use packline::logfile::__backend::{BlockReader, Entry, logs_in};
use packline::logfile::Options;
use packline::schema::Schema;
use std::io::Cursor;

/// The intact records of each log in the file, and how many were taken for part of a record.
fn logs(bytes: &[u8]) -> (Vec<Vec<Event>>, u64) {
    let parts = logs_in(Cursor::new(bytes.to_vec()), &Config::new()).unwrap();
    let part = |start, end| reader(&bytes[start as usize..end as usize]).flatten().collect();
    let records = parts.iter().map(|it| part(it.range.start, it.range.end)).collect();
    (records, parts.iter().map(|part| part.held).sum())
}

/// The records in blocks that start at `offset` or later.
fn from_offset(sound: &[u8], offset: usize) -> Vec<Event> {
    let blocks = map(sound).into_iter().filter(|(bytes, _)| bytes.start >= offset);
    blocks.flat_map(|(_, numbers)| events(numbers)).collect()
}

/// A log whose record 5 holds another of 20 records, and the bytes of that record's block.
fn with_inner_log() -> (Vec<u8>, std::ops::Range<usize>) {
    let disk = Simulated::default();
    let mut log = disk.writer(&SMALL).unwrap();
    append(&mut log, 0..5);
    log.append(&Event { id: 5, data: log_of(20, &SMALL, false) }).unwrap();
    append(&mut log, 6..10);
    drop(log);
    (disk.bytes(), map(&disk.bytes())[1].0.clone())
}

#[test]
fn any_byte_put_into_the_header_or_taken_out_costs_no_record() {
    let sound = log_of(40, &SMALL, false);
    for at in 0..29 {
        let longer = [&sound[..at], b"\n", &sound[at..]].concat();
        for bytes in [longer, [&sound[..at], &sound[at + 1..]].concat()] {
            assert_eq!(read_all(&bytes), events(0..40), "byte {at}");
            assert_eq!(logs(&bytes), (vec![events(0..40)], 0), "byte {at}");
            let disk = Simulated::holding(&bytes);
            assert!(disk.writer(&SMALL).unwrap_err().to_string().contains("packline salvage"));
            assert_eq!(disk.bytes(), bytes);
        }
    }
}

#[test]
fn a_log_without_its_start_gives_every_intact_record_and_names_the_others() {
    let sound = log_of(100, &SMALL, true);
    for gone in (1..map(&sound).last().unwrap().0.end).step_by(7) {
        let kept = from_offset(&sound, gone);
        let lost = Some((0, 100 - kept.len() as u64)).filter(|it| it.1 > 0);
        assert_eq!(losses(reader(&sound[gone..])), Vec::from_iter(lost), "{gone}");
    }
}

#[test]
fn a_long_log_keeps_its_schema_when_its_start_is_gone() {
    let sound = log_of(100_000, &Options::new(), false);
    let zeroed = [&[0; 4096], &sound[4096..]].concat();
    for bytes in [&sound[4096..], &zeroed, &sound[300_000..]] {
        assert_eq!(blocks(bytes).schemas().unwrap(), [Schema::of::<Event>().into()]);
        assert!(packline::logfile::Reader::<(u64, String, u8)>::new(blocks(bytes)).is_err());
        let mut log = blocks(bytes);
        while let Some(entry) = log.read().unwrap() {
            assert!(!matches!(entry, Entry::Block(block) if block.schema().is_err()));
        }
    }
    let copies = sound.windows(15).filter(|it| it == b"packline_schema").count();
    assert_eq!(copies, 4);
}

#[test]
fn logs_that_follow_each_other_are_told_apart() {
    let [one, two] = [40, 25].map(|count| log_of(count, &SMALL, false));
    let all = |counts: &[u64]| (Vec::from_iter(counts.iter().map(|&it| events(0..it))), 0);
    assert_eq!(logs(&[&one[..], &two, &one].concat()), all(&[40, 25, 40]));
    assert_eq!(logs(&[&one[..], &one].concat()), all(&[40, 40]));
    assert_eq!(logs(&[b"\n", &one[..], b"\n", &two, b"\n"].concat()), all(&[40, 25]));
    for len in (29..one.len()).step_by(3) {
        let whole = reader(&one[..len]).len();
        assert_eq!(logs(&[&one[..len], &two].concat()), all(&[whole, 25]), "{len}");
    }
    for gone in (1..map(&two).last().unwrap().0.end).step_by(3) {
        let expected = vec![events(0..40), from_offset(&two, gone)];
        assert_eq!(logs(&[&one[..], &two[gone..]].concat()), (expected, 0), "{gone}");
    }
}

#[test]
fn a_writer_does_not_cut_off_a_second_log() {
    let [one, two] = [40, 25].map(|count| log_of(count, &SMALL, false));
    for bytes in [[&one[..], &two].concat(), one.repeat(2), [&one[..], &two[1..]].concat()] {
        let disk = Simulated::holding(&bytes);
        assert!(disk.writer(&SMALL).unwrap_err().to_string().contains("packline salvage"));
        assert_eq!(disk.bytes(), bytes);
    }
}

#[test]
fn a_log_in_a_damaged_record_is_no_log_of_its_own() {
    let (sound, holder) = with_inner_log();
    assert_eq!(logs(&sound[holder.start + 30..]), (vec![events(6..10)], 20));
    assert_eq!(losses(reader(&sound[holder.start + 30..])), [(0, 6)]);
    assert_eq!(logs(&sound[..holder.end - 5]), (vec![events(0..5)], 20));
    let mut bytes = sound.clone();
    bytes[holder.start..][..30].fill(0);
    assert_eq!(logs(&bytes), (vec![[events(0..5), events(6..10)].concat()], 20));
    assert_eq!(logs(&bytes[..holder.end]), (vec![events(0..5)], 20));
    assert_eq!(Simulated::holding(&bytes[..holder.end]).writer(&SMALL).unwrap().len(), 6);
}

#[test]
fn checked_frames_that_hold_logs_are_no_log() {
    let mut frames = FrameWriter::checked(Vec::new());
    (0..3).for_each(|_| frames.write(&log_of(20, &SMALL, false)).unwrap());
    let sound = frames.into_inner();
    for start in [0, sound.len() / 3, sound.len() / 3 * 2] {
        let mut bytes = sound.clone();
        bytes[start..][..6].fill(0);
        assert!(BlockReader::new(Cursor::new(bytes), &Config::new()).is_err(), "{start}");
    }
}
