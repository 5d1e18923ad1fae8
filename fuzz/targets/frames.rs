//! `FrameWriter`, `FrameReader`, `Codec`, `recover` and `Scanner` equal a plain writer and parser of
//! frames.

#![no_main]

use arbitrary::Arbitrary;
use packline::ErrorKind;
use packline::buf::{Codec, bytes::BytesMut};
use packline::frame::{FrameReader, FrameWriter, Scanned, Scanner, Tail, recover_with};
use packline_fuzz::pieces::Pieces;
use packline_fuzz::plain::{read_varint, write_varint};
use packline_fuzz::{LIMITS, exact};
use tokio_util::codec::{Decoder, Encoder};

/// A fuzzer cannot guess a CRC, so files are built from good frames and then damaged.
#[derive(Arbitrary, Debug)]
enum Step<'a> {
    Frame(&'a [u8]),
    /// Makes the last bytes of the file the payload of a frame.
    Embed(u8),
    Header(u16),
    Garbage(&'a [u8]),
    Cut(u8),
    Flip {
        at: u16,
        bits: u8,
    },
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// The header, and the bytes that follow it.
fn plain_frame(len: usize, payload: &[u8], checked: bool) -> [Vec<u8>; 2] {
    let mut length = Vec::new();
    write_varint(len as u128, &mut length);
    if !checked {
        return [length, payload.to_vec()];
    }
    let last_crc = crc(&[&length, payload].concat());
    [[&length[..], &crc(&length)].concat(), [payload, &last_crc].concat()]
}

fn build(steps: &[Step], checked: bool) -> Vec<u8> {
    let mut file = Vec::new();
    for step in steps {
        let len = file.len();
        match *step {
            Step::Frame(payload) => {
                let new = if checked { FrameWriter::checked } else { FrameWriter::new };
                new(&mut file).write_payload(payload).unwrap();
                assert_eq!(file[len..], plain_frame(payload.len(), payload, checked).concat());
            }
            Step::Embed(count) => {
                let payload = file.split_off(len.saturating_sub(count.into()));
                file.extend(plain_frame(payload.len(), &payload, checked).concat());
            }
            Step::Header(claim) => file.extend(&plain_frame(claim.into(), &[], checked)[0]),
            Step::Garbage(bytes) => file.extend(bytes),
            Step::Cut(lost) => file.truncate(len.saturating_sub(lost.into())),
            Step::Flip { at, bits } if len > 0 => file[usize::from(at) % len] ^= bits,
            Step::Flip { .. } => {}
        }
    }
    file
}

/// Takes a header, and gives the payload's length and the bytes that held it.
fn take_header<'a>(input: &mut &'a [u8], checked: bool) -> Option<(u128, &'a [u8])> {
    let start = *input;
    let len = read_varint(input, 64)?;
    let length = &start[..start.len() - input.len()];
    (!checked || input.split_off(..4)? == crc(length)).then_some((len, length))
}

/// The payload of the first frame, and what follows the frame.
fn split_frame(mut input: &[u8], checked: bool) -> Option<(&[u8], &[u8])> {
    let (len, length) = take_header(&mut input, checked).filter(|&(len, _)| is_allowed(len))?;
    let payload = input.split_off(..len as usize)?;
    (!checked || input.split_off(..4)? == crc(&[length, payload].concat()))
        .then_some((payload, input))
}

fn is_allowed(len: u128) -> bool {
    len <= LIMITS.max_frame_len() as u128
}

fn check_reader(pieces: Pieces, checked: bool, payloads: &[&[u8]], is_clean: bool) {
    let new = if checked { FrameReader::checked } else { FrameReader::new };
    let mut reader = new(pieces).with_config(LIMITS);
    for &payload in payloads {
        assert_eq!(reader.read_payload().unwrap(), Some(payload));
    }
    assert_eq!(reader.read_payload().ok(), is_clean.then_some(None));
}

fn check_codec(file: &[u8], size: u8, checked: bool, payloads: &[&[u8]], is_clean: bool) {
    let codec = if checked { Codec::<String>::checked() } else { Codec::new() };
    let mut codec = codec.with_config(LIMITS).tolerant();
    let (mut buffer, mut seen) = (BytesMut::new(), Vec::new());
    for piece in file.chunks(usize::from(size) + 1) {
        buffer.extend_from_slice(piece);
        while let Ok(Some(item)) = codec.decode(&mut buffer) {
            seen.push(item.ok());
        }
    }
    let expected: Vec<_> = payloads.iter().map(|it| packline::decode(&exact(it)).ok()).collect();
    assert_eq!(seen, expected);
    assert_eq!(codec.decode_eof(&mut buffer).ok().map(|it| it.is_none()), is_clean.then_some(true));
}

/// Sends each payload as a byte string, into a buffer that starts with `room`.
fn check_sending(room: usize, checked: bool, payloads: &[&[u8]]) {
    let mut codec = if checked { Codec::<(), &[u8]>::checked() } else { Codec::new() };
    let (mut buffer, mut expected) = (BytesMut::with_capacity(room), Vec::new());
    for &bytes in payloads {
        codec.encode(bytes, &mut buffer).unwrap();
        let payload = plain_frame(bytes.len(), bytes, false).concat();
        expected.extend(plain_frame(payload.len(), &payload, checked).concat());
    }
    assert_eq!(buffer, expected);
}

fn check_recover(file: &[u8], pieces: Pieces, frames: usize, valid_len: usize) {
    let claim_at = |at: usize| take_header(&mut &file[at..], true).map(|(len, _)| len);
    let found = recover_with(pieces, &LIMITS).map_err(|error| error.kind());
    let found = found.map(|it| (it.frames as usize, it.valid_len as usize, it.tail));
    if claim_at(valid_len).is_some_and(|len| !is_allowed(len)) {
        return assert_eq!(found, Err(ErrorKind::LimitExceeded));
    }
    // A header may also begin inside the last intact frame's CRC.
    let mut offsets = (valid_len.saturating_sub(4)..file.len()).filter(|&at| at != valid_len);
    let tail = match offsets.find(|&at| claim_at(at).is_some()) {
        _ if valid_len == file.len() => Tail::Clean,
        Some(at) => Tail::Corrupt { next_header: at as u64 },
        None => Tail::Torn,
    };
    assert_eq!(found, Ok((frames, valid_len, tail)));
}

/// The frames and ranges cover the file in order. No range starts or ends with an intact frame.
fn check_scanner(file: &[u8], pieces: Pieces) {
    let (mut scanner, mut end) = (Scanner::new(pieces).with_config(LIMITS), 0);
    let frame_at =
        |at: usize| split_frame(&file[at..], true).map(|(it, rest)| (it, file.len() - rest.len()));
    while let Some(scanned) = scanner.read().unwrap() {
        match scanned {
            Scanned::Frame(frame) => {
                assert_eq!(frame.range.start as usize, end);
                assert_eq!(frame_at(end), Some((frame.payload, frame.range.end as usize)));
                end = frame.range.end as usize;
            }
            Scanned::Damage(damage) => {
                let range = damage.range.start as usize..damage.range.end as usize;
                assert!(!range.is_empty() && frame_at(end).is_none());
                if range.start < end {
                    // The next frame starts in the CRC of the last.
                    assert!(range.end == end && range.len() <= 4);
                    end = range.start;
                    continue;
                }
                assert_eq!(range.start, end);
                end = range.end;
                assert!(range.filter_map(frame_at).all(|(_, frame_end)| frame_end != end));
            }
        }
    }
    assert_eq!(end, file.len());
}

fn check(checked: bool, sizes: [u8; 2], steps: &[Step]) {
    let file = build(steps, checked);
    let (mut payloads, mut rest) = (Vec::new(), &file[..]);
    while let Some((payload, after)) = split_frame(rest, checked) {
        payloads.push(payload);
        rest = after;
    }
    check_reader(Pieces::new(&file, sizes), checked, &payloads, rest.is_empty());
    check_codec(&file, sizes[0], checked, &payloads, rest.is_empty());
    check_sending(2 * usize::from(sizes[1]), checked, &payloads);
    if checked {
        check_recover(&file, Pieces::new(&file, sizes), payloads.len(), file.len() - rest.len());
        check_scanner(&file, Pieces::new(&file, sizes));
    }
}

libfuzzer_sys::fuzz_target!(|case: (bool, [u8; 2], Vec<Step<'_>>)| check(case.0, case.1, &case.2));
