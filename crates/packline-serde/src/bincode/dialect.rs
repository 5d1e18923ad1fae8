//! bincode's formats: two byte orders, each with two encodings of integers.

use crate::dialect::{Dialect, Integer};
use core::marker::PhantomData;
use packline_codec::__backend::to_len;
use packline_codec::{Decoder, Encoder, Error, Result, Sink, Source, fault};
use packline_wire::stack::with_local;

/// Numbers start with their least significant byte.
#[derive(Clone, Copy, Debug)]
pub struct LittleEndian;

/// Numbers start with their most significant byte.
#[derive(Clone, Copy, Debug)]
pub struct BigEndian;

/// Integers have their full width.
#[derive(Clone, Copy, Debug)]
pub struct Fixint;

/// Integers are one byte, or a marker and 2, 4, 8 or 16 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Varint;

pub trait ByteOrder: Copy {
    const IS_BIG_ENDIAN: bool;
}

impl ByteOrder for LittleEndian {
    const IS_BIG_ENDIAN: bool = false;
}

impl ByteOrder for BigEndian {
    const IS_BIG_ENDIAN: bool = true;
}

pub trait IntEncoding: Copy {
    const IS_VARINT: bool;
}

impl IntEncoding for Fixint {
    const IS_VARINT: bool = false;
}

impl IntEncoding for Varint {
    const IS_VARINT: bool = true;
}

#[derive(Clone, Copy)]
pub(super) struct Bincode<E, I>(PhantomData<(E, I)>);

impl<E, I> Default for Bincode<E, I> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The format of the functions in `bincode1`.
pub(super) type Bincode1 = Bincode<LittleEndian, Fixint>;
/// The format of the functions in `bincode2`.
pub(super) type Bincode2 = Bincode<LittleEndian, Varint>;

const FIRST_MARKER: u8 = 0xfb;

impl<E: ByteOrder, I: IntEncoding> Dialect for Bincode<E, I> {
    const IS_LAX: bool = true;
    const IS_BIG_ENDIAN: bool = E::IS_BIG_ENDIAN;

    #[inline(always)]
    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        if !I::IS_VARINT {
            return Self::write_fixed(value, encoder);
        }
        put_varint::<E>(value.zigzag(), &mut encoder.sink);
        Ok(())
    }

    #[inline(always)]
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        if !I::IS_VARINT {
            return Self::read_fixed(decoder);
        }
        let (start, first) = (decoder.position(), decoder.read_as::<u8, false>()?);
        let value = match first {
            ..FIRST_MARKER => Ok(first.into()),
            0xfb => Self::read_fixed::<u16, S>(decoder).map(u128::from),
            0xfc if size_of::<T>() >= 4 => Self::read_fixed::<u32, S>(decoder).map(u128::from),
            0xfd if size_of::<T>() >= 8 => Self::read_fixed::<u64, S>(decoder).map(u128::from),
            0xfe if size_of::<T>() >= 16 => Self::read_fixed::<u128, S>(decoder),
            _ => Err(bad_marker(first, 8 * size_of::<T>(), start)),
        };
        value.map(T::unzigzag)
    }

    #[inline(always)]
    fn write_len<S: Sink>(len: usize, encoder: &mut Encoder<S>) -> Result<()> {
        Self::write_integer(len as u64, encoder)
    }

    #[inline(always)]
    fn read_len<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize> {
        Ok(to_len(Self::read_integer(decoder)?))
    }

    #[inline]
    fn read_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32> {
        Self::read_integer(decoder)
    }

    #[inline(always)]
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()> {
        #[cold]
        #[inline(never)]
        fn long<E: ByteOrder>(bytes: &[u8], sink: &mut impl Sink) {
            put_varint::<E>(bytes.len() as u128, sink);
            sink.put_const_len(bytes);
        }

        if !I::IS_VARINT {
            encoder.sink.put_headed(Self::reorder(bytes.len() as u64).to_le_bytes(), bytes);
        } else if bytes.len() < FIRST_MARKER.into() {
            encoder.sink.put_headed([bytes.len() as u8], bytes);
        } else {
            with_local(&mut encoder.sink, |sink| long::<E>(bytes, sink));
        }
        Ok(())
    }

    #[inline]
    fn write_char<S: Sink>(value: char, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_bytes(value.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    #[inline]
    fn read_char<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<char> {
        let (start, mut bytes) = (decoder.position(), [0u8; 4]);
        bytes[0] = decoder.read_as::<_, false>()?;
        let len =
            if (0xc2..=0xf4).contains(&bytes[0]) { bytes[0].leading_ones() as usize } else { 1 };
        for byte in &mut bytes[1..len] {
            *byte = decoder.read_piece(1, start)?[0];
        }
        let letter = core::str::from_utf8(&bytes[..len]).ok().and_then(|text| text.chars().next());
        letter.ok_or_else(|| fault!(Invalid, "invalid UTF-8 for a char").at(start))
    }
}

#[inline(always)]
fn put_varint<E: ByteOrder>(value: u128, sink: &mut impl Sink) {
    #[inline]
    fn marked<E: ByteOrder, const N: usize>(marker: u8, value: u128) -> [u8; N] {
        let mut bytes = [marker; N];
        bytes[1..].copy_from_slice(&value.to_le_bytes()[..N - 1]);
        if E::IS_BIG_ENDIAN {
            bytes[1..].reverse();
        }
        bytes
    }

    match value {
        _ if value < FIRST_MARKER.into() => sink.put_array([value as u8]),
        ..=0xffff => sink.put_array(marked::<E, 3>(0xfb, value)),
        0x1_0000..=0xffff_ffff => sink.put_array(marked::<E, 5>(0xfc, value)),
        _ if value <= u64::MAX.into() => sink.put_array(marked::<E, 9>(0xfd, value)),
        _ => sink.put_array(marked::<E, 17>(0xfe, value)),
    }
}

#[cold]
#[inline(never)]
fn bad_marker(marker: u8, bits: usize, start: usize) -> Error {
    fault!(
        Invalid,
        "invalid marker {marker:#04x} for a {bits}-bit integer",
        marker = marker,
        bits = bits
    )
    .at(start)
}
