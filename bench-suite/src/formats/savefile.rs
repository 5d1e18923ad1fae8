//! savefile, without its header and schema. It reads through `io::Read`, so it cannot borrow.
//!
//! It checks strings and enums, but copies a `Vec<bool>` unchecked, and has no setting for that.

use savefile::{Deserializer, Serializer};

use super::{Decode, Encode, Format};
use crate::row::Role;

/// Of the data's types, which have only one.
const VERSION: u32 = 0;

/// savefile, which copies sequences of plain structs whole.
pub struct Savefile(Vec<u8>);

impl Format for Savefile {
    const NAME: &'static str = "savefile";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: savefile::Serialize> Encode<T> for Savefile {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        let mut bytes = Vec::new();
        Serializer::bare_serialize(&mut bytes, VERSION, value).unwrap();
        bytes
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        Serializer::bare_serialize(&mut self.0, VERSION, value).unwrap();
        &self.0
    }
}

impl<T: savefile::Deserialize> Decode<'_, T> for Savefile {
    #[inline]
    fn decode(&mut self, mut bytes: &[u8]) -> T {
        Deserializer::bare_deserialize(&mut bytes, VERSION).unwrap()
    }
}
