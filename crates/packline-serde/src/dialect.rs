//! All that the formats differ in, and packline's own.

use packline_codec::{Decoder, DeserializeOwned, Encoder, Result, Serialize, Sink, Source};
use packline_wire::Zigzag;

/// A number of 16 bits or more.
pub(crate) trait Number: Serialize + DeserializeOwned {
    /// The number whose bytes are this one's in reverse.
    fn reversed(self) -> Self;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Number for $number {
            #[inline(always)]
            fn reversed(self) -> Self {
                Self::from_le_bytes(self.to_be_bytes())
            }
        }
    )*};
}

numbers!(u16 u32 u64 u128 i16 i32 i64 i128 f32 f64);

pub(crate) trait Integer: Number + Zigzag {}

impl<T: Number + Zigzag> Integer for T {}

pub(crate) trait Dialect {
    /// Whether a struct may leave out a field, and a visitor may leave elements unread.
    const IS_LAX: bool;
    const IS_BIG_ENDIAN: bool;

    fn write_integer<T: Integer, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()>;
    fn read_integer<'de, T: Integer, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T>;
    fn write_len<S: Sink>(len: usize, encoder: &mut Encoder<S>) -> Result<()>;
    fn read_len<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize>;
    fn read_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32>;
    /// Writes a length and `bytes`.
    fn write_bytes<S: Sink>(bytes: &[u8], encoder: &mut Encoder<S>) -> Result<()>;
    fn write_char<S: Sink>(value: char, encoder: &mut Encoder<S>) -> Result<()>;
    fn read_char<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<char>;

    /// Converts between a number and the one whose little-endian bytes are written for it.
    #[inline(always)]
    fn reorder<T: Number>(value: T) -> T {
        if Self::IS_BIG_ENDIAN { value.reversed() } else { value }
    }

    /// Writes a number at its full width.
    #[inline(always)]
    fn write_fixed<T: Number, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<T, true>(&Self::reorder(value))
    }

    #[inline(always)]
    fn read_fixed<'de, T: Number, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        decoder.read_as::<T, true>().map(Self::reorder)
    }
}

/// packline's own format.
pub(crate) struct Native;

impl Dialect for Native {
    const IS_LAX: bool = false;
    const IS_BIG_ENDIAN: bool = false;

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
