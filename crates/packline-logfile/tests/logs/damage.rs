//! Damage costs the blocks that it touches, and no more.

use crate::disk::Simulated;
use crate::support::*;
use packline::logfile::__backend::BlockReader;
use packline::logfile::{Options, Reader, Writer};
use packline::{Config, ErrorKind};
use std::ops::Range;

/// A closed log up to the end of its last records.
fn without_mark(bytes: &[u8]) -> &[u8] {
    &bytes[..map(bytes).last().unwrap().0.end]
}

/// The numbers of the blocks that overlap `touched`, if there are any.
fn cost(map: &[(Range<usize>, Range<u64>)], touched: Range<usize>) -> Vec<(u64, u64)> {
    let hit =
        map.iter().filter(|(bytes, _)| bytes.start < touched.end && touched.start < bytes.end);
    let numbers = hit.map(|(_, numbers)| (numbers.start, numbers.end));
    numbers.reduce(|(first, _), (_, end)| (first, end)).into_iter().collect()
}

#[test]
fn each_flipped_bit_loses_exactly_its_block() {
    let disk = Simulated::default();
    let compression = compressions().last().unwrap();
    append(&mut disk.writer(&SMALL).unwrap(), 0..3);
    let mut log = disk.writer(&SMALL.with_compression(compression)).unwrap().with_columns();
    append(&mut log, 3..13);
    log.flush().unwrap();
    append(&mut log, 13..15);
    drop(log);

    let (closed, map) = (disk.bytes(), map(&disk.bytes()));
    // The log of a writer that died before its sync ends in records, with no mark after them.
    for (sound, from) in [(&closed[..], 0), (without_mark(&closed), map[2].0.start)] {
        for bit in from * 8..sound.len() * 8 {
            let (mut bytes, at) = (sound.to_vec(), bit / 8);
            bytes[at] ^= 1 << (bit % 8);
            let log = reader(&bytes);
            assert_eq!((log.len(), log.torn_tail()), (15, None), "bit {bit}");
            assert_eq!(losses(log), cost(&map, at..at + 1), "bit {bit}");
            if bit % 8 == at % 8 {
                let [damage] = &damage_in(&bytes)[..] else { panic!("bit {bit}") };
                assert!(damage.range.contains(&(at as u64)) && !damage.is_open_ended, "bit {bit}");
                assert_eq!(blocks(&bytes).schemas().unwrap().len(), 1, "bit {bit}");
            }
        }
    }
}

#[test]
fn a_writer_never_cuts_or_renumbers_synced_records_for_a_flipped_bit() {
    let sound = log_of(35, &SMALL, false);
    let (map, synced) = (map(&sound), without_mark(&sound).len());
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        let disk = Simulated::holding(&bytes);
        append(&mut disk.writer(&SMALL).unwrap(), 35..37);
        assert!(disk.bytes().starts_with(&bytes[..synced]), "byte {at}");
        assert_eq!(losses(reader(&disk.bytes())), cost(&map, at..at + 1), "byte {at}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gives_its_whole_blocks_and_takes_more() {
    let sound = log_of(35, &SMALL, true);
    let map = map(&sound);
    for len in 0..sound.len() {
        let whole = map.iter().rfind(|(bytes, _)| bytes.end <= len).map_or(0, |it| it.1.end);
        let mut log = reader(&sound[..len]);
        assert_eq!(log.by_ref().map(Result::unwrap).collect::<Vec<_>>(), events(0..whole));
        if let Some((bytes, _)) = map.iter().find(|(bytes, _)| bytes.contains(&len)) {
            let torn = Some(bytes.start as u64..len as u64).filter(|it| !it.is_empty());
            assert_eq!(log.torn_tail(), torn);
        }
        let disk = Simulated::holding(&sound[..len]);
        append(&mut disk.writer(&SMALL).unwrap(), whole..40);
        assert_eq!((read_all(&disk.bytes()), damage_in(&disk.bytes())), (events(0..40), vec![]));
    }
}

#[test]
fn overwritten_inserted_and_removed_bytes_lose_only_the_blocks_that_they_touch() {
    let (sound, mut random) = (log_of(300, &SMALL, false), fastrand::Rng::with_seed(3));
    let (map, end) = (map(&sound), without_mark(&sound).len());
    for round in 0..300 {
        let start = random.usize(..if round % 10 == 0 { 29 } else { end - 1000 });
        let (len, mut bytes) = (random.usize(2..1000), sound.clone());
        let touched = match round % 3 {
            0 => {
                bytes[start..start + len].iter_mut().for_each(|byte| *byte ^= random.u8(1..));
                start..start + len
            }
            1 => {
                bytes.splice(start..start, (0..len).map(|_| random.u8(..)));
                start..start
            }
            _ => {
                bytes.drain(start..start + len);
                start..start + len
            }
        };
        let lost = cost(&map, touched);
        assert_eq!(losses(reader(&bytes)), lost, "round {round}");

        let (mut log, number) = (reader(&bytes), random.u64(..300));
        log.seek(number).unwrap();
        let after = lost.iter().filter(|it| it.1 > number).map(|it| (it.0.max(number), it.1));
        assert_eq!(losses(log), after.collect::<Vec<_>>(), "round {round}");
    }
}

#[test]
fn seeking_into_damage_names_what_is_lost_from_there_on() {
    let mut bytes = log_of(100, &SMALL, true);
    let (place, lost) = map(&bytes)[2].clone();
    bytes[place].fill(0);
    let mut log = reader(&bytes);
    log.seek(lost.start + 2).unwrap();
    let error = log.next().unwrap().unwrap_err();
    assert_eq!((error.kind(), log.lost()), (ErrorKind::Checksum, lost.start + 2..lost.end));
    assert!(error.to_string().ends_with(&format!("records {:?} are lost", log.lost())), "{error}");
    assert_eq!(log.next().unwrap().unwrap(), event(lost.end));
}

#[test]
fn damage_that_hides_the_end_is_an_error_once() {
    let mut bytes = log_of(100, &SMALL, false);
    let (place, lost) = map(&bytes)[5].clone();
    bytes[place.start..].fill(0);
    let mut log = reader(&bytes);
    let error = log.find_map(Result::err).unwrap().to_string();
    assert!(error.ends_with(&format!("any records from {} on are lost", lost.start)), "{error}");
    log.refresh().unwrap();
    assert!(log.next().is_none());
}

#[test]
fn a_record_that_holds_a_log_never_passes_for_blocks() {
    for compression in compressions() {
        let (disk, options) = (Simulated::default(), SMALL.with_compression(compression));
        append(&mut disk.writer(&options).unwrap(), 0..5);
        // A copy that went its own way has this log's marker, and numbers that are still to come.
        let fork = Simulated::holding(&disk.bytes());
        let mut log = fork.writer(&SMALL).unwrap();
        (0..60).for_each(|_| _ = log.append(&event(999)).unwrap());
        drop(log);
        let inner = [log_of(50, &SMALL, false), fork.bytes(), disk.bytes()].concat();
        let holder = Event { id: 5, data: inner };

        let mut log = disk.writer(&options).unwrap();
        log.append(&holder).unwrap();
        append(&mut log, 6..10);
        drop(log);
        let sound = disk.bytes();
        assert_eq!(read_all(&sound), [events(0..5), vec![holder], events(6..10)].concat());

        let place = map(&sound)[1].0.clone();
        let mut bytes = sound.clone();
        bytes[place.start..][..40].fill(0);
        assert_eq!(losses(reader(&bytes)), [(5, 6)]);
        bytes[..place.start].fill(0);
        assert_eq!(losses(reader(&bytes)), [(0, 6)]);
        for len in place.step_by(97) {
            assert_eq!(read_all(&sound[..len]), events(0..5));
            assert_eq!(Simulated::holding(&sound[..len]).writer(&options).unwrap().len(), 5);
        }
    }
}

#[test]
fn a_writer_refuses_a_log_whose_blocks_have_moved() {
    let mut bytes = log_of(100, &SMALL, false);
    bytes.remove(900);
    let disk = Simulated::holding(&bytes);
    let error = disk.writer(&SMALL).unwrap_err();
    assert!(error.to_string().contains("packline salvage"), "{error}");
    assert_eq!(disk.bytes(), bytes);
}

#[test]
fn false_lengths_cost_linear_time() {
    let disk = Simulated::default();
    let mut log = Writer::on_disk(Box::new(disk.clone()), &Options::new()).unwrap();
    log.append(&Event { id: 0, data: vec![1; 1 << 20] }).unwrap();
    drop(log);
    // Each copy of the block's start is a valid head that claims a megabyte.
    let (sound, start) = (disk.bytes(), map(&disk.bytes())[0].0.start);
    let bytes = [&sound[..start], &sound[start..][..60].repeat(3000), &sound[start..]].concat();

    let disk = Simulated::holding(&bytes);
    let input = packline_logfile::__backend::Disk::input(&disk).unwrap();
    let log = Reader::<Event>::new(BlockReader::new(input, &Config::new()).unwrap()).unwrap();
    assert_eq!(log.map(Result::unwrap).count(), 1);
    assert!(disk.state().bytes_read < 10 * bytes.len(), "{}", disk.state().bytes_read);

    let disk = Simulated::holding(&bytes[start..]);
    let input = packline_logfile::__backend::Disk::input(&disk).unwrap();
    assert_eq!(BlockReader::new(input, &Config::new()).unwrap().len(), 1);
    assert!(disk.state().bytes_read < 10 * bytes.len(), "{}", disk.state().bytes_read);
}
