//! `Scanner`: every intact frame of a damaged log, and every range between them.

use std::io::{self, Read};
use std::ops::Range;

use packline::frame::{Scanned, Scanner, Tail, recover};
use packline::{Config, ErrorKind};

use crate::counting::measure;
use crate::mocks::{Hiccup, Trickle};
use crate::{checked_frame, checked_header, pattern};

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Frame(Range<usize>),
    Doubtful(Range<usize>),
    Damage(Range<usize>),
    Unchecked(Range<usize>),
}
use Part::*;

fn scan_from(input: impl Read, log: &[u8], config: Config) -> Vec<Part> {
    let (mut scanner, mut parts) = (Scanner::new(input).with_config(config), Vec::new());
    let narrow = |range: Range<u64>| range.start as usize..range.end as usize;
    loop {
        parts.push(match scanner.read() {
            Ok(Some(Scanned::Frame(frame))) => {
                let range = narrow(frame.range);
                assert!(*frame.payload == log[frame.payload_start as usize..range.end - 4]);
                if frame.may_be_embedded { Doubtful(range) } else { Frame(range) }
            }
            Ok(Some(Scanned::Damage(damage))) => match damage.cause.kind() {
                ErrorKind::LimitExceeded => Unchecked(narrow(damage.range)),
                _ => Damage(narrow(damage.range)),
            },
            Ok(None) => return parts,
            Err(error) => {
                assert_eq!(io::Error::from(error).kind(), io::ErrorKind::TimedOut);
                continue;
            }
        });
    }
}

fn scan(log: &[u8]) -> Vec<Part> {
    let parts = scan_from(log, log, Config::new());
    assert_eq!(scan_from(Trickle::new(log, 1), log, Config::new()), parts);
    parts
}

/// The frames of `payloads`, and where each lies.
fn log_of(payloads: &[&[u8]]) -> (Vec<u8>, Vec<Range<usize>>) {
    let mut log = Vec::new();
    let mut add = |payload| {
        let start = log.len();
        log.extend(checked_frame(payload));
        start..log.len()
    };
    let ranges = payloads.iter().copied().map(&mut add).collect();
    (log, ranges)
}

#[test]
fn one_bad_byte_costs_its_frame_and_shows_none_that_is_embedded() {
    let inner = checked_frame(b"inner").repeat(12);
    let (log, ranges) = log_of(&[b"first", &inner, &inner[..28], b"", &inner[..14]]);
    for (at, bits) in (0..log.len()).flat_map(|at| [1, 0x80, 0x5a].map(|bits| (at, bits))) {
        let mut log = log.clone();
        log[at] ^= bits;
        let part = |range: &Range<usize>| match range.contains(&at) {
            true => Damage(range.clone()),
            false => Frame(range.clone()),
        };
        let expected: Vec<_> = ranges.iter().map(part).collect();
        assert_eq!(scan_from(&log[..], &log, Config::new()), expected, "{bits:#x} at {at}");
    }
}

#[test]
fn every_damaged_place_is_found_also_across_timeouts() {
    let (mut log, ranges) = log_of(&[&b"entry"[..]; 8]);
    for at in [20, 42, 60, 111] {
        log[at] ^= 4;
    }
    let frame = |index: usize| Frame(ranges[index].clone());
    let expected =
        [frame(0), Damage(14..28), frame(2), Damage(42..70), frame(5), frame(6), Damage(98..112)];
    assert_eq!(scan(&log), expected);
    for at in 0..log.len() {
        let input = log[..at].chain(Hiccup(Some(io::ErrorKind::TimedOut))).chain(&log[at..]);
        assert_eq!(scan_from(input, &log, Config::new()), expected);
    }
}

#[test]
fn frames_that_were_written_into_a_torn_one_are_kept() {
    let (torn, later) = (checked_frame(&pattern(100)), checked_frame(b"later").repeat(9));
    for cut in 1..torn.len() {
        let parts = scan(&[&torn[..cut], &later].concat());
        let frames = (0..9).map(|index| cut + 14 * index..cut + 14 * (index + 1));
        let frames = frames.map(|range| match cut >= 5 && range.end <= torn.len() {
            true => Doubtful(range),
            false => Frame(range),
        });
        assert_eq!(parts, [Damage(0..cut)].into_iter().chain(frames).collect::<Vec<_>>());
    }
}

/// For one of the paddings, the frame in the payload starts where the torn one claims to end.
#[test]
fn a_frame_that_holds_frames_is_kept_after_a_torn_one() {
    let torn = &checked_frame(&[7; 40])[..20];
    for padding in 0..40 {
        let holder = checked_frame(&[vec![9; padding], checked_frame(&[8; 30])].concat());
        let log = [torn, &holder].concat();
        assert_eq!(scan(&log), [Damage(0..20), Frame(20..log.len())], "{padding}");
    }
}

/// The CRC in its header is also the last CRC of any empty frame, such as one with a torn header.
#[test]
fn an_empty_frame_is_kept_after_a_torn_header() {
    let empty = checked_frame(&[]);
    for cut in 1..5 {
        let log = [&empty[..cut], &empty].concat();
        assert_eq!(scan(&log), [Damage(0..cut), Frame(cut..log.len())]);
    }
}

#[test]
fn a_frame_that_completes_a_torn_crc_is_kept() {
    let mut torn = (0u8..=255).map(|byte| checked_frame(&[byte])).find(|it| it[9] < 0x80).unwrap();
    let next = checked_frame(&vec![7; torn.pop().unwrap().into()]);
    let log = [torn, next].concat();
    assert_eq!(scan(&log), [Frame(0..10), Damage(9..10), Frame(9..log.len())]);
}

#[test]
fn a_frame_over_the_limit_is_passed_and_not_called_damage() {
    let config = Config::new().with_max_frame_len(20);
    let (mut log, _) = log_of(&[b"first", &pattern(50), b"wrong", b"third"]);
    log[80] ^= 1;
    let expected = [Frame(0..14), Unchecked(14..73), Damage(73..87), Frame(87..101)];
    assert_eq!(scan_from(&log[..], &log, config), expected);

    let (log, _) = log_of(&[&checked_frame(b"inner").repeat(2)]);
    let expected = [Unchecked(0..5), Doubtful(5..19), Doubtful(19..33), Unchecked(33..37)];
    assert_eq!(scan_from(&log[..], &log, config), expected);

    let log = [checked_header(u64::MAX), checked_frame(b"after")].concat();
    assert_eq!(scan(&log), [Unchecked(0..14), Doubtful(14..28)]);
}

/// Checking each claim by itself would go over 10 GB.
#[test]
fn false_headers_hide_no_frame_and_take_bounded_memory() {
    let limit = 500_000;
    let (mut log, mut expected) = (Vec::new(), Vec::new());
    for index in 0..20_000 {
        log.extend(checked_header(limit as u64 - index % 1000));
        let start = log.len();
        log.extend(checked_frame(&pattern(if index % 50 == 0 {
            3000 + index as usize
        } else {
            1
        })));
        expected.push(start as u64);
    }
    let config = Config::new().with_max_frame_len(limit);
    let (mut scanner, mut expected) = (Scanner::new(&log[..]).with_config(config), expected.iter());
    let ((), usage) = measure(|| {
        while let Some(scanned) = scanner.read().unwrap() {
            if let Scanned::Frame(frame) = scanned {
                assert_eq!(Some(&frame.range.start), expected.next());
            }
        }
    });
    assert_eq!(expected.next(), None);
    assert!(usage.peak < 2 * limit as isize + (64 << 10), "{usage:?}");
}

/// Gives its first part, then the end once, and then the rest, as a file does that grows.
struct Growing<'a>(&'a [u8], Option<&'a [u8]>);

impl Read for Growing<'_> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(room)?;
        if len == 0 {
            self.0 = self.1.take().unwrap_or_default();
        }
        Ok(len)
    }
}

#[test]
fn a_running_writer_leaves_a_torn_tail_at_worst() {
    let (log, _) = log_of(&[b"\x03one", b"\x03two", b"\x03six"]);
    for cut in 0..=log.len() {
        let found = recover(Growing(&log[..cut], Some(&log[cut..]))).unwrap();
        let tail = if cut % 13 == 0 { Tail::Clean } else { Tail::Torn };
        assert_eq!((found.frames, found.tail), (cut as u64 / 13, tail));
    }
}
