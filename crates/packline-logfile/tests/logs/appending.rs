//! A writer goes on from what a reader finds, and moves no intact record away.

use crate::disk::Simulated;
use crate::support::*;
use crate::tools::block_writer;
use packline::logfile::__backend::{BlockReader, BlockWriter};
use packline::logfile::{Options, Reader};
use packline::schema::Schema;
use packline::{Config, ErrorKind};
use packline_logfile::__backend::Disk;
use std::fs;

fn follower(disk: &Simulated) -> Reader<Event> {
    Reader::new(BlockReader::new(disk.input().unwrap(), &Config::new()).unwrap()).unwrap()
}

#[test]
fn a_flip_in_the_spare_schema_and_a_lost_last_byte_cost_no_record() {
    let mut bytes = log_of(100_000, &Options::new(), false);
    let spare = map(&bytes)[0].0.start - 100;
    bytes[spare] ^= 1;
    bytes.pop();
    let disk = Simulated::holding(&bytes);
    append(&mut disk.writer(&Options::new()).unwrap(), 100_000..100_005);
    assert!(read_all(&disk.bytes()) == events(0..100_005));
}

#[test]
fn with_any_flip_and_any_cut_a_writer_keeps_each_record_and_each_lost_number() {
    let (sound, mut random) = (log_of(60, &SMALL, false), fastrand::Rng::with_seed(4));
    for at in 29..sound.len() {
        let mut bytes = sound[..random.usize(at + 1..=sound.len())].to_vec();
        bytes[at] ^= 1 << (at % 8);
        let (len, mut lost) = (reader(&bytes).len(), losses(reader(&bytes)));
        lost.retain(|(first, end)| first < end);

        let disk = Simulated::holding(&bytes);
        let mut log = disk.writer(&SMALL).unwrap();
        // Not even a writer that dies before its first sync leaves records for release 0.2 to cut.
        append(&mut log, len..len + 3);
        log.flush().unwrap();
        let after = disk.bytes();
        assert_eq!((reader(&after).len(), losses(reader(&after))), (len + 3, lost), "byte {at}");
        assert_eq!(cut_by_release_0_2(&after), None, "byte {at}");
    }
}

#[test]
fn a_reader_at_the_end_of_a_damaged_log_gets_all_that_is_added() {
    let sound = log_of(40, &SMALL, false);
    let (last, numbers) = map(&sound).pop().unwrap();
    for at in last.clone() {
        let mut bytes = sound[..last.end].to_vec();
        bytes[at] ^= 1;
        for (is_release_0_2, has_read) in [(false, false), (false, true), (true, false)] {
            let disk = Simulated::holding(&bytes);
            let mut log = follower(&disk);
            log.seek(log.len()).unwrap();
            assert!(!has_read || log.next().is_none());
            // That release cuts the block off, and uses its numbers again.
            let first = if is_release_0_2 { numbers.start } else { 40 };
            is_release_0_2.then(|| disk.clone().cut(last.start as u64).unwrap());
            append(&mut disk.writer(&SMALL).unwrap(), first..first + 5);
            log.refresh().unwrap();
            assert_eq!(log.map(Result::unwrap).collect::<Vec<_>>(), events(first..first + 5));
        }
    }
}

#[test]
fn a_failed_sync_while_opening_leaves_the_records_to_the_next_one() {
    let disk = Simulated::default();
    let mut log = disk.writer(&SMALL).unwrap();
    append(&mut log, 0..40);
    log.flush().unwrap();
    std::mem::forget(log);
    disk.state().fails_sync = true;
    assert_eq!(disk.writer(&SMALL).unwrap_err().kind(), ErrorKind::Io);
    drop(disk.writer(&SMALL).unwrap());
    let after = disk.after_power_loss(&mut fastrand::Rng::with_seed(1), 0);
    assert_eq!(reader(&after.bytes()).flatten().collect::<Vec<_>>(), events(0..40));
}

#[test]
fn rolling_back_restores_the_file_or_names_what_stays() {
    let sound = log_of(40, &SMALL, false);
    for can_truncate in [true, false] {
        let disk = Simulated::holding(&sound);
        let mut log = block_writer(&disk);
        log.set_schema(&Schema::of::<Event>()).unwrap();
        let mut add = |id| log.append(&packline::encode(&event(id)).unwrap());
        disk.state().capacity = Some(sound.len() + 1000);
        assert!((40..).any(|id| add(id).is_err()));
        disk.state().calls_left = (!can_truncate).then_some(0);
        match log.roll_back() {
            Ok(()) => assert!(can_truncate && disk.bytes() == sound),
            Err((added, _)) => {
                assert_eq!((can_truncate, added.start), (false, 40));
                assert_eq!(read_all(&disk.bytes()), events(0..added.end));
            }
        }
    }
}

#[test]
fn every_vector() {
    let read = |name: &str| -> Vec<serde_json::Value> {
        let path = format!("{}/../../spec/vectors/{name}", env!("CARGO_MANIFEST_DIR"));
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
    };
    let (files, cases) = (read("logs/log-files.json"), read("appending/log-files.json"));
    assert!(cases.len() > 40);
    for case in cases {
        let file = files.iter().find(|file| file["name"] == case["name"]).unwrap();
        let hex = file["file"].as_str().unwrap().split_whitespace();
        let bytes = Vec::from_iter(hex.map(|byte| u8::from_str_radix(byte, 16).unwrap()));
        let disk = Simulated::holding(&bytes);
        let opened = BlockWriter::on_disk(Box::new(disk.clone()), &SMALL, None);
        let kept = disk.state().lowest_change.unwrap_or(bytes.len());
        match opened {
            Ok(log) => assert!(case["kept"] == kept && case["next"] == log.len(), "{case}: {kept}"),
            Err(_) => assert!(case["refused"] == true && disk.bytes() == bytes, "{case}"),
        }
    }
}
