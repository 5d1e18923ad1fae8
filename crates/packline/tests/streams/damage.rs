//! Every cut and every flipped bit of a small log of checked frames.

use std::io::{self, Read};

use packline::buf::{Codec, bytes::BytesMut};
use packline::frame::{FrameReader, Tail, recover, recover_with};
use packline::{Config, Error, ErrorKind};
use tokio_util::codec::Decoder;

use crate::common::{assert_limit, failure};
use crate::mocks::{Hiccup, Trickle};
use crate::{checked_frame, kind_of, pattern};

struct Log {
    values: Vec<String>,
    bytes: Vec<u8>,
    /// Where each frame starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Log {
    fn new() -> Self {
        let values = vec!["first".into(), String::new(), "long".repeat(33), "last".into()];
        let (mut bytes, mut bounds) = (Vec::new(), vec![0]);
        for value in &values {
            bytes.extend(checked_frame(&packline::encode(value).unwrap()));
            bounds.push(bytes.len());
        }
        Self { values, bytes, bounds }
    }

    fn frames_before(&self, offset: usize) -> usize {
        self.bounds.iter().rposition(|&bound| bound <= offset).unwrap()
    }

    /// Every way to read `bytes` must give the first `intact` values, and then meet `tail`.
    #[track_caller]
    fn assert_replays(&self, bytes: &[u8], intact: usize, tail: Tail) -> Option<ErrorKind> {
        let valid_len = self.bounds[intact];
        for step in [1, usize::MAX] {
            let found = recover(Trickle::new(bytes, step)).unwrap();
            let expected = (intact as u64, valid_len as u64, tail);
            assert_eq!((found.frames, found.valid_len, found.tail), expected, "{bytes:02x?}");
        }
        let mut reader = FrameReader::checked(bytes);
        let (mut codec, mut input) = (Codec::<String>::checked(), BytesMut::from(bytes));
        // As `Framed` does at the end of a stream.
        let mut receive = || match codec.decode(&mut input) {
            Ok(None) => codec.decode_eof(&mut input),
            other => other,
        };
        let mut next = || [reader.read::<String>(), receive()];
        for value in &self.values[..intact] {
            assert_eq!(next().map(|read| read.unwrap().unwrap()).each_ref(), [value; 2]);
        }
        // Asking again must not lead past the damage.
        let locate = |error: Error| (error.kind(), error.offset().unwrap());
        let ends: Vec<_> = next().into_iter().chain(next()).map(|it| it.map_err(locate)).collect();
        assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
        let end = ends[0].clone().map(|value| assert_eq!(value, None)).err();
        assert_eq!(end.map(|(_, offset)| offset), (tail != Tail::Clean).then_some(valid_len));
        end.map(|(kind, _)| kind)
    }
}

#[test]
fn every_cut_keeps_the_frames_before_it() {
    let log = Log::new();
    for cut in 0..=log.bytes.len() {
        let is_clean = log.bounds.contains(&cut);
        let tail = if is_clean { Tail::Clean } else { Tail::Torn };
        let end = log.assert_replays(&log.bytes[..cut], log.frames_before(cut), tail);
        assert_eq!(end, (!is_clean).then_some(ErrorKind::Truncated));
    }
}

#[test]
fn every_flipped_bit_is_found() {
    let log = Log::new();
    for bit in 0..8 * log.bytes.len() {
        let mut bytes = log.bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let intact = log.frames_before(bit / 8);
        let next = log.bounds[intact + 1];
        let corrupt = Tail::Corrupt { next_header: next as u64 };
        let tail = if next == bytes.len() { Tail::Torn } else { corrupt };
        assert_eq!(log.assert_replays(&bytes, intact, tail), Some(ErrorKind::Checksum));
    }
}

#[test]
fn frames_appended_after_a_crash_are_corruption() {
    let log = Log::new();
    let later = checked_frame(b"\x05later");
    for cut in (0..log.bytes.len()).filter(|cut| !log.bounds.contains(cut)) {
        let bytes = [&log.bytes[..cut], &later].concat();
        let tail = Tail::Corrupt { next_header: cut as u64 };
        log.assert_replays(&bytes, log.frames_before(cut), tail);
    }
}

#[test]
fn blank_storage_is_a_torn_tail() {
    let log = Log::new();
    for filler in [0, 0xff] {
        for len in (1..30).chain([4096, 40_000]) {
            log.assert_replays(&[&log.bytes[..], &vec![filler; len]].concat(), 4, Tail::Torn);
        }
    }
}

#[test]
fn a_header_is_found_across_the_end_of_the_read_buffer() {
    for gap in 32_760..32_770 {
        let bytes = [vec![0xff; gap], checked_frame(&pattern(200))].concat();
        assert_eq!(recover(&bytes[..]).unwrap().tail, Tail::Corrupt { next_header: gap as u64 });
    }
}

#[test]
fn a_failed_read_or_a_low_limit_is_never_taken_for_damage() {
    let log = Log::new();
    for kind in [io::ErrorKind::UnexpectedEof, io::ErrorKind::InvalidData] {
        assert_eq!(kind_of(recover(log.bytes[..20].chain(Hiccup(Some(kind))))), ErrorKind::Io);
    }
    let low = Config::new().with_max_frame_len(100);
    assert_limit(failure(recover_with(&log.bytes[..], &low)), "max_frame_len");
}

#[test]
fn a_frame_that_completes_a_torn_crc_by_chance_is_still_found() {
    let mut torn = (0u8..=255).map(|byte| checked_frame(&[byte])).find(|it| it[9] < 0x80).unwrap();
    let appended = checked_frame(&vec![7; torn.pop().unwrap().into()]);
    let found = recover(&[torn, appended].concat()[..]).unwrap();
    assert_eq!((found.frames, found.tail), (1, Tail::Corrupt { next_header: 9 }));
}
