//! A value and then the CRC of its bytes, little-endian. The caller's digest says which CRC.

use super::{Result, copy_to, take_from_bytes, to_allocvec};
use alloc::vec::Vec;
use crc::Digest;
use packline_codec::fault;
use serde::{Deserialize, Serialize};

fn crc_of(payload: &[u8], mut digest: Digest<'_, u32>) -> [u8; 4] {
    digest.update(payload);
    digest.finalize().to_le_bytes()
}

/// Encodes `value` and its CRC into a new vector. Needs the `crc` feature.
pub fn to_allocvec_crc32<T: Serialize + ?Sized>(
    value: &T,
    digest: Digest<'_, u32>,
) -> Result<Vec<u8>> {
    let mut bytes = to_allocvec(value)?;
    bytes.extend(crc_of(&bytes, digest));
    Ok(bytes)
}

/// Encodes `value` and its CRC at the start of `buffer`, and gives that part. Needs the `crc` feature.
pub fn to_slice_crc32<'a, T: Serialize + ?Sized>(
    value: &T,
    buffer: &'a mut [u8],
    digest: Digest<'_, u32>,
) -> Result<&'a mut [u8]> {
    copy_to(&to_allocvec_crc32(value, digest)?, buffer)
}

/// Decodes the value at the start of `input`, and checks the CRC after it. Needs the `crc` feature.
pub fn from_bytes_crc32<'de, T: Deserialize<'de>>(
    input: &'de [u8],
    digest: Digest<'_, u32>,
) -> Result<T> {
    take_from_bytes_crc32(input, digest).map(|(value, _)| value)
}

/// As [`from_bytes_crc32`], and gives the bytes after the CRC too.
pub fn take_from_bytes_crc32<'de, T: Deserialize<'de>>(
    input: &'de [u8],
    digest: Digest<'_, u32>,
) -> Result<(T, &'de [u8])> {
    // Only decoding finds the end of the value, so the check comes second.
    let (value, rest) = take_from_bytes(input)?;
    let payload = &input[..input.len() - rest.len()];
    let (stored, rest) = rest
        .split_first_chunk()
        .ok_or_else(|| fault!(Truncated, "the input ends inside the checksum").at(payload.len()))?;
    if *stored != crc_of(payload, digest) {
        return Err(fault!(Checksum, "the value does not match its checksum").at(0));
    }
    Ok((value, rest))
}
