//! What a program on postcard uses beside its plain functions.

use packline::serde::postcard::accumulator::{CobsAccumulator, FeedResult};
use packline::serde::{bincode2, postcard};

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Reading {
    #[serde(with = "postcard::fixint::le")]
    number: u32,
    #[serde(with = "postcard::fixint::be")]
    port: u16,
    unit: char,
    value: Option<f32>,
}

const READING: Reading = Reading { number: 7, port: 80, unit: '°', value: Some(21.5) };

/// What postcard 1.2 wrote for it with `to_slice_crc32` and CRC-32C.
const CHECKED: &[u8; 18] = b"\x07\0\0\0\0\x50\x02\xc2\xb0\x01\0\0\xac\x41\x39\x30\xda\x33";

#[test]
fn fixint_has_the_full_width_in_each_dialect() {
    assert_eq!(postcard::to_allocvec(&READING).unwrap(), CHECKED[..14]);
    assert_eq!(postcard::from_bytes::<Reading>(CHECKED).unwrap(), READING);
    assert_eq!(packline::serde::to_vec(&READING).unwrap()[..6], CHECKED[..6]);
    assert_eq!(bincode2::serialize(&READING).unwrap()[..6], CHECKED[..6]);

    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Wide(#[serde(with = "postcard::fixint::be")] i128);
    assert_eq!(postcard::to_allocvec(&Wide(-2)).unwrap(), (-2i128).to_be_bytes());
    assert_eq!(postcard::from_bytes::<Wide>(&(-2i128).to_be_bytes()).unwrap(), Wide(-2));
}

#[cfg(feature = "crc")]
#[test]
fn a_crc_follows_the_value() {
    use packline::ErrorKind;

    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISCSI);
    assert_eq!(postcard::to_stdvec_crc32(&READING, CRC.digest()).unwrap(), CHECKED);
    assert_eq!(postcard::to_slice_crc32(&READING, &mut [0; 18], CRC.digest()).unwrap(), CHECKED);
    let short = postcard::to_slice_crc32(&READING, &mut [0; 17], CRC.digest()).unwrap_err();
    assert_eq!(short.kind(), ErrorKind::BufferTooSmall);

    let two = CHECKED.repeat(2);
    let taken = postcard::take_from_bytes_crc32(&two, CRC.digest()).unwrap();
    assert_eq!(taken, (READING, &CHECKED[..]));

    let kind = |bytes: &[u8]| {
        postcard::from_bytes_crc32::<Reading>(bytes, CRC.digest()).unwrap_err().kind()
    };
    for index in 0..CHECKED.len() {
        assert_eq!(kind(&CHECKED[..index]), ErrorKind::Truncated);
        let mut damaged = *CHECKED;
        damaged[index] ^= 1;
        // A damaged length makes the value invalid before its end is known.
        assert!(kind(&damaged) == ErrorKind::Checksum || index == 6, "byte {index}");
    }
}

/// What an accumulator for four bytes makes of each frame.
fn accumulate(stream: &[u8], piece_len: usize) -> Vec<Result<String, &'static str>> {
    let (mut accumulator, mut found) = (CobsAccumulator::<4>::new(), Vec::new());
    for mut piece in stream.chunks(piece_len) {
        while !piece.is_empty() {
            let (result, remaining) = match accumulator.feed_ref::<&str>(piece) {
                FeedResult::Consumed => break,
                FeedResult::OverFull(remaining) => (Err("too long"), remaining),
                FeedResult::DeserError(remaining) => (Err("invalid"), remaining),
                FeedResult::Success { data, remaining } => (Ok(data.into()), remaining),
            };
            found.push(result);
            piece = remaining;
        }
    }
    found
}

#[test]
fn an_accumulator_gives_one_result_for_each_frame() {
    let frame = |text| postcard::to_allocvec_cobs(text).unwrap();
    let (cut, no_text) = (vec![9, 1, 0], vec![3, 1, 0xff, 0]);
    // The end of the long frame is a frame of "z" by itself.
    let long = frame("abc\u{3}\u{1}z");
    let stream = [vec![0], frame("a\0c"), long, cut, no_text, frame("")].concat();
    let expected =
        [Ok("a\0c".into()), Err("too long"), Err("invalid"), Err("invalid"), Ok("".into())];
    for piece_len in 1..=stream.len() {
        assert_eq!(accumulate(&stream, piece_len), expected, "pieces of {piece_len}");
    }
}
