//! Slices of numbers in bincode 1's format, with one copy. serde would visit each element.

use crate::dialect::{Bincode1, Dialect};
use alloc::vec::Vec;
use packline_codec::internal::wire::heap;
use packline_codec::{
    Config, Decoder, DeserializeOwned, Encoder, Error, Result, Seq, Serialize, Sink,
};

mod sealed {
    pub trait Sealed {}
}

/// A primitive integer or float.
pub trait Pod: Copy + Serialize + DeserializeOwned + sealed::Sealed {}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl sealed::Sealed for $number {}
        impl Pod for $number {}
    )*};
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

/// The bytes that `serialize` gives for `items`, in a new vector.
///
/// ```
/// use packline::serde::bincode1::{deserialize_pod, serialize, serialize_pod};
///
/// let bytes = serialize_pod(&[1u64, 2, 3])?;
/// assert_eq!(bytes, serialize(&vec![1u64, 2, 3])?);
/// assert_eq!(deserialize_pod::<u64>(&bytes)?, [1, 2, 3]);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn serialize_pod<T: Pod>(items: &[T]) -> Result<Vec<u8>> {
    let mut output =
        heap::vec(size_of::<u64>() + size_of_val(items)).ok_or_else(Error::out_of_memory)?;
    serialize_pod_into(items, &mut output)?;
    Ok(output)
}

/// As [`serialize_pod`], into `output`, which it clears first.
#[inline]
pub fn serialize_pod_into<T: Pod>(items: &[T], output: &mut Vec<u8>) -> Result<()> {
    /// For targets where the numbers' memory is not their encoding.
    struct Converted<'a, T>(&'a [T]);

    impl<T: Pod> Serialize for Converted<'_, T> {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            Bincode1::write_len(self.0.len(), encoder)?;
            encoder.write_each::<T, true>(self.0)
        }
    }

    output.clear();
    let Some(raw) = <T as Serialize>::FIXED_LAYOUT.raw else {
        return packline_codec::encode_append(&Converted(items), output);
    };
    heap::append(output, (items.len() as u64).to_le_bytes(), raw.bytes(items))
        .ok_or_else(Error::out_of_memory)
}

/// What `deserialize` gives for a `Vec<T>`. See [`serialize_pod`].
#[inline]
pub fn deserialize_pod<T: Pod>(input: &[u8]) -> Result<Vec<T>> {
    deserialize_pod_with(input, &Config::new())
}

/// [`deserialize_pod`] with these limits.
#[inline(always)]
pub fn deserialize_pod_with<T: Pod>(input: &[u8], config: &Config) -> Result<Vec<T>> {
    let decoder = &mut Decoder::over(input, config);
    let len = Bincode1::read_len(decoder)?;
    decoder.read_elements::<T, true>(len, 0, size_of::<T>())
}

/// As [`deserialize_pod`], in constant time: the numbers stay in `input`, at any alignment.
///
/// ```
/// use packline::serde::bincode1::{deserialize_pod_view, serialize_pod};
///
/// let bytes = serialize_pod(&[1u64, 2, 3])?;
/// assert_eq!(deserialize_pod_view::<u64>(&bytes)?.get(2)?, 3);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn deserialize_pod_view<T: Pod>(input: &[u8]) -> Result<Seq<'_, T>> {
    let decoder = &mut Decoder::over(input, &Config::new());
    let len = Bincode1::read_len(decoder)?;
    decoder.expect_elements(len, <T as Serialize>::FIXED_LAYOUT.size, 0)?;
    Seq::read::<true, _>(decoder, len)
}
