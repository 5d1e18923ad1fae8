//! All that the three formats differ in.

use packline_codec::__backend::to_len;
use packline_codec::{
    Decoder, Deserialize, Encoder, Error, Result, Serialize, Sink, Source, fault,
};
use packline_wire::{Zigzag, stack::with_local};

/// An integer of 16 bits or more.
pub(crate) trait Integer: Zigzag + Serialize + for<'de> Deserialize<'de> {}

impl<T: Zigzag + Serialize + for<'de> Deserialize<'de>> Integer for T {}

/// The provided methods are bincode's.
pub(crate) trait Dialect {
    /// Whether a struct may leave out a field, and a visitor may leave elements unread.
    const IS_LAX: bool = true;

    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()>;
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T>;
    /// Writes a length and `bytes`.
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()>;

    #[inline(always)]
    fn write_len<S: Sink>(len: usize, encoder: &mut Encoder<S>) -> Result<()> {
        Self::write_integer(len as u64, encoder)
    }

    #[inline(always)]
    fn read_len<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize> {
        Ok(to_len(Self::read_integer(decoder)?))
    }

    #[inline(always)]
    fn read_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32> {
        Self::read_integer(decoder)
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

/// packline's own format.
pub(crate) struct Native;

impl Dialect for Native {
    const IS_LAX: bool = false;

    #[inline(always)]
    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<_, false>(&value)
    }

    #[inline(always)]
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        decoder.read_as::<T, false>()
    }

    #[inline(always)]
    fn write_len<S: Sink>(len: usize, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_len(len);
        Ok(())
    }

    #[inline(always)]
    fn read_len<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize> {
        decoder.read_len()
    }

    #[inline(always)]
    fn read_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32> {
        decoder.read_tag()
    }

    #[inline(always)]
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_counted(bytes.len(), bytes);
        Ok(())
    }

    #[inline]
    fn write_char<S: Sink>(value: char, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<_, false>(&value)
    }

    #[inline]
    fn read_char<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<char> {
        decoder.read_as::<_, false>()
    }
}

/// Integers at their full width.
pub(crate) struct Bincode1;

impl Dialect for Bincode1 {
    #[inline(always)]
    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<T, true>(&value)
    }

    #[inline(always)]
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        decoder.read_as::<T, true>()
    }

    #[inline(always)]
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_headed((bytes.len() as u64).to_le_bytes(), bytes);
        Ok(())
    }
}

/// Integers as one byte, or as a marker and 2, 4, 8 or 16 bytes.
pub(crate) struct Bincode2;

const FIRST_MARKER: u8 = 0xfb;

impl Dialect for Bincode2 {
    #[inline(always)]
    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        put_marked(value.zigzag(), &mut encoder.sink);
        Ok(())
    }

    #[inline(always)]
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        let (start, first) = (decoder.position(), decoder.read_as::<u8, false>()?);
        let value = match first {
            ..FIRST_MARKER => Ok(first.into()),
            0xfb => decoder.read_as::<u16, true>().map(u128::from),
            0xfc if size_of::<T>() >= 4 => decoder.read_as::<u32, true>().map(u128::from),
            0xfd if size_of::<T>() >= 8 => decoder.read_as::<u64, true>().map(u128::from),
            0xfe if size_of::<T>() >= 16 => decoder.read_as::<u128, true>(),
            _ => Err(bad_marker(first, 8 * size_of::<T>(), start)),
        };
        value.map(T::unzigzag)
    }

    #[inline(always)]
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()> {
        #[cold]
        #[inline(never)]
        fn long(bytes: &[u8], sink: &mut impl Sink) {
            put_marked(bytes.len() as u128, sink);
            sink.put_block(bytes);
        }

        if bytes.len() < FIRST_MARKER.into() {
            encoder.sink.put_headed([bytes.len() as u8], bytes);
        } else {
            with_local(&mut encoder.sink, |sink| long(bytes, sink));
        }
        Ok(())
    }
}

#[inline(always)]
fn put_marked(value: u128, sink: &mut impl Sink) {
    #[inline(always)]
    fn marked<const N: usize>(marker: u8, value: u128) -> [u8; N] {
        let mut bytes = [marker; N];
        bytes[1..].copy_from_slice(&value.to_le_bytes()[..N - 1]);
        bytes
    }

    match value {
        _ if value < FIRST_MARKER.into() => sink.put_array([value as u8]),
        ..=0xffff => sink.put_array(marked::<3>(0xfb, value)),
        0x1_0000..=0xffff_ffff => sink.put_array(marked::<5>(0xfc, value)),
        _ if value <= u64::MAX.into() => sink.put_array(marked::<9>(0xfd, value)),
        _ => sink.put_array(marked::<17>(0xfe, value)),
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
