//! bincode 1's `Options`.

use super::dialect::{BigEndian, Bincode, ByteOrder, Fixint, IntEncoding, LittleEndian, Varint};
use crate::bridge::{In, expect_end, read_prefix};
use crate::failure::over_limit;
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_codec::{Config, Result};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

#[cfg(target_endian = "big")]
type NativeEndian = BigEndian;
#[cfg(target_endian = "little")]
type NativeEndian = LittleEndian;

/// The same as [`DefaultOptions::new`].
pub const fn options() -> DefaultOptions {
    DefaultOptions::new()
}

/// The settings that the methods of [`Options`] change and use. `E` is the byte order, and `I` the
/// encoding of integers.
#[derive(Clone, Copy, Debug)]
pub struct DefaultOptions<E = LittleEndian, I = Varint> {
    limit: Option<u64>,
    allows_trailing_bytes: bool,
    config: Config,
    format: PhantomData<(E, I)>,
}

impl DefaultOptions {
    /// Little-endian varints, no limit, and no trailing bytes. As in bincode 1, that is not the
    /// format of [`serialize`](crate::bincode1::serialize), whose integers have their full width.
    pub const fn new() -> Self {
        Self {
            limit: None,
            allows_trailing_bytes: false,
            config: Config::new(),
            format: PhantomData,
        }
    }
}

impl Default for DefaultOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Seals [`Options`].
pub trait Settings {
    type Order: ByteOrder;
    type Integers: IntEncoding;

    /// The settings, for any format.
    #[doc(hidden)]
    fn settings<E, I>(&self) -> DefaultOptions<E, I>;
}

impl<Order: ByteOrder, Integers: IntEncoding> Settings for DefaultOptions<Order, Integers> {
    type Order = Order;
    type Integers = Integers;

    #[inline]
    fn settings<E, I>(&self) -> DefaultOptions<E, I> {
        let Self { limit, allows_trailing_bytes, config, .. } = *self;
        DefaultOptions { limit, allows_trailing_bytes, config, format: PhantomData }
    }
}

impl<O: Settings> Settings for &mut O {
    type Order = O::Order;
    type Integers = O::Integers;

    #[inline]
    fn settings<E, I>(&self) -> DefaultOptions<E, I> {
        O::settings(self)
    }
}

type Same<O> = DefaultOptions<<O as Settings>::Order, <O as Settings>::Integers>;
type DialectOf<O> = Bincode<<O as Settings>::Order, <O as Settings>::Integers>;

impl<O: Settings> Options for O {}

/// Encoding and decoding with chosen settings, as in bincode 1. Start from [`options`].
///
/// ```
/// use packline::serde::bincode1::{self as bincode, Options};
///
/// let options = bincode::options().with_big_endian().with_fixint_encoding().with_limit(1 << 20);
/// assert_eq!(options.serialize(&300u16)?, [0x01, 0x2c]);
/// assert_eq!(options.deserialize::<u16>(&[0x01, 0x2c])?, 300);
/// assert!(options.deserialize::<u16>(&[0x01, 0x2c, 9]).is_err());
/// # Ok::<(), bincode::Error>(())
/// ```
pub trait Options: Settings + Sized {
    /// Refuses to encode a value of more than `limit` bytes, or to take more from a reader. As in
    /// bincode 1, it does not apply to a slice.
    fn with_limit(self, limit: u64) -> Same<Self> {
        DefaultOptions { limit: Some(limit), ..self.settings() }
    }

    /// Undoes [`with_limit`](Self::with_limit).
    fn with_no_limit(self) -> Same<Self> {
        DefaultOptions { limit: None, ..self.settings() }
    }

    /// Sets packline's own limits, which bincode does not have.
    fn with_config(self, config: Config) -> Same<Self> {
        DefaultOptions { config, ..self.settings() }
    }

    /// Numbers start with their least significant byte.
    fn with_little_endian(self) -> DefaultOptions<LittleEndian, Self::Integers> {
        self.settings()
    }

    /// Numbers start with their most significant byte.
    fn with_big_endian(self) -> DefaultOptions<BigEndian, Self::Integers> {
        self.settings()
    }

    /// Numbers have the byte order of the target.
    fn with_native_endian(self) -> DefaultOptions<NativeEndian, Self::Integers> {
        self.settings()
    }

    /// Small integers, lengths and tags take fewer bytes.
    fn with_varint_encoding(self) -> DefaultOptions<Self::Order, Varint> {
        self.settings()
    }

    /// Integers have their full width, lengths 8 bytes and tags 4.
    fn with_fixint_encoding(self) -> DefaultOptions<Self::Order, Fixint> {
        self.settings()
    }

    /// Bytes after the value in a slice are an error.
    fn reject_trailing_bytes(self) -> Same<Self> {
        DefaultOptions { allows_trailing_bytes: false, ..self.settings() }
    }

    /// Bytes after the value in a slice are ignored.
    fn allow_trailing_bytes(self) -> Same<Self> {
        DefaultOptions { allows_trailing_bytes: true, ..self.settings() }
    }

    /// Encodes `value` into a new vector.
    fn serialize<T: Serialize + ?Sized>(self, value: &T) -> Result<Vec<u8>> {
        config_within_limit(self, value)?.encode(&In::<DialectOf<Self>, _>::new(value))
    }

    /// Encodes `value` to `writer`. A value over the limit is refused before any of it is written.
    #[cfg(feature = "std")]
    fn serialize_into<W: std::io::Write, T: Serialize + ?Sized>(
        self,
        writer: W,
        value: &T,
    ) -> Result<()> {
        config_within_limit(self, value)?.encode_into(&In::<DialectOf<Self>, _>::new(value), writer)
    }

    /// The length of the encoding of `value`.
    fn serialized_size<T: Serialize + ?Sized>(self, value: &T) -> Result<u64> {
        let DefaultOptions { limit, config, .. }: Same<Self> = self.settings();
        let len = config.encoded_len(&In::<DialectOf<Self>, _>::new(value))? as u64;
        limit.filter(|&limit| len > limit).map_or(Ok(len), |limit| Err(over_limit(limit)))
    }

    /// Decodes the value in `input`.
    fn deserialize<'de, T: Deserialize<'de>>(self, input: &'de [u8]) -> Result<T> {
        self.deserialize_seed(PhantomData, input)
    }

    /// As [`deserialize`](Self::deserialize), for a value that is read with some state.
    fn deserialize_seed<'de, T: DeserializeSeed<'de>>(
        self,
        seed: T,
        input: &'de [u8],
    ) -> Result<T::Value> {
        let DefaultOptions { allows_trailing_bytes, config, .. }: Same<Self> = self.settings();
        let mut len = 0;
        let value = read_prefix::<DialectOf<Self>, T>(seed, input, &config, &mut len);
        if !allows_trailing_bytes && value.is_ok() {
            expect_end(input, len)?;
        }
        value
    }

    /// Decodes one value from `reader`, as [`deserialize_from`](crate::bincode1::deserialize_from) does.
    #[cfg(feature = "std")]
    fn deserialize_from<R: std::io::Read, T: serde::de::DeserializeOwned>(
        self,
        reader: R,
    ) -> Result<T> {
        self.deserialize_from_seed(PhantomData, reader)
    }

    /// As [`deserialize_from`](Self::deserialize_from), for a value that is read with some state.
    #[cfg(feature = "std")]
    fn deserialize_from_seed<'de, R: std::io::Read, T: DeserializeSeed<'de>>(
        self,
        seed: T,
        reader: R,
    ) -> Result<T::Value> {
        let DefaultOptions { limit, config, .. }: Same<Self> = self.settings();
        crate::stream::read::<DialectOf<Self>, T>(seed, reader, limit.unwrap_or(u64::MAX), &config)
    }
}

/// The limits to encode `value` with, once it is known to be within the limit on its length.
fn config_within_limit<O: Options, T: Serialize + ?Sized>(options: O, value: &T) -> Result<Config> {
    let settings: Same<O> = options.settings();
    if settings.limit.is_some() {
        settings.serialized_size(value)?;
    }
    Ok(settings.config)
}
