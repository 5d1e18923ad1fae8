//! The `postcard` dialect equals a plain encoder, and its slice, stream and COBS decoders agree.

#![no_main]

use packline::serde::postcard;
use packline::serde::postcard::accumulator::{CobsAccumulator, FeedResult};
use packline::{ErrorKind, Result};
use packline_fuzz::dialects::{Dialect, Document, check};
use packline_fuzz::{LIMITS, pieces::Pieces};

fn encode(document: &Document) -> Result<Vec<u8>> {
    let bytes = postcard::to_allocvec_with(document, &LIMITS)?;
    let mut frame = postcard::to_allocvec_cobs(document).unwrap();
    assert_eq!(postcard::from_bytes_cobs::<Document>(&mut frame).unwrap(), *document);
    Ok(bytes)
}

fn decode(input: &[u8]) -> Result<Document> {
    let sliced = postcard::take_from_bytes_with::<Document>(input, &LIMITS).map(|(it, _)| it);
    // A reader has the default limits.
    if !sliced.as_ref().is_err_and(|error| error.kind() == ErrorKind::LimitExceeded) {
        let streamed = postcard::from_io::<Document, _>((Pieces::new(input, [2, 70]), &mut []));
        assert_eq!(sliced.as_ref().ok(), streamed.as_ref().ok().map(|(it, _)| it));
    }
    sliced
}

/// However the input is cut, an accumulator gives the values that its frames have one by one.
fn accumulate(input: &[u8]) {
    let (mut accumulator, mut found) = (CobsAccumulator::<4096>::new(), Vec::<Document>::new());
    let input = &input[..input.len().min(4096)];
    for mut piece in input.chunks(7) {
        while !piece.is_empty() {
            piece = match accumulator.feed(piece) {
                FeedResult::Consumed => break,
                FeedResult::OverFull(_) => unreachable!("the whole input fits"),
                FeedResult::DeserError(remaining) => remaining,
                FeedResult::Success { data, remaining } => {
                    found.push(data);
                    remaining
                }
            };
        }
    }
    let frames = input.split_inclusive(|&byte| byte == 0).filter(|frame| frame.ends_with(&[0]));
    let each = frames.filter_map(|frame| postcard::from_bytes_cobs(&mut frame.to_vec()).ok());
    assert_eq!(found, each.collect::<Vec<Document>>());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input, Dialect::Postcard, encode, decode);
    if let Ok((_, rest)) = postcard::take_from_bytes_cobs::<Document>(&mut input.to_vec()) {
        assert_eq!(rest, input.splitn(2, |&byte| byte == 0).nth(1).unwrap_or_default());
    }
    accumulate(input);
});
