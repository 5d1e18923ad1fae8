//! Modules for `#[serde(with)]` that write an integer at its full width, in any dialect.
//!
//! ```
//! use packline::serde::postcard;
//!
//! #[derive(serde::Serialize)]
//! struct Port(#[serde(with = "postcard::fixint::be")] u16);
//!
//! assert_eq!(postcard::to_allocvec(&Port(80))?, [0, 80]);
//! # Ok::<(), postcard::Error>(())
//! ```

mod sealed {
    pub trait Integer: Copy {
        type Bytes: serde::Serialize + serde::de::DeserializeOwned;

        fn to_bytes(self, big_endian: bool) -> Self::Bytes;
        fn from_bytes(bytes: Self::Bytes, big_endian: bool) -> Self;
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl sealed::Integer for $int {
            type Bytes = [u8; size_of::<$int>()];

            #[inline]
            fn to_bytes(self, big_endian: bool) -> Self::Bytes {
                if big_endian { self.to_be_bytes() } else { self.to_le_bytes() }
            }

            #[inline]
            fn from_bytes(bytes: Self::Bytes, big_endian: bool) -> Self {
                if big_endian { Self::from_be_bytes(bytes) } else { Self::from_le_bytes(bytes) }
            }
        }
    )*};
}

integers!(u16 u32 u64 u128 i16 i32 i64 i128);

macro_rules! byte_order {
    ($(#[$doc:meta])* $name:ident, $big_endian:literal) => {
        $(#[$doc])*
        pub mod $name {
            use super::sealed::Integer;
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            /// Writes an integer of 16 to 128 bits.
            pub fn serialize<S: Serializer, T: Integer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
                value.to_bytes($big_endian).serialize(to)
            }

            /// Reads one.
            pub fn deserialize<'de, D: Deserializer<'de>, T: Integer>(from: D) -> Result<T, D::Error> {
                T::Bytes::deserialize(from).map(|bytes| T::from_bytes(bytes, $big_endian))
            }
        }
    };
}

byte_order!(
    /// The lowest byte first.
    le, false
);
byte_order!(
    /// The highest byte first.
    be, true
);
