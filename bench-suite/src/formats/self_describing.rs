//! Peers whose bytes say what they hold.

use super::{Decode, Encode, Format};
use crate::row::Role;

macro_rules! serde_format {
    ($(#[$doc:meta])* $type:ident, $name:literal, $library:ident, $write:path) => {
        $(#[$doc])*
        pub struct $type(Vec<u8>);

        impl Format for $type {
            const NAME: &'static str = $name;
            const ROLE: Role = Role::Peer { varint: false };

            fn with_room(len: usize) -> Self {
                Self(Vec::with_capacity(len))
            }
        }

        impl<T: serde::Serialize> Encode<T> for $type {
            type Bytes = Vec<u8>;

            #[inline]
            fn encode(value: &T) -> Vec<u8> {
                $library::to_vec(value).unwrap()
            }

            #[inline]
            fn encode_reused(&mut self, value: &T) -> &[u8] {
                self.0.clear();
                $write(&mut self.0, value).unwrap();
                &self.0
            }
        }

        impl<'a, T: serde::Deserialize<'a>> Decode<'a, T> for $type {
            #[inline]
            fn decode(&mut self, bytes: &'a [u8]) -> T {
                $library::from_slice(bytes).unwrap()
            }
        }
    };
}

serde_format! {
    /// MessagePack, with structs as arrays.
    RmpSerde, "rmp-serde", rmp_serde, rmp_serde::encode::write
}

serde_format! {
    /// JSON.
    SerdeJson, "serde_json", serde_json, serde_json::to_writer
}
