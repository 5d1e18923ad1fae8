//! The format and the functions of postcard 1.
//!
//! ```
//! use packline::serde::postcard;
//!
//! let bytes = postcard::to_allocvec(&('A', 300u16, "hi"))?;
//! assert_eq!(bytes, [1, b'A', 0xac, 0x02, 2, b'h', b'i']);
//! assert_eq!(postcard::from_bytes::<(char, u16, &str)>(&bytes)?, ('A', 300, "hi"));
//! # Ok::<(), postcard::Error>(())
//! ```

pub mod accumulator;
#[cfg(feature = "crc")]
mod checked;
pub mod fixint;

use crate::bridge::{In, read_prefix};
use crate::dialect::Dialect;
use alloc::vec::Vec;
#[cfg(feature = "crc")]
pub use checked::{
    from_bytes_crc32, take_from_bytes_crc32, to_allocvec_crc32,
    to_allocvec_crc32 as to_stdvec_crc32, to_slice_crc32,
};
use core::marker::PhantomData;
use packline_codec::{Config, Decoder, Encoder, Sink, Source, fault};
#[doc(no_inline)]
pub use packline_codec::{Error, ErrorKind, Result};
use packline_wire::cobs;
use serde::{Deserialize, Serialize};

/// packline's own format, but for a `char`, which is a string.
#[derive(Clone, Copy, Default)]
struct Postcard;

impl Dialect for Postcard {
    const IS_LAX: bool = true;

    #[inline]
    fn write_char<S: Sink>(value: char, encoder: &mut Encoder<S>) -> Result<()> {
        Self::write_bytes(value.encode_utf8(&mut [0; 4]).as_bytes(), encoder)
    }

    #[inline]
    fn read_char<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<char> {
        let (start, mut buffer) = (decoder.position(), [0u8; 4]);
        let invalid = || fault!(Invalid, "the string for a char is not one character").at(start);
        let bytes = buffer.get_mut(..Self::read_len(decoder)?).ok_or_else(invalid)?;
        for byte in &mut *bytes {
            *byte = decoder.read_piece(1, start)?[0];
        }
        core::str::from_utf8(bytes).ok().and_then(|text| text.parse().ok()).ok_or_else(invalid)
    }
}

/// Encodes `value` into a new vector.
#[inline]
pub fn to_allocvec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_allocvec_with(value, &Config::new())
}

pub use {to_allocvec as to_stdvec, to_allocvec_cobs as to_stdvec_cobs};

/// [`to_allocvec`] with these limits.
#[inline]
pub fn to_allocvec_with<T: Serialize + ?Sized>(value: &T, config: &Config) -> Result<Vec<u8>> {
    config.encode(&In::<Postcard, _>::new(value))
}

/// Encodes `value` at the start of `buffer`, and gives that part.
#[inline]
pub fn to_slice<'a, T: Serialize + ?Sized>(
    value: &T,
    buffer: &'a mut [u8],
) -> Result<&'a mut [u8]> {
    let len = packline_codec::encode_slice(&In::<Postcard, _>::new(value), buffer)?;
    Ok(&mut buffer[..len])
}

/// Adds the encoding of `value` to `output`, and gives that back.
pub fn to_extend<T: Serialize + ?Sized, W: Extend<u8>>(value: &T, mut output: W) -> Result<W> {
    output.extend(to_allocvec(value)?);
    Ok(output)
}

/// Encodes `value` to `writer`, flushes that, and gives it back.
#[cfg(feature = "std")]
pub fn to_io<T: Serialize + ?Sized, W: std::io::Write>(value: &T, mut writer: W) -> Result<W> {
    Config::new().encode_into(&In::<Postcard, _>::new(value), &mut writer)?;
    writer.flush()?;
    Ok(writer)
}

/// Decodes the value at the start of `input`, and ignores any bytes after it.
#[inline]
pub fn from_bytes<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    read_prefix::<Postcard, _>(PhantomData, input, &Config::new(), &mut 0)
}

/// As [`from_bytes`], and gives the bytes after the value too.
#[inline]
pub fn take_from_bytes<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<(T, &'de [u8])> {
    take_from_bytes_with(input, &Config::new())
}

/// [`take_from_bytes`] with these limits.
#[inline]
pub fn take_from_bytes_with<'de, T: Deserialize<'de>>(
    input: &'de [u8],
    config: &Config,
) -> Result<(T, &'de [u8])> {
    let mut len = 0;
    read_prefix::<Postcard, _>(PhantomData, input, config, &mut len)
        .map(|value| (value, &input[len..]))
}

/// Decodes one value from a reader, and reads nothing after it. The value owns its data, so the buffer
/// is not used, and may be empty.
#[cfg(feature = "std")]
pub fn from_io<T: serde::de::DeserializeOwned, R: std::io::Read>(
    (mut reader, buffer): (R, &mut [u8]),
) -> Result<(T, (R, &mut [u8]))> {
    crate::stream::read::<Postcard, _>(PhantomData, &mut reader, u64::MAX, &Config::new())
        .map(|value| (value, (reader, buffer)))
}

/// Encodes `value` into a new vector, as a COBS frame that ends with a zero.
///
/// ```
/// use packline::serde::postcard;
///
/// let mut frame = postcard::to_allocvec_cobs(&(7u8, 0u8, 'A'))?;
/// assert_eq!(frame, [2, 7, 3, 1, b'A', 0]);
/// assert_eq!(postcard::from_bytes_cobs::<(u8, u8, char)>(&mut frame)?, (7, 0, 'A'));
/// # Ok::<(), postcard::Error>(())
/// ```
pub fn to_allocvec_cobs<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    // The first byte keeps the place of the first code.
    let mut frame = alloc::vec![0];
    packline_codec::encode_append(&In::<Postcard, _>::new(value), &mut frame)?;
    let len = frame.len() - 1;
    frame.resize(cobs::max_frame_len(len), 0);
    let len = cobs::encode_in_place(&mut frame, len).ok_or_else(Error::too_long)?;
    frame.truncate(len);
    Ok(frame)
}

/// As [`to_slice`], for a COBS frame.
pub fn to_slice_cobs<'a, T: Serialize + ?Sized>(
    value: &T,
    buffer: &'a mut [u8],
) -> Result<&'a mut [u8]> {
    copy_to(&to_allocvec_cobs(value)?, buffer)
}

/// Puts `frame` at the start of `buffer`, and gives that part.
fn copy_to<'a>(frame: &[u8], buffer: &'a mut [u8]) -> Result<&'a mut [u8]> {
    let available = buffer.len();
    let used = buffer.get_mut(..frame.len());
    let used = used.ok_or_else(|| Error::buffer_too_small(frame.len(), available))?;
    used.copy_from_slice(frame);
    Ok(used)
}

/// Decodes the value in the COBS frame at the start of `input`, which is overwritten.
pub fn from_bytes_cobs<'de, T: Deserialize<'de>>(input: &'de mut [u8]) -> Result<T> {
    take_from_bytes_cobs(input).map(|(value, _)| value)
}

/// As [`from_bytes_cobs`], and gives the bytes after the frame too.
pub fn take_from_bytes_cobs<'de, T: Deserialize<'de>>(
    input: &'de mut [u8],
) -> Result<(T, &'de mut [u8])> {
    let end = input.iter().position(|&byte| byte == 0).map_or(input.len(), |zero| zero + 1);
    let (frame, rest) = input.split_at_mut(end);
    // The last frame may lack its zero.
    let closed = [&*frame, &[0]].concat();
    let mut decoder = cobs::Decoder::START;
    let len = decoder.feed(&mut &closed[..], frame).unwrap_or(Ok(0));
    let len = len.map_err(|_| fault!(Invalid, "the COBS frame ends inside a block").at(end))?;
    Ok((from_bytes(&frame[..len])?, rest))
}

/// What postcard has in its module of this name.
pub mod experimental {
    use super::{In, Postcard, Result, Serialize};

    /// The length of the encoding of `value`.
    #[inline]
    pub fn serialized_size<T: Serialize + ?Sized>(value: &T) -> Result<usize> {
        packline_codec::encoded_len(&In::<Postcard, _>::new(value))
    }
}
