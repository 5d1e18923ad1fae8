//! The peer for types that evolve.

use super::{Decode, Encode, Format};
use crate::row::Role;

/// prost, with its derive.
pub struct Prost(Vec<u8>);

impl Format for Prost {
    const NAME: &'static str = "prost";
    const ROLE: Role = Role::Peer { varint: true };

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: prost::Message> Encode<T> for Prost {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        value.encode_to_vec()
    }

    /// `encode` would measure the message once more, to check room that a `Vec` always has.
    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        value.encode_raw(&mut self.0);
        &self.0
    }
}

impl<T: prost::Message + Default> Decode<'_, T> for Prost {
    #[inline]
    fn decode(&mut self, bytes: &[u8]) -> T {
        T::decode(bytes).unwrap()
    }
}
