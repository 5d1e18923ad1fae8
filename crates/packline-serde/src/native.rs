//! packline's own format.

use crate::bridge::{In, expect_end, read_prefix};
use crate::dialect::Native;
use crate::through_serde;
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_codec::{Config, Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
use serde::de::DeserializeSeed;

/// Encodes a serde type, to the bytes that the derive would write. Maps and sets keep their own order.
///
/// ```
/// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Note<'a> { id: u16, text: &'a str }
///
/// let bytes = packline::serde::to_vec(&Note { id: 300, text: "hi" })?;
/// assert_eq!(bytes, packline::encode(&(300u16, "hi"))?);
/// assert_eq!(packline::serde::from_slice::<Note>(&bytes)?, Note { id: 300, text: "hi" });
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn to_vec<T: serde::Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_vec_with(value, &Config::new())
}

/// [`to_vec`] with these limits.
#[inline]
pub fn to_vec_with<T: serde::Serialize + ?Sized>(value: &T, config: &Config) -> Result<Vec<u8>> {
    config.encode(&In::<Native, _>::new(value))
}

/// Decodes a serde type that takes up all of `input`.
///
/// ```
/// assert_eq!(packline::serde::from_slice::<(u16, &str)>(b"\xac\x02\x02hi")?, (300, "hi"));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn from_slice<'de, T: serde::Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    from_slice_with(input, &Config::new())
}

/// [`from_slice`] with these limits.
#[inline]
pub fn from_slice_with<'de, T: serde::Deserialize<'de>>(
    input: &'de [u8],
    config: &Config,
) -> Result<T> {
    from_slice_seed_with(PhantomData, input, config)
}

/// Decodes the serde type at the start of `input`, and gives the bytes after it too.
///
/// ```
/// assert_eq!(packline::serde::from_slice_prefix::<u16>(&[0xac, 0x02, 9])?, (300, &[9][..]));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn from_slice_prefix<'de, T: serde::Deserialize<'de>>(
    input: &'de [u8],
) -> Result<(T, &'de [u8])> {
    from_slice_prefix_with(input, &Config::new())
}

/// [`from_slice_prefix`] with these limits.
#[inline]
pub fn from_slice_prefix_with<'de, T: serde::Deserialize<'de>>(
    input: &'de [u8],
    config: &Config,
) -> Result<(T, &'de [u8])> {
    let mut len = 0;
    read_prefix::<Native, _>(PhantomData, input, config, &mut len)
        .map(|value| (value, &input[len..]))
}

/// As [`from_slice`], for a value that is read with some state.
///
/// ```
/// let seed = std::marker::PhantomData::<u16>;
/// assert_eq!(packline::serde::from_slice_seed(seed, &[0xac, 0x02])?, 300);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn from_slice_seed<'de, T: DeserializeSeed<'de>>(
    seed: T,
    input: &'de [u8],
) -> Result<T::Value> {
    from_slice_seed_with(seed, input, &Config::new())
}

/// [`from_slice_seed`] with these limits.
#[inline]
pub fn from_slice_seed_with<'de, T: DeserializeSeed<'de>>(
    seed: T,
    input: &'de [u8],
    config: &Config,
) -> Result<T::Value> {
    let mut len = 0;
    let value = read_prefix::<Native, T>(seed, input, config, &mut len);
    if value.is_ok() {
        expect_end(input, len)?;
    }
    value
}

/// Gives a serde type packline's traits, for frames, streams, buffers and every other entry point.
///
/// ```
/// use packline::serde::Serde;
///
/// let mut buffer = Vec::new();
/// packline::encode_append(&Serde(&[1u16, 2]), &mut buffer)?;
/// let Serde(pair): Serde<[u16; 2]> = packline::decode_from(&buffer[..])?;
/// assert_eq!(pair, [1, 2]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serde<T>(pub T);

impl<T> From<T> for Serde<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> core::ops::Deref for Serde<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> core::ops::DerefMut for Serde<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: serde::Serialize> Serialize for Serde<T> {
    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        through_serde::serialize(&self.0, encoder)
    }
}

impl<'de, T: serde::Deserialize<'de>> Deserialize<'de> for Serde<T> {
    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        through_serde::deserialize(decoder).map(Self)
    }
}

packline_codec::if_describe! {
    /// `T` must be described as its serde impls write it, which a derive of both does.
    impl<T: packline_codec::Describe> packline_codec::Describe for Serde<T> {
        fn describe(
            registry: &mut packline_codec::__backend::Registry,
            _: bool,
        ) -> packline_codec::__backend::Shape {
            registry.through_serde::<T>()
        }
    }
}
