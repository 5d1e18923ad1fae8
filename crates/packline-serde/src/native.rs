//! packline's own format.

use crate::bridge::{FIRST_CAPACITY, expect_end, read_prefix};
use crate::checkable::Checkable;
use crate::dialect::Native;
use crate::serializer::Frame;
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_codec::{Config, Encoder, Result, Serialize, Sink};
use serde::de::DeserializeSeed;

/// Encodes a serde type, to the bytes that the derive would write. Maps and sets keep their own order.
///
/// It refuses a value that the type's `Deserialize` impl would not read back: see [`Checkable`].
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
pub fn to_vec<'de, T: Checkable<'de> + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_vec_with(value, &Config::new())
}

/// [`to_vec`] with these limits.
#[inline]
pub fn to_vec_with<'de, T: Checkable<'de> + ?Sized>(value: &T, config: &Config) -> Result<Vec<u8>> {
    config.encode(&Whole(value))
}

/// A value that is all of its buffer.
struct Whole<'a, T: ?Sized>(&'a T);

impl<'de, T: Checkable<'de> + ?Sized> Serialize for Whole<'_, T> {
    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        crate::verify::write(self.0, encoder, Frame::ENTRY)
    }

    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        FIRST_CAPACITY
    }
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
