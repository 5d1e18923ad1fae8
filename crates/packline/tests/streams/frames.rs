//! `FrameWriter` and `FrameReader`.

use std::io::{self, Read};

use packline::ErrorKind;
use packline::frame::{FrameReader, FrameWriter};

use crate::common::{CANONICAL, assert_limit, failure, hex};
use crate::mocks::{Hiccup, Narrow, Trickle};
use crate::{assert_error, checked_frame, kind_of, pattern, plain_frame};

#[test]
fn the_bytes_are_those_of_the_spec() {
    let (mut plain, mut checked) = (FrameWriter::new(vec![]), FrameWriter::checked(vec![]));
    for writer in [&mut plain, &mut checked] {
        writer.write("hi").unwrap();
        writer.write(&()).unwrap();
    }
    assert_eq!(plain.into_inner(), hex("03 02 68 69  00"));
    let expected = "03 37 be 0b 4b 02 68 69 cf 9c 3f a9  00 8d ef 02 d2 8d ef 02 d2";
    assert_eq!(checked.into_inner(), hex(expected));
}

#[test]
fn payloads_of_any_length_pass_unchanged() {
    let payloads = [0, 127, 128, 16_384, 32_760, 5, 100_000, 0, 1].map(pattern);
    let mut writer = FrameWriter::checked(Vec::new());
    payloads.iter().for_each(|payload| writer.write_payload(payload).unwrap());
    let bytes = writer.into_inner();
    assert!(bytes == payloads.each_ref().map(|payload| checked_frame(payload)).concat());
    for step in [1, 1000, usize::MAX] {
        let mut reader = FrameReader::checked(Trickle::new(&bytes, step));
        for payload in &payloads {
            assert!(reader.read_payload().unwrap().unwrap() == payload);
        }
        assert_eq!(reader.read_payload().unwrap(), None);
        assert_eq!(reader.position(), bytes.len() as u64);
    }
}

#[test]
fn only_a_boundary_is_a_clean_end() {
    let bytes = hex("03 02 68 69  03 02 68 6f");
    for cut in 0..=bytes.len() {
        let mut reader = FrameReader::new(&bytes[..cut]);
        for word in &["hi", "ho"][..cut / 4] {
            assert_eq!(reader.read().unwrap(), Some(*word));
        }
        match cut % 4 {
            0 => assert_eq!(reader.read::<&str>().unwrap(), None),
            into => drop(assert_error(reader.read::<&str>(), ErrorKind::Truncated, cut - into)),
        }
    }
}

#[test]
fn the_current_frame_can_be_viewed_as_several_types() {
    let mut reader = FrameReader::new(&b"\x03\x02hi\x01"[..]);
    assert_eq!(kind_of(reader.view::<&str>()), ErrorKind::Unsupported);
    let payload = reader.read_payload().unwrap().unwrap().as_ptr_range();
    assert!(payload.contains(&reader.view::<&str>().unwrap().as_ptr()));
    assert_eq!(reader.view::<[u8; 3]>().unwrap(), *b"\x02hi");
    assert_eq!(reader.buffered(), [1]);

    assert_eq!(kind_of(reader.read_payload()), ErrorKind::Truncated);
    assert_eq!(kind_of(reader.view::<&str>()), ErrorKind::Unsupported);
}

#[test]
fn a_payload_that_does_not_decode_costs_only_its_frame() {
    let bytes = [&b"\x01\xff"[..], b"\x05a", b"\x01ab", b"\x02ok"].map(plain_frame).concat();
    let (mut reader, mut text) = (FrameReader::new(&bytes[..]), String::new());
    assert_error(reader.read::<&str>(), ErrorKind::Invalid, 1);
    assert_error(reader.read_in_place(&mut text), ErrorKind::Invalid, 4);
    assert_error(reader.read::<&str>(), ErrorKind::TrailingBytes, 9);
    assert!(reader.read_in_place(&mut text).unwrap());
    assert_eq!(text, "ok");
    assert!(!reader.read_in_place(&mut text).unwrap());
}

#[test]
fn a_timeout_anywhere_can_be_retried() {
    let bytes = checked_frame(b"\x02hi");
    for at in 0..bytes.len() {
        let input = bytes[..at].chain(Hiccup(Some(io::ErrorKind::WouldBlock))).chain(&bytes[at..]);
        let mut reader = FrameReader::checked(input);
        assert_error(reader.read::<&str>(), ErrorKind::Io, 0);
        assert_eq!(reader.read().unwrap(), Some("hi"));
    }
}

#[test]
fn bad_lengths_are_refused() {
    let read = |input| failure(FrameReader::new(&hex(input)[..]).read_payload());
    assert_limit(read("81 80 80 08"), "max_frame_len");
    assert_limit(read("ff*9 01"), "max_frame_len");
    assert_eq!(read("80 80 80 08").kind(), ErrorKind::Truncated);
    assert_eq!(read("ff*9 02").kind(), ErrorKind::Invalid);

    let padded = hex("81 00 07");
    assert_eq!(FrameReader::new(&padded[..]).read().unwrap(), Some(7u8));
    let mut canonical = FrameReader::new(&padded[..]).with_config(CANONICAL);
    assert_error(canonical.read::<u8>(), ErrorKind::NonCanonical, 0);
}

#[test]
fn a_reader_that_claims_too_much_is_an_error() {
    struct Boastful;
    impl Read for Boastful {
        fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
            Ok(room.len() + 1)
        }
    }
    assert_eq!(kind_of(FrameReader::new(Boastful).read_payload()), ErrorKind::Io);
}

#[test]
fn a_frame_over_the_limit_writes_nothing_and_the_writer_goes_on() {
    let config = packline::Config::new().with_max_frame_len(3);
    let mut writer = FrameWriter::new(Vec::new()).with_config(config);
    assert_limit(failure(writer.write("abc")), "max_frame_len");
    assert_limit(failure(writer.write_payload(b"abcd")), "max_frame_len");
    writer.write("hi").unwrap();
    assert_eq!(writer.into_inner(), b"\x03\x02hi");
}

#[test]
fn a_failed_write_or_flush_poisons() {
    let frame = checked_frame(b"\x02hi");
    for capacity in 0..=frame.len() {
        let mut writer = FrameWriter::checked(Narrow::holding(capacity));
        assert_eq!(kind_of(writer.write("hi").and_then(|()| writer.flush())), ErrorKind::Io);
        writer.get_mut().capacity = usize::MAX;
        for outcome in [writer.write("hi"), writer.write_payload(b""), writer.flush()] {
            assert_eq!(kind_of(outcome), ErrorKind::Poisoned);
        }
        assert_eq!(writer.into_inner().written, frame[..capacity]);
    }
}

#[test]
fn a_panic_leaves_no_part_of_a_frame_in_a_vector() {
    struct Panics;
    impl packline::Serialize for Panics {
        fn serialize<S: packline::Sink>(
            &self,
            _: &mut packline::Encoder<S>,
        ) -> packline::Result<()> {
            std::panic::resume_unwind(Box::new(()))
        }
    }
    let mut writer = FrameWriter::new(Vec::new());
    let write = std::panic::AssertUnwindSafe(|| writer.write(&("start", Panics)));
    assert!(std::panic::catch_unwind(write).is_err());
    writer.write("hi").unwrap();
    assert_eq!(writer.into_inner(), b"\x03\x02hi");
}

#[test]
fn a_frame_tells_where_it_lies() {
    let bytes = hex("01 07  82 00 05 61");
    let mut reader = FrameReader::new(&bytes[..]);
    assert_eq!(reader.read_frame().unwrap().unwrap().decode::<u8>().unwrap(), 7);
    let frame = reader.read_frame().unwrap().unwrap();
    assert_eq!((&frame.range, frame.payload_start, frame.payload), (&(2..6), 4, &b"\x05a"[..]));
    assert_error(frame.decode::<&str>(), ErrorKind::Invalid, 4);
    assert!(reader.read_frame().unwrap().is_none());
}
