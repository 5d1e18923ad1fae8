//! Streams, frames, `Buf` adapters and the tokio codec, through the facade.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod buffers;
mod codec;
mod damage;
mod everywhere;
mod files;
mod frames;
mod memory;
mod mocks;
mod routes;
mod scan;
mod serial;
mod serial_ends;
mod slices;
mod unframed;

use packline::{Error, ErrorKind};

#[track_caller]
fn assert_error<T>(result: packline::Result<T>, kind: ErrorKind, offset: usize) -> Error {
    let error = common::failure(result);
    assert_eq!((error.kind(), error.offset()), (kind, Some(offset)), "{error}");
    error
}

#[track_caller]
fn kind_of<T>(result: packline::Result<T>) -> ErrorKind {
    common::failure(result).kind()
}

/// Bytes in which a shifted or repeated piece shows.
fn pattern(len: usize) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8).collect()
}

/// Frames written the plain way, so that expected bytes do not come from the library.
fn plain_frame(payload: &[u8]) -> Vec<u8> {
    [&common::varint(payload.len() as u128), payload].concat()
}

fn checked_frame(payload: &[u8]) -> Vec<u8> {
    let header = checked_header(payload.len() as u64);
    [&header, payload, &crc(&plain_frame(payload))].concat()
}

fn checked_header(len: u64) -> Vec<u8> {
    let len = common::varint(len.into());
    [&len[..], &crc(&len)].concat()
}

/// A serial frame of `data`, which holds the CRC if there is one.
fn cobs_frame(data: &[u8]) -> Vec<u8> {
    let mut frame = Vec::new();
    for run in data.split(|&byte| byte == 0) {
        for start in (0..=run.len()).step_by(254) {
            let block = &run[start..run.len().min(start + 254)];
            frame.extend([&[block.len() as u8 + 1], block].concat());
        }
    }
    [frame, vec![0]].concat()
}

fn serial_frame(payload: &[u8]) -> Vec<u8> {
    let len = (payload.len() as u32).to_le_bytes();
    let covered = if payload.starts_with(b"\xff\xff\xff\xff\0") { &len[..] } else { &[] };
    cobs_frame(&[payload, &crc(&[payload, covered].concat())].concat())
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut state = u32::MAX;
    for &byte in bytes {
        state ^= u32::from(byte);
        for _ in 0..8 {
            state = (state >> 1) ^ (0xedb8_8320 * (state & 1));
        }
    }
    (!state).to_le_bytes()
}
