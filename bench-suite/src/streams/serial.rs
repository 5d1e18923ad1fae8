//! Serial frames without the CRC against postcard's COBS, which has the same bytes, and with it.

use std::hint::black_box;

use packline::serial::{Receiver, Sender};

use crate::formats::Packline;
#[cfg(feature = "peers")]
use crate::formats::Postcard;
use crate::operations::{contestant, memcpy};
use crate::random::Random;
use crate::row::{Data, Prepared, Row};

const ROOM: usize = 512;

/// A message of about 256 bytes.
#[derive(
    Clone,
    Debug,
    PartialEq,
    packline::Serialize,
    packline::Deserialize,
    serde::Serialize,
    serde::Deserialize,
)]
struct Packet {
    sequence: u32,
    #[serde(with = "serde_bytes")]
    body: Vec<u8>,
}

/// COBS works for each zero, so there is a body with few of them and one with many.
pub fn rows() -> Vec<Row> {
    let packet = |zeros: f64| {
        Data::new(move || {
            let byte = |it: &mut Random| if it.chance(zeros) { 0 } else { it.within(1..256) as u8 };
            Packet { sequence: 70_000, body: Random::new(19).many(251, byte) }
        })
    };
    let (sparse, dense) = (&packet(1.0 / 256.0), &packet(0.25));
    let row = |workload, name, data, ours| {
        Row::new(workload, name, vec![contestant::<Packline, _>(data, ours)])
    };
    let mut rows = Vec::new();
    for (workload, data) in [("serial", sparse), ("serial-zeros", dense)] {
        let encode = row(workload, "encode-reused", data, |it| encode(it, Sender::without_crc()));
        let decode = row(workload, "decode", data, |it| decode(it, false));
        #[cfg(feature = "peers")]
        let (encode, decode) = (
            encode.with(contestant::<Postcard, _>(data, postcard_encode)),
            decode.with(contestant::<Postcard, _>(data, postcard_decode)),
        );
        rows.extend([encode, decode].map(|row| row.with(memcpy(data))));
    }
    let checked = [
        row("serial-checked", "encode-reused", sparse, |it| encode(it, Sender::new())),
        row("serial-checked", "encode-to", sparse, encode_to),
        row("serial-checked", "decode", sparse, |it| decode(it, true)),
    ];
    rows.extend(checked.map(|row| row.with(memcpy(sparse))));
    rows
}

fn frame_of(packet: &Packet, sender: Sender) -> Vec<u8> {
    let mut buffer = [0; ROOM];
    let len = sender.encode(packet, &mut buffer).unwrap();
    buffer[..len].to_vec()
}

fn encode(data: Data<Packet>, sender: Sender) -> Prepared {
    let mut buffer = [0; ROOM];
    Prepared::new(Some(frame_of(&data, sender).len()), data, move |packet| {
        sender.encode(packet, black_box(&mut buffer)).unwrap()
    })
}

fn encode_to(data: Data<Packet>) -> Prepared {
    fn send(packet: &Packet, uart: &mut Vec<u8>) {
        uart.clear();
        packline::serial::encode_to(packet, |bytes| std::io::Write::write_all(uart, bytes))
            .unwrap();
    }
    let mut uart = Vec::new();
    send(&data, &mut uart);
    assert_eq!(uart, frame_of(&data, Sender::new()));
    Prepared::new(Some(uart.len()), data, move |packet| send(packet, black_box(&mut uart)))
}

fn decode(data: Data<Packet>, has_crc: bool) -> Prepared {
    let (sender, mut receiver) = match has_crc {
        true => (Sender::new(), Receiver::<ROOM>::new()),
        false => (Sender::without_crc(), Receiver::without_crc()),
    };
    let mut receive = move |mut frame: &[u8]| receiver.feed::<Packet>(&mut frame).unwrap().unwrap();
    let frame = frame_of(&data, sender);
    assert_eq!(receive(&frame), *data);
    Prepared::new(Some(frame.len()), frame, receive)
}

#[cfg(feature = "peers")]
fn postcard_encode(data: Data<Packet>) -> Prepared {
    let (mut buffer, frame) = ([0; ROOM], frame_of(&data, Sender::without_crc()));
    assert_eq!(postcard::to_slice_cobs(&*data, &mut buffer).unwrap(), frame);
    Prepared::new(Some(frame.len()), data, move |packet| {
        postcard::to_slice_cobs(packet, black_box(&mut buffer)).unwrap().len()
    })
}

/// Its accumulator does what a `Receiver` does.
#[cfg(feature = "peers")]
fn postcard_decode(data: Data<Packet>) -> Prepared {
    use postcard::accumulator::{CobsAccumulator, FeedResult};

    let mut accumulator = CobsAccumulator::<ROOM>::new();
    let mut receive = move |frame: &[u8]| match accumulator.feed::<Packet>(frame) {
        FeedResult::Success { data, .. } => data,
        _ => panic!("postcard reads no value"),
    };
    let frame = frame_of(&data, Sender::without_crc());
    assert_eq!(receive(&frame), *data);
    Prepared::new(Some(frame.len()), frame, receive)
}
