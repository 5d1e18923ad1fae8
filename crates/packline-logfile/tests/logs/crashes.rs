//! What `sync` acknowledged is never lost or rewritten.

use crate::disk::Simulated;
use crate::support::*;
use packline::ErrorKind;
use packline::logfile::{Reader, Writer};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs};

/// How many records a sync has acknowledged, and a length of the file that holds them.
#[derive(Clone, Copy, Default)]
struct Acknowledged {
    records: u64,
    bytes: usize,
}

/// Opens, appends, flushes and syncs at random, until a call fails.
fn write_until_failure(
    disk: &Simulated,
    random: &mut fastrand::Rng,
    acknowledged: &mut Acknowledged,
) -> packline::Result<()> {
    let log = disk.writer(
        &[SMALL, SMALL, WHOLE][random.usize(..3)].with_sync_interval(random.u64(500..5000)),
    )?;
    let mut log = if random.bool() { log.with_columns() } else { log };
    assert!(log.len() >= acknowledged.records);
    loop {
        match random.u8(..20) {
            0 => {
                log.flush()?;
                let bytes = disk.bytes().len();
                log.sync()?;
                if log.len() > acknowledged.records {
                    *acknowledged = Acknowledged { records: log.len(), bytes };
                }
            }
            1 => log.flush()?,
            _ => _ = log.append(&event(log.len()))?,
        }
    }
}

/// A new writer goes on from the length that a reader finds, keeps every intact record, and leaves
/// the acknowledged bytes alone.
fn assert_recovers(disk: &Simulated, acknowledged: Acknowledged) {
    // A header that never reached the disk is no log to a reader.
    let found = Some(disk.bytes()).filter(|bytes| bytes.len() > 29).unwrap_or_default();
    let (found_len, mut lost) = (reader(&found).len(), losses(reader(&found)));
    lost.retain(|(first, end)| first < end);
    disk.state().lowest_change = None;
    let mut log = disk.writer(&SMALL).unwrap();
    let len = log.len();
    assert!(len >= acknowledged.records && len == found_len);
    append(&mut log, len..len + 3);
    drop(log);
    assert!(disk.state().lowest_change >= Some(acknowledged.bytes));
    assert_eq!((reader(&disk.bytes()).len(), losses(reader(&disk.bytes()))), (len + 3, lost));
    assert_eq!(cut_by_release_0_2(&disk.bytes()), None);
}

#[test]
fn a_loss_of_power_keeps_any_subset_of_the_unsynced_sectors() {
    let (mut random, mut holes) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..300 {
        let (mut disk, mut acknowledged) = (Simulated::default(), Acknowledged::default());
        // The numbers that earlier crashes have cost, which stay lost.
        let mut earlier = Vec::new();
        // The later crashes also hit the recovery from the earlier ones.
        for _ in 0..3 {
            disk.state().calls_left = Some(random.usize(..[6, 25][round % 2]));
            write_until_failure(&disk, &mut random, &mut acknowledged).unwrap_err();
            disk = disk.after_power_loss(&mut random, [0, 0, 0xff][round % 3]);
            if disk.bytes().len() > 29 {
                let lost = losses(reader(&disk.bytes()));
                holes += lost.iter().filter(|(first, end)| first < end).count();
                let lost = Vec::from_iter(lost.into_iter().flat_map(|(first, end)| first..end));
                assert!(lost.iter().all(|it| *it >= acknowledged.records || earlier.contains(it)));
                earlier = lost;
            }
            assert_recovers(&Simulated::holding(&disk.bytes()), acknowledged);
        }
    }
    assert!(holes > 20, "only {holes} crashes lost records in front of others");
}

#[test]
fn a_disk_that_fills_up_at_any_byte_loses_nothing_acknowledged() {
    for capacity in 0..1500 {
        let (disk, mut acknowledged) = (Simulated::default(), Acknowledged::default());
        disk.state().capacity = Some(capacity);
        let random = &mut fastrand::Rng::with_seed(capacity as u64);
        let error = write_until_failure(&disk, random, &mut acknowledged).unwrap_err();
        assert_eq!(std::io::Error::from(error).kind(), std::io::ErrorKind::StorageFull);
        disk.state().capacity = None;
        assert_recovers(&disk, acknowledged);
        assert_eq!(damage_in(&disk.bytes()), []);
    }
}

#[test]
fn after_a_failed_write_or_sync_nothing_more_is_accepted_or_written() {
    for fails_sync in [false, true] {
        let disk = Simulated::default();
        let mut log = disk.writer(&SMALL).unwrap();
        append(&mut log, 0..5);
        log.sync().unwrap();
        append(&mut log, 5..9);
        let len = disk.bytes().len();
        disk.state().fails_sync = fails_sync;
        disk.state().capacity = (!fails_sync).then_some(len + 30);
        assert_eq!(log.sync().unwrap_err().kind(), ErrorKind::Io);

        disk.state().capacity = None;
        let before = disk.bytes();
        for outcome in [log.append(&event(9)).map(drop), log.flush(), log.sync()] {
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Poisoned);
        }
        drop(log);
        assert_eq!(disk.bytes(), before);

        // What the next writer finds in the cache must reach the disk with its first sync.
        let mut log = disk.writer(&SMALL).unwrap();
        let len = if fails_sync { 9 } else { 5 };
        append(&mut log, len..20);
        log.sync().unwrap();
        let after = disk.after_power_loss(&mut fastrand::Rng::with_seed(1), 0);
        assert_eq!(read_all(&after.bytes()), events(0..20));
    }
}

#[test]
fn dropping_a_writer_makes_its_records_durable() {
    for has_columns in [false, true] {
        let disk = Simulated::default();
        let log = disk.writer(&SMALL).unwrap();
        append(&mut if has_columns { log.with_columns() } else { log }, 0..40);
        for seed in 0..10 {
            let after = disk.after_power_loss(&mut fastrand::Rng::with_seed(seed), 0);
            assert_eq!(reader(&after.bytes()).flatten().collect::<Vec<_>>(), events(0..40));
            assert_recovers(&after, Acknowledged { records: 40, bytes: 0 });
        }
    }
}

const CHILD_LOG: &str = "PACKLINE_TEST_CHILD_LOG";

#[test]
fn a_writer_that_is_killed_at_random_points() {
    if let Some(path) = env::var_os(CHILD_LOG) {
        let mut log = Writer::open_columns_with(path, &SMALL).unwrap();
        loop {
            let len = log.len();
            append(&mut log, len..len + 1 + len % 50);
            log.sync().unwrap();
            println!("\nsynced {}", log.len());
        }
    }
    let ((path, _directory), mut random) = (scratch(), fastrand::Rng::with_seed(2));
    let mut synced_bytes = Vec::new();
    for _ in 0..15 {
        // `cargo xtask cross` names its emulator there.
        let runner = env::var("TEST_RUNNER").unwrap_or_default();
        let mut words = runner.split_whitespace().map(Into::into).chain(env::current_exe());
        let mut command = Command::new(words.next().unwrap());
        command.args(words);
        command.args([
            "--exact",
            "crashes::a_writer_that_is_killed_at_random_points",
            "--nocapture",
        ]);
        let mut child = command.env(CHILD_LOG, &path).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut syncs = lines.filter_map(|line| line.strip_prefix("synced ")?.parse::<u64>().ok());
        let seen = syncs.nth(random.usize(..4)).unwrap();
        assert!(Writer::<Event>::open(&path).is_err(), "another process holds the log");
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..2000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let acknowledged = syncs.fold(seen, u64::max);

        let bytes = fs::read(&path).unwrap();
        assert!(bytes.starts_with(&synced_bytes));
        let log = Reader::open_columns(&path).unwrap();
        assert!(log.len() >= acknowledged);
        assert_eq!(losses(log), []);
        let last = map(&bytes).into_iter().find(|(_, records)| records.end == acknowledged);
        synced_bytes = bytes[..last.unwrap().0.end].to_vec();
    }
}
