//! Every kind of source and sink, behind one call each.

use std::io::{BufReader, Read};

use packline::buf::bytes::{Buf, BufMut, Bytes, BytesMut};
use packline::buf::{self, Codec};
use packline::frame::{FrameReader, FrameWriter};
use packline::{Config, DeserializeOwned, IoDecoder, IoEncoder, Result, Serialize};
use tokio_util::codec::{Decoder, Encoder};

use crate::mocks::{Narrow, Pieces, Trickle};
use crate::{checked_frame, plain_frame};

/// Below and above the widths of the wide loads, and everything at once.
const STEPS: [usize; 5] = [1, 3, 17, 100, usize::MAX];

/// Reads one value from the start of `bytes` in every way that has no frames. Gives the route's
/// name, the outcome, and the number of bytes left.
pub fn read_unframed<T: DeserializeOwned>(
    config: &Config,
    bytes: &[u8],
) -> Vec<(String, Result<T>, usize)> {
    let shared = Bytes::copy_from_slice(bytes);
    let mut reads = Vec::new();
    for step in STEPS {
        let mut reader = Trickle::new(bytes, step);
        let outcome = config.decode_from(&mut reader);
        assert!(outcome.is_err() || !reader.met_the_end, "waited for input after the value");
        reads.push((format!("BufRead by {step}"), outcome, reader.rest.len()));

        let honest: fn(usize) -> usize = |len| len;
        for (name, claim) in [("honest", honest), ("boastful", |_| usize::MAX)] {
            let mut pieces = Pieces { rest: shared.clone(), step, claim };
            let outcome = buf::decode_with(&mut pieces, config);
            reads.push((format!("{name} Buf by {step}"), outcome, pieces.rest.len()));
        }
    }
    if !bytes.is_empty() {
        let mut decoder = IoDecoder::new(BufReader::new(bytes)).with_config(*config);
        let outcome = decoder.read().map(Option::unwrap);
        let left = decoder.into_inner().read_to_end(&mut Vec::new()).unwrap();
        reads.push(("IoDecoder".into(), outcome, left));
    }
    let middle = bytes.len() / 2;
    let buffers: [(_, Box<dyn Buf>); 5] = [
        ("&[u8]", Box::new(bytes)),
        ("Bytes", Box::new(shared.clone())),
        ("BytesMut", Box::new(BytesMut::from(bytes))),
        ("Chain", Box::new(shared.slice(..middle).chain(shared.slice(middle..)))),
        ("modest Buf", Box::new(Pieces { rest: shared, step: 9, claim: |len| len.min(2) })),
    ];
    for (name, mut buffer) in buffers {
        let outcome = buf::decode_with(&mut *buffer, config);
        let left = buffer.reader().read_to_end(&mut Vec::new()).unwrap();
        reads.push((name.into(), outcome, left));
    }
    reads
}

/// Reads a value that fills `payload` in every way that has frames.
pub fn read_framed<T: DeserializeOwned>(
    config: &Config,
    payload: &[u8],
) -> Vec<(String, Result<T>)> {
    let mut reads = Vec::new();
    for (checked, frame) in [(false, plain_frame(payload)), (true, checked_frame(payload))] {
        for step in [1, 100, usize::MAX] {
            let input = Trickle::new(&frame, step);
            let reader =
                if checked { FrameReader::checked(input) } else { FrameReader::new(input) };
            let mut reader = reader.with_config(*config);
            let outcome = reader.read().map(Option::unwrap);
            assert!(!reader.get_ref().met_the_end, "waited for input after the frame");
            reads.push((format!("FrameReader by {step}, checked: {checked}"), outcome));

            let codec = if checked { Codec::<T, ()>::checked() } else { Codec::new() };
            let (mut codec, mut input) = (codec.with_config(*config), BytesMut::new());
            let outcome = frame.chunks(step).find_map(|piece| {
                input.extend_from_slice(piece);
                codec.decode(&mut input).transpose()
            });
            reads.push((format!("Codec by {step}, checked: {checked}"), outcome.unwrap()));
        }
    }
    reads
}

/// Reads a value that fills `bytes` in every way.
pub fn read<T: DeserializeOwned>(config: &Config, bytes: &[u8]) -> Vec<(String, Result<T>)> {
    let mut reads = read_framed(config, bytes);
    for (name, outcome, left) in read_unframed(config, bytes) {
        assert!(outcome.is_err() || left == 0, "{name} left {left} bytes");
        reads.push((name, outcome));
    }
    let shared = Bytes::copy_from_slice(bytes);
    reads.push(("decode_bytes".into(), buf::decode_bytes_with(&shared, config)));
    reads
}

/// What a sink made of a value.
pub struct Written {
    pub route: String,
    pub outcome: Result<()>,
    pub bytes: Vec<u8>,
    /// Gives the bytes that are due for a payload.
    pub enclose: fn(&[u8]) -> Vec<u8>,
}

/// Writes `value` in every way. A bounded buffer has `room` bytes.
pub fn write<T: Serialize>(config: &Config, value: &T, room: usize) -> Vec<Written> {
    let mut writes = write_framed(config, value);
    let mut note = |route: &str, outcome, bytes| {
        writes.push(Written { route: route.into(), outcome, bytes, enclose: <[u8]>::to_vec });
    };
    for step in [1, 100, usize::MAX] {
        let mut writer = Narrow::new(step);
        note(&format!("Write by {step}"), config.encode_into(value, &mut writer), writer.written);
    }
    let mut encoder = IoEncoder::new(Vec::new()).with_config(*config);
    for route in ["a new IoEncoder", "a used IoEncoder"] {
        note(route, encoder.write(value), std::mem::take(encoder.get_mut()));
    }
    for capacity in [0, 70, room / 2, room, room + 200] {
        let mut buffer = BytesMut::with_capacity(capacity + 2);
        buffer.put_slice(b"ab");
        let outcome = buf::encode_with(value, &mut buffer, config);
        assert_eq!(buffer[..2], *b"ab");
        note(&format!("BytesMut with room for {capacity}"), outcome, buffer[2..].to_vec());
    }
    let mut vec = Vec::new();
    note("Vec", buf::encode_with(value, &mut vec, config), vec);

    let mut memory = vec![0; room];
    let (front, back) = memory.split_at_mut(room / 2);
    let mut halves = front.chain_mut(back);
    let outcome = buf::encode_with(value, &mut halves, config);
    let len = room - halves.remaining_mut();
    memory.truncate(len);
    note("two slices", outcome, memory);

    let mut bytes = Vec::new();
    let outcome = buf::encode_chunks_with(value, config).map(|chunks| {
        let len = chunks.remaining();
        bytes.put(chunks);
        assert_eq!(bytes.len(), len);
    });
    note("encode_chunks", outcome, bytes);
    writes
}

/// A codec takes its item by value, and a plain reference would count as a level of depth.
struct Lent<'a, T>(&'a T);

impl<T: Serialize> Serialize for Lent<'_, T> {
    fn serialize<S: packline::Sink>(&self, encoder: &mut packline::Encoder<S>) -> Result<()> {
        encoder.write(self.0)
    }
}

/// Writes `value` in every way that has frames.
pub fn write_framed<T: Serialize>(config: &Config, value: &T) -> Vec<Written> {
    let mut writes = Vec::new();
    for checked in [false, true] {
        let enclose = if checked { checked_frame } else { plain_frame };
        let output = Narrow::new(7);
        let writer = if checked { FrameWriter::checked(output) } else { FrameWriter::new(output) };
        let mut writer = writer.with_config(*config);
        let (route, outcome) = (format!("FrameWriter, checked: {checked}"), writer.write(value));
        writes.push(Written { route, outcome, bytes: writer.into_inner().written, enclose });

        let codec = if checked { Codec::<(), Lent<T>>::checked() } else { Codec::new() };
        let mut output = BytesMut::from("ab");
        let outcome = codec.with_config(*config).encode(Lent(value), &mut output);
        assert_eq!(output[..2], *b"ab");
        let route = format!("Codec, checked: {checked}");
        writes.push(Written { route, outcome, bytes: output[2..].to_vec(), enclose });
    }
    writes
}
