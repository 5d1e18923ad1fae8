//! Slices, `Bytes`, a `Buf` in pieces and a stream give the same value, and stop at the same byte.

#![no_main]

use packline::buf::{self, bytes::Buf, bytes::Bytes};
use packline_fuzz::pieces::Pieces;
use packline_fuzz::value::{self, Value};
use packline_fuzz::{LIMITS, exact};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((input, &[first, second, mode])) = input.split_last_chunk() else { return };
    let (input, config) = (exact(input), LIMITS.with_canonical(mode % 2 == 1));
    let sliced = value::decode_prefix(&config, &input).ok().map(|(it, rest)| (it, rest.len()));

    let mut pieces = Pieces::new(&input, [first, second]);
    let buffered = buf::decode_with::<Value>(&mut pieces, &config).ok();
    assert_eq!(sliced, buffered.map(|it| (it, pieces.remaining())), "Buf");

    let mut pieces = Pieces::new(&input, [second, first]);
    let streamed = config.decode_from::<Value>(&mut pieces).ok();
    assert_eq!(sliced, streamed.map(|it| (it, pieces.remaining())), "stream");

    let (value, left) = sliced.unzip();
    let shared = Bytes::from(exact(&input[..input.len() - left.unwrap_or(0)]));
    assert_eq!(value, buf::decode_bytes_with(&shared, &config).ok(), "Bytes");
});
