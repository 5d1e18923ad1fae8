//! `std::io` streams, frames and logs.

use crate::{Order, order, order_bytes, unchanged};
use packline::frame::{self, FrameReader, FrameWriter, Recovery, Tail};
use packline::{Config, ErrorKind, IoDecoder, IoEncoder, Result};
use std::{fs, fs::File, io::BufWriter};

const CONFIG: Config = Config::new();

/// The lengths of their frames take one, two and three bytes.
pub fn orders() -> [Order; 3] {
    [3, 200, 17_000].map(|len| Order { buyer: "b".repeat(len), ..order() })
}

pub fn framed(checked: bool) -> Vec<u8> {
    let new = if checked { FrameWriter::<Vec<u8>>::checked } else { FrameWriter::<Vec<u8>>::new };
    let mut writer = new(Vec::new()).with_config(CONFIG);
    let [first, second, third] = orders();
    let () = writer.write::<Order>(&first).unwrap();
    let () = writer.write_payload(&packline::encode(&second).unwrap()).unwrap();
    let () = writer.write(&third).unwrap();
    let () = writer.flush().unwrap();
    let len = Vec::len(writer.get_ref());
    assert_eq!(Vec::len(writer.get_mut()), len);
    writer.into_inner()
}

#[test]
fn without_frames() -> Result<()> {
    let mut output = Vec::new();
    let () = packline::encode_into::<Order>(&order(), &mut output)?;
    let () = CONFIG.encode_into::<Order>(&order(), &mut output)?;
    let mut encoder = IoEncoder::<Vec<u8>>::new(output).with_config(CONFIG);
    let () = encoder.write::<Order>(&order())?;
    let () = encoder.flush()?;
    encoder.get_mut().extend(order_bytes());
    assert_eq!(*encoder.get_ref(), order_bytes().repeat(4));
    let bytes: Vec<u8> = encoder.into_inner();

    let mut input = &bytes[..];
    assert_eq!(packline::decode_from::<Order>(&mut input)?, order());
    assert_eq!(CONFIG.decode_from::<Order>(&mut input)?, order());
    let mut decoder = IoDecoder::<&[u8]>::new(input).with_config(CONFIG);
    assert_eq!(decoder.read::<Order>()?, Some(order()));
    assert_eq!(decoder.position(), order_bytes().len() as u64);
    let mut value = Order::default();
    assert!(decoder.read_in_place::<Order>(&mut value)?);
    assert_eq!((value, decoder.read::<Order>()?), (order(), None));
    assert!(decoder.get_ref().is_empty() && decoder.get_mut().is_empty());
    assert!(decoder.into_inner().is_empty());
    Ok(())
}

#[test]
fn frames() -> Result<()> {
    for (name, checked) in [("plain.frames", false), ("checked.frames", true)] {
        let bytes = unchanged(name, &framed(checked));
        let new = if checked { FrameReader::<&[u8]>::checked } else { FrameReader::<&[u8]>::new };
        let mut reader = new(&bytes).with_config(CONFIG);
        let [first, second, third] = orders();
        assert_eq!(reader.read::<Order>()?, Some(first));
        let mut value = Order::default();
        assert!(reader.read_in_place::<Order>(&mut value)?);
        assert_eq!(value, second);
        assert_eq!(reader.read_payload()?, Some(&packline::encode(&third)?[..]));
        assert_eq!(reader.view::<Order>()?, third);
        assert_eq!(reader.read::<&str>()?, None);
        assert_eq!((reader.position(), reader.buffered()), (bytes.len() as u64, &[0u8; 0][..]));
        assert!(reader.get_ref().is_empty() && reader.get_mut().is_empty());
        assert!(reader.into_inner().is_empty());
    }
    Ok(())
}

#[test]
fn recovery() -> Result<()> {
    let mut bytes = framed(true);
    let Recovery { frames, valid_len, tail, .. } = frame::recover(&bytes[..])?;
    assert_eq!((frames, valid_len, tail), (3u64, bytes.len() as u64, Tail::Clean));
    let torn = frame::recover_with(&bytes[..100], &CONFIG)?;
    assert_eq!((torn.frames, torn.tail), (1, Tail::Torn));

    bytes[10] ^= 1;
    assert_eq!(frame::recover(&bytes[..])?.tail, Tail::Corrupt { next_header: torn.valid_len });
    let error = FrameReader::checked(&bytes[..]).read::<Order>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Checksum);
    Ok(())
}

#[test]
fn appending_to_a_torn_log() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let path = directory.path().join("orders.log");
    fs::write(&path, &framed(true)[..100])?;
    let [_, second, third] = orders();

    let mut log: FrameWriter<BufWriter<File>> = FrameWriter::append(&path)?;
    log.write(&second)?;
    let () = log.sync()?;
    drop(log);
    let mut log = FrameWriter::append_with(path.to_str().unwrap(), &CONFIG)?;
    log.write(&third)?;
    log.sync()?;
    drop(log);
    assert_eq!(fs::read(&path)?, framed(true));
    Ok(())
}
