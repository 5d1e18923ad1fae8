//! What is particular to `Buf` and `BufMut`.

use std::io::IoSlice;

use packline::ErrorKind;
use packline::buf::bytes::{Buf, BufMut, Bytes, BytesMut};
use packline::buf::{decode, decode_bytes, encode, encode_chunks};

use crate::mocks::Pieces;
use crate::{assert_error, kind_of, pattern};

#[test]
fn a_varint_may_span_chunks() {
    assert_eq!(decode::<u16>(&mut [0xac].chain(&[0x02][..])).unwrap(), 300);
}

#[test]
fn a_buf_that_lies_about_its_length_gives_an_error() {
    let claims: [fn(usize) -> usize; 3] = [|_| usize::MAX, |len| len + 1, |_| 0];
    for claim in claims {
        let liar = |step| Pieces { rest: Bytes::from_static(b"\x05abcd"), step, claim };
        for step in [0, 1, 99] {
            assert_error(decode::<String>(&mut liar(step)), ErrorKind::Truncated, 0);
            assert_error(decode::<Bytes>(&mut liar(step)), ErrorKind::Truncated, 0);
            assert_error(decode::<f64>(&mut liar(step)), ErrorKind::Truncated, 0);
        }
    }
}

#[test]
fn decode_bytes_lends_and_refuses_leftovers() {
    let input = Bytes::from_static(b"\x02hi\x01");
    let (text, _): (&str, u8) = decode_bytes(&input).unwrap();
    assert_eq!(text.as_ptr(), input[1..].as_ptr());
    assert_error(decode_bytes::<&str>(&input), ErrorKind::TrailingBytes, 3);
}

#[test]
fn a_bounded_buffer_gets_the_whole_value_or_nothing() {
    let value = (300u16, "hi", pattern(1500));
    let bytes = packline::encode(&value).unwrap();
    for room in [0, 1, 1024, bytes.len() - 1] {
        let mut memory = vec![0xaa; room];
        let mut slice = &mut memory[..];
        assert_eq!(kind_of(encode(&value, &mut slice)), ErrorKind::BufferTooSmall);
        assert_eq!(slice, vec![0xaa; room]);

        let mut limited = BytesMut::new().limit(room);
        assert_eq!(kind_of(encode(&value, &mut limited)), ErrorKind::BufferTooSmall);
        assert!(limited.into_inner().is_empty());
    }
    let mut memory = [0xaa; 200];
    encode(&(300u64, "hi"), &mut &mut memory[..]).unwrap();
    assert_eq!(memory[..], [&b"\xac\x02\x02hi"[..], &[0xaa; 195]].concat());
}

#[test]
fn chunks_can_be_taken_in_any_portions() {
    let value =
        (1u8, Bytes::from(pattern(1024)), Bytes::from(pattern(9)), Bytes::from(pattern(3000)));
    let (bytes, whole) = (packline::encode(&value).unwrap(), encode_chunks(&value).unwrap());
    for portion in [1, 3, 1024, 1027, 2000, bytes.len()] {
        let (mut advanced, mut copied) = (whole.clone(), whole.clone());
        for (index, expected) in bytes.chunks(portion).enumerate() {
            let mut slices = [IoSlice::new(&[]); 8];
            let count = advanced.chunks_vectored(&mut slices);
            let rest: Vec<_> = slices[..count].iter().map(|slice| &**slice).collect();
            assert!(rest.concat() == bytes[index * portion..]);
            advanced.advance(expected.len());
            assert_eq!(copied.copy_to_bytes(expected.len()), expected);
        }
        assert_eq!((advanced.remaining(), copied.chunk()), (0, &[][..]));
    }
    assert_eq!(whole.chunks_vectored(&mut [IoSlice::new(&[]); 2]), 2);
    assert_eq!(decode(&mut whole.clone()).ok(), Some(value));
}

#[test]
fn a_slice_chained_to_a_vector_keeps_what_follows_the_value() {
    let mut head = [0xaa; 32];
    encode(&300u64, &mut (&mut head[..]).chain_mut(Vec::new())).unwrap();
    assert_eq!(head[..], [&[0xac, 0x02][..], &[0xaa; 30]].concat());
}
