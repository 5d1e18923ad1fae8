//! Slices of numbers in bincode 1's format, with one copy. serde would visit each element.

use super::dialect::Bincode1;
use crate::dialect::Dialect;
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use packline_codec::{Config, Decoder, DeserializeOwned, Encoder, Error, Result, Serialize, Sink};
use packline_wire::heap;

mod sealed {
    // A `Pod` bound puts these items in scope, but they are no part of the API.
    pub trait Sealed: Sized {
        /// The bytes that one takes.
        #[doc(hidden)]
        const WIDTH: usize;

        /// From that many bytes.
        #[doc(hidden)]
        fn read(bytes: &[u8]) -> Self;
    }
}

/// A primitive integer or float.
pub trait Pod: Copy + Serialize + DeserializeOwned + sealed::Sealed {}

macro_rules! numbers {
    ($($number:ty)*; $($size:ty: $wide:ty),*) => {
        $(numbers!($number as $number);)*
        $(numbers!($size as $wide);)*
    };
    ($number:ty as $wide:ty) => {
        impl sealed::Sealed for $number {
            const WIDTH: usize = size_of::<$wide>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                <$wide>::from_le_bytes(*bytes.first_chunk().unwrap_or(&[0; _])) as Self
            }
        }

        impl Pod for $number {}
    };
}

numbers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64; usize: u64, isize: i64);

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
///
/// ```
/// let mut output = vec![9; 100];
/// packline::serde::bincode1::serialize_pod_into(&[7u16], &mut output)?;
/// assert_eq!(output, [1, 0, 0, 0, 0, 0, 0, 0, 7, 0]);
/// # Ok::<(), packline::Error>(())
/// ```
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
    let Some(raw) = <T as Serialize>::WIRE_LAYOUT.at(true).raw else {
        return packline_codec::encode_append(&Converted(items), output);
    };
    heap::append(output, &(items.len() as u64).to_le_bytes(), raw.bytes(items))
        .ok_or_else(Error::out_of_memory)
}

/// What `deserialize` gives for a `Vec<T>`.
///
/// ```
/// let bytes = [1, 0, 0, 0, 0, 0, 0, 0, 7, 0];
/// assert_eq!(packline::serde::bincode1::deserialize_pod::<u16>(&bytes)?, [7]);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn deserialize_pod<T: Pod>(input: &[u8]) -> Result<Vec<T>> {
    deserialize_pod_with(input, &Config::new())
}

/// [`deserialize_pod`] with these limits.
#[inline(always)]
pub fn deserialize_pod_with<T: Pod>(input: &[u8], config: &Config) -> Result<Vec<T>> {
    let decoder = &mut Decoder::from_slice(input, config);
    let len = Bincode1::read_len(decoder)?;
    decoder.read_elements::<T, true>(len, 0)
}

/// As [`deserialize_pod`], in constant time: the numbers stay in `input`, at any alignment.
///
/// ```
/// use packline::serde::bincode1::{deserialize_pod_view, serialize_pod};
///
/// let bytes = serialize_pod(&[1u64, 2, 3])?;
/// let view = deserialize_pod_view::<u64>(&bytes)?;
/// assert_eq!((view.get(2), view.iter().sum()), (Some(3), 6u64));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn deserialize_pod_view<T: Pod>(input: &[u8]) -> Result<PodView<'_, T>> {
    let decoder = &mut Decoder::from_slice(input, &Config::new());
    let len = Bincode1::read_len(decoder)?;
    if T::WIDTH > size_of::<T>() {
        // A `usize` on a small target, where each must be seen to fit.
        let check = &mut Decoder::from_slice(input, &Config::new());
        Bincode1::read_len(check).and_then(|len| check.skip_each::<T, true>(len))?;
    }
    let bytes = decoder.borrow_bytes(len.saturating_mul(T::WIDTH), 0)?;
    Ok(PodView { bytes, numbers: PhantomData })
}

/// Numbers that stay in their input, from [`deserialize_pod_view`].
#[derive(Clone, Copy)]
pub struct PodView<'a, T> {
    bytes: &'a [u8],
    numbers: PhantomData<T>,
}

impl<'a, T: Pod> PodView<'a, T> {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len() / T::WIDTH
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The number at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        self.bytes.chunks_exact(T::WIDTH).nth(index).map(T::read)
    }

    /// The numbers in order.
    #[inline]
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone + use<'a, T> {
        self.bytes.chunks_exact(T::WIDTH).map(T::read)
    }

    /// Their little-endian bytes.
    #[inline]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for PodView<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
