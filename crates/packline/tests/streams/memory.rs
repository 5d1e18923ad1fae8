//! What stalled peers, large fields and long streams cost, under the counting allocator.

use std::collections::HashMap;
use std::io::{self, BufReader, IoSlice, Read};

use futures_util::{FutureExt, SinkExt, StreamExt};
use packline::buf::bytes::{Buf, Bytes, BytesMut};
use packline::buf::{self, Codec};
use packline::frame::{FrameReader, FrameWriter, Scanner, recover};
use packline::{Deserialize, DeserializeOwned, ErrorKind, IoDecoder, IoEncoder, Serialize};
use tokio::io::AsyncWriteExt;
use tokio_util::codec::{Decoder, Framed, FramedRead, FramedWrite};

use crate::common::varint;
use crate::counting::measure;
use crate::mocks::{Hiccup, Repeating};
use crate::{checked_frame, checked_header, kind_of, pattern, plain_frame};

const STALL: isize = 64 << 10;
const MEBIBYTE: usize = 1 << 20;

/// The start of the longest frame allowed, plain and checked.
fn announcements() -> impl Iterator<Item = (bool, Vec<u8>)> {
    let headers = [(false, varint(16 << 20)), (true, checked_header(16 << 20))];
    headers.into_iter().flat_map(|(checked, header)| {
        [0, 1, 8192, 20_000].map(|sent| (checked, [header.clone(), vec![0; sent]].concat()))
    })
}

fn stalling(bytes: &[u8]) -> impl Read {
    Read::chain(bytes, Hiccup(Some(io::ErrorKind::TimedOut)))
}

#[test]
fn a_stalled_peer_costs_a_reader_at_most_64_kib() {
    for (checked, bytes) in announcements() {
        let open = if checked { FrameReader::checked } else { FrameReader::new };
        let (kind, usage) = measure(|| kind_of(open(stalling(&bytes)).read_payload()));
        assert_eq!(kind, ErrorKind::Io);
        assert!(usage.peak <= STALL, "{usage:?} after {} bytes", bytes.len());
    }
}

#[tokio::test]
async fn a_stalled_peer_costs_a_codec_at_most_64_kib() {
    for (checked, bytes) in announcements() {
        let (mut peer, socket) = tokio::io::duplex(bytes.len());
        peer.write_all(&bytes).await.unwrap();
        let codec = if checked { Codec::<Bytes>::checked() } else { Codec::new() };
        let (received, usage) = measure(|| {
            let mut framed = Framed::new(socket, codec);
            assert!(framed.next().now_or_never().is_none());
            framed.read_buffer().len()
        });
        assert_eq!(received, bytes.len());
        assert!(usage.peak <= STALL, "{usage:?} after {received} bytes");
    }
}

#[test]
fn a_false_length_costs_an_unframed_stream_at_most_64_kib() {
    fn check<T: DeserializeOwned>() {
        let bytes = varint(4 << 20);
        let reader = BufReader::new(stalling(&bytes));
        let (kind, usage) = measure(|| kind_of(packline::decode_from::<T>(reader)));
        assert_eq!(kind, ErrorKind::Io);
        assert!(usage.peak <= STALL, "{usage:?} for {}", std::any::type_name::<T>());
    }
    check::<String>();
    check::<Bytes>();
    check::<Vec<u64>>();
    check::<Vec<f32>>();
    check::<Vec<Vec<String>>>();
    check::<HashMap<u32, String>>();
}

#[derive(Serialize, Deserialize, PartialEq)]
#[packline(version = 1)]
struct Upload {
    name: String,
    parts: Vec<Option<Box<Part>>>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[packline(version = 1)]
struct Part {
    body: Bytes,
    number: u32,
}

impl Upload {
    fn new() -> Self {
        let part = Part { body: pattern(MEBIBYTE).into(), number: 300 };
        Self { name: "photo".into(), parts: vec![None, Some(Box::new(part))] }
    }

    fn body(&self) -> &Bytes {
        &self.parts[1].as_ref().unwrap().body
    }
}

#[test]
fn a_large_field_is_decoded_without_a_copy() {
    let upload = Upload::new();
    let bytes = packline::encode(&upload).unwrap();
    let check = |input: std::ops::Range<*const u8>, decode: &mut dyn FnMut() -> Upload| {
        let (decoded, usage) = measure(decode);
        assert!(decoded == upload && input.contains(&decoded.body().as_ptr()));
        assert!(usage.peak < 1024, "{usage:?}");
    };
    let shared = Bytes::from(bytes.clone());
    check(shared.as_ptr_range(), &mut || buf::decode_bytes(&shared).unwrap());
    check(shared.as_ptr_range(), &mut || buf::decode(&mut shared.clone()).unwrap());
    let mut chain = shared.slice(..4).chain(shared.slice(4..));
    check(shared.as_ptr_range(), &mut || buf::decode(&mut chain).unwrap());
    let mut input = BytesMut::from(&bytes[..]);
    check(input.as_ptr_range(), &mut || buf::decode(&mut input).unwrap());
    let mut input = BytesMut::from(&plain_frame(&bytes)[..]);
    check(input.as_ptr_range(), &mut || {
        Codec::<Upload>::new().decode(&mut input).unwrap().unwrap()
    });
}

#[test]
fn a_large_field_is_encoded_without_a_copy() {
    let upload = Upload::new();
    let (chunks, usage) = measure(|| buf::encode_chunks(&upload).unwrap());
    assert!(usage.peak < 2048, "{usage:?}");
    let mut slices = [IoSlice::new(&[]); 4];
    assert_eq!(chunks.chunks_vectored(&mut slices), 3);
    assert_eq!(slices[1].as_ptr_range(), upload.body().as_ptr_range());
}

#[test]
fn a_long_value_is_written_through_a_small_buffer() {
    let parts: Vec<_> =
        (0..20_000).map(|number| Part { body: pattern(99).into(), number }).collect();
    let value = (parts, pattern(MEBIBYTE), vec![u64::MAX; 100_000], vec!["word"; 100_000]);
    let ((), usage) = measure(|| packline::encode_into(&value, io::sink()).unwrap());
    assert!(usage.peak <= 128 << 10, "{usage:?}");
}

#[test]
fn a_long_stream_needs_no_more_memory_than_a_short_one() {
    type Entry = (u64, String);
    let entry: Entry = (1 << 40, "text".repeat(75));
    let bytes = packline::encode(&entry).unwrap();
    let frame = checked_frame(&bytes);
    let (values, frames) = (bytes.repeat(500), frame.repeat(500));
    let peaks = |count: usize| {
        let log = || Repeating::new(&frames).take((count * frame.len()) as u64);
        let tasks: [&dyn Fn() -> usize; 4] = [
            &|| recover(log()).unwrap().frames as usize,
            &|| {
                let mut reader = FrameReader::checked(log());
                std::iter::from_fn(|| reader.read::<Entry>().unwrap()).count()
            },
            &|| {
                let mut decoder = IoDecoder::new(BufReader::new(Repeating::new(&values)));
                (0..count).filter_map(|_| decoder.read::<Entry>().unwrap()).count()
            },
            &|| {
                let mut writer = FrameWriter::checked(io::sink());
                (0..count).filter(|_| writer.write(&entry).is_ok()).count()
            },
        ];
        tasks.map(|task| {
            let (done, usage) = measure(task);
            assert_eq!((done, usage.live), (count, 0));
            assert!(usage.peak <= STALL, "{usage:?}");
            usage.peak
        })
    };
    // A string that spans two reads may be given a little spare room.
    for (short, long) in peaks(1000).into_iter().zip(peaks(30_000)) {
        assert!(long <= short + 1024, "{short} bytes grew to {long}");
    }
}

/// The memory that the result of `open` holds, once `step` has been called for each of `messages`.
fn held<T>(messages: &[Part], open: impl FnOnce() -> T, step: impl Fn(&mut T, &Part)) -> isize {
    let (_user, usage) = measure(|| {
        let mut user = open();
        messages.iter().for_each(|message| step(&mut user, message));
        user
    });
    usage.live
}

#[test]
fn the_memory_of_a_large_value_is_given_back() {
    let parts = [10 * MEBIBYTE, 9, 9].map(|len| Part { body: vec![7; len].into(), number: 1 });
    let payloads = parts.each_ref().map(|part| packline::encode(part).unwrap());
    let mut writer = FrameWriter::checked(Vec::new());
    payloads.iter().for_each(|payload| writer.write_payload(payload).unwrap());
    // More follows, so that no reader meets the end.
    (0..50_000).for_each(|_| writer.write_payload(&payloads[1]).unwrap());
    let (log, values) = (writer.into_inner(), payloads.concat());

    let sending = || FramedWrite::new(tokio::io::sink(), Codec::<(), Bytes>::checked());
    // A codec keeps what it has read and not yet decoded, so the backlog comes in a second read.
    let (first, backlog) = log.split_at(11 * MEBIBYTE - 1_000_000);
    let receiving = || {
        FramedRead::new(tokio::io::AsyncReadExt::chain(first, backlog), Codec::<Part>::checked())
    };
    let all = [
        held(&parts, sending, |it, part| {
            it.send(part.body.clone()).now_or_never().unwrap().unwrap()
        }),
        held(&parts, receiving, |it, part| {
            assert!(it.next().now_or_never().unwrap().unwrap().unwrap() == *part);
        }),
        held(&parts, || FrameWriter::new(io::sink()), |it, part| it.write(part).unwrap()),
        held(&parts, || IoEncoder::new(io::sink()), |it, part| it.write(part).unwrap()),
        held(
            &parts,
            || FrameReader::checked(&log[..]),
            |it, part| {
                assert!(it.read::<Part>().unwrap().unwrap() == *part);
            },
        ),
        held(
            &parts,
            || IoDecoder::new(&values[..]),
            |it, part| {
                assert!(it.read::<Part>().unwrap().unwrap() == *part);
            },
        ),
        held(&parts, || Scanner::new(&log[..]), |it, _| assert!(it.read().unwrap().is_some())),
    ];
    assert!(all.iter().all(|&bytes| bytes <= 160 << 10), "{all:?}");
}

#[test]
fn a_frame_is_encoded_in_its_place_in_a_vector() {
    let (body, mut output) = (pattern(MEBIBYTE), Vec::with_capacity(4 * MEBIBYTE));
    let ((), usage) = measure(|| {
        let mut writer = FrameWriter::checked(&mut output);
        writer.write(&body).unwrap();
        writer.write_payload(&body).unwrap();
    });
    assert!(usage.peak < 64, "{usage:?}");
    assert!(output == [checked_frame(&plain_frame(&body)), checked_frame(&body)].concat());
}
