//! Serial frames over `std::io`, tokio and `embedded-io`.

use std::io::{self, Read};

use futures_util::{SinkExt, StreamExt};
use packline::serial::{Codec, Reader, Writer};
use packline::{Config, ErrorKind};
use tokio_util::codec::{FramedRead, FramedWrite};

use crate::counting::measure;
use crate::mocks::{Hiccup, Narrow, Trickle};
use crate::{assert_error, cobs_frame, kind_of, pattern, serial_frame};

const LIMITS: Config = Config::new().with_max_frame_len(100);

type Outcome = Result<String, (ErrorKind, usize)>;

/// A capture with every kind of bad frame, and what is read from it under `LIMITS`.
fn capture() -> (Vec<u8>, Vec<Outcome>) {
    let mut flipped = serial_frame(b"\x03two");
    flipped[3] ^= 2;
    let pieces = [
        (b"noise\x00\x00".to_vec(), Err((ErrorKind::Invalid, 0))),
        (serial_frame(b"\x03one"), Ok("one")),
        (flipped, Err((ErrorKind::Checksum, 0))),
        (serial_frame(&pattern(101)), Err((ErrorKind::LimitExceeded, 0))),
        (serial_frame(b"\x01ab"), Err((ErrorKind::TrailingBytes, 3))),
        (serial_frame(b"\x03six"), Ok("six")),
        (serial_frame(b"\x03ten")[..5].to_vec(), Err((ErrorKind::Truncated, 0))),
    ];
    let (mut wire, mut outcomes) = (Vec::new(), Vec::new());
    for (bytes, outcome) in pieces {
        outcomes.push(outcome.map(String::from).map_err(|(kind, at)| (kind, wire.len() + at)));
        wire.extend(bytes);
    }
    (wire, outcomes)
}

fn located(outcome: packline::Result<String>) -> Outcome {
    outcome.map_err(|error| (error.kind(), error.offset().unwrap()))
}

#[test]
fn a_reader_goes_on_after_every_kind_of_bad_frame() {
    let (wire, expected) = capture();
    for step in [1, 7, usize::MAX] {
        let mut reader = Reader::new(Trickle::new(&wire, step)).with_config(LIMITS);
        let outcomes = std::iter::from_fn(|| reader.read().transpose()).map(located);
        assert_eq!(outcomes.collect::<Vec<_>>(), expected);
        assert_eq!(reader.position(), wire.len() as u64);
    }
}

#[tokio::test]
async fn a_codec_gives_the_same() {
    let (wire, expected) = capture();
    let frames = FramedRead::new(&wire[..], Codec::<String>::new().with_config(LIMITS));
    assert_eq!(frames.map(|item| located(item.unwrap())).collect::<Vec<_>>().await, expected);
}

#[tokio::test]
async fn both_writers_give_the_bytes_of_the_spec() {
    let messages = [0, 300, 70_000, 1].map(|len| vec![7u8; len]);
    let payloads = messages.each_ref().map(|message| packline::encode(message).unwrap());
    let with_crc = (Writer::new(Vec::new()), Codec::new(), serial_frame as fn(&[u8]) -> Vec<u8>);
    let without = (Writer::without_crc(Vec::new()), Codec::without_crc(), cobs_frame as _);
    for (mut writer, codec, frame) in [with_crc, without] {
        let mut framed = FramedWrite::new(Vec::new(), Codec::<Vec<u8>>::clone(&codec));
        for message in &messages {
            writer.write(message).unwrap();
            framed.send(message.clone()).await.unwrap();
        }
        let expected = payloads.each_ref().map(|payload| frame(payload)).concat();
        assert!(*writer.get_ref() == expected && *framed.get_ref() == expected);
        let read = FramedRead::new(&expected[..], codec).map(|item| item.unwrap().unwrap());
        assert!(read.collect::<Vec<_>>().await == messages);
    }
}

#[test]
fn a_timeout_anywhere_loses_nothing() {
    let frame = serial_frame(b"\x02hi");
    for at in 0..frame.len() {
        let port = frame[..at].chain(Hiccup(Some(io::ErrorKind::TimedOut))).chain(&frame[at..]);
        let mut reader = Reader::new(port);
        assert_error(reader.read::<&str>(), ErrorKind::Io, at);
        assert_eq!(reader.read().unwrap(), Some("hi"));
    }
}

#[test]
fn a_failed_write_gives_no_wrong_value_and_costs_no_other() {
    let first = [&[1u8, 2, 0, 0][..], &[3; 300]].concat();
    for capacity in 0..cobs_frame(&packline::encode(&first).unwrap()).len() {
        let mut writer = Writer::without_crc(Narrow::holding(capacity));
        assert_eq!(kind_of(writer.write(&first)), ErrorKind::Io);
        writer.get_mut().capacity = usize::MAX;
        writer.write("next").unwrap();
        let mut reader = Reader::without_crc(&writer.get_ref().written[..]);
        assert_eq!(kind_of(reader.read_frame()), ErrorKind::Invalid);
        assert_eq!(reader.read().unwrap(), Some("next"));
    }
}

#[test]
fn a_reader_holds_no_more_than_the_limit_and_gives_memory_back() {
    let babble = io::repeat(0x55).take(2 << 20).chain(&[0][..]);
    let (kind, usage) = measure(|| kind_of(Reader::new(babble).with_config(LIMITS).read_frame()));
    assert!(kind != ErrorKind::Io && usage.peak < 40 << 10, "{usage:?}");

    let wire = [cobs_frame(&vec![7; 2 << 20]), cobs_frame(b"small")].concat();
    let (_reader, usage) = measure(|| {
        let mut reader = Reader::without_crc(&wire[..]);
        (0..2).for_each(|_| assert!(reader.read_frame().unwrap().is_some()));
        reader
    });
    assert!(usage.live < 40 << 10, "{usage:?}");
}

#[cfg(all(feature = "embedded-io", feature = "embedded-io-async"))]
#[tokio::test]
async fn the_embedded_adapters_give_the_same() {
    use packline::serial::{LinkError, Receiver, Sender};

    let (wire, expected) = capture();
    let (mut blocking, mut waiting) = (&wire[..], &wire[..]);
    let mut receivers = [const { Receiver::<104>::new() }; 2];
    for outcome in expected.into_iter().map(Some).chain([None]) {
        let [first, second] = &mut receivers;
        for read in [first.read(&mut blocking), second.read_async(&mut waiting).await] {
            let read = read.map_err(|error| match error {
                LinkError::Message(error) => error.kind(),
            });
            let expected = outcome.as_ref().map(|it| it.as_deref().map_err(|&(kind, _)| kind));
            assert_eq!(read, expected.transpose());
        }
    }

    let mut memory = [0; 20];
    let (sender, mut link) = (Sender::new(), &mut memory[..]);
    sender.write("hi", &mut link).unwrap();
    sender.write_async("hi", &mut [0; 9], &mut link).await.unwrap();
    let full = sender.write("hi", &mut link);
    assert!(matches!(full, Err(LinkError::Link(embedded_io::SliceWriteError::Full))));
    assert_eq!(memory[..18], serial_frame(b"\x02hi").repeat(2));
}

#[test]
fn a_zero_that_is_added_or_lost_after_four_ff_is_found_by_every_receiver() {
    use packline::buf::bytes::BytesMut;
    use packline::{Fixed, serial::Receiver};
    use tokio_util::codec::{Decoder, Encoder};

    type Message = (Fixed<i32>, u8, u8, Option<u8>);
    let received = |frame: &[u8]| {
        [
            Receiver::<32>::new().feed::<Message>(&mut &frame[..]).unwrap(),
            Reader::new(frame).read().map(Option::unwrap),
            Codec::<Message>::new().decode(&mut frame.into()).unwrap().unwrap(),
        ]
        .map(|message| message.map_err(|error| error.kind()))
    };
    for message in [(Fixed(-1), 0, 1, None), (Fixed(-1), 0, 0, Some(0))] {
        let (payload, mut buffer) = (packline::encode(&message).unwrap(), BytesMut::new());
        let (frame, mut writer) = (serial_frame(&payload), Writer::new(Vec::new()));
        writer.write(&message).unwrap();
        Codec::<Message>::new().encode(message, &mut buffer).unwrap();
        assert_eq!([&writer.get_ref()[..], &buffer], [&frame[..]; 2]);

        let of_release_0_2 = cobs_frame(&[&payload[..], &crate::crc(&payload)].concat());
        assert_eq!([received(&frame), received(&of_release_0_2)], [[Ok(message); 3]; 2]);
        let added = [&frame[..5], &[1], &frame[5..]].concat();
        assert_eq!(received(&added), [Err(ErrorKind::Checksum); 3]);
        assert!(received(&[&frame[..5], &frame[6..]].concat()).iter().all(Result::is_err));
    }
}
