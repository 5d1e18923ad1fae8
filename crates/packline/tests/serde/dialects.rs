//! The three formats behind one interface.

use packline::serde::{WriteOnly, bincode1, bincode2};
use packline::{Config, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Native,
    Bincode1,
    Bincode2,
}

pub const DIALECTS: [Dialect; 3] = [Dialect::Native, Dialect::Bincode1, Dialect::Bincode2];

impl Dialect {
    /// With no check that the value is read back.
    pub fn write_with<T: Serialize>(self, value: &T, config: &Config) -> Result<Vec<u8>> {
        match self {
            Self::Native => packline::serde::to_vec_with(&WriteOnly(value), config),
            Self::Bincode1 => bincode1::serialize_with(value, config),
            Self::Bincode2 => bincode2::serialize_with(value, config),
        }
    }

    pub fn read_with<T: DeserializeOwned>(self, bytes: &[u8], config: &Config) -> Result<T> {
        match self {
            Self::Native => packline::serde::from_slice_with(bytes, config),
            Self::Bincode1 => bincode1::deserialize_with(bytes, config),
            Self::Bincode2 => bincode2::deserialize_with(bytes, config),
        }
    }

    pub fn stream_with<T: DeserializeOwned>(self, bytes: &[u8], config: &Config) -> Result<T> {
        match self {
            Self::Native => config.decode_from(bytes).map(|packline::serde::Serde(value)| value),
            Self::Bincode1 => bincode1::deserialize_from_with(bytes, config),
            Self::Bincode2 => bincode2::deserialize_from_with(bytes, config),
        }
    }

    pub fn write<T: Serialize>(self, value: &T) -> Result<Vec<u8>> {
        self.write_with(value, &Config::new())
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        self.read_with(bytes, &Config::new())
    }

    /// The bytes of `value`, which must have some.
    pub fn bytes<T: Serialize>(self, value: T) -> Vec<u8> {
        self.write(&value).unwrap()
    }
}

/// Declares types that have only serde's traits.
macro_rules! serde_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $item
    )*};
}
