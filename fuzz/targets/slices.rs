//! Every sink gets the same bytes, and a slice of any size gets all of them or an error.

#![no_main]

use packline::ErrorKind;
use packline::buf::{self, bytes::Buf};
use packline_fuzz::value;

/// The widest store, and then some.
const SPARE: usize = 70;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((value, _)) = value::leading(input) else { return };
    let bytes = value::encode(&value);
    assert_eq!(packline::encoded_len(&value).unwrap(), bytes.len());

    for size in 0..=bytes.len() + SPARE {
        let mut output = vec![0xa5; size].into_boxed_slice();
        match packline::encode_slice(&value, &mut output) {
            Ok(len) => assert_eq!(*output, [&*bytes, &vec![0xa5; size - len]].concat()),
            Err(error) => assert!(size < bytes.len() && error.kind() == ErrorKind::BufferTooSmall),
        }
    }

    let mut appended = Vec::with_capacity(1 + input.len() % (bytes.len() + SPARE));
    appended.push(0xa5);
    packline::encode_append(&value, &mut appended).unwrap();
    packline::encode_into(&value, &mut appended).unwrap();
    buf::encode(&value, &mut appended).unwrap();
    let mut chunks = buf::encode_chunks(&value).unwrap();
    appended.extend(chunks.copy_to_bytes(chunks.remaining()));
    assert_eq!(appended, [&[0xa5], &*bytes.repeat(4)].concat());
});
