//! bincode 2's `Configuration`, and the functions of its `serde` module, which take one.

use super::dialect::{BigEndian, Bincode, ByteOrder, Fixint, IntEncoding, LittleEndian, Varint};
use crate::bridge::{In, read_prefix};
use crate::failure::over_limit;
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_codec::{ErrorKind, Result};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde::{Deserialize, Serialize};

/// Little-endian varints, and no limit.
pub const fn standard() -> Configuration {
    Configuration::new(packline_codec::Config::new())
}

/// Little-endian integers at their full width, and no limit: the format of bincode 1's functions.
pub const fn legacy() -> Configuration<LittleEndian, Fixint> {
    standard().with_fixed_int_encoding()
}

/// A byte order `E`, an encoding of integers `I` and a limit `L`.
///
/// ```
/// use packline::serde::bincode2::{self as bincode, config};
///
/// let config = config::standard().with_big_endian().with_limit::<1024>();
/// let bytes = bincode::encode_to_vec(300u32, config)?;
/// assert_eq!(bytes, [0xfb, 0x01, 0x2c]);
/// assert_eq!(bincode::decode_from_slice(&bytes, config)?, (300u32, 3));
/// # Ok::<(), bincode::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Configuration<E = LittleEndian, I = Varint, L = NoLimit> {
    config: packline_codec::Config,
    format: PhantomData<(E, I, L)>,
}

impl<E, I, L> Configuration<E, I, L> {
    const fn new(config: packline_codec::Config) -> Self {
        Self { config, format: PhantomData }
    }

    /// Numbers start with their most significant byte.
    pub const fn with_big_endian(self) -> Configuration<BigEndian, I, L> {
        Configuration::new(self.config)
    }

    /// Numbers start with their least significant byte.
    pub const fn with_little_endian(self) -> Configuration<LittleEndian, I, L> {
        Configuration::new(self.config)
    }

    /// Small integers, lengths and tags take fewer bytes.
    pub const fn with_variable_int_encoding(self) -> Configuration<E, Varint, L> {
        Configuration::new(self.config)
    }

    /// Integers have their full width, lengths 8 bytes and tags 4.
    pub const fn with_fixed_int_encoding(self) -> Configuration<E, Fixint, L> {
        Configuration::new(self.config)
    }

    /// Refuses to decode a value of more than `N` bytes. As in bincode 2, encoding has no limit.
    pub const fn with_limit<const N: usize>(self) -> Configuration<E, I, Limit<N>> {
        Configuration::new(self.config)
    }

    /// Undoes [`with_limit`](Self::with_limit).
    pub const fn with_no_limit(self) -> Configuration<E, I, NoLimit> {
        Configuration::new(self.config)
    }

    /// Sets packline's own limits, which bincode does not have.
    pub const fn with_config(self, config: packline_codec::Config) -> Self {
        Self::new(config)
    }
}

impl<E, I, L> Default for Configuration<E, I, L> {
    fn default() -> Self {
        Self::new(packline_codec::Config::new())
    }
}

/// A value may take any number of bytes.
#[derive(Clone, Copy, Debug)]
pub struct NoLimit;

/// A value that is decoded may take `N` bytes.
#[derive(Clone, Copy, Debug)]
pub struct Limit<const N: usize>;

pub trait ByteLimit: Copy {
    const BYTES: u64;
}

impl ByteLimit for NoLimit {
    const BYTES: u64 = u64::MAX;
}

impl<const N: usize> ByteLimit for Limit<N> {
    const BYTES: u64 = N as u64;
}

/// Seals [`Config`].
pub trait Settings {
    type Order: ByteOrder;
    type Integers: IntEncoding;
    type Limit: ByteLimit;

    #[doc(hidden)]
    fn limits(&self) -> &packline_codec::Config;
}

impl<E: ByteOrder, I: IntEncoding, L: ByteLimit> Settings for Configuration<E, I, L> {
    type Order = E;
    type Integers = I;
    type Limit = L;

    #[inline]
    fn limits(&self) -> &packline_codec::Config {
        &self.config
    }
}

/// Any [`Configuration`].
pub trait Config: Settings + Copy {}

impl<C: Settings + Copy> Config for C {}

type DialectOf<C> = Bincode<<C as Settings>::Order, <C as Settings>::Integers>;

/// Encodes `value` into a new vector.
#[inline]
pub fn encode_to_vec<T: Serialize, C: Config>(value: T, config: C) -> Result<Vec<u8>> {
    config.limits().encode(&In::<DialectOf<C>, _>::new(&value))
}

/// Encodes `value` at the start of `output`, and gives its length. The rest of `output` is left as it was.
pub fn encode_into_slice<T: Serialize, C: Config>(
    value: T,
    output: &mut [u8],
    config: C,
) -> Result<usize> {
    config.limits().encode_slice(&In::<DialectOf<C>, _>::new(&value), output)
}

/// Encodes `value` to `writer`, and gives its length. It does not flush.
#[cfg(feature = "std")]
pub fn encode_into_std_write<T: Serialize, C: Config, W: std::io::Write>(
    value: T,
    writer: &mut W,
    config: C,
) -> Result<usize> {
    let mut counted = crate::stream::Counted { writer, len: 0 };
    config.limits().encode_into(&In::<DialectOf<C>, _>::new(&value), &mut counted)?;
    Ok(counted.len)
}

/// Decodes the value at the start of `input`, and gives its length too.
#[inline]
pub fn decode_from_slice<T: DeserializeOwned, C: Config>(
    input: &[u8],
    config: C,
) -> Result<(T, usize)> {
    seed_decode_from_slice(PhantomData, input, config)
}

/// As [`decode_from_slice`], for a value that may borrow from `input`.
#[inline]
pub fn borrow_decode_from_slice<'de, T: Deserialize<'de>, C: Config>(
    input: &'de [u8],
    config: C,
) -> Result<(T, usize)> {
    seed_decode_from_slice(PhantomData, input, config)
}

/// As [`borrow_decode_from_slice`], for a value that is read with some state.
#[inline]
pub fn seed_decode_from_slice<'de, T: DeserializeSeed<'de>, C: Config>(
    seed: T,
    input: &'de [u8],
    config: C,
) -> Result<(T::Value, usize)> {
    let (limit, mut len) = (C::Limit::BYTES, 0);
    let is_cut = input.len() as u64 > limit;
    let allowed = if is_cut { &input[..limit as usize] } else { input };
    let value = read_prefix::<DialectOf<C>, T>(seed, allowed, config.limits(), &mut len);
    if is_cut && value.as_ref().is_err_and(|error| error.kind() == ErrorKind::Truncated) {
        return Err(over_limit(limit).at(allowed.len()));
    }
    value.map(|value| (value, len))
}

/// Decodes one value from `reader`, as [`deserialize_from`](crate::bincode2::deserialize_from) does.
#[cfg(feature = "std")]
pub fn decode_from_std_read<T: DeserializeOwned, C: Config, R: std::io::Read>(
    reader: &mut R,
    config: C,
) -> Result<T> {
    crate::stream::read::<DialectOf<C>, _>(PhantomData, reader, C::Limit::BYTES, config.limits())
}
