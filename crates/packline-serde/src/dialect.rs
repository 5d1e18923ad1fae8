//! All that the formats differ in, and packline's own.

use crate::form::Form;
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
            #[inline]
            fn reversed(self) -> Self {
                Self::from_le_bytes(self.to_be_bytes())
            }
        }
    )*};
}

numbers!(u16 u32 u64 u128 i16 i32 i64 i128 f32 f64);

pub(crate) trait Integer: Number + Zigzag {}

impl<T: Number + Zigzag> Integer for T {}

/// A format, whose provided methods are packline's own. It is passed down by value, so that the
/// dialects of `verify` can follow a write or a read. The others have no size.
pub(crate) trait Dialect: Copy {
    /// Whether a visitor may leave elements unread.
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

    #[inline]
    fn write_len<S: Sink>(len: usize, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_len(len);
        Ok(())
    }

    #[inline(always)]
    fn read_len<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize> {
        decoder.read_len()
    }

    #[inline]
    fn read_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32> {
        decoder.read_tag()
    }

    /// Writes a length and `bytes`.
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

    /// Converts between a number and the one whose little-endian bytes are written for it.
    #[inline]
    fn reorder<T: Number>(value: T) -> T {
        if Self::IS_BIG_ENDIAN { value.reversed() } else { value }
    }

    /// Writes a number at its full width.
    #[inline]
    fn write_fixed<T: Number, S: Sink>(value: T, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_as::<T, true>(&Self::reorder(value))
    }

    #[inline]
    fn read_fixed<'de, T: Number, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        decoder.read_as::<T, true>().map(Self::reorder)
    }

    /// The dialect for writing a `T` in an option, a tuple or a collection.
    #[inline]
    fn in_item<T: ?Sized>(self) -> Self {
        self
    }

    /// The dialect inside a struct or a variant of the type with this name.
    #[inline]
    fn in_owner(self, _name: &str, _tag: u32) -> Self {
        self
    }

    /// The dialect for writing a `T` that is a field of that owner.
    #[inline]
    fn in_field<T: ?Sized>(self, _index: usize) -> Self {
        self
    }

    #[inline]
    fn wrote(self, form: Form) {
        self.wrote_if(form, true);
    }

    /// `condition` is only tested for a form that is not known, so it may be hard to predict.
    #[inline]
    fn wrote_if(self, _: Form, _condition: bool) {}

    #[inline]
    fn reads_member(self, _start: usize, _names: &[&str], _index: usize) {}

    #[inline]
    fn reads_variant(self, _start: usize, _name: Option<&'static str>) {}

    #[inline]
    fn reads_scalar<'de, S: Source<'de>>(self, _: &Decoder<S>, _visit: &str) {}

    /// The name to identify the variant at `start` by, in the place of its tag.
    #[inline]
    fn variant_name(self, _start: usize) -> Option<&'static str> {
        None
    }

    fn asks_for_description(self) {}

    /// An equal text to borrow, for a source that has none to lend.
    #[inline]
    fn lend(self, _: &[u8]) -> Option<&'static str> {
        None
    }
}

/// packline's own format.
#[derive(Clone, Copy, Default)]
pub(crate) struct Native;

impl Dialect for Native {}
