//! The native serde dialect equals a plain encoder, and agrees with the derive in both directions.

#![no_main]

use packline::serde::{from_slice_prefix_with, to_vec_with};
use packline::{ErrorKind, Result};
use packline_fuzz::LIMITS;
use packline_fuzz::dialects::{Dialect, Document, check};

fn encode(document: &Document) -> Result<Vec<u8>> {
    let bytes = to_vec_with(document, &LIMITS)?;
    assert_eq!(bytes, packline::encode(document).unwrap());
    Ok(bytes)
}

fn decode(input: &[u8]) -> Result<Document> {
    let bridged = from_slice_prefix_with::<Document>(input, &LIMITS);
    // serde shows other levels of nesting than the derive sees.
    if !bridged.as_ref().is_err_and(|error| error.kind() == ErrorKind::LimitExceeded) {
        assert_eq!(bridged.as_ref().ok(), packline::decode_prefix(input).as_ref().ok());
    }
    bridged.map(|(document, _)| document)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, Dialect::Native, encode, decode));
