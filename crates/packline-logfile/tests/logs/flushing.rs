//! The flush interval, by a clock that the tests move.

use crate::disk::Simulated;
use crate::support::{append, event, events, map, read_all, scratch};
use packline::ErrorKind;
use packline::logfile::{Options, Reader, Writer};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

const HALF: Duration = Duration::from_millis(500);

/// Waits for the writer's thread. The bound only keeps a broken one from hanging the test.
#[track_caller]
fn until(is_done: impl Fn() -> bool) {
    let pause = || thread::sleep(Duration::from_millis(1));
    assert!((0..30_000).any(|_| is_done() || (pause(), false).1));
}

#[test]
fn a_record_reaches_the_file_within_a_second_though_none_follows() {
    for has_columns in [false, true] {
        let disk = Simulated::default();
        let (clock, log) = (disk.clock(), disk.writer(&Options::new()).unwrap());
        let mut log = if has_columns { log.with_columns() } else { log };
        for first in [0, 2, 4] {
            append(&mut log, first..first + 1);
            clock.advance(HALF);
            until(|| clock.has_sleeper());
            // A later record does not put the flush off.
            append(&mut log, first + 1..first + 2);
            assert_eq!(read_all(&disk.bytes()), events(0..first));
            clock.advance(HALF);
            until(|| read_all(&disk.bytes()) == events(0..first + 2));
        }
        assert_eq!(map(&disk.bytes()).len(), 3);
    }
}

#[test]
fn the_time_starts_again_with_each_block() {
    let disk = Simulated::default();
    let (clock, mut log) = (disk.clock(), disk.writer(&Options::new()).unwrap());
    append(&mut log, 0..1);
    log.flush().unwrap();
    clock.advance(HALF);
    append(&mut log, 1..2);
    clock.advance(HALF);
    until(|| clock.has_sleeper());
    assert_eq!(read_all(&disk.bytes()), events(0..1));
    clock.advance(HALF);
    until(|| read_all(&disk.bytes()) == events(0..2));
}

#[test]
fn the_next_call_gives_the_error_of_a_timed_flush() {
    let calls: [fn(&mut Writer<_>) -> _; 3] =
        [|log| log.append(&event(1)).map(drop), Writer::flush, Writer::sync];
    for call in calls {
        let disk = Simulated::default();
        let (clock, mut log) = (disk.clock(), disk.writer(&Options::new()).unwrap());
        let full = disk.bytes().len() + 1;
        disk.state().capacity = Some(full);
        append(&mut log, 0..1);
        clock.advance(2 * HALF);
        until(|| disk.bytes().len() == full);
        assert_eq!(call(&mut log).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(call(&mut log).unwrap_err().kind(), ErrorKind::Poisoned);
    }
}

#[test]
fn a_thread_runs_only_while_records_wait_for_an_interval() {
    for (interval, has_thread, is_flushed) in [
        (Some(HALF), true, false),
        (None, false, false),
        (Some(Duration::MAX), false, false),
        (Some(Duration::ZERO), false, true),
    ] {
        let disk = Simulated::default();
        let clock = disk.clock();
        let mut log = disk.writer(&Options::new().with_flush_interval(interval)).unwrap();
        // The thread holds the clock.
        let idle = Arc::strong_count(&clock);
        append(&mut log, 0..1);
        assert_eq!(Arc::strong_count(&clock) > idle, has_thread);
        assert_eq!(read_all(&disk.bytes()).len(), usize::from(is_flushed));
        clock.advance(HALF);
        until(|| Arc::strong_count(&clock) == idle);
        assert_eq!(read_all(&disk.bytes()).len(), usize::from(is_flushed || has_thread));
    }
}

#[test]
fn records_may_borrow_and_need_not_be_send() {
    let ((path, _directory), text) = (scratch(), String::from("ada"));
    // Each drop has ended the thread and unlocked the file.
    for _ in 0..3 {
        let mut log = Writer::open_columns(&path).unwrap();
        log.append(&(&*text, std::rc::Rc::new(7u8))).unwrap();
        thread::scope(|scope| scope.spawn(move || drop(log)).join().unwrap());
    }
    let source = std::io::Cursor::new(std::fs::read(&path).unwrap());
    let read: Vec<(String, u8)> = Reader::from_source(source).unwrap().flatten().collect();
    assert_eq!(read, vec![(text, 7); 3]);
}
