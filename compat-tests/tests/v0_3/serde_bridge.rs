//! postcard's dialect, and the wrappers of the native one.

use crate::unchanged;
use packline::serde::postcard::accumulator::{CobsAccumulator, FeedResult};
use packline::serde::{Checkable, SerdeRef, WriteOnly, postcard, to_vec};
use packline::{Config, Result};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Keyboard {
    #[serde(with = "postcard::fixint::le")]
    serial: u32,
    #[serde(with = "postcard::fixint::be")]
    vendor: u16,
    keys: BTreeMap<char, Option<i16>>,
}

fn keyboard() -> Keyboard {
    Keyboard { serial: 7, vendor: 80, keys: [('A', None), ('🦀', Some(-300))].into() }
}

#[test]
fn plain_postcard() -> postcard::Result<()> {
    let (value, config) = (keyboard(), Config::new());
    let bytes = unchanged("postcard.bin", &postcard::to_allocvec(&value)?);
    // A char is a string, which is all that sets the dialect apart.
    assert_eq!(bytes[7..9], [1, b'A']);
    for written in [
        postcard::to_stdvec(&value)?,
        postcard::to_allocvec_with(&value, &config)?,
        postcard::to_slice(&value, &mut [0; 64])?.to_vec(),
        postcard::to_extend(&value, Vec::new())?,
        postcard::to_io(&value, Vec::new())?,
    ] {
        assert_eq!(written, bytes);
    }
    assert_eq!(postcard::experimental::serialized_size(&value)?, bytes.len());
    for read in [
        postcard::from_bytes::<Keyboard>(&bytes)?,
        postcard::take_from_bytes(&bytes)?.0,
        postcard::take_from_bytes_with(&bytes, &config)?.0,
        postcard::from_io((&bytes[..], &mut []))?.0,
    ] {
        assert_eq!(read, value);
    }
    Ok(())
}

#[test]
fn postcard_in_cobs() -> std::result::Result<(), postcard::Error> {
    let value = keyboard();
    let frame = unchanged("postcard.cobs", &postcard::to_allocvec_cobs(&value)?);
    assert_eq!(postcard::to_stdvec_cobs(&value)?, frame);
    assert_eq!(postcard::to_slice_cobs(&value, &mut [0; 64])?, frame);
    assert_eq!(postcard::from_bytes_cobs::<Keyboard>(&mut frame.clone())?, value);
    assert_eq!(postcard::take_from_bytes_cobs::<Keyboard>(&mut frame.clone())?.0, value);

    let mut frames = CobsAccumulator::<64>::new();
    assert!(matches!(frames.feed_ref::<Keyboard>(&frame[..5]), FeedResult::Consumed));
    match frames.feed::<Keyboard>(&frame[5..]) {
        FeedResult::Success { data, remaining } => assert_eq!((data, remaining.len()), (value, 0)),
        FeedResult::Consumed | FeedResult::OverFull(_) | FeedResult::DeserError(_) => {
            panic!("no value")
        }
    }
    Ok(())
}

#[test]
fn postcard_with_a_crc() -> Result<()> {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISCSI);
    let value = keyboard();
    let bytes = unchanged("postcard.crc32", &postcard::to_allocvec_crc32(&value, CRC.digest())?);
    assert_eq!(postcard::to_stdvec_crc32(&value, CRC.digest())?, bytes);
    assert_eq!(postcard::to_slice_crc32(&value, &mut [0; 64], CRC.digest())?, bytes);
    assert_eq!(postcard::from_bytes_crc32::<Keyboard>(&bytes, CRC.digest())?, value);
    assert_eq!(postcard::take_from_bytes_crc32(&bytes, CRC.digest())?, (value, &[][..]));
    Ok(())
}

#[test]
fn references_and_types_that_are_only_written() -> Result<()> {
    #[derive(serde::Serialize)]
    struct Report(u16);

    fn save<'de, T: Checkable<'de>>(value: &T) -> Result<Vec<u8>> {
        to_vec(value)
    }

    assert_eq!(packline::encode(&SerdeRef(&keyboard()))?, save(&keyboard())?);
    assert_eq!(save(&WriteOnly(&Report(300)))?, [0xac, 0x02]);
    assert_eq!(packline::encode(&WriteOnly(&Report(300)))?, [0xac, 0x02]);
    Ok(())
}
