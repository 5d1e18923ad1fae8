//! `IoEncoder` and `IoDecoder`: where values end, and what failures leave behind.

use std::error::Error;
use std::io::{self, BufReader, Read};

use packline::{Config, ErrorKind, IoDecoder, IoEncoder};

use crate::common::failure;
use crate::common::model::List;
use crate::mocks::{Hiccup, Narrow, Trickle};
use crate::{assert_error, kind_of, pattern};

#[test]
fn only_a_boundary_is_a_clean_end() {
    let bytes = b"\xac\x02\x02hi\x07\x03bye";
    let records = [(300u16, "hi".to_owned()), (7, "bye".to_owned())];
    for (cut, step) in (0..=bytes.len()).flat_map(|cut| [(cut, 1), (cut, 99)]) {
        let mut decoder = IoDecoder::new(Trickle::new(&bytes[..cut], step));
        for record in &records[..cut / 5] {
            assert_eq!(decoder.read().unwrap().as_ref(), Some(record));
        }
        let last = decoder.read::<(u16, String)>();
        if cut % 5 == 0 {
            assert_eq!((last.unwrap(), decoder.position()), (None, cut as u64));
        } else {
            let item = [0, 2, 5, 6].into_iter().rfind(|&start| start <= cut).unwrap();
            assert_error(last, ErrorKind::Truncated, item);
            assert_eq!(kind_of(decoder.read::<u8>()), ErrorKind::Poisoned);
        }
    }
}

#[test]
fn a_varint_may_span_readers() {
    assert_eq!(packline::decode_from::<u16>([0xac].chain(&[0x02][..])).unwrap(), 300);
    assert_eq!(packline::decode_from::<u16>(Trickle::new(&[0xac, 0x02], 1)).unwrap(), 300);
}

#[test]
fn reading_in_place_leaves_nothing_of_the_value_before() {
    let values = [vec!["long".repeat(40), "b".into()], vec!["c".into()], vec![]];
    let bytes: Vec<_> = values.iter().flat_map(|value| packline::encode(value).unwrap()).collect();
    for step in [1, 50, 999] {
        let (mut decoder, mut value) = (IoDecoder::new(Trickle::new(&bytes, step)), Vec::new());
        for expected in &values {
            assert!(decoder.read_in_place::<Vec<String>>(&mut value).unwrap());
            assert_eq!(value, *expected);
        }
        assert!(!decoder.read_in_place(&mut value).unwrap());
    }
}

#[test]
fn limits_hold_for_each_value_by_itself() {
    let bytes = b"\x03abc".repeat(5);
    let mut decoder = IoDecoder::new(&bytes[..]).with_config(Config::new().with_max_alloc(3));
    assert_eq!(std::iter::from_fn(|| decoder.read::<String>().unwrap()).count(), 5);
}

#[test]
fn values_without_bytes_cannot_be_read_for_ever() {
    assert_eq!(kind_of(IoDecoder::new(&[1][..]).read::<()>()), ErrorKind::Unsupported);
}

#[test]
fn a_timeout_can_be_retried_only_between_values() {
    let decoder = |at| {
        let (front, back) = b"\x01a\x02bc".split_at(at);
        let reader = front.chain(Hiccup(Some(io::ErrorKind::TimedOut))).chain(back);
        let mut decoder = IoDecoder::new(BufReader::new(reader));
        assert_eq!(decoder.read::<String>().unwrap().unwrap(), "a");
        let error = assert_error(decoder.read::<String>(), ErrorKind::Io, 2);
        let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::TimedOut);
        decoder
    };
    assert_eq!(decoder(2).read::<String>().unwrap().unwrap(), "bc");
    assert_eq!(kind_of(decoder(4).read::<String>()), ErrorKind::Poisoned);
}

#[test]
fn a_failed_write_is_reported_and_poisons() {
    let value = (pattern(40_000), vec![300u16; 30_000], "end");
    let bytes = packline::encode(&value).unwrap();
    for capacity in [0, 2, 20_000, 40_003, 80_000, bytes.len() - 1] {
        let mut encoder = IoEncoder::new(Narrow::holding(capacity));
        let error = failure(encoder.write(&value));
        assert_eq!(io::Error::from(error).kind(), io::ErrorKind::StorageFull);
        encoder.get_mut().capacity = usize::MAX;
        assert_eq!(kind_of(encoder.write(&1u8)), ErrorKind::Poisoned);
        assert!(encoder.into_inner().written == bytes[..capacity]);
    }
}

#[test]
fn a_refused_value_poisons_only_if_a_part_was_written() {
    let mut encoder = IoEncoder::new(Vec::new());
    assert_eq!(kind_of(encoder.write(&(pattern(2000), List::of(200)))), ErrorKind::LimitExceeded);
    encoder.write(&1u8).unwrap();
    assert_eq!(encoder.get_ref(), &[1]);

    assert_eq!(kind_of(encoder.write(&(pattern(99_000), List::of(200)))), ErrorKind::LimitExceeded);
    assert_eq!(kind_of(encoder.write(&1u8)), ErrorKind::Poisoned);
}

#[test]
fn a_stream_refuses_a_value_that_no_reader_could_count() {
    let mut encoder = IoEncoder::new(Vec::new());
    assert_eq!(encoder.write(&()).unwrap_err().kind(), ErrorKind::Unsupported);
    encoder.write(&1u8).unwrap();
    assert_eq!(encoder.into_inner(), [1]);
}
