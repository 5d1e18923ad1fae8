//! Each sender and receiver of serial frames equals a plain one.

#![no_main]

use std::convert::Infallible;

use arbitrary::Arbitrary;
use packline::buf::bytes::BytesMut;
use packline::serial::{Codec, Reader, Receiver, Sender, Writer, frame_size};
use packline::{Config, Deserialize, Serialize};
use packline_fuzz::pieces::Pieces;
use tokio_util::codec::{Decoder, Encoder};

const LIMIT: usize = 600;
const CONFIG: Config = Config::new().with_max_frame_len(LIMIT);

/// Its first bytes decide what the CRC covers.
type Message = ([u8; 5], Body);

/// Its bodies make `encode_to` measure before it sends.
#[derive(Arbitrary, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[packline(version = 1)]
struct Body {
    bytes: Vec<u8>,
    parts: Vec<Part>,
}

#[derive(Arbitrary, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[packline(open)]
enum Part {
    Number(u64),
    Text(String),
}

/// A fuzzer cannot guess a CRC, so streams are built from good frames and then damaged.
#[derive(Arbitrary, Debug)]
enum Step<'a> {
    /// A message with that many more bytes that are not zero, to fill blocks.
    Send(Message, u16),
    Garbage(&'a [u8]),
    Drop(u16),
    Flip {
        at: u16,
        bits: u8,
    },
}

fn plain_crc(payload: &[u8]) -> [u8; 4] {
    let len = (payload.len() as u32).to_le_bytes();
    let covered = if payload.starts_with(b"\xff\xff\xff\xff\0") { &len[..] } else { &[] };
    crc32fast::hash(&[payload, covered].concat()).to_le_bytes()
}

fn plain_frame(payload: &[u8], has_crc: bool) -> Vec<u8> {
    let crc = plain_crc(payload);
    let (mut frame, mut code) = (vec![1], 0);
    for &byte in payload.iter().chain(crc.iter().filter(|_| has_crc)) {
        if byte != 0 {
            frame.push(byte);
            frame[code] += 1;
        }
        if byte == 0 || frame[code] == 0xff {
            code = frame.len();
            frame.push(1);
        }
    }
    [frame, vec![0]].concat()
}

/// The payload of what lies between two zeros.
fn plain_payload(mut piece: &[u8], has_crc: bool) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    while let Some(&code) = piece.split_off_first() {
        data.extend(piece.split_off(..usize::from(code) - 1)?);
        data.extend((code != 0xff && !piece.is_empty()).then_some(0));
    }
    if has_crc {
        let crc = data.split_off(data.len().checked_sub(4)?);
        (crc == crc32fast::hash(&data).to_le_bytes() || crc == plain_crc(&data)).then_some(())?;
    }
    (data.len() <= LIMIT).then_some(data)
}

fn send(message: &Message, has_crc: bool) -> Vec<u8> {
    let payload = packline::encode(message).unwrap();
    let frame = plain_frame(&payload, has_crc);
    assert!(frame.len() <= frame_size(payload.len()));
    let (sender, mut writer, mut codec) = match has_crc {
        true => (Sender::new(), Writer::new(Vec::new()), Codec::<(), _>::new()),
        false => (Sender::without_crc(), Writer::without_crc(Vec::new()), Codec::without_crc()),
    };
    let (mut slice, mut pieces, mut buffer) = (vec![0; frame.len()], Vec::new(), BytesMut::new());
    assert!(sender.encode(message, &mut slice[1..]).is_err());
    assert_eq!(sender.encode(message, &mut slice).unwrap(), frame.len());
    let gather = |piece: &[u8]| {
        pieces.extend_from_slice(piece);
        Ok::<_, Infallible>(())
    };
    sender.encode_to(message, gather).unwrap();
    writer.write(message).unwrap();
    codec.encode(message, &mut buffer).unwrap();
    assert_eq!([&slice[..], &pieces, writer.get_ref(), &buffer], [&frame[..]; 4]);
    frame
}

fn build(steps: Vec<Step>, has_crc: bool) -> Vec<u8> {
    let mut wire = Vec::new();
    for step in steps {
        let len = wire.len();
        match step {
            Step::Send(mut message, more) => {
                message.1.bytes.resize(message.1.bytes.len() + usize::from(more) % 700, 7);
                wire.extend(send(&message, has_crc));
            }
            Step::Garbage(bytes) => wire.extend(bytes),
            Step::Drop(at) if len > 0 => drop(wire.remove(usize::from(at) % len)),
            Step::Flip { at, bits } if len > 0 => wire[usize::from(at) % len] ^= bits,
            Step::Drop(_) | Step::Flip { .. } => {}
        }
    }
    wire
}

fn check(has_crc: bool, sizes: [u8; 2], steps: Vec<Step>) {
    let wire = build(steps, has_crc);
    let mut pieces: Vec<_> = wire.split(|&byte| byte == 0).collect();
    let is_cut = pieces.pop().is_some_and(|rest| !rest.is_empty());
    pieces.retain(|piece| !piece.is_empty());
    let decode = |piece| packline::decode::<Message>(&plain_payload(piece, has_crc)?).ok();
    let mut expected: Vec<_> = pieces.into_iter().map(decode).collect();

    let receiver = if has_crc { Receiver::<{ LIMIT + 4 }>::new() } else { Receiver::without_crc() };
    let codec = if has_crc { Codec::<Message>::new() } else { Codec::without_crc() };
    let (mut receiver, mut codec) = (receiver.with_config(CONFIG), codec.with_config(CONFIG));
    let (mut received, mut decoded, mut buffer) = (Vec::new(), Vec::new(), BytesMut::new());
    for mut chunk in wire.chunks(usize::from(sizes[0]) + 1) {
        buffer.extend_from_slice(chunk);
        decoded.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()).map(Result::ok));
        received.extend(std::iter::from_fn(|| receiver.feed(&mut chunk)).map(Result::ok));
    }
    assert_eq!(received, expected);

    expected.extend(is_cut.then_some(None));
    decoded.extend(std::iter::from_fn(|| codec.decode_eof(&mut buffer).unwrap()).map(Result::ok));
    assert_eq!(decoded, expected);
    let open = if has_crc { Reader::new } else { Reader::without_crc };
    let mut reader = open(Pieces::new(&wire, sizes)).with_config(CONFIG);
    assert!(std::iter::from_fn(|| reader.read().transpose()).map(Result::ok).eq(expected));
}

libfuzzer_sys::fuzz_target!(|case: (bool, [u8; 2], Vec<Step<'_>>)| check(case.0, case.1, case.2));
