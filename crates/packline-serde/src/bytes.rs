//! For `#[serde(with = "packline::serde::bytes")]` on a `Vec<u8>`: the same bytes in packline's and
//! bincode's formats, with one copy instead of a visit to each byte.
//!
//! ```
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Block { #[serde(with = "packline::serde::bytes")] data: Vec<u8> }
//!
//! let bytes = packline::serde::to_vec(&Block { data: vec![7, 8] })?;
//! assert_eq!(bytes, [2, 7, 8]);
//! assert_eq!(packline::serde::from_slice::<Block>(&bytes)?.data, [7, 8]);
//! # Ok::<(), packline::Error>(())
//! ```

use alloc::vec::Vec;
use core::fmt;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};

/// Writes the field.
#[inline]
pub fn serialize<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Reads the field.
#[inline]
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    deserializer.deserialize_byte_buf(Bytes)
}

struct Bytes;

impl<'de> Visitor<'de> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("bytes")
    }

    #[inline]
    fn visit_byte_buf<E: Error>(self, bytes: Vec<u8>) -> Result<Vec<u8>, E> {
        Ok(bytes)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }

    /// Formats such as JSON write bytes as a list.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<u8>, A::Error> {
        core::iter::from_fn(|| items.next_element().transpose()).collect()
    }
}
